"""Segments without a translation, and prose that was left in the source's language.

Names, commands and loan words are rightly copied. So a copied word counts against a translation
only as far as its form, and the rest of the delivery, show that such a word is usually translated.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
import regex

from isogloss.checking.delivery import Delivery, Segment, SegmentFault
from isogloss.checking.rules import Fault
from isogloss.checking.runs import UNSPACED, chance_of, count_words, plain_words, runs_of
from isogloss.formats.units import UNTRANSLATED_STATES
from isogloss.text.commonness import function_words
from isogloss.text.identifier import are_kin
from isogloss.text.offsets import Span, as_given, offsets

NO_TRANSLATION = 0.99

# The chance that a sound translation copies a word, before the delivery is looked at.
_FUNCTION_WORD_COPIED = 0.05
_SMALL_WORD_COPIED = 0.25
_CAPITALISED_COPIED = 0.6
# A word's surprise is minus the log of that chance, up to these bounds.
_MOST_SURPRISE = 3
_MOST_FOR_CAPITALISED = 1.4
"""A name is made of words that are translated elsewhere."""
# At so much surprise in all, a copy is as often a fault as not.
_EVEN_FOR_WHOLE = 4
_EVEN_FOR_PART = 11

_NOT_PROSE = 0.3
"""A copy in a document that pairing did not take for prose is mostly a program's output."""

_SHORTEST_PART = 3
_WHOLE_SHARE = 0.8
_MOST_RUNS = 5
"""Of one segment. This bounds the time for a long one."""
_CODE = regex.compile(
    r"`[^`]*`|(?<![!-~])(?=[!-~]*?(?:[_=/\\|<>\[\]{}@$#*\d]|\w[.:]\w|-\w*-)|[-.]\w)[!-~]+",
    regex.ASCII,
)
"""Options, paths, names of files and the like."""
_QUOTED = regex.compile(
    r"""["“„«»「『《(（][^"“”„«»「」『』《》()（）]*+["”“«»」』》)）]|(?<!\w)['‘‚][^'’‘]*+['’‘](?!\w)"""
)
"""A title, a message or a term may be cited in the original."""

_Words = tuple[list[str], list[str]]


def find(delivery: Delivery) -> Iterator[SegmentFault]:
    segments = delivery.segments
    words = [(plain_words(segment.source), plain_words(segment.target)) for segment in segments]
    if not (surprises := None if are_kin(*delivery.langs) else _Surprises(words, delivery)):
        delivery.cannot_check("not checked for untranslated copies: the languages are too close")
    for number, segment in enumerate(segments):
        if _was_not_begun(segment):
            # An entry that was not begun is one fault, however many plural forms it has.
            is_further_form = segment.origin and segment.origin.plural_form
            if not (is_further_form and _was_not_begun(segments[number - 1])):
                yield SegmentFault(number, "untranslated", Fault(NO_TRANSLATION, *segment.whole))
        elif surprises:
            for fault in _find_copies(segment, words[number], surprises):
                yield SegmentFault(number, "untranslated", fault)


def _was_not_begun(segment: Segment) -> bool:
    if segment.pair or not any(map(str.isalpha, segment.source)):
        return False
    is_new = segment.origin is not None and segment.origin.state in UNTRANSLATED_STATES
    return not as_given(segment.target).strip() or (is_new and segment.source == segment.target)


class _Surprises:
    """How unusual it is for a translation to copy each word."""

    def __init__(self, words: Sequence[_Words], delivery: Delivery) -> None:
        self._translated, self._copied = Counter[str](), Counter[str]()
        for source, target in words:
            ones, others = set(map(str.lower, source)), set(map(str.lower, target))
            if others and not ones <= others:
                self._translated.update(ones - others)
                self._copied.update(ones & others)
        keys = list({word.lower() for source, _ in words for word in source})
        marks = function_words(delivery.pipelines[0], keys, np.zeros(len(keys), int))
        self._function_words = set(compress(keys, marks))
        self._shares_characters = not any(pipeline.is_spaced for pipeline in delivery.pipelines)

    def of(self, words: set[str], *, is_counted: bool) -> float:
        """With `is_counted`, this use of the words is among the copies that were counted."""
        content_words = words - self._function_words
        # As in `Bank of America`.
        is_name = all(word[0].isupper() for word in content_words)
        return sum(
            self._of_word(word, is_counted) for word in (content_words if is_name else words)
        )

    def _of_word(self, word: str, is_counted: bool) -> float:
        if UNSPACED.match(word):
            prior = _CAPITALISED_COPIED if self._shares_characters else _SMALL_WORD_COPIED
            return -math.log(prior) / 2
        if len(word) < 2 or word[1:] != word[1:].lower():
            return 0
        key = word.lower()
        prior = _SMALL_WORD_COPIED if word == key else _CAPITALISED_COPIED
        if word in self._function_words:
            prior = _FUNCTION_WORD_COPIED
        copied = max(self._copied[key] - is_counted, 0)
        surprise = -math.log((copied + prior) / (copied + self._translated[key] + 1))
        return min(surprise, _MOST_SURPRISE if word == key else _MOST_FOR_CAPITALISED)


def _find_copies(segment: Segment, words: _Words, surprises: _Surprises) -> Iterator[Fault]:
    source, target = words
    if not (runs := _copied_runs(source, target)):
        return
    copied = count_words(target[place] for run in runs for place in run)
    is_whole = copied >= _WHOLE_SHARE * max(map(count_words, words))
    text, spans = segment.target, offsets(target, str(segment.target))
    prose = _blanked(_CODE, text if source == target else _blanked(_QUOTED, text))
    is_counted = not set(source) <= set(target)
    for run in [range(len(target))] if is_whole else heapq.nlargest(_MOST_RUNS, runs, key=len):
        start, end = (0, len(text)) if is_whole else (spans[run[0]][0], spans[run[-1]][1])
        surprise = surprises.of(set(plain_words(prose[start:end])), is_counted=is_counted)
        # Plain words among options and paths are commands.
        surprise *= max(1 - len(_CODE.findall(text[start:end])) / len(run), 0) ** 2
        if surprise and is_whole:
            trust = _NOT_PROSE if segment.pair and not segment.pair.is_untranslated else 1
            yield Fault(trust * chance_of(surprise, _EVEN_FOR_WHOLE), *segment.whole)
        elif surprise:
            yield Fault(chance_of(surprise, _EVEN_FOR_PART), *_spans_of_copy(run, words, segment))


def _copied_runs(source: list[str], target: list[str]) -> list[range]:
    """Find the runs of the target's words that the source has in the same order."""
    size = min(_SHORTEST_PART, max(len(source), len(target)))
    phrases = {tuple(source[at : at + size]) for at in range(len(source) - size + 1)}
    starts = (at for at in range(len(target)) if tuple(target[at : at + size]) in phrases)
    return runs_of(sorted({place for start in starts for place in range(start, start + size)}))


def _blanked(pattern: "regex.Pattern[str]", text: str) -> str:
    return pattern.sub(lambda found: " " * len(found[0]), text)


def _spans_of_copy(run: range, words: _Words, segment: Segment) -> tuple[list[Span], list[Span]]:
    source, target = words
    opening = target[run.start : run.start + _SHORTEST_PART]
    start = next(at for at in range(len(source)) if source[at : at + _SHORTEST_PART] == opening)
    ones = offsets(source, segment.source)[start : start + len(run)]
    others = offsets(target, segment.target)[run.start : run.stop]
    return [(ones[0][0], ones[-1][1])], [(others[0][0], others[-1][1])]
