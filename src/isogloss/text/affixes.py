"""What may join a word within one token: an affix, an inflection or part of a compound.

A prefix makes another word: `unsichtbar` is not `sichtbar`. A compound still holds its members.
"""

import functools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from isogloss.text.languages import base_language
from isogloss.text.word_sets import word_set

# Each table's keys are lists of languages.
_NEGATING = {
    "en": "un in im il ir non dis",
    "de lb": "un in im il ir nicht non",
    "nl af": "on in im il ir niet nie non",
    "sv da no nb nn is": "o u ó in im il ir icke ikke ikkje",
    "fr es pt it ca gl ro": "in im il ir i non no não",
    "ro": "ne",
    "ru uk be bg mk sr": "не ня без бес",
    "pl cs sk sl hr bs sr lt lv": "nie ne bez bes",
    "fi et": "epä ei eba mitte",
    "el": "α αν μη",
    "hi mr ne": "अ अन गैर",
    "fa ur": "نا غیر",
    "id ms": "non nir tak",
    "zh yue": "不 非 未 无",
    "ja": "不 非 未 無 ノン",
    "ko": "비 불 부 미 무",
    "th": "ไม่",
}
_NEGATING_SUFFIXES = {
    "en": "less",
    "de": "los lose losem losen loser loses",
    "nl af": "loos loze",
    "sv da no nb nn": "lös löst lösa løs løst løse",
    "fi": "ton tön ttomat ttömät ttoman ttömän",
    "et": "matu matud",
    "hu": "tlan tlen talan telen",
    "tr az": "siz sız suz süz mez maz",
}
_DERIVING_SUFFIXES = {
    "en": "ment ness ship hood able ible ful ity ism ist ish",
    "de lb": "ung heit keit igkeit schaft tum chen lein ling lich isch ig bar haft sam",
    "nl af": "ing heid heden schap dom lijk baar bare isch ig",
    "sv da no nb nn": "ning het hed skap skab dom lig bar isk",
}
_LONGEST_ENDING_AFTER_SUFFIX = 3
_REVERSING = {
    "en de lb nl af sv da no nb nn is fi et hu tr id ms": "de des dez dis anti mis miss re",
    "fr es pt it ca gl ro": "de dé des dés dez dis anti re ré ri",
    "pl cs sk sl hr bs sr lt lv": "de dez dis dys anti anty re",
    "ru uk be bg mk sr": "де дез дис анти ре",
    "zh yue": "反 解",
    "ja": "逆 アン ディス",
}
_DERIVING = {
    "en": "sub super over under out pre post inter counter up down mal",
    "de lb": "ab an auf aus be bei durch ein ent er fehl gegen her hin hinter los mit nach über um "
    "unter ver vor weg wider wieder zer zu zurück sub",
    "nl af": "aan af be bij door her los mee na om onder ont op over tegen terug toe uit ver voor "
    "wan weg sub",
    "sv da no nb nn is": "af an av be for för fra från gen gjen ind inn mod mot ned om op opp til "
    "till ud under upp ut van åter över over",
    "fr es pt it ca gl ro": "contra contre contro entre inter mal pre pré sobre sopra sotto sous "
    "sub super sur",
    "ru uk be bg mk sr": "воз вос від над пере под під пре пред при про раз рас роз сверх полу",
    "pl cs sk sl hr bs sr": "nad pod pre pred pri pro prze przed przy pře před při raz roz",
    "fi et": "ala ali esi vasta yli",
    "hu": "be el fel ki le meg vissza át össze",
    "el": "αντι απο απ εν επανα ξε υπο υπερ",
}
_NEGATIONS = {
    "en": "not no non never none nothing neither nor without cannot can't don't doesn't didn't "
    "isn't aren't wasn't weren't won't hasn't haven't hadn't couldn't shouldn't wouldn't mustn't "
    "needn't ain't nobody nowhere unable failed",
    "de": "nicht kein keine keinen keinem keiner keines nie niemals ohne nichts niemand weder",
    "nl af": "niet nie geen nooit zonder",
    "sv da no nb nn": "inte ej ikke ikkje ingen inget inga intet aldrig aldri utan uden uten",
    "fr": "ne n pas non aucun aucune jamais sans ni rien",
    "es ca": "no nunca mai sin sense ni tampoco tampoc jamás nadie ningún ninguna",
    "pt gl": "não non nunca sem sen",
    "it": "no non mai senza",
    "ro": "nu fără",
    "ru uk be bg mk sr": "не нет ні без",
    "pl cs sk sl hr bs sr": "nie ne není nejsou ni nije bez brez",
    "fi et": "ei eivät älä ilman ilma",
    "el": "δεν μη μην χωρισ χωρις",
    "zh yue": "不 不是 不能 不会 没 没有 未 无 无法 非",
    "ja": "ない なし ず ん 不 非 未 無",
}

_INFINITIVE_ENDINGS = {
    "de lb nl": "en ern eln",
    "sv": "a",
    "da no nb nn": "e",
    "fr es pt it ca gl": "r re rse",
    "ru uk be": "ть ти ться тися",
    "pl cs sk sl hr bs sr": "ć t ť ti",
}

