"""From one occurrence of a phrase, through its links, to the words that translate it."""

from collections.abc import Iterator
from typing import NamedTuple

from isogloss.lexicon.occurrences.linked_text import BREAK, HYPHEN, LinkedText, Runs, Side

SHARED, MAYBE_SHARED, PARTIAL, INTERRUPTED = 0.25, 0.5, 0.35, 0.15
"""An occurrence counts for less if its translation also serves a word beyond the phrase, leaves one
of the phrase's words out, or has other words in between."""


class Sentence(NamedTuple):
    start: int
    words: list[int]
    families: list[int]
    partners: list[int]
    is_stop: list[bool]
    gaps: list[int]
    """With a break after the last word."""

    @classmethod
    def of(cls, side: Side, segment: int) -> "Sentence":
        arrays = side.arrays
        span = slice(*arrays.starts[segment : segment + 2].tolist())
        words = arrays.words[span]
        columns = words, arrays.families[words], arrays.partners[span], arrays.is_stop[words]
        ids, families, partners, is_stop = (own.tolist() for own in columns)
        return cls(span.start, ids, families, partners, is_stop, [*side.gaps(span).tolist(), BREAK])


class Occurrence(NamedTuple):
    segment: int
    source: Sentence
    target: Sentence
    own: range
    """The phrase's places in its sentence."""
    facing: range
    """Those of its translation; none if it has no links."""
    weight: float
    share: float
    """Less than 1 if its translation serves other words too."""

    @property
    def families(self) -> tuple[int, ...]:
        return tuple(self.target.families[self.facing.start : self.facing.stop])


def projected(text: LinkedText, runs: Runs) -> Iterator[Occurrence]:
    segments = text.source.segments_of(runs.starts)
    for segment, start, stop in zip(*(own.tolist() for own in (segments, *runs)), strict=True):
        source, target = Sentence.of(text.source, segment), Sentence.of(text.target, segment)
        own = range(start - source.start, stop - source.start)
        yield Occurrence(segment, source, target, own, *_facing(source, target, own))


def _facing(source: Sentence, target: Sentence, own: range) -> tuple[range, float, float]:
    links = {(at, source.partners[at]) for at in own if source.partners[at] >= 0}
    links |= {(at, other) for other, at in enumerate(target.partners) if at in own}
    content = [at for at in own if not source.is_stop[at]]
    linked = sorted({other for _, other in links if not (content and target.is_stop[other])})
    if not linked:
        return range(0), 0, 0
    # A stray link far from the others is the aligner's slip.
    stretches = [[linked[0]]]
    for other in linked[1:]:
        between = range(stretches[-1][-1] + 1, other)
        is_near = sum(not target.is_stop[at] for at in between) < 2 and len(between) < 4
        if is_near and BREAK not in target.gaps[between.start : other + 1]:
            stretches[-1].append(other)
        else:
            stretches.append([other])
    kept = max(stretches, key=len)
    start, stop, weight = kept[0], kept[-1] + 1, 1.0
    if target.gaps[start] == HYPHEN and (
        target.is_stop[start - 1] or target.partners[start - 1] < 0
    ):
        start -= 1
    facing = range(start, stop)
    if len(stretches) > 1 or not {at for at, other in links if other in facing}.issuperset(content):
        weight *= PARTIAL
    if any(at not in kept and not target.is_stop[at] and target.partners[at] >= 0 for at in facing):
        weight *= INTERRUPTED
    outside = {target.partners[other] for other in kept} - {-1}
    outside |= {at for at, other in enumerate(source.partners) if other in kept}
    share = SHARED if any(at not in own and not source.is_stop[at] for at in outside) else 1
    # A neighbour with no link is often the other half of a compound.
    for at, gap in ((own.start - 1, own.start), (own.stop, own.stop)):
        if source.gaps[gap] != BREAK and source.partners[at] < 0 and not source.is_stop[at]:
            share = min(share, MAYBE_SHARED)
    return facing, weight * share, share
