"""What `align` returns: each line's tokens and links, and the translation table."""

import functools
from collections.abc import Iterator
from dataclasses import InitVar, dataclass
from typing import ClassVar

from isogloss.aligners.link_files import pharaoh_lines
from isogloss.aligners.links import Link
from isogloss.core.display import LazyResults, html_table
from isogloss.core.mapped import release_pages
from isogloss.text.offsets import Span, as_given, deserialised, offsets
from isogloss.training.aligning import AlignedCorpus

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
        """The first side as it was given, with any markup. Tokens are joined by spaces."""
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

    def _asdict(self) -> dict[str, str]:
        links = ", ".join(f"{self.first[i]}–{self.second[j]}" for i, j in self.links)
        return {"first": self.first_text, "second": self.second_text, "links": links}

    def _repr_html_(self) -> str:
        return html_table([self._asdict()], 1)


class Alignment(LazyResults[AlignedPair]):
    """An AlignedPair for each input line, read from disk on demand."""

    def __init__(self, aligned: AlignedCorpus) -> None:
        corpus, self._links, self._table, self._vocabularies = aligned
        (self._text,), (self._given,) = corpus.written, corpus.raw
        self._forms = [corpus.forms[lang] for lang in self._text.langs]

    def __len__(self) -> int:
        return self._links.pair_count

    def __repr__(self) -> str:
        return f"<Alignment of {len(self):,} lines, {len(self._links.first):,} links>"

    def __iter__(self) -> Iterator[AlignedPair]:
        for line in range(len(self)):
            if line % _LINES_IN_MEMORY == 0:
                release_pages()
            yield self._read(line)

    def _read(self, line: int) -> AlignedPair:
        starts = self._links.starts
        first, second = (
            [forms[token] for token in side.sentence(line).tolist()]
            for forms, side in zip(self._forms, (self._text.first, self._text.second), strict=True)
        )
        probabilities = self._links.probabilities[starts[line] : starts[line + 1]].tolist()
        texts = (deserialised(side.text(line)) for side in (self._given.first, self._given.second))
        return AlignedPair(first, second, self._links.of_pair(line), probabilities, tuple(texts))

    def pharaoh(self) -> Iterator[str]:
        """Yield each line's links as `0-0 1-2`, far faster than by way of its AlignedPair."""
        for start in range(0, len(self), _LINES_IN_MEMORY):
            yield from pharaoh_lines(self._links.part(slice(start, start + _LINES_IN_MEMORY)))
            release_pages()

    def table(self, *, minimum: float = 0.001) -> Iterator[tuple[str, str, float, float]]:
        """Yield rows of (first, second, p(second | first), p(first | second)).

        A pair is listed if either probability reaches `minimum`. First words come commonest
        first, each with its likeliest translation first.
        """
        first, second = self._vocabularies
        for row, column, forward, reverse in self._table.likely_pairs(minimum):
            yield first.words[row], second.words[column], forward, reverse