_INFLECTING_AT_THE_START = word_set("am ar cy fa fil ga gd he id ka mt ms sw tl xh zu")
"""These write articles, prepositions or inflections in front of a word."""
_LONGEST_INFLECTION = 4
_PERFECTIVE = word_set("с з за на от про s z za na")
_BORROWED_VERB_ENDINGS = "овать", "увати", "ować", "ovat", "ovať"
"""Slavic verbs with these endings take a _PERFECTIVE prefix for their aspect alone."""

_WITHOUT_COMPOUNDS = word_set("fr es pt it ca gl ro")
"""Here letters around a word make another: `télécharger`, `tablero`."""
_LAST_VOWEL = re.compile(r"(?:au|[aou])(?=[^aeiou]+(?:e[lnr])?$)")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü", "au": "äu"}
_TWO_LETTER_NOUNS = word_set("öl øl ei el is")
_LONGEST_ACCIDENT = 4
"""More letters than this before a word are seldom there by chance, as `St` is in `Strand`."""
_LINKING_LETTERS = "s", "n", "e", "en", "es"
_DROPPED_ENDINGS = "e", "en", "a"


def _listed_for(lang: str, table: Mapping[str, str]) -> frozenset[str]:
    return word_set(" ".join(words for langs, words in table.items() if lang in langs.split()))


@dataclass(frozen=True)
class Affixes:
    """The affixes that make other words in one language, as keys."""

    lang: str
    negating: frozenset[str]
    negating_suffixes: frozenset[str]
    opposing: frozenset[str]
    """The prefixes that negate or reverse. They count after a hyphen too."""
    deriving: frozenset[str]
    """All the prefixes that make another word."""
    negations: frozenset[str]
    """The words that a negating affix may translate."""
    deriving_suffixes: frozenset[str]

    @property
    def has_compounds(self) -> bool:
        return self.lang not in _WITHOUT_COMPOUNDS

    def prefixes_of(self, word: str) -> list[str]:
        """List the prefixes that a word may begin with, whether they inflect it or derive it."""
        return sorted(filter(word.startswith, self.deriving | _PERFECTIVE))

    def is_infinitive(self, word: str) -> bool:
        return word.endswith(tuple(_listed_for(self.lang, _INFINITIVE_ENDINGS)))

    def is_inflection(self, start: str, word: str) -> bool:
        """Tell whether `start + word` is a form of `word`."""
        if self.lang in _INFLECTING_AT_THE_START:
            return len(start) <= _LONGEST_INFLECTION and start not in self.deriving
        return start in _PERFECTIVE and word.endswith(_BORROWED_VERB_ENDINGS)

    def suffix_in(self, rest: str, is_word: Callable[[str], bool]) -> str:
        """Find a deriving suffix in what follows a word: `ung` in `Zeit|ungsartikel`.

        The next member of a compound may begin like one, as in `Zeit|barriere`.
        """
        suffix = max(filter(rest.startswith, self.deriving_suffixes), key=len, default="")
        is_ending = len(rest) - len(suffix) <= _LONGEST_ENDING_AFTER_SUFFIX
        return suffix if is_ending or not is_word(rest) else ""

    def ends_in_prefix(self, start: str, is_word: Callable[[str], bool]) -> bool:
        """Tell whether `start` is a prefix, or ends in one as in `Treiberde|installation`."""
        if start in self.deriving:
            return True
        heads = [
            start.removesuffix(prefix)
            for prefix in self.deriving
            if len(prefix) > 1 and start.endswith(prefix)
        ]
        if not heads or _is_word_in_compound(start, is_word):
            return False
        return any(head in self.deriving or _is_word_in_compound(head, is_word) for head in heads)


@functools.cache
def affixes_of(lang: str) -> Affixes:
    base = base_language(lang)
    negating = _listed_for(base, _NEGATING)
    suffixes = _listed_for(base, _NEGATING_SUFFIXES)
    opposing = negating | _listed_for(base, _REVERSING)
    deriving = opposing | _listed_for(base, _DERIVING)
    negations, deriving_suffixes = (
        _listed_for(base, _NEGATIONS),
        _listed_for(base, _DERIVING_SUFFIXES),
    )
    return Affixes(base, negating, suffixes, opposing, deriving, negations, deriving_suffixes)


def may_open_compound(start: str, is_word: Callable[[str], bool]) -> bool:
    """Tell whether the letters `start` can be the first members of a compound."""
    return len(start) > _LONGEST_ACCIDENT or _is_word_in_compound(start, is_word)


def compound_stems(word: str) -> list[str]:
    """List the shorter forms that a word may have within a compound: `Farb` for `Farbe`."""
    return [word.removesuffix(ending) for ending in _DROPPED_ENDINGS if word.endswith(ending)]


def umlaut_plurals(noun: str) -> list[str]:
    """List the plurals that a German noun may have with an umlaut: `Häuser` for `Haus`."""
    stem = _LAST_VOWEL.sub(lambda vowel: _UMLAUTS[vowel[0]], noun)
    return [stem + "e", stem + "er", *([stem] if stem.endswith(("el", "en", "er")) else [])]


def _is_word_in_compound(member: str, is_word: Callable[[str], bool]) -> bool:
    if len(member) <= 2:
        return member in _TWO_LETTER_NOUNS
    forms = [
        member,
        *(member + ending for ending in _DROPPED_ENDINGS),
        *(member.removesuffix(link) for link in _LINKING_LETTERS if member.endswith(link)),
    ]
    return any(len(form) > 2 and is_word(form) for form in forms)
