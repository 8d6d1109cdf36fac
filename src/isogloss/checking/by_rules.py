"""Applies the rules for single pairs to a delivery."""

from collections.abc import Callable, Iterator, Sequence

from isogloss.checking.delivery import Delivery, Segment, SegmentFault
from isogloss.checking.rules import Fault, TextPair, load_rules
from isogloss.mining.surface import COMPARED_CHARACTERS
from isogloss.text.offsets import Span, as_given

_NEAR = 30
"""So many segments on either side show what a text is about."""

_Rule = Callable[[TextPair], Fault | None]


def find(delivery: Delivery) -> Iterator[SegmentFault]:
    rules = {name: rule for name, rule in load_rules().items() if name in delivery.problems}
    sides, long = [segment.sides for segment in delivery.segments], 0
    for number, segment in enumerate(delivery.segments):
        pair = _joined([segment], delivery)
        pair = pair._replace(around=sides[max(number - _NEAR, 0) : number + _NEAR])
        if max(len(pair.first), len(pair.second)) > COMPARED_CHARACTERS:
            long += 1
        elif pair.first.strip() and pair.second.strip():
            for name, rule in rules.items():
                if (fault := rule(pair)) and (
                    fault := _unless_moved(fault, rule, number, delivery)
                ):
                    yield SegmentFault(number, name, fault)
    if long:
        delivery.cannot_check(
            f"not checked for {', '.join(rules)}: {long:,} segments of over "
            f"{COMPARED_CHARACTERS:,} characters"
        )


def _joined(segments: Sequence[Segment], delivery: Delivery) -> TextPair:
    source, target = (" ".join(as_given(part.sides[side]) for part in segments) for side in (0, 1))
    pairs = [part.pair for part in segments if part.pair]
    tagged = None
    if any(pair.tagged for pair in pairs):
        sides = [pair.tagged or ([pair.first], [pair.second]) for pair in pairs]
        first, second = (
            [piece for part in sides for piece in (*part[side], " ")] for side in (0, 1)
        )
        tagged = first, second
    return TextPair(source, target, delivery.langs, segments[0].origin, tagged)


def _unless_moved(fault: Fault, rule: _Rule, number: int, delivery: Delivery) -> Fault | None:
    """Strike from a fault what pairing merely put into a neighbouring pair."""
    segment = delivery.segments[number]
    for other in delivery.neighbours(number):
        neighbour = delivery.segments[other]
        # A neighbour that is whole by itself has nothing to spare.
        if not rule(_joined([neighbour], delivery)):
            continue
        if not (joint := rule(_joined([segment, neighbour], delivery))):
            return None
        first, second = map(_still_marked, fault[1:3], joint[1:3], segment.sides)
        if not (first or second):
            return None
        if (first, second) != fault[1:3]:
            fault = fault._replace(
                chance=min(fault.chance, joint.chance), first=first, second=second
            )
    return fault


def _still_marked(spans: Sequence[Span], joint: Sequence[Span], text: str) -> list[Span]:
    return [span for span in spans if span in joint]
