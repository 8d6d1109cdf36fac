"""Language codes: their usual script, and the names that a header row may use for them."""

import functools
import re
from collections.abc import Iterable, Sequence

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option

# Codes become file names on export, so they hold nothing that a path could misread.
_CODE = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,34}")

_WITHDRAWN = {"in": "id", "iw": "he", "ji": "yi", "jw": "jv", "mo": "ro"}
_ROLES = {
    "source": {"source", "src", "original", "quell", "quelle", "ausgangs", "origen"},
    "target": {"target", "tgt", "trg", "translation", "translated", "ziel", "cible", "destino"},
}
_KIND = "(?:texte?|texto|sentence|segment|string|phrase|line|content|side|term|translation)s?"
_KIND_OF_COLUMN = re.compile(rf"^{_KIND}[\W_]*(?:in |of )?(?=\w)|(?<=\w)[\W_]*{_KIND}$")
UNNAMED = ("source", "target")
"""Stands for the two languages of a corpus that does not name them."""


def is_code(text: str) -> bool:
    return bool(_CODE.fullmatch(text))


def checked_code(code: str) -> str:
    if not is_code(code):
        raise IsoglossError(f"{code!r} is not a language code such as en, zh or pt-BR")
    return code


def language_pair(langs: str | Sequence[str]) -> tuple[str, str]:
    """Two different codes, from `en,zh` or a sequence."""
    codes = [code.strip() for code in (langs.split(",") if isinstance(langs, str) else langs)]
    if len(codes) != 2 or codes[0].lower() == codes[1].lower():
        raise IsoglossError(
            f"{option('langs')} takes two different codes, such as en,zh, not {langs!r}"
        )
    return checked_code(codes[0]), checked_code(codes[1])


def _subtags(code: str) -> list[str]:
    return re.split("[-_]", code)


@functools.cache
def base_language(code: str) -> str:
    """`zh` for `zh-TW`, `zho` and `cmn`; `he` for the withdrawn `iw`."""
    base = _subtags(code)[0].lower()
    if len(base) != 3:
        return _WITHDRAWN.get(base, base)
    from babel.core import get_global

    return _subtags(get_global("language_aliases").get(base, base))[0]


@functools.cache
def script_of(code: str) -> str | None:
    """The ISO 15924 script that the code names, or else the one its language usually has."""
    from babel.core import get_global

    likely = get_global("likely_subtags").get(base_language(code), "")
    regional = get_global("likely_subtags").get(code.replace("-", "_"), "")
    tags = [
        tag for own in (code.partition("-x-")[0], regional, likely) for tag in _subtags(own)[1:]
    ]
    return next((tag.title() for tag in tags if len(tag) == 4 and tag.isalpha()), None)


@functools.cache
def _names(code: str) -> frozenset[str]:
    from babel import Locale, localedata

    base = base_language(code)
    locales = [Locale(name) for name in ("en", base) if localedata.exists(name)]
    return frozenset(locale.languages.get(base, base).lower() for locale in locales)


def names_language(cell: str, code: str) -> bool:
    """Whether a header such as `de-DE`, `Deutsch`, `German text` or `text_de` stands for `code`."""
    name = cell.partition("(")[0].strip().strip('":').lower()
    bare = _KIND_OF_COLUMN.sub("", name).removesuffix(" language").strip("_- ")
    if code in _ROLES:
        return not _ROLES[code].isdisjoint((name, bare))
    # `in` and `mo` are likelier to be words than withdrawn codes.
    is_tag = is_code(bare) and bare not in ("in", "mo")
    return bare in _names(code) or (is_tag and base_language(bare) == base_language(code))


def serving_codes(codes: Iterable[str], lang: str) -> list[str]:
    """Those of a file's `codes` that stand best for `lang`, such as de-DE for de."""
    wanted = _tags(lang)

    def distance(code: str) -> tuple[int, bool]:
        own = _tags(code)
        if own >= wanted:
            return own > wanted, _subtags(code.lower())[0] != _subtags(lang.lower())[0]
        return 2 + (script_of(code) != script_of(lang)), not own < wanted

    alike = {normal_code(own): own for own in codes if base_language(own) == base_language(lang)}
    least = min(map(distance, alike.values()), default=None)
    return [own for own in alike.values() if distance(own) == least]


def _tags(code: str) -> set[str]:
    return set(_subtags(code.lower())[1:])


def are_rival_variants(code: str, other: str) -> bool:
    """Of one language: whether each names a region or script that the other does not."""
    return not (_tags(code) <= _tags(other) or _tags(code) >= _tags(other))


@functools.cache
def normal_code(code: str) -> str:
    first, *rest = _subtags(code.lower())
    return "-".join([_WITHDRAWN.get(first, first), *rest])


def matching_codes(codes: Sequence[str], langs: tuple[str, str]) -> tuple[str, str] | None:
    """Which of a file's `codes` stand for the two languages.

    None if either is missing, or if several would serve equally, as pt-BR and pt-PT for pt.
    """
    if langs == UNNAMED and len(codes) == 2:
        return codes[0], codes[1]
    first, second = (serving_codes(codes, lang) for lang in langs)
    return (first[0], second[0]) if len(first) == len(second) == 1 and first != second else None
