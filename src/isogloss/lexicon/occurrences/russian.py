"""Puts a Russian noun phrase into the nominative, by pymorphy's analyses of its words."""

import functools
from collections.abc import Sequence
from typing import Any, TypeAlias

from isogloss.lexicon.occurrences.linked_text import HYPHEN, IndexedSide, Mention

_ADJECTIVES = "ADJF", "PRTF"
_NAMES = frozenset(("Name", "Surn", "Patr", "Geox", "Abbr"))
_SECOND_CASES = {"loc2": "loct", "gen2": "gent"}
"""Some nouns have a second form of a case, which adjectives lack."""
_SHORTEST_VERB = 5
"""A shorter word that looks like a verb may be an abbreviation, as `сек` is."""

_Analysis: TypeAlias = Any
_Analyses = dict[int, _Analysis]
"""By their places, the words that are to be declined. The head comes last."""


@functools.cache
def _analyser() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


@functools.lru_cache(10_000)
def _analyse(key: str) -> list[_Analysis]:
    """List a word's analyses, the likeliest first. A name counts only if it can be nothing else."""
    found = _analyser().parse(key)
    return [one for one in found if _NAMES.isdisjoint(one.tag.grammemes)] or found


def russian_forms(side: IndexedSide, group: Sequence[Mention], singular: bool) -> list[str]:
    """Decline one form of a phrase. Without `singular`, a plural stays one."""
    keys = [side.keys[word] for word in group[0].words]
    first = _analyse(keys[0])[0]
    if len(keys) == 1 and first.tag.POS in ("VERB", "COMP") and len(keys[0]) >= _SHORTEST_VERB:
        return [first.normal_form]
    if not (analyses := _noun_phrase(side, keys, group, singular)):
        is_adjective = first.tag.POS in _ADJECTIVES and all(map(str.isascii, keys[1:]))
        if not is_adjective:
            return []
        # Without a masculine form in the text, it may serve as a noun, as `огибающая` does.
        masculine = first.inflect({"nomn", "sing", "masc"})
        is_plain = len(keys) == 1 and masculine and masculine.word in side.ids
        analyses = {0: masculine if is_plain else first}
    *_, head = analyses.values()
    is_plural = head.tag.number == "plur" and not (singular and head.inflect({"sing"}))
    wanted = {"nomn", "plur" if is_plural else "sing"}
    gender = set() if is_plural else {head.tag.gender or "masc"}
    for place, analysis in analyses.items():
        declined = analysis.inflect(wanted if analysis.tag.POS == "NOUN" else wanted | gender)
        if not declined or not (declined.is_known or declined.word in side.ids):
            return []
        # The dictionary always writes `ё`, and many texts never do.
        has_dots = "ё" in keys[place] or declined.word in side.ids
        keys[place] = declined.word if has_dots else declined.word.replace("ё", "е")
    return keys


def _noun_phrase(
    side: IndexedSide, keys: list[str], group: Sequence[Mention], singular: bool
) -> _Analyses:
    """Analyse the longest opening of a phrase that is a noun, after words that agree with it."""
    (sentence, places), opens = group[0], any(mention.follows_break for mention in group)
    declinable = [place for place, key in enumerate(keys) if not key.isascii()]

    def rank(noun: _Analysis) -> tuple[bool, ...]:
        is_wrong_number = (noun.tag.number == "sing") != singular
        return noun.normal_form not in side.ids, opens and noun.tag.case != "nomn", is_wrong_number

    for count in reversed(range(len(declinable))):
        head, analyses = declinable[count], _analyse(keys[declinable[count]])
        # A lone word that is likelier something else is a noun only if it may be an adjectival one.
        may_be_noun = analyses[0].tag.POS in ("NOUN", *(_ADJECTIVES if len(keys) == 1 else ()))
        nouns = [one for one in analyses if one.tag.POS == "NOUN" and (count or may_be_noun)]
        for noun in sorted(nouns, key=rank):
            before = {
                place: _agreeing(keys[place], noun, _ADJECTIVES) for place in declinable[:count]
            }
            if count and sentence.gaps[places[head]] == HYPHEN and head - 1 in before:
                # The first part of a compound may be declined too, as in `слоя-маски`.
                del before[head - 1]
                if part := _agreeing(keys[head - 1], noun, ("NOUN",)):
                    before[head - 1] = part
            if all(before.values()):
                return before | {head: noun}
    return {}


def _agreeing(key: str, noun: _Analysis, classes: tuple[str, ...]) -> _Analysis | None:
    """Find the analysis of a word, in one of some word classes, that agrees with a noun."""
    wanted = _SECOND_CASES.get(noun.tag.case, noun.tag.case), noun.tag.number
    for analysis in _analyse(key):
        tag = analysis.tag
        has_gender = tag.POS == "NOUN" or tag.gender in (noun.tag.gender, None)
        if tag.POS in classes and (tag.case, tag.number) == wanted and has_gender:
            return analysis
    return None
