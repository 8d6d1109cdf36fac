"""Puts a phrase into its dictionary form as the text does with phrases that end alike.

`цветовой схемы` becomes `цветовая схема` because the text has both `сводной таблицы` and, at the
start of a sentence, `сводная таблица`.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Ints, ranks_within
from isogloss.text.word_forms import shared_letters

_LEAST_ANALOGIES, _FOLLOWED = 2, 0.8
_RARE, _STEADY = 0.02, 0.25
"""Of the modifiers with one last letter, the share that must show a change, or no change."""


class _Change(NamedTuple):
    """Of two words, to their citation form."""

    removed: str
    added: str
    """At the end of the first."""
    is_agreement: bool
    """Whether the second is the noun, and becomes its lemma. Otherwise it stays as it is."""


def _endings(one: str, other: str) -> tuple[str, str]:
    size = shared_letters(one, other)
    return one[size:], other[size:]


@dataclass(eq=False)
class Paradigms:
    keys: list[str]
    ids: dict[str, int]
    lemmas: list[str]
    families: Ints
    is_stop: Bools
    tokens: Ints
    opens: Bools
    """By token, whether it follows a break."""

    def _kind(self, first: int, second: int) -> tuple[str, ...]:
        """The lemmas' last letters stand in for gender and declension."""
        ending = _endings(self.keys[first], self.lemmas[first])[0]
        ending = ending if len(ending) == 1 else self.keys[first][-2:]
        last_letters = self.lemmas[first][-1:], self.lemmas[second][-1:]
        return ending, *last_letters, *_endings(self.keys[second], self.lemmas[second])

    @functools.cached_property
    def _analogies(self) -> dict[tuple[str, ...], Counter[_Change]]:
        words, size = self.tokens.astype(np.int64), len(self.keys)
        is_content = ~self.is_stop[words]
        starts = np.flatnonzero(is_content[:-1] & is_content[1:] & ~self.opens[1:])
        pairs, places = np.unique(words[starts] * size + words[starts + 1], return_inverse=True)
        first, second = np.divmod(pairs, size)
        openings = np.bincount(places, self.opens[starts], len(pairs))
        is_base = np.array(list(map(str.__eq__, self.keys, self.lemmas)), int)
        bases, families = is_base[first] + is_base[second], self.families.astype(np.int64)
        _, phrases = np.unique(families[first] * size + families[second], return_inverse=True)
        is_best = ranks_within(phrases, -(bases + openings / (openings + 1))) == 0
        best, cited = (
            np.flatnonzero(is_best & (bases > 0) & (openings > 0)),
            np.full(len(pairs), -1),
        )
        cited[phrases[best]] = best
        own = np.flatnonzero(cited[phrases] >= 0)
        columns = first[own], second[own], first[cited[phrases[own]]], second[cited[phrases[own]]]
        found: defaultdict[tuple[str, ...], Counter[_Change]] = defaultdict(Counter)
        for a, b, c, d in zip(*(column.tolist() for column in columns), strict=True):
            is_agreement = bool(a != c and is_base[d])
            found[self._kind(a, b)][
                _Change(*_endings(self.keys[a], self.keys[c]), is_agreement)
            ] += 1
        return found

    @functools.cached_property
    def _agreeing(self) -> dict[str, Counter[_Change]]:
        """What becomes of a modifier, by its last letter."""
        found: defaultdict[str, Counter[_Change]] = defaultdict(Counter)
        for (ending, *_), changes in self._analogies.items():
            found[ending[-1]].update(changes)
        return found

    def _is_modifier(self, word: int) -> bool:
        """Whether it is inflected, and the text has it mostly just before another word."""
        places = np.flatnonzero(self.tokens[:-1] == word) + 1
        is_followed = ~self.opens[places] & ~self.is_stop[self.tokens[places]]
        return self.keys[word] != self.lemmas[word] and is_followed.sum() > _FOLLOWED * len(places)

    def _before_noun(self, modifier: str, noun: str) -> str | None:
        """The modifier, ending as the words do that open a sentence just before this noun."""
        if noun not in self.ids:
            return None
        before = np.flatnonzero(
            (self.tokens[1:] == self.ids[noun]) & self.opens[:-1] & ~self.opens[1:]
        )
        letters = Counter(self.keys[word][-1] for word in self.tokens[before].tolist())
        changes = self._agreeing.get(modifier[-1], Counter())
        forms = [
            modifier.removesuffix(removed) + added
            for (removed, added, _), count in changes.most_common()
            if count
            >= max(_LEAST_ANALOGIES, changes.total() * (_RARE if removed + added else _STEADY))
            and modifier.endswith(removed)
        ]
        best = max(forms, key=lambda form: letters[form[-1:]], default="")
        return best if letters[best[-1:]] else None

    def cited(self, words: Sequence[int], written: str, *, wants_base: bool) -> str:
        """As it was written, where the text gives no ground for a change."""
        keys = [self.keys[word] for word in words]
        if len(words) == 2 and self._is_modifier(words[0]):
            noun = self.lemmas[words[1]] if wants_base else keys[1]
            if modifier := self._before_noun(keys[0], noun):
                return _rewritten(written, keys, [modifier, noun])
        if not wants_base:
            return written
        if len(words) == 1:
            # A lemma that differs by more may be another word, as a participle's verb is.
            is_near = len(_endings(keys[0], lemma := self.lemmas[words[0]])[1]) < 2
            return _rewritten(written, keys, [lemma] * is_near)
        # Adjectives that end alike change alike.
        last = 0
        while last + 2 < len(words) and keys[last][-2:] == keys[last + 1][-2:]:
            last += 1
        votes = self._analogies.get(self._kind(*words[last : last + 2]), Counter())
        for (removed, added, is_agreement), count in votes.most_common(1):
            if count >= _LEAST_ANALOGIES and all(own.endswith(removed) for own in keys[: last + 1]):
                forms = [own.removesuffix(removed) + added for own in keys[: last + 1]]
                return _rewritten(
                    written, keys, forms + [self.lemmas[words[last + 1]]] * is_agreement
                )
        return written


def _rewritten(written: str, keys: list[str], forms: list[str]) -> str:
    """With its capitals and hyphens as they were."""
    end = 0
    for key, form in zip(keys, forms, strict=False):
        if (start := written.lower().find(key, end)) < 0:
            break
        size, end = shared_letters(key, form), start + len(form)
        written = written[: start + size] + form[size:] + written[start + len(key) :]
    return written
