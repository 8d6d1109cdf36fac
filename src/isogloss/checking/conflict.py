"""Segments with one source and different translations."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from isogloss.checking.delivery import Delivery, Segment, SegmentFault
from isogloss.checking.rules import Fault
from isogloss.checking.runs import count_words, plain_words, spans_of
from isogloss.checking.settings import LIKELY
from isogloss.pairing.settings import DOUBTFUL
from isogloss.text.offsets import as_given, offsets

OF_PHRASES = 0.6
OF_ONE_WORD = 0.3
"""A word alone has several senses."""


def find(delivery: Delivery) -> Iterator[SegmentFault]:
    """Report each translation but the commonest. One with another fault is no rival."""
    faulty = {found.segment for found in delivery.faults if _is_own_fault(found)}
    groups = defaultdict(list)
    for number, segment in enumerate(delivery.segments):
        if number not in faulty and _is_comparable(segment):
            origin = segment.origin
            # A program tells units with different keys apart on purpose.
            key = (origin.key, origin.plural_form) if origin else None
            groups[key, " ".join(segment.source.split())].append(number)
    for numbers in groups.values():
        if len(numbers) > 1:
            wordings = {at: _letters(delivery.segments[at].target) for at in numbers}
            usual = Counter(wordings.values()).most_common(1)[0][0]
            rival = delivery.segments[next(at for at in numbers if wordings[at] == usual)]
            for number in (at for at in numbers if wordings[at] != usual):
                yield SegmentFault(number, "conflict", _compare(delivery.segments[number], rival))


def _is_own_fault(found: SegmentFault) -> bool:
    return found.fault.chance >= LIKELY and found.problem != "inconsistent"


def _is_comparable(segment: Segment) -> bool:
    is_sure = not segment.pair or segment.pair.confidence >= DOUBTFUL
    return is_sure and all(any(map(str.isalpha, side)) for side in segment.sides)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _compare(segment: Segment, rival: Segment) -> Fault:
    """Mark the words that the rival lacks or, if it has them all, the whole translation."""
    words = plain_words(segment.target)
    sides = (list(map(str.casefold, side)) for side in (words, plain_words(rival.target)))
    changes = SequenceMatcher(None, *sides).get_opcodes()
    places = [at for kind, start, end, *_ in changes if kind != "equal" for at in range(start, end)]
    spans = spans_of(places or range(len(words)), offsets(words, segment.target))
    chance = OF_PHRASES if count_words(plain_words(segment.source)) > 1 else OF_ONE_WORD
    where = rival.pair.places[1] if rival.pair else f"segment {rival.id}"
    if rival.file != segment.file:
        where += f" of {rival.file}"
    return Fault(chance, (), spans, expected=as_given(rival.target), remark=f"as in {where}")
