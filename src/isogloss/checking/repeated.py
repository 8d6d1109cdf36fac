"""Words that a translation says again although its source does not."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

from isogloss.checking.delivery import Delivery, Segment, SegmentFault
from isogloss.checking.rules import Fault
from isogloss.checking.runs import chance_of, count_words, plain_words, spans_of
from isogloss.text.offsets import Span, offsets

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
    size: float
    """In words."""
    is_at_once: bool
    """Whether it directly follows what it repeats."""


def find(delivery: Delivery) -> Iterator[SegmentFault]:
    last = None
    for number, segment in enumerate(delivery.segments):
        if not segment.target:
            continue
        if last and last.file == segment.file and _is_said_twice(segment, last):
            words = plain_words(segment.target)
            repeats = [_Repeat(range(len(words)), count_words(words), not segment.source)]
        else:
            repeats = list(_repeats(segment.target))
        last = segment
        if repeats and (fault := _likeliest(repeats, segment)).chance:
            yield SegmentFault(number, "repeated", fault)


def _is_said_twice(segment: Segment, last: Segment) -> bool:
    """Whether a document has the last sentence again, in a pair of its own."""
    return bool(segment.pair) and segment.target == last.target and segment.source != last.source


def _likeliest(repeats: list[_Repeat], segment: Segment) -> Fault:
    in_source = list(_repeats(segment.source))
    later = _SOURCE_WEIGHT * sum(repeat.size for repeat in in_source)
    at_once = _SOURCE_WEIGHT * sum(repeat.size for repeat in in_source if repeat.is_at_once)

    def chance(repeat: _Repeat) -> float:
        if repeat.is_at_once:
            return chance_of(repeat.size - at_once, _EVEN_AT_ONCE)
        return chance_of(repeat.size - later, _EVEN_LATER)

    best = max(repeats, key=chance)
    spans = offsets(plain_words(segment.target), segment.target)
    return Fault(chance(best), (), spans_of(best.places, spans))


def _repeats(text: str) -> Iterator[_Repeat]:
    """Find the runs of words that came before, each as long as it can be."""
    written = plain_words(text)
    words, last_seen, end = list(map(str.lower, written)), dict[tuple[str, ...], int](), 0
    spans = functools.cache(lambda: offsets(written, str(text)))
    for start in range(len(words)):
        phrase = tuple(words[start : start + 2])
        earlier = start - 1 if start and words[start] == words[start - 1] else last_seen.get(phrase)
        last_seen[phrase] = start
        if earlier is None or start < end:
            continue
        end = start
        while end < len(words) and words[end] == words[end - start + earlier]:
            end += 1
        places = range(start, end)
        is_at_once = start - earlier <= len(places) and _may_be_a_slip(places, text, spans())
        size = count_words(word for word in words[start:end] if not word.isdigit())
        yield _Repeat(places, size, is_at_once)


def _may_be_a_slip(places: range, text: str, spans: list[Span]) -> bool:
    """Rule out words in brackets, and those that end one sentence and only begin the next."""
    before = text[spans[places.start - 1][1] : spans[places.start][0]]
    is_last = places.stop == len(spans)
    after = "." if is_last else text[spans[places.stop - 1][1] : spans[places.stop][0]]
    begins_next = not _SENTENCE_ENDS.isdisjoint(before) and _SENTENCE_ENDS.isdisjoint(after)
    return _OPENING.isdisjoint(before) and not begins_next
