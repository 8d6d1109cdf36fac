"""Which words are forms of one another: by a library's lemmas and stems, or else by the corpus."""

import functools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

import Stemmer

from isogloss.text import korean
from isogloss.text.families import Translations, learn_lemmas
from isogloss.text.languages import base_language, code_among, equivalent_codes
from isogloss.text.pipeline import TextPipeline
from isogloss.text.stems import shared_stem

_MOST_LEMMATISED = 60_000
"""Rarer words are their own lemmas, which bounds the time."""
_COMMON_PART = 20
"""The first 1/20 of a vocabulary counts as its common words."""
_POLISH_VERBAL_NOUN = re.compile(r"(?P<stem>\w+(?:[ae]n|[ęiuy]c))i(?:e|a|u|em|om|ami|ach)")
"""The lemmatiser files such a noun as `rozmycie` under its verb."""

_WITHOUT_ACCENTS = str.maketrans("áàâéèêëíìîïóòôúùû", "aaaeeeeiiiiooouuu")
_STEM_CHANGES = {
    "es": [(r"ue(?=[^aeiou]+[aeo])", "o"), (r"ie(?=[^aeiou]+[aeo])", "e")],
    "nl": [(r"([aeou])\1([^aeiou])t?$", r"\1\2en"), (r"([aeou])([^aeiou])en?$", r"\1\1\2")],
}
"""They lead from a form towards its lemma, as from `muestra`, `laadt` and `lagen`."""
_STEM_SHARE = 0.6
"""A word's affixes seldom leave less of it."""
_VARIANT_OVERLAP = 0.7
"""Two terms are variants if they begin with this share of their letters in common."""


class Forms(NamedTuple):
    lemmas: list[str]
    """Folded, as keys are."""
    stems: list[str]
    """Equal for the forms of one word."""


@functools.cache
def stemmer_of(lang: str) -> Callable[[str], str] | None:
    """Return Snowball's stemmer for a language, if it has a useful one."""
    # An English stem would also merge `format`, `formation` and `formatting`.
    if base_language(lang) != "en":
        for code in equivalent_codes(lang):
            with suppress(KeyError):
                return Stemmer.Stemmer(code).stemWord
    return None


@functools.cache
def _simplemma_code(lang: str) -> str | None:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return code_among(lang, SUPPORTED_LANGUAGES)


@functools.lru_cache(_MOST_LEMMATISED)
def is_listed(word: str, lang: str) -> bool:
    """Tell whether the lemmatiser's dictionary has a word."""
    import simplemma

    code = _simplemma_code(lang)
    return bool(code and word and simplemma.is_known(word, code, low_memory=True))


def _lemmatise(word: str, code: str) -> str:
    import simplemma

    # Within an English term only the plural is an inflection: `heading` is no form of `head`.
    if not word.isalpha() or (code == "en" and not word.lower().endswith(("s", "men"))):
        return word
    lemma = simplemma.lemmatize(word, code, low_memory=True)
    if code == "pl" and lemma.endswith("ć") and (noun := _POLISH_VERBAL_NOUN.fullmatch(word)):
        return noun["stem"] + "ie"
    return lemma


def learns_families(pipeline: TextPipeline) -> bool:
    """Tell whether only its text can show which words of a language belong together."""
    lang = pipeline.lang
    # Korean has a list of endings, and Vietnamese puts spaces between syllables.
    is_known = _simplemma_code(lang) or stemmer_of(lang) or base_language(lang) in ("ko", "vi")
    return pipeline.is_spaced and not is_known


