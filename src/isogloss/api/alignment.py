"""What `align` returns: each line's tokens and links, and the translation table."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import InitVar, dataclass
from itertools import pairwise
from typing import ClassVar, overload

import numpy as np

from isogloss.aligners.link_files import pharaoh
from isogloss.aligners.links import Link, Links
from isogloss.aligners.settings import MAX_ALIGNED_TOKENS
from isogloss.aligners.translation_table import REVERSE, TranslationTable
from isogloss.core.display import html_table
from isogloss.core.mapped import release_pages
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.vocabulary import Vocabularies
from isogloss.text.offsets import Span, as_given, deserialised, offsets

_LINES_IN_MEMORY = 10_000


@dataclass(frozen=True)
class AlignedPair:
    """One input line. A line that was skipped has no tokens."""

    first: list[str]
    """The first language's tokens, as they were written."""
    second: list[str]
    links: list[Link]
    """Positions in `first` and `second`, counted from 0."""
    probabilities: list[float]
    """One for each link."""
    texts: InitVar[tuple[str, ...]] = ()
    _texts: ClassVar[tuple[str, ...]]
    """Not a field, so that pairs compare, and become rows of a table, by the four above."""

    def __post_init__(self, texts: tuple[str, ...]) -> None:
        vars(self)["_texts"] = texts or (" ".join(self.first), " ".join(self.second))

    @property
    def first_text(self) -> str:
        """As it was given, with any markup. A list of tokens is joined by spaces."""
        return as_given(self._texts[0])

    @property
    def second_text(self) -> str:
        """The other side, as it was given."""
        return as_given(self._texts[1])

    @functools.cached_property
    def first_offsets(self) -> list[Span]:
        """The start and end of each token in `first_text`."""
        return offsets(self.first, self._texts[0])

    @functools.cached_property
    def second_offsets(self) -> list[Span]:
        """The start and end of each token in `second_text`."""
        return offsets(self.second, self._texts[1])

    def _row(self) -> dict[str, str]:
        links = ", ".join(f"{self.first[i]}–{self.second[j]}" for i, j in self.links)
        return {"first": self.first_text, "second": self.second_text, "links": links}

    def _repr_html_(self) -> str:
        return html_table([self._row()], 1)


class Alignment(Sequence[AlignedPair]):
    """An AlignedPair for each input line, read from disk on demand."""

    def __init__(
        self,
        corpus: Corpus,
        links: Links,
        table: TranslationTable,
        vocabularies: Vocabularies,
    ) -> None:
        (self._text,), (self._given,) = corpus.written, corpus.raw
        self._forms = [corpus.forms[lang] for lang in self._text.langs]
        self._links, self._table, self._vocabularies = links, table, vocabularies

    def __len__(self) -> int:
        return self._links.pair_count

    def __repr__(self) -> str:
        return f"<Alignment of {len(self):,} lines, {len(self._links.first):,} links>"

    def _repr_html_(self) -> str:
        return html_table((pair._row() for pair in self), len(self))

    def __iter__(self) -> Iterator[AlignedPair]:
        for line in range(len(self)):
            if line % _LINES_IN_MEMORY == 0:
                release_pages()
            yield self[line]

    @overload
    def __getitem__(self, index: int) -> AlignedPair: ...

    @overload
    def __getitem__(self, index: slice) -> list[AlignedPair]: ...

    def __getitem__(self, index: int | slice) -> AlignedPair | list[AlignedPair]:
        lines = range(len(self))
        if isinstance(index, slice):
            return [self[line] for line in lines[index]]
        line, starts = lines[index], self._links.starts
        first, second = (
            [forms[token] for token in side.sentence(line).tolist()]
            for forms, side in zip(self._forms, (self._text.first, self._text.second), strict=True)
        )
        probabilities = self._links.probabilities[starts[line] : starts[line + 1]].tolist()
        texts = (deserialised(side.text(line)) for side in (self._given.first, self._given.second))
        return AlignedPair(first, second, self._links.of_pair(line), probabilities, tuple(texts))

    def pharaoh(self) -> Iterator[str]:
        """Each line's links as `0-0 1-2`, far faster than by way of its AlignedPair."""
        for start in range(0, len(self), _LINES_IN_MEMORY):
            links = self._links.part(slice(start, start + _LINES_IN_MEMORY))
            codes = links.first * MAX_ALIGNED_TOKENS + links.second
            distinct, places = np.unique(codes, return_inverse=True)
            names = [pharaoh([divmod(code, MAX_ALIGNED_TOKENS)]) for code in distinct.tolist()]
            texts = np.array(names, object)[places].tolist()
            yield from (" ".join(texts[a:b]) for a, b in pairwise(links.starts.tolist()))
            release_pages()

    def table(self, *, minimum: float = 0.001) -> Iterator[tuple[str, str, float, float]]:
        """Rows of (first, second, p(second | first), p(first | second)).

        A pair is listed if either probability reaches `minimum`. First words come commonest
        first, each with its likeliest translation first.
        """
        first, second = self._vocabularies
        starts, seconds, _ = self._table.words
        # Smoothing keeps back much of a rare word's probability for pairs that were never seen.
        totals = np.zeros(len(second), np.float32)
        np.add.at(totals, seconds, self._table.pairs[:-1, REVERSE])
        for word, start, stop in zip(first.words, starts, starts[1:], strict=False):
            forwards, reverses = self._table.pairs[start:stop].T
            rows = np.column_stack(
                [forwards / forwards.sum(), reverses / totals[seconds[start:stop]]]
            )
            kept = np.flatnonzero(rows.max(axis=1) >= minimum)
            for row in kept[np.argsort(-rows[kept, 0], kind="stable")]:
                forward, reverse = rows[row].tolist()
                yield word, second.words[seconds[start + row]], forward, reverse
