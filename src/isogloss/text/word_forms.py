"""Which words are forms of one another: by a library's lemmas and stems, or else by the corpus."""

import functools
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

import Stemmer

from isogloss.text.languages import base_language
from isogloss.text.pipeline import TextPipeline

_MOST_LEMMATISED, _COMMON_PART = 60_000, 20
_LONGEST_ENDING, _SHORTEST_STEM, _LEAST_STEMS, _MOST_ENDINGS = 4, 3, 4, 60
_SHARED = 0.7
_LEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs", "fil": "tl"}
_STEM_CODES = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr"}


class Forms(NamedTuple):
    lemmas: list[str]
    """Folded, as keys are."""
    stems: list[str]
    """Equal for the forms of one word."""


@functools.cache
def stemmer_of(lang: str) -> Callable[[str], str] | None:
    base = base_language(lang)
    # An English stem would also merge `format`, `formation` and `formatting`.
    if base == "en":
        return None
    try:
        return Stemmer.Stemmer(_STEM_CODES.get(base, base)).stemWord
    except KeyError:
        return None


def _lemmatiser_of(lang: str) -> Callable[[str], str] | None:
    import simplemma
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _LEMMA_CODES.get(base := base_language(lang), base)
    if code not in SUPPORTED_LANGUAGES:
        return None

    def lemma(word: str) -> str:
        # Within an English term only the plural is an inflection: `heading` is no form of `head`.
        is_kept = not word.isalpha() or (code == "en" and not word.lower().endswith(("s", "men")))
        return word if is_kept else simplemma.lemmatize(word, code, low_memory=True)

    return lemma


def forms_of(pipeline: TextPipeline, words: Sequence[str]) -> Forms:
    """Of a text's words as written, commonest first."""
    keys = list(map(pipeline.fold, words))
    if not pipeline.is_spaced:
        return Forms(keys, keys)
    lemmatise, stem = _lemmatiser_of(pipeline.lang), stemmer_of(pipeline.lang)
    if lemmatise:
        lemmas = [pipeline.fold(lemmatise(word)) for word in words[:_MOST_LEMMATISED]]
        lemmas += keys[_MOST_LEMMATISED:]
        if base_language(pipeline.lang) == "en":
            # The library lacks many technical words.
            known = {key for key in keys if len(key) > 4 and not key.endswith("s")}
            lemmas = [own.removesuffix("s") if own[:-1] in known else own for own in lemmas]
        else:
            lemmas = _without_unused_lemmas(keys, lemmas)
        return Forms(lemmas, list(map(stem, lemmas)) if stem else lemmas)
    stems, shortest = list(map(stem, keys)) if stem else _stems_by_endings(keys), dict[str, str]()
    for key, own in zip(keys, stems, strict=True):
        shortest[own] = min(shortest.get(own, key), key, key=len)
    return Forms([shortest[own] for own in stems], stems)


def _without_unused_lemmas(keys: list[str], lemmas: list[str]) -> list[str]:
    """A common word would occur as its lemma too. If `Spalt` never does, `Spalte` is the lemma."""
    used, better = set(keys), dict[str, str]()
    for key, lemma in zip(keys[: len(keys) // _COMMON_PART], lemmas, strict=False):
        if lemma not in used and key[:-1] == lemma:
            better.setdefault(lemma, key)
    return [better.get(own, own) for own in lemmas]


def _stems_by_endings(keys: Sequence[str]) -> list[str]:
    """An ending is one that many stems exchange for another."""
    stems: Counter[str] = Counter()
    for word, following in pairwise(sorted(keys)):
        size = shared_letters(word, following)
        if size >= _SHORTEST_STEM and max(len(word), len(following)) - size <= _LONGEST_ENDING:
            stems.update(own[size:] for own in (word, following) if own[size:].isalpha())
    endings = ["", *(own for own, n in stems.most_common(_MOST_ENDINGS) if n >= _LEAST_STEMS)]
    splits = [
        [
            key.removesuffix(own)
            for own in endings
            if key.endswith(own) and len(key) - len(own) >= _SHORTEST_STEM
        ]
        for key in keys
    ]
    sizes = Counter(own for found in splits for own in found)
    return [
        max(found, key=lambda own: (sizes[own], len(own)), default=key)
        for key, found in zip(keys, splits, strict=True)
    ]


def differ_by_an_ending(word: str, form: str) -> bool:
    """For forms that no library joins: `form` trades the word's last letters for a few others."""
    shared = shared_letters(word, form)
    kept = max(3, len(word) - 2, min(len(word) - 1, 4))
    return word == form or (len(word) > 3 and shared >= kept and len(form) - shared <= 5)


def are_variants(one: str, other: str) -> bool:
    """Whether two terms, as stems, differ by no more than endings, spacing or an added word."""
    bare, other_bare = one.replace(" ", ""), other.replace(" ", "")
    shared = shared_letters(bare, other_bare)
    if (
        bare in other_bare
        or other_bare in bare
        or shared >= _SHARED * max(len(bare), len(other_bare))
    ):
        return True
    fewer, more = sorted((one.split(), other.split()), key=len)
    return all(any(differ_by_an_ending(word, own) for own in more) for word in fewer)


def shared_letters(one: str, other: str) -> int:
    """At their beginnings."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))