def forms_of(
    pipeline: TextPipeline,
    words: Sequence[str],
    counts: Sequence[int] = (),
    translations: Sequence[Translations] = (),
) -> Forms:
    """Find the lemmas and stems of a text's words, which come as written and commonest first.

    Their `counts` and `translations` help if the language's families have to be learnt.
    """
    keys = list(map(pipeline.fold, words))
    if not pipeline.is_spaced:
        return Forms(keys, keys)
    if learns_families(pipeline):
        lemmas = learn_lemmas(keys, counts or [1] * len(keys), translations)
        return Forms(lemmas, lemmas)
    stemmer = stemmer_of(pipeline.lang)
    if code := _simplemma_code(pipeline.lang):
        lemmas = [pipeline.fold(_lemmatise(word, code)) for word in words[:_MOST_LEMMATISED]]
        lemmas += keys[_MOST_LEMMATISED:]
        correct = _without_english_plurals if code == "en" else _without_unused_lemmas
        lemmas = correct(keys, lemmas)
        return Forms(lemmas, list(map(stemmer, lemmas)) if stemmer else lemmas)
    if base_language(pipeline.lang) == "ko":
        stems = _korean_stems(keys)
    else:
        stems = list(map(stemmer, keys)) if stemmer else keys
    shortest_forms: dict[str, str] = {}
    for key, stem in zip(keys, stems, strict=True):
        shortest_forms[stem] = min(shortest_forms.get(stem, key), key, key=len)
    return Forms([shortest_forms[stem] for stem in stems], stems)


def _without_english_plurals(keys: list[str], lemmas: list[str]) -> list[str]:
    """Reduce the plurals that the library lacks, as it does many technical words."""
    singulars = {key for key in keys if len(key) > 4 and not key.endswith("s")}
    return [lemma.removesuffix("s") if lemma[:-1] in singulars else lemma for lemma in lemmas]


def _without_unused_lemmas(keys: list[str], lemmas: list[str]) -> list[str]:
    """Replace each lemma that the text never has by its common form, if that is one letter longer.

    A common word would occur as its lemma too. If `Spalt` never does, `Spalte` is the lemma.
    """
    used = set(keys)
    replacements: dict[str, str] = {}
    for key, lemma in zip(keys[: len(keys) // _COMMON_PART], lemmas, strict=False):
        if lemma not in used and key[:-1] == lemma:
            replacements.setdefault(lemma, key)
    return [replacements.get(lemma, lemma) for lemma in lemmas]


def _korean_stems(keys: Sequence[str]) -> list[str]:
    """Choose for each word that one of its possible stems which the most words can have."""
    possible = [
        [key, *(key[:size] for size in range(1, len(key)) if key[size:] in korean.ENDINGS)]
        for key in keys
    ]
    word_counts = Counter(stem for stems in possible for stem in stems)
    return [max(stems, key=lambda stem: (word_counts[stem], len(stem))) for stems in possible]


def differ_by_an_ending(word: str, form: str) -> bool:
    """Tell whether `form` is the word with a few other letters at its end."""
    shared = shared_letters(word, form)
    least_shared = max(3, len(word) - 2, min(len(word) - 1, 4))
    return word == form or (len(word) > 3 and shared >= least_shared and len(form) - shared <= 5)


def differ_by_affixes(word: str, form: str) -> bool:
    """Tell whether `form` holds most of the word's letters in a row, between any others."""
    least_shared = max(4, min(len(word) - 1, 5), _STEM_SHARE * len(word))
    return len(shared_stem(word, form)) >= least_shared


def without_accents(word: str) -> str:
    """Remove the accents that Romance words gain and lose: `guárdelo`, `ECRAN`."""
    return word.translate(_WITHOUT_ACCENTS)


@functools.lru_cache(_MOST_LEMMATISED)
def with_stem_changes(form: str, lang: str) -> list[str]:
    """List a form, and what it would be without a regular change of its stem's vowel."""
    return [form, *(re.sub(old, new, form) for old, new in _STEM_CHANGES.get(lang, ()))]


def are_variants(one: str, other: str) -> bool:
    """Tell whether two terms differ by no more than endings, spacing or an added word."""
    shorter, longer = sorted((one.replace(" ", ""), other.replace(" ", "")), key=len)
    if shorter in longer or shared_letters(shorter, longer) >= _VARIANT_OVERLAP * len(longer):
        return True
    fewer, more = sorted((one.split(), other.split()), key=len)
    return all(any(differ_by_an_ending(word, form) for form in more) for word in fewer)


def shared_letters(one: str, other: str) -> int:
    """Count the letters that two words begin with in common."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))
