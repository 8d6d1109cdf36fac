"""The encoded corpus: word numbers in flat arrays, mapped from disk."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Ints, even_spans, starts_of
from isogloss.corpus.vocabulary import Vocabulary


class Sentences(NamedTuple):
    """Sentence n is `tokens[starts[n]:starts[n + 1]]`. A named tuple, so kernels can take it."""

    tokens: Ints
    starts: Ints

    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def sentence(self, number: int) -> Ints:
        return self.tokens[self.starts[number] : self.starts[number + 1]]

    def text(self, number: int) -> str:
        """Of sentences whose tokens are UTF-8 bytes."""
        return self.sentence(number).tobytes().decode(errors="replace")

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> "Sentences":
        """Texts as UTF-8 bytes, so that one can be read without decoding the rest."""
        encoded = [text.encode(errors="backslashreplace") for text in texts]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts_of(list(map(len, encoded))))

    def part(self, span: slice) -> "Sentences":
        starts = self.starts[span.start : span.stop + 1]
        return Sentences(self.tokens[starts[0] : starts[-1]], starts - starts[0])


@dataclass(frozen=True)
class Bitext:
    """The pairs of two languages, one for each input line. A skipped line is an empty pair."""

    langs: tuple[str, str]
    first: Sentences
    second: Sentences

    def __len__(self) -> int:
        return len(self.first.starts) - 1

    @property
    def token_count(self) -> int:
        return len(self.first.tokens) + len(self.second.tokens)

    @property
    def is_paired(self) -> bool:
        """Monolingual text has its language twice, and nothing on its second side."""
        return self.langs[0] != self.langs[1]

    def part(self, span: slice) -> "Bitext":
        return Bitext(self.langs, self.first.part(span), self.second.part(span))

    def spans(self, tokens: float) -> list[slice]:
        """Shards of about `tokens` tokens. They depend on the text alone, never on the workers."""
        return even_spans(self.first.lengths() + self.second.lengths(), tokens)


@dataclass(frozen=True)
class Corpus:
    vocabularies: dict[str, Vocabulary]
    """Every word of each language, however rare."""
    bitexts: list[Bitext]
    forms: dict[str, list[str]]
    """Each language's distinct tokens, as they were written."""
    written: list[Bitext]
    """The same pairs as `bitexts`, with tokens that number `forms`."""
    skipped: dict[str, int]
    """How many input lines were left out, by reason."""
    fingerprint: str
    raw: list[Bitext] = field(default_factory=list)
    """If the text was kept: the same pairs as `bitexts`, with UTF-8 bytes for tokens."""

    @property
    def pair_count(self) -> int:
        return sum(int(np.count_nonzero(bitext.second.lengths())) for bitext in self.bitexts)

    @property
    def token_count(self) -> int:
        return sum(bitext.token_count for bitext in self.bitexts)
