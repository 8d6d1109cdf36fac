"""A term's segments, grouped by its translation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from isogloss.core.messages import log, option
from isogloss.lexicon.occurrences.citation import citation_form, source_use, target_use
from isogloss.lexicon.occurrences.linked_text import LinkedText, Runs
from isogloss.lexicon.occurrences.lookup import example
from isogloss.lexicon.occurrences.projection import Occurrence, projected
from isogloss.lexicon.occurrences.renderings import renderings, sampled
from isogloss.text.offsets import Span, with_marks


@dataclass(frozen=True)
class ConcordanceLine:
    """A segment that holds a term, with the place of the term and of its translation."""

    translation: str
    """In its dictionary form; empty if no word was linked to the term."""
    id: str
    file: str
    source: str
    target: str
    source_span: Span
    """The characters of the term, as `target_span` has those of its translation."""
    target_span: Span

    def marked(
        self, opening: str = "[[", closing: str = "]]", escape: Callable[[str], str] = str
    ) -> tuple[str, str]:
        """Both sentences, with marks around the term and its translation."""
        return (
            with_marks(self.source, [self.source_span], opening, closing, escape),
            with_marks(self.target, [self.target_span], opening, closing, escape),
        )


def concordance_lines(text: LinkedText, term: str, most: int) -> Iterator[ConcordanceLine]:
    """The commonest translation first, with the term in any of its forms."""
    runs = text.source.find(term, inflected=True)
    if len(runs.starts) > most:
        log.warning(
            f"showing %s of %s occurrences; {option('limit')} shows more",
            f"{most:,}",
            f"{len(runs.starts):,}",
        )
    runs = sampled(runs, most)
    found = sorted(renderings(text, runs, most), key=lambda own: -own.uses)
    for own in found:
        form = citation_form(text.target, map(target_use, own.occurrences), wants_base=True)
        yield from (_line(text, form, each) for each in own.occurrences)
    linked = [each.source.start + each.own.start for own in found for each in own.occurrences]
    is_left = ~np.isin(runs.starts, linked)
    yield from (
        _line(text, "", own) for own in projected(text, Runs(*(each[is_left] for each in runs)))
    )


def _line(text: LinkedText, translation: str, own: Occurrence) -> ConcordanceLine:
    spans = source_use(own).span(text.source), target_use(own).span(text.target)
    return ConcordanceLine(translation, *text.places.of(own.segment), *example(text, own), *spans)
