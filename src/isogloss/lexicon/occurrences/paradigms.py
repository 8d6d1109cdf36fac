"""Puts a phrase into its dictionary form as the text does with phrases that end alike.

`цветовой схемы` becomes `цветовая схема` because the text has both `сводной таблицы` and, at the
start of a sentence, `сводная таблица`.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Bools, Ints, ranks_within
from isogloss.text.word_forms import shared_letters

_LEAST_ANALOGIES = 2
_MODIFIER_SHARE = 0.8
"""A modifier stands directly before a content word in more than this share of its uses."""
# Of the modifiers with one last letter, the shares that must show a change, and no change.
_LEAST_CHANGED = 0.02
_LEAST_UNCHANGED = 0.25


class _Change(NamedTuple):
    """How a word reaches its place in a citation form: as its lemma, or with another ending."""

    to_lemma: bool
    removed: str = ""
    added: str = ""


class _Declension(NamedTuple):
    """The endings of two adjacent words. The lemmas' last letters stand in for the genders."""

    first_ending: str
    first_gender: str
    second_gender: str
    second_endings: tuple[str, str]
    """Those of the second word and of its lemma."""


_UNCHANGED = _Change(to_lemma=False)


def _endings(one: str, other: str) -> tuple[str, str]:
    size = shared_letters(one, other)
    return one[size:], other[size:]


