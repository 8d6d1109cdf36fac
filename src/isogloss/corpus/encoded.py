"""The encoded corpus: word numbers in flat arrays, mapped from disk."""

import functools
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count, pairwise, starmap
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Ints, even_spans, owners_of, runs_at, starts_of
from isogloss.core.mapped import digest_of, release_pages
from isogloss.corpus.vocabulary import Vocabulary

_BLOCK_SENTENCES = 1 << 19
_END_OF_ID = "\0"


class Sentences(NamedTuple):
    """Sentence n is `tokens[starts[n]:starts[n + 1]]`. A named tuple, so kernels can take it."""

    tokens: Ints
    starts: Ints

    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def length_blocks(self) -> Iterator[Ints]:
        """Yield the lengths a block at a time, for a corpus of any size."""
        for start in range(0, len(self.starts) - 1, _BLOCK_SENTENCES):
            yield np.diff(self.starts[start : start + _BLOCK_SENTENCES + 1])
            release_pages()

    def spans(self, tokens: float) -> list[slice]:
        return _even_spans_of_blocks(self.length_blocks(), tokens)

    def sentence(self, number: int) -> Ints:
        return self.tokens[self.starts[number] : self.starts[number + 1]]

    def text(self, number: int) -> str:
        """Decode a sentence whose tokens are UTF-8 bytes."""
        return self.sentence(number).tobytes().decode(errors="replace")

    def texts(self) -> list[str]:
        joined, edges = self.tokens.tobytes(), pairwise(self.starts.tolist())
        return [joined[start:stop].decode(errors="replace") for start, stop in edges]

    @classmethod
    def of_texts(cls, texts: Iterable[str]) -> "Sentences":
        """Store texts as UTF-8 bytes, so that one can be read without decoding the rest."""
        encoded = [text.encode(errors="backslashreplace") for text in texts]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), starts_of(list(map(len, encoded))))

    def taken(self, numbers: Ints) -> "Sentences":
        places, starts = runs_at(self.starts, numbers)
        return Sentences(self.tokens[places], starts)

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
        """False for monolingual text, which has its language twice and an empty second side."""
        return self.langs[0] != self.langs[1]

    def part(self, span: slice) -> "Bitext":
        return Bitext(self.langs, self.first.part(span), self.second.part(span))

    def taken(self, pairs: Ints) -> "Bitext":
        return Bitext(self.langs, self.first.taken(pairs), self.second.taken(pairs))

    def length_blocks(self) -> Iterator[tuple[Ints, Ints]]:
        return zip(self.first.length_blocks(), self.second.length_blocks(), strict=True)

    def spans(self, limit: float, cost: Callable[[Ints, Ints], Ints] = np.add) -> list[slice]:
        """Cut the pairs into shards that depend on the text alone, never on the workers.

        Each costs about `limit`: in tokens, or by `cost` of the two sides' lengths.
        """
        return _even_spans_of_blocks(starmap(cost, self.length_blocks()), limit)


def _even_spans_of_blocks(blocks: Iterable[Ints], limit: float) -> list[slice]:
    return [
        slice(offset + span.start, offset + span.stop)
        for offset, costs in zip(count(0, _BLOCK_SENTENCES), blocks)
        for span in even_spans(costs, limit)
    ]


class Places(NamedTuple):
    """Where each pair of a bitext came from."""

    files: list[str]
    starts: Ints
    """The first pair of each file."""
    ids: Sentences
    """As `record_of` writes them. The id is empty for a pair that is known by its line."""

    def file_numbers(self, pair_count: int) -> Ints:
        return owners_of(np.append(self.starts, pair_count))

    def of(self, pair: int) -> tuple[str, str]:
        """Return a pair's id and the name of its file."""
        file = int(np.searchsorted(self.starts, pair, "right")) - 1
        name = self.ids.text(pair).partition(_END_OF_ID)[0]
        return name or str(pair - self.starts[file] + 1), self.files[file]

    def ids_of(self, span: slice) -> list[str]:
        """Return the ids of consecutive pairs."""
        pairs = np.arange(span.start, span.stop)
        lines = pairs + 1 - self.starts[np.searchsorted(self.starts, pairs, "right") - 1]
        records = zip(self.ids.part(span).texts(), lines.tolist(), strict=True)
        return [record.partition(_END_OF_ID)[0] or str(line) for record, line in records]

    def with_markup(self, pair: int) -> dict[str, str]:
        """Return, by language, those of a pair's sentences that had markup, as they were given."""
        return dict(json.loads(self.ids.text(pair).partition(_END_OF_ID)[2] or "{}"))

    def pairs_with_markup(self) -> Ints:
        ends = np.flatnonzero(self.ids.tokens == ord(_END_OF_ID))
        return np.searchsorted(self.ids.starts, ends, "right") - 1

    @staticmethod
    def record_of(name: str, with_markup: dict[str, str]) -> str:
        """Write a pair's id, and after it any sentences that lose markup in the stored text."""
        name = name.replace(_END_OF_ID, " ")
        if not with_markup:
            return name
        return name + _END_OF_ID + json.dumps(with_markup, ensure_ascii=False)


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
    places: list[Places] = field(default_factory=list)
    """For each of those. The files' names are not content, so the cache lacks them."""

    @property
    def pair_count(self) -> int:
        blocks = (block for bitext in self.bitexts for block in bitext.second.length_blocks())
        return sum(int(np.count_nonzero(block)) for block in blocks)

    @functools.cached_property
    def content(self) -> str:
        """A digest that, unlike the fingerprint, covers spellings and skipped lines' places."""
        sides = [side for text in self.raw for side in (text.first, text.second)]
        return self.fingerprint + digest_of(*(array for side in sides for array in side))

    @property
    def places_digest(self) -> str:
        return digest_of(
            *(array for places in self.places for array in (places.starts, *places.ids))
        )

    @property
    def token_count(self) -> int:
        return sum(bitext.token_count for bitext in self.bitexts)
