"""Words that a translation says again although its source does not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from isogloss.checking.delivery import Delivery, SegmentFault
from isogloss.checking.rules import Fault
from isogloss.checking.runs import chance_of, count_words, plain_words, spans_of
from isogloss.text.offsets import offsets

# At so many words said again, a repetition is as often a fault as not.
_EVEN_AT_ONCE = 1.9
_EVEN_LATER = 11
"""A name may well come again, even directly after a full stop."""
_SOURCE_WEIGHT = 2
"""A word that the source repeats excuses so many in the translation."""
_SENTENCE_ENDS = frozenset(".!?。！？…")
_OPENING = frozenset("(（[「『“«")
"""A short name may follow the long one in brackets."""


class _Repeat(NamedTuple):
    places: range
    distance: int
    """From the words that it repeats."""


def find(delivery: Delivery) -> Iterator[SegmentFault]:
    before: list[list[str]] = [[], []]
    for number, segment in enumerate(delivery.segments):
        words = plain_words(segment.target)
        keys = [list(map(str.lower, side)) for side in (plain_words(segment.source), words)]
        # Pairing may have put the second of two like sentences into a pair of its own.
        if keys[1] and keys[1] == before[1] and number - 1 in delivery.neighbours(number):
            repeats = [] if keys[0] and keys[0] == before[0] else [(range(len(words)), not keys[0])]
        else:
            repeats = [
                (repeat.places, _is_at_once(repeat, segment.target, words))
                for repeat in _repeats(keys[1])
            ]
        before = keys if words else before
        if not repeats:
            continue
        excused = _SOURCE_WEIGHT * sum(_size(keys[0], found.places) for found in _repeats(keys[0]))
        chance, start, stop = max(
            (chance_of(_size(words, places) - excused, even), places.start, places.stop)
            for places, is_at_once in repeats
            for even in [_EVEN_AT_ONCE if is_at_once else _EVEN_LATER]
        )
        if chance:
            spans = spans_of(range(start, stop), offsets(words, segment.target))
            yield SegmentFault(number, "repeated", Fault(chance, (), spans))


def _is_at_once(repeat: _Repeat, text: str, words: list[str]) -> bool:
    """Whether it directly follows its original, and does not just begin with a sentence's end."""
    if repeat.distance > len(repeat.places):
        return False
    spans, (first, last) = offsets(words, str(text)), (repeat.places[0], repeat.places[-1])
    gap_before = text[spans[first - 1][1] : spans[first][0]]
    gap_after = text[spans[last][1] : spans[last + 1][0]] if last + 1 < len(words) else "."
    if not _OPENING.isdisjoint(gap_before):
        return False
    return _SENTENCE_ENDS.isdisjoint(gap_before) or not _SENTENCE_ENDS.isdisjoint(gap_after)


def _size(words: Sequence[str], places: range) -> float:
    return count_words(word for word in words[places.start : places.stop] if not word.isdigit())


def _repeats(words: Sequence[str]) -> Iterator[_Repeat]:
    """Find the runs that came before, each as long as it can be, from their last occurrence."""
    last_seen: dict[tuple[str, ...], int] = {}
    end = 0
    for start in range(len(words)):
        phrase = tuple(words[start : start + 2])
        is_doubled = start and words[start] == words[start - 1]
        earlier = start - 1 if is_doubled else last_seen.get(phrase)
        last_seen[phrase] = start
        if earlier is not None and start >= end:
            end = start
            while end < len(words) and words[end] == words[end - start + earlier]:
                end += 1
            yield _Repeat(range(start, end), start - earlier)
