"""A term's segments, grouped by its translation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from isogloss.core.messages import log, option
from isogloss.lexicon.occurrences.citation import citation_form
from isogloss.lexicon.occurrences.linked_text import LinkedText, Mention
from isogloss.lexicon.occurrences.renderings import rank_renderings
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
        """Return both sentences, with marks around the term and its translation."""
        return (
            with_marks(self.source, [self.source_span], opening, closing, escape),
            with_marks(self.target, [self.target_span], opening, closing, escape),
        )


def concordance_lines(text: LinkedText, term: str, most: int) -> Iterator[ConcordanceLine]:
    """List a term's occurrences in any form, with the commonest translation first."""
    runs = text.source.find(term, inflected=True)
    if len(runs.starts) > most:
        log.warning(
            f"showing {most:,} of {len(runs.starts):,} occurrences; {option('limit')} shows more"
        )
    runs = runs.sample(most)
    linked = set()
    for rendering in sorted(rank_renderings(text, runs, most), key=lambda found: -found.uses):
        form = citation_form(text.target, rendering.mentions)
        for source, target in rendering.occurrences:
            linked.add(source.position)
            yield _line(text, form, source, text.target.span(target))
    for source in text.source.mentions(runs):
        if source.position not in linked:
            yield _line(text, "", source, (0, 0))


def _line(text: LinkedText, translation: str, source: Mention, target: Span) -> ConcordanceLine:
    segment, spans = source.segment, (text.source.span(source), target)
    return ConcordanceLine(translation, *text.places.of(segment), *text.pair(segment), *spans)
