"""What pairing gives: each bead as text, with its documents and places."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from isogloss.core.messages import listed, log
from isogloss.corpus.pairs import ParallelSource, Skipped
from isogloss.formats.units import TaggedText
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
    is_untranslated: bool = False
    """Whether both sides are the same prose."""
    tagged: tuple[TaggedText, TaggedText] | None = field(default=None, repr=False)
    """Both sides as strings and inline tags, if the documents have any marks here."""

    @property
    def is_paired(self) -> bool:
        return all(self.numbers)

    @property
    def is_translation(self) -> bool:
        return self.is_paired and not self.is_untranslated

    @property
    def is_doubtful(self) -> bool:
        return self.is_translation and self.confidence < DOUBTFUL


def summarise(
    rows: Sequence[SentencePair], langs: tuple[str, str], *, keeps_all: bool = False
) -> str:
    """Count the pairs, the doubtful ones among them, and what was left out."""
    unpaired = [row for row in rows if not row.is_paired]
    doubtful = sum(row.is_doubtful for row in rows)
    left = (
        f"{sum(len(row.numbers[side]) for row in unpaired):,} in {lang}"
        for side, lang in enumerate(langs)
    )
    pairs = sum(row.is_translation for row in rows)
    summary = f"{pairs:,} pairs ({doubtful:,} doubtful); unpaired sentences: {listed(left)}"
    if untranslated := sum(row.is_untranslated for row in rows):
        label = "untranslated" if keeps_all else "left out as untranslated"
        summary += f"; {label}: {untranslated:,}"
    return summary


def report(
    rows: Sequence[SentencePair],
    unmatched: Sequence[list[str]],
    langs: tuple[str, str],
    *,
    keeps_all: bool = False,
) -> None:
    """Log the summary, and the names of each side's documents that have no partner."""
    for lang, names in zip(langs, unmatched, strict=True):
        if names:
            log.warning("documents in %s with no partner: %s", lang, listed(names, len(names)))
    log.info("%s", summarise(rows, langs, keeps_all=keeps_all))


def as_source(rows: Sequence[SentencePair], langs: tuple[str, str]) -> ParallelSource:
    """Make a corpus of the pairs, in which the doubtful ones are skipped."""
    pairs = [
        Skipped("doubtful") if row.is_doubtful else (row.first, row.second)
        for row in rows
        if row.is_translation
    ]
    return ParallelSource(langs, pairs)
