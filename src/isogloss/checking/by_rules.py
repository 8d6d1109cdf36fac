"""Applies the rules for single pairs to a delivery."""

from collections.abc import Iterator

from isogloss.checking.delivery import Delivery, SegmentFault
from isogloss.checking.rules import TextPair, load_rules
from isogloss.mining.surface import COMPARED_CHARACTERS
from isogloss.text.offsets import as_given


def find(delivery: Delivery) -> Iterator[SegmentFault]:
    rules = {name: rule for name, rule in load_rules().items() if name in delivery.problems}
    for number, segment in enumerate(delivery.segments):
        source, target = (as_given(side)[:COMPARED_CHARACTERS] for side in segment.sides)
        if source.strip() and target.strip():
            pair = TextPair(source, target, delivery.langs, segment.origin)
            for name, rule in rules.items():
                if fault := rule(pair):
                    yield SegmentFault(number, name, fault)