@dataclass(eq=False, kw_only=True)
class Paradigms:
    """What one language's text shows of how its phrases inflect."""

    keys: list[str]
    ids: dict[str, int]
    lemmas: list[str]
    families: Ints
    is_stop: Bools
    tokens: Ints
    follows_break: Bools
    """By token."""

    def guess_citations(self, words: Sequence[int], *, singular: bool) -> Iterator[list[str]]:
        """Guess the forms of a phrase's first words, the likeliest first. They may not exist."""
        keys = [self.keys[word] for word in words]
        if len(words) == 2 and self._is_modifier(words[0]):
            noun = self.lemmas[words[1]] if singular else keys[1]
            yield from ([modifier, noun] for modifier in self._agreeing_forms(words[0], noun))
        if not singular:
            return
        if len(words) == 1:
            # A lemma that differs by more may be another word, as a participle's verb is.
            if len(_endings(keys[0], self.lemmas[words[0]])[1]) <= 1:
                yield [self.lemmas[words[0]]]
            return
        # Adjectives that end alike change alike.
        alike = 1
        while alike + 1 < len(words) and keys[alike - 1][-2:] == keys[alike][-2:]:
            alike += 1
        votes = self._analogies.get(self._declension(words[alike - 1], words[alike]), Counter())
        for (first, second), count in votes.most_common():
            forms = [self._apply(first, word) for word in words[:alike]]
            forms.append(self._apply(second, words[alike]))
            if count >= _LEAST_ANALOGIES and all(forms):
                yield forms

    def _apply(self, change: _Change, word: int) -> str:
        """Change a word, or return nothing if it has another ending than the change removes."""
        if change.to_lemma:
            return self.lemmas[word]
        key = self.keys[word]
        return (
            key.removesuffix(change.removed) + change.added if key.endswith(change.removed) else ""
        )

    def _change_between(self, word: int, cited: int) -> _Change:
        if word != cited and self.keys[cited] == self.lemmas[word]:
            return _Change(to_lemma=True)
        return _Change(False, *_endings(self.keys[word], self.keys[cited]))

    def _declension(self, first: int, second: int) -> _Declension:
        ending = _endings(self.keys[first], self.lemmas[first])[0]
        return _Declension(
            ending if len(ending) == 1 else self.keys[first][-2:],
            self.lemmas[first][-1:],
            self.lemmas[second][-1:],
            _endings(self.keys[second], self.lemmas[second]),
        )

    def _cited_bigrams(self) -> list[list[int]]:
        """List each two adjacent content words, followed by the two of their citation form.

        That form follows a break somewhere, and has the most lemmas among its words.
        """
        tokens, size = self.tokens.astype(np.int64), len(self.keys)
        is_content = ~self.is_stop[tokens]
        starts = np.flatnonzero(is_content[:-1] & is_content[1:] & ~self.follows_break[1:])
        cells = tokens[starts] * size + tokens[starts + 1]
        cells, bigram_of = np.unique(cells, return_inverse=True)
        bigrams = np.column_stack(np.divmod(cells, size))
        openings = np.bincount(bigram_of, self.follows_break[starts], len(cells))
        is_lemma = np.array(list(map(str.__eq__, self.keys, self.lemmas)))
        lemma_counts = is_lemma[bigrams].sum(axis=1)
        families = self.families[bigrams].astype(np.int64)
        _, phrases = np.unique(families[:, 0] * size + families[:, 1], return_inverse=True)
        is_best = ranks_within(phrases, -(lemma_counts + openings / (openings + 1))) == 0
        best = np.flatnonzero(is_best & (lemma_counts > 0) & (openings > 0))
        citations = np.full(len(cells), -1)
        citations[phrases[best]] = best
        cited = citations[phrases]
        return list(np.hstack([bigrams, bigrams[cited]])[cited >= 0].tolist())

    @functools.cached_property
    def _analogies(self) -> dict[_Declension, Counter[tuple[_Change, _Change]]]:
        analogies: defaultdict[_Declension, Counter[tuple[_Change, _Change]]] = defaultdict(Counter)
        for first, second, first_cited, second_cited in self._cited_bigrams():
            change = self._change_between(first, first_cited)
            changes = change, self._change_between(second, second_cited)
            analogies[self._declension(first, second)][changes] += 1
        return analogies

    @functools.cached_property
    def _changes_by_last_letter(self) -> dict[str, Counter[_Change]]:
        """What becomes of a phrase's first word."""
        changes: defaultdict[str, Counter[_Change]] = defaultdict(Counter)
        for declension, votes in self._analogies.items():
            for (first, _), count in votes.items():
                changes[declension.first_ending[-1]][first] += count
        return changes

    @functools.cached_property
    def _agreement(self) -> Counter[str]:
        """By a lemma's last letter: how much more often the next word changes with it than not."""
        balance: Counter[str] = Counter()
        for declension, votes in self._analogies.items():
            for (first, second), count in votes.items():
                if first != _UNCHANGED:
                    balance[declension.first_gender] += -count if second == _UNCHANGED else count
        return balance

    def _is_modifier(self, word: int) -> bool:
        """Tell whether a word is inflected, may agree, and mostly stands just before another."""
        if self.keys[word] == self.lemmas[word] or self._agreement[self.lemmas[word][-1:]] < 0:
            return False
        after = np.flatnonzero(self.tokens[:-1] == word) + 1
        followed = np.sum(~self.follows_break[after] & ~self.is_stop[self.tokens[after]])
        return bool(followed > _MODIFIER_SHARE * len(after))

    def _agreeing_forms(self, modifier: int, noun: str) -> list[str]:
        """List a modifier's forms that end as the words do that open a sentence before a noun."""
        if noun not in self.ids:
            return []
        opens = self.follows_break[:-1] & ~self.follows_break[1:]
        before = self.tokens[:-1][opens & (self.tokens[1:] == self.ids[noun])]
        last_letters = Counter(self.keys[word][-1] for word in before.tolist())
        votes = self._changes_by_last_letter.get(self.keys[modifier][-1], Counter())
        forms = []
        for change, count in votes.most_common():
            share = _LEAST_UNCHANGED if change == _UNCHANGED else _LEAST_CHANGED
            form = self._apply(change, modifier)
            if count >= max(_LEAST_ANALOGIES, share * votes.total()) and last_letters[form[-1:]]:
                forms.append(form)
        return sorted(forms, key=lambda form: -last_letters[form[-1]])
