"""Applies the rules for single pairs to a delivery."""

from collections.abc import Callable, Iterator, Sequence

from isogloss.checking.delivery import Delivery, Segment, SegmentFault
from isogloss.checking.rules import Fault, TextPair, load_rules
from isogloss.formats.units import InlineTag, TaggedText
from isogloss.mining.surface import COMPARED_CHARACTERS
from isogloss.text.offsets import as_given

_NEAR = 30
"""So many segments on either side show what a text is about."""

_Rule = Callable[[TextPair], Fault | None]


def find(delivery: Delivery) -> Iterator[SegmentFault]:
    rules = {name: rule for name, rule in load_rules().items() if name in delivery.problems}
    sides, long = [segment.sides for segment in delivery.segments], 0
    for number, segment in enumerate(delivery.segments):
        around = sides[max(number - _NEAR, 0) : number + _NEAR]
        pair = _joined([segment], delivery)._replace(around=around)
        if max(len(pair.first), len(pair.second)) > COMPARED_CHARACTERS:
            long += 1
        elif pair.first.strip() and pair.second.strip():
            yield from _apply(rules, pair, number, delivery)
    if long:
        delivery.cannot_check(
            f"not checked for {', '.join(rules)}: the segments of over {COMPARED_CHARACTERS:,} "
            f"characters ({long:,})"
        )


def _apply(
    rules: dict[str, _Rule], pair: TextPair, number: int, delivery: Delivery
) -> Iterator[SegmentFault]:
    marked = []
    for name, rule in rules.items():
        fault = rule(pair)
        for other in delivery.neighbours(number) if fault else ():
            fault = fault and _unless_moved(fault, rule, number, other, delivery)
        # A memory may hold a placeholder as a tag, and then two rules see the same loss.
        if fault and (spans := (list(fault.first), list(fault.second))) not in marked:
            marked.append(spans)
            yield SegmentFault(number, name, fault)


def _joined(segments: Sequence[Segment], delivery: Delivery) -> TextPair:
    source, target = (" ".join(as_given(part.sides[side]) for part in segments) for side in (0, 1))
    tagged = None
    if any(part.pair and part.pair.tagged for part in segments):
        tagged = _joined_tags(segments, 0), _joined_tags(segments, 1)
    return TextPair(source, target, delivery.langs, segments[0].origin, tagged)


def _joined_tags(segments: Sequence[Segment], side: int) -> TaggedText:
    pieces: list[str | InlineTag] = []
    for part in segments:
        tagged = part.pair and part.pair.tagged
        pieces += *(tagged[side] if tagged else [as_given(part.sides[side])]), " "
    return pieces


def _unless_moved(
    fault: Fault, rule: _Rule, number: int, other: int, delivery: Delivery
) -> Fault | None:
    """Strike from a segment's fault what pairing merely put into the `other` segment."""
    segment, neighbour = delivery.segments[number], delivery.segments[other]
    # A neighbour that is sound by itself has nothing to spare.
    if not rule(_joined([neighbour], delivery)):
        return fault
    if not (joint := rule(_joined([segment, neighbour], delivery))):
        return None
    first = [span for span in fault.first if span in joint.first]
    second = [span for span in fault.second if span in joint.second]
    if (first, second) == (list(fault.first), list(fault.second)):
        return fault
    return Fault(min(fault.chance, joint.chance), first, second) if first or second else None
