"""How German adjectives agree with their noun."""

import re
from collections import Counter
from collections.abc import Iterable

from isogloss.text.word_sets import word_set

_ADJECTIVE = re.compile(r"(?P<stem>\w{3,})(?P<ending>e[mnrs]?)")

# Here a gender is named by the ending that it gives an adjective in a dictionary.
_MASCULINE = "er"
_FEMININE = "e"
_NEUTER = "es"
_GENDERS_BY_DETERMINER = {
    **dict.fromkeys(word_set("den einen keinen diesen jeden"), (_MASCULINE,)),
    **dict.fromkeys(word_set("die eine einer keine diese jede zur"), (_FEMININE,)),
    **dict.fromkeys(word_set("das dieses jedes ins"), (_NEUTER,)),
    **dict.fromkeys(word_set("der dieser jeder"), (_MASCULINE, _FEMININE)),
    **dict.fromkeys(word_set("dem ein einem kein diesem am im vom zum"), (_MASCULINE, _NEUTER)),
}
_GENDERS_BY_STRONG_ENDING = {
    "e": (_FEMININE,),
    "em": (_MASCULINE, _NEUTER),
    "en": (_MASCULINE,),
    "er": (_MASCULINE, _FEMININE),
    "es": (_NEUTER,),
}
_AFTER_EIN = {"er": (_MASCULINE,), "es": (_NEUTER,)}
_SAME_IN_PLURAL = "el", "en", "er"
"""`die Pinsel` is a plural, and does not show that the noun is feminine."""


def adjective_stem(key: str) -> str | None:
    """Remove the ending of a word that ends as a declined adjective does."""
    return match["stem"] if (match := _ADJECTIVE.fullmatch(key)) else None


def citation_ending(noun: str, contexts: Iterable[tuple[str, str]]) -> str | None:
    """Find the ending of an adjective before a noun, if the text shows the noun's gender.

    A context is the two words before the noun. A missing word is empty.
    """
    votes: Counter[str] = Counter()
    for earlier, previous in contexts:
        genders = _genders_after(earlier, previous)
        may_be_plural = noun.endswith(_SAME_IN_PLURAL) and not {earlier, previous} & {"eine", "zur"}
        if not (may_be_plural and genders == (_FEMININE,)):
            votes.update(genders)
    best = [gender for gender, count in votes.items() if count == max(votes.values())]
    return best[0] if len(best) == 1 else None


def _genders_after(earlier: str, previous: str) -> tuple[str, ...]:
    if previous in _GENDERS_BY_DETERMINER:
        return _GENDERS_BY_DETERMINER[previous]
    if not (adjective := _ADJECTIVE.fullmatch(previous)):
        return ()
    ending = adjective["ending"]
    if earlier in ("ein", "kein", "") and ending in _AFTER_EIN:
        return _AFTER_EIN[ending]
    if earlier in _GENDERS_BY_DETERMINER:
        return _GENDERS_BY_DETERMINER[earlier]
    # After any other word, `-e` and `-en` may be weak endings, or those of a verb.
    return () if earlier and ending in ("e", "en") else _GENDERS_BY_STRONG_ENDING[ending]
