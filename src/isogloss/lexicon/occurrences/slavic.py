"""Puts a Ukrainian, Polish or Czech noun phrase into the nominative, with its adjectives.

Endings only propose forms. A form is taken if the text or the lemmatiser's dictionary has it.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.lexicon.occurrences.linked_text import BREAK, IndexedSide, Mention
from isogloss.text.word_forms import shared_letters

_USES_READ = 30
_LEAST_USES_AS_NOUN = 3


class _Grammar(NamedTuple):
    """Endings, with spaces between them. The genders are m, f and n, and p is the plural."""

    nominatives: Mapping[str, str]
    """Those of adjectives, by gender."""
    obliques: Mapping[str, str]
    """Their other endings, by the genders that have them. The first two are the hard and the soft
    genitive, which only an adjective has."""
    genders: Mapping[str, str]
    """Those of the lemmas of nouns that are not masculine."""
    plurals: str
    """Those of nouns in the nominative plural, unless they are neuter."""
    neuter_plurals: str
    oblique_plurals: str
    infinitives: str


GRAMMARS = {
    "uk": _Grammar(
        {"m": "ий ій", "f": "а я", "n": "е є", "p": "і"},
        {
            "mn": "ого ього ому ьому",
            "f": "ої ьої ою ьою ій у ю",
            "mnp": "им ім",
            "p": "их іх ими іми",
        },
        {"n": "о е ння ття", "f": "а я ість"},
        "и і ї",
        "а я",
        "ами ями ах ях ам ям ів їв ей",
        "ти тися",
    ),
    "pl": _Grammar(
        {"m": "y i", "f": "a ia", "n": "e ie", "p": "e ie"},
        {"mn": "ego iego emu iemu", "f": "ej iej ą ią", "mnp": "ym im", "p": "ych ich ymi imi"},
        {"n": "o e ę um", "f": "a ść dź oś"},
        "y e i",
        "a",
        "ami ach om ów",
        "ać eć ić yć ąć uć",
    ),
    "cs": _Grammar(
        {"m": "ý í", "f": "á í", "n": "é í", "p": "é í á"},
        {"mn": "ého ího ému ímu ém", "f": "é ou", "mnp": "ým ím", "p": "ých ích ými ími"},
        {"n": "o í um", "f": "a e ě ost"},
        "y e ě i",
        "a í",
        "ami emi ách ech ích ám ům ů",
        "at it et ět out",
    ),
}
_POSTPOSING = frozenset(("pl",))
"""In these languages, the adjective of a term often follows its noun."""
_SOFT_LETTERS = tuple("iíяюєь")
"""An ending that begins with one of these belongs to an adjective with the soft genitive."""
_LONGEST_ENDING = 4


class _Adjective(NamedTuple):
    key: str
    stem: str
    genders: str
    """Those that its ending allows."""


def nominative_forms(side: IndexedSide, group: Sequence[Mention], singular: bool) -> list[str]:
    """Decline the first words of one form of a phrase. Without `singular`, a plural stays one."""
    declension, words = _Declension(side), group[0].words
    adjectives: list[_Adjective] = []
    while adjective := declension.adjective(words[len(adjectives)]):
        adjectives.append(adjective)
        rest = words[len(adjectives) :]
        if not rest or side.arrays.is_stop[rest[0]] or declension.serves_as_noun(adjective):
            return declension.without_noun(adjectives)
    head, *after = words[len(adjectives) :]
    key, lemma = side.keys[head], side.lemmas[head]
    opens = not adjectives and any(mention.follows_break for mention in group)
    is_cited = opens and not (singular and declension.may_be_plural(key))
    if is_cited or side.arrays.is_stop[head] or not declension.is_inflected_noun(key, lemma):
        return []
    agreeing = adjectives + declension.following(after, key, lemma)
    gender = declension.gender(lemma, agreeing)
    plural = "" if singular else declension.plural(key, lemma, gender, agreeing)
    forms = [declension.decline(one, "p" if plural else gender) for one in agreeing]
    forms.insert(len(adjectives), plural or lemma)
    return forms if all(forms) else []


def _ends(key: str, endings: str) -> bool:
    return key.endswith(tuple(endings.split()))


class _Declension:
    """Analyses and declines the words of one language's text."""

    def __init__(self, side: IndexedSide) -> None:
        self._side, self._grammar = side, GRAMMARS[side.lang]

    def adjective(self, word: int) -> _Adjective | None:
        """Analyse a word as an adjective or a participle, if it is one."""
        side, grammar, key = self._side, self._grammar, self._side.keys[word]
        tables = [*grammar.nominatives.items(), *grammar.obliques.items()]
        hard, soft, *_ = grammar.obliques["mn"].split()
        for size in range(0 if side.arrays.is_stop[word] else _LONGEST_ENDING, 0, -1):
            stem, ending = key[:-size], key[-size:]
            genders = "".join(name for name, endings in tables if ending in endings.split())
            genitives = [soft] if ending.startswith(_SOFT_LETTERS) else [hard, soft]
            if genders and len(stem) > 1 and any(side.has_word(stem + end) for end in genitives):
                return _Adjective(key, stem, genders)
        return None

    def decline(self, adjective: _Adjective, gender: str) -> str:
        """Give an adjective's nominative, or nothing if no such word exists."""
        forms = [adjective.stem + ending for ending in self._grammar.nominatives[gender].split()]
        if adjective.key in forms:
            return adjective.key
        return next(filter(self._side.has_word, forms), "")

    def serves_as_noun(self, adjective: _Adjective) -> bool:
        """Tell an adjective such as `дані`, which mostly has no content word after it."""
        side, arrays = self._side, self._side.arrays
        stops = side.find(adjective.key, inflected=False).sample(_USES_READ).stops
        if side.lang in _POSTPOSING or len(stops) < _LEAST_USES_AS_NOUN:
            return False
        after = stops % len(arrays.words)
        return bool(
            np.mean((side.gaps(after) == BREAK) | arrays.is_stop[arrays.words[after]]) > 0.5
        )

    def without_noun(self, adjectives: list[_Adjective]) -> list[str]:
        """Decline adjectives in the gender that is commonest in the text for the last one."""
        ids, head = self._side.ids, adjectives[-1]
        gender = min("m" + head.genders, key=lambda one: ids.get(self.decline(head, one), len(ids)))
        forms = [self.decline(adjective, gender) for adjective in adjectives]
        return forms if all(forms) else []

    def is_inflected_noun(self, key: str, lemma: str) -> bool:
        """Tell whether a word may be an oblique form. An unknown word is its own lemma."""
        if key == lemma:
            return _ends(lemma, " ".join(self._grammar.genders.values()))
        is_near = shared_letters(key, lemma) >= max(len(lemma) - _LONGEST_ENDING + 1, 1)
        return is_near and not _ends(lemma, self._grammar.infinitives)

    def may_be_plural(self, key: str) -> bool:
        return _ends(key, f"{self._grammar.plurals} {self._grammar.neuter_plurals}")

    def _is_oblique_plural(self, key: str, lemma: str) -> bool:
        """Tell it by its ending, or by the lack of one."""
        return _ends(key, self._grammar.oblique_plurals) or len(key) < len(lemma)

    def following(self, words: Sequence[int], key: str, lemma: str) -> list[_Adjective]:
        """List the adjectives after a noun that agree with it, and not with a further noun."""
        adjectives: list[_Adjective] = []
        for word in words if self._side.lang in _POSTPOSING else ():
            if not (adjective := self.adjective(word)):
                return adjectives if self._side.arrays.is_stop[word] else []
            if adjective.genders == "p" and not self._is_oblique_plural(key, lemma):
                break
            adjectives.append(adjective)
        return adjectives

    def gender(self, lemma: str, adjectives: Sequence[_Adjective]) -> str:
        """Tell a noun's gender by its ending, unless that of an adjective rules it out."""
        endings = self._grammar.genders.items()
        guess = next((gender for gender, listed in endings if _ends(lemma, listed)), "m")
        allowed = adjectives[0].genders if adjectives else guess
        return guess if guess in allowed or "p" in allowed else allowed[0]

    def plural(self, key: str, lemma: str, gender: str, adjectives: Sequence[_Adjective]) -> str:
        """Give a noun's nominative plural, or nothing if it is in the singular."""
        side, grammar = self._side, self._grammar
        endings = (grammar.neuter_plurals if gender == "n" else grammar.plurals).split()
        if adjectives and "p" not in adjectives[0].genders:
            return ""
        if not (
            self._is_oblique_plural(key, lemma) or (adjectives and adjectives[0].genders == "p")
        ):
            return key if key.endswith(tuple(endings)) else ""
        stems = [
            key.removesuffix(end) for end in grammar.oblique_plurals.split() if key.endswith(end)
        ]
        forms = (stem + ending for ending in endings for stem in (*stems[:1], lemma[:-1], lemma))
        return next(
            (f for f in forms if side.has_word(f) and side.stem_of(f) == side.stem_of(key)), ""
        )
