"""Which of a term's forms a dictionary would list."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from isogloss.lexicon.occurrences.linked_text import BREAK, Side
from isogloss.lexicon.occurrences.projection import Occurrence, Sentence
from isogloss.text import english
from isogloss.text.languages import base_language

ALONE, OPENING, BASE = 3.0, 1.5, 2.8
"""What a use gains by standing alone or first, and the log weight of an uninflected word."""
_MOST_READ = 60


class Use(NamedTuple):
    segment: int
    sentence: Sentence
    places: range

    @property
    def words(self) -> tuple[int, ...]:
        return tuple(self.sentence.words[self.places.start : self.places.stop])

    def span(self, side: Side) -> tuple[int, int]:
        start, places = self.sentence.start, self.places
        return side.span(start + places.start, start + places.stop) if places else (0, 0)

    def written(self, side: Side) -> str:
        return side.text.text(self.segment)[slice(*self.span(side))]


def source_use(own: Occurrence) -> Use:
    return Use(own.segment, own.source, own.own)


def target_use(own: Occurrence) -> Use:
    return Use(own.segment, own.target, own.facing)


def inflected_words(side: Side, words: Iterable[int]) -> int:
    """What follows a preposition keeps its form in any case."""
    governed = takewhile(lambda word: not side.arrays.is_stop[word], words)
    return sum(side.keys[word] != side.lemmas[word] for word in governed)


def ranked_forms(side: Side, uses: Iterable[Use], *, wants_base: bool) -> list[list[Use]]:
    """The uses of each form, the citation form first.

    That is the least inflected one, if `wants_base`, and the one that stands alone or opens a
    sentence, where no other word governs it.
    """
    by_form: defaultdict[tuple[int, ...], list[Use]] = defaultdict(list)
    for use in uses:
        by_form[use.words].append(use)

    def merit(words: tuple[int, ...]) -> float:
        standing = 0.0
        for _, sentence, places in by_form[words]:
            before, after = (sentence.gaps[at] == BREAK for at in (places.start, places.stop))
            standing += 1 + before * (OPENING + ALONE * after)
        return math.log(standing) - BASE * inflected_words(side, words) * wants_base

    return [by_form[words] for words in sorted(by_form, key=merit, reverse=True)]


def _capitals(text: str) -> int:
    return sum(map(str.isupper, text))


def spelling(side: Side, uses: list[Use]) -> str:
    """With as few capitals as the text allows, and otherwise as it is most often written."""
    votes: Counter[str] = Counter()
    for use in uses[:: len(uses) // _MOST_READ + 1]:
        votes[use.written(side)] += 1
    usual = votes.most_common(1)[0][0].lower()
    common = (own for own, count in votes.most_common() if count > votes.total() / 10)
    best = min((own for own in common if own.lower() == usual), key=_capitals, default=usual)
    return best or " ".join(side.keys[word] for word in uses[0].words)


def citation_form(side: Side, uses: Iterable[Use], *, wants_base: bool) -> str:
    """Made by analogy, if the text has the term only where other words govern it."""
    best = ranked_forms(side, uses, wants_base=wants_base)[0]
    written, words = spelling(side, best), best[0].words
    opens = any(use.sentence.gaps[use.places.start] == BREAK for use in best)
    inflected = inflected_words(side, words)
    if not inflected or (opens and (inflected < len(words) or not wants_base)):
        return written
    return side.paradigms.cited(words, written, wants_base=wants_base)


def is_plural(side: Side, words: Sequence[int]) -> bool:
    """Only English tells by its last word: elsewhere an ending may as well be a case."""
    if base_language(side.pipeline.lang) != "en" or not words:
        return False
    return side.keys[words[-1]] in english.PLURALS or inflected_words(side, words[-1:]) > 0
