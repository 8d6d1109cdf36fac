"""What pairing gives: each bead as text, with its documents and places."""

from collections.abc import Sequence
from dataclasses import dataclass

from isogloss.core.messages import listed, log
from isogloss.corpus.pairs import ParallelSource, Skipped
from isogloss.pairing.settings import DOUBTFUL


@dataclass(frozen=True)
class SentencePair:
    """Sentences and their translation, as they were written. Unpaired text has one side empty."""

    first: str
    second: str
    confidence: float
    """The chance that just these sentences belong together, or that these have no partner."""
    documents: tuple[str, str]
    places: tuple[str, str]
    """Where each side begins, such as `page 3` or `line 12`."""
    numbers: tuple[tuple[int, ...], tuple[int, ...]]
    """Of each side's sentences within their document, from 0."""

    @property
    def is_paired(self) -> bool:
        return all(self.numbers)

    @property
    def is_doubtful(self) -> bool:
        return self.is_paired and self.confidence < DOUBTFUL


def summarise(rows: Sequence[SentencePair], langs: tuple[str, str]) -> str:
    """Count the pairs, the doubtful ones among them, and each side's unpaired sentences."""
    unpaired = [row for row in rows if not row.is_paired]
    doubtful = sum(row.is_doubtful for row in rows)
    left = (
        f"{sum(len(row.numbers[side]) for row in unpaired):,} in {lang}"
        for side, lang in enumerate(langs)
    )
    pairs = len(rows) - len(unpaired)
    return f"{pairs:,} pairs ({doubtful:,} doubtful); unpaired sentences: {listed(left)}"


def report(
    rows: Sequence[SentencePair], unmatched: Sequence[list[str]], langs: tuple[str, str]
) -> None:
    """Log the summary, and the names of each side's documents that have no partner."""
    for lang, names in zip(langs, unmatched, strict=True):
        if names:
            log.warning("documents in %s with no partner: %s", lang, listed(names, len(names)))
    log.info("%s", summarise(rows, langs))


def as_source(rows: Sequence[SentencePair], langs: tuple[str, str]) -> ParallelSource:
    """Make a corpus of the pairs, in which the doubtful ones are skipped."""
    pairs = [
        Skipped("doubtful") if row.is_doubtful else (row.first, row.second)
        for row in rows
        if row.is_paired
    ]
    return ParallelSource(langs, pairs)
