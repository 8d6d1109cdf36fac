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

CHANCE = 0.6
IN_OTHER_CONTEXT = 0.2
"""A short source has several senses."""
_SHORTEST = 2
_SHORTEST_WITH_KEYS = 5
"""A program may give one source several keys on purpose."""


def find(delivery: Delivery) -> Iterator[SegmentFault]:
    """Report each translation but the commonest. One with another fault is no rival."""
    faulty = {found.segment for found in delivery.faults if _rules_out(found)}
    groups = defaultdict(list)
    for number, segment in enumerate(delivery.segments):
        if number not in faulty and _is_comparable(segment):
            form = segment.origin.plural_form if segment.origin else None
            groups[form, " ".join(as_given(segment.source).split())].append(number)
    for numbers in groups.values():
        if len(numbers) > 1:
            wordings = {at: _letters(delivery.segments[at].target) for at in numbers}
            usual = Counter(wordings.values()).most_common(1)[0][0]
            rival = delivery.segments[next(at for at in numbers if wordings[at] == usual)]
            for number in (at for at in numbers if wordings[at] != usual):
                yield SegmentFault(number, "conflict", _compare(delivery.segments[number], rival))


def _rules_out(found: SegmentFault) -> bool:
    return found.fault.chance >= LIKELY and found.problem != "inconsistent"


def _is_comparable(segment: Segment) -> bool:
    is_sure = not segment.pair or segment.pair.confidence >= DOUBTFUL
    return is_sure and all(any(map(str.isalpha, side)) for side in segment.sides)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _compare(segment: Segment, rival: Segment) -> Fault:
    """Mark the words that the rival lacks or, if it has them all, the whole translation."""
    words = plain_words(segment.target)
    ours, theirs = (list(map(str.casefold, side)) for side in (words, plain_words(rival.target)))
    changes = SequenceMatcher(None, ours, theirs).get_opcodes()
    places = [at for kind, start, end, *_ in changes if kind != "equal" for at in range(start, end)]
    spans = spans_of(places or range(len(words)), offsets(words, segment.target))
    keys = {side.origin.key for side in (segment, rival) if side.origin}
    shortest = _SHORTEST_WITH_KEYS if len(keys) > 1 else _SHORTEST
    chance = CHANCE if count_words(plain_words(segment.source)) >= shortest else IN_OTHER_CONTEXT
    where = rival.pair.places[1] if rival.pair else f"segment {rival.id}"
    if rival.file != segment.file:
        where += f" of {rival.file}"
    return Fault(chance, (), spans, expected=as_given(rival.target), remark=f"as in {where}")
