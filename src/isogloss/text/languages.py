"""Language codes: their usual script, and the names that a header row may use for them."""

import functools
import re
from collections.abc import Sequence

from isogloss.core.errors import IsoglossError

# Codes become file names on export, so they hold nothing that a path could misread.
_CODE = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,34}")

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
        raise IsoglossError(f"--langs takes two different codes, such as en,zh, not {langs!r}")
    return checked_code(codes[0]), checked_code(codes[1])


def _subtags(code: str) -> list[str]:
    return re.split("[-_]", code)


@functools.cache
def base_language(code: str) -> str:
    """`zh` for `zh-TW`, `zho` and `cmn`."""
    base = _subtags(code)[0].lower()
    if len(base) != 3:
        return base
    from babel.core import get_global

    return _subtags(get_global("language_aliases").get(base, base))[0]


@functools.cache
def script_of(code: str) -> str | None:
    """The ISO 15924 script that the code names, or else the one its language usually has."""
    from babel.core import get_global

    likely = get_global("likely_subtags").get(base_language(code), "")
    tags = _subtags(code)[1:] + _subtags(likely)[1:]
    return next((tag.title() for tag in tags if len(tag) == 4 and tag.isalpha()), None)


@functools.cache
def _names(code: str) -> frozenset[str]:
    from babel import Locale, localedata

    base = base_language(code)
    locales = [Locale(name) for name in ("en", base) if localedata.exists(name)]
    return frozenset(locale.languages.get(base, base).lower() for locale in locales)


def names_language(cell: str, code: str) -> bool:
    """Whether a header cell such as `de`, `de-DE`, `German` or `Deutsch` stands for `code`."""
    name = cell.partition("(")[0].strip().strip('"').lower()
    return name in _names(code) or (is_code(name) and base_language(name) == base_language(code))


def matching_codes(codes: Sequence[str], langs: tuple[str, str]) -> tuple[str, str] | None:
    """Which of a file's `codes` stand for the two languages: de-DE serves for de.

    None if either is missing, or if several would serve equally, as pt-BR and pt-PT for pt.
    """
    if langs == UNNAMED and len(codes) == 2:
        return codes[0], codes[1]

    def match(lang: str) -> str | None:
        exact = [code for code in codes if _subtags(code.lower()) == _subtags(lang.lower())]
        alike = exact or [code for code in codes if base_language(code) == base_language(lang)]
        return alike[0] if len(set(alike)) == 1 else None

    first, second = map(match, langs)
    return (first, second) if first and second and first != second else None
