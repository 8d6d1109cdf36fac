"""Language codes: their scripts, their names in header rows, and what libraries call them."""

import functools
import re
from collections.abc import Container, Iterable, Sequence
from typing import TYPE_CHECKING

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option

if TYPE_CHECKING:
    from babel import Locale

# Codes become file names on export, so they hold nothing that a path could misread.
_CODE = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,34}")

_WITHDRAWN = {"in": "id", "iw": "he", "ji": "yi", "jw": "jv", "mo": "ro"}
_EQUIVALENTS = {
    "no": ("nb",),
    "nb": ("no",),
    "nn": ("no",),
    "fil": ("tl",),
    "tl": ("fil",),
    "sh": ("hbs", "sh", "hr", "sr"),
    "hr": ("hbs", "sh", "sr"),
    "bs": ("hbs", "sh", "hr", "sr"),
    "sr": ("hbs",),
}
"""Libraries disagree on the codes of these languages, or have one resource for several."""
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
    """Read two different codes from `en,zh` or a sequence."""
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
    """Give the language alone: `zh` for `zh-TW`, `zho` and `cmn`; `he` for the withdrawn `iw`."""
    base = _subtags(code)[0].lower()
    if len(base) != 3:
        return _WITHDRAWN.get(base, base)
    from babel.core import get_global

    return _subtags(get_global("language_aliases").get(base, base))[0]


def equivalent_codes(code: str) -> tuple[str, ...]:
    """List the codes under which a library may know the language, the best first."""
    base = base_language(code)
    # Serbo-Croatian word lists are in Latin letters, so they serve only Serbian that is too.
    if base == "sr" and script_of(code) == "Latn":
        return base, *_EQUIVALENTS["sh"]
    return base, *_EQUIVALENTS.get(base, ())


def code_among(code: str, available: Container[str]) -> str | None:
    """Find which of a library's `available` codes stands for the language, if any does."""
    return next((known for known in equivalent_codes(code) if known in available), None)


def _script_and_region(code: str) -> tuple[str | None, str | None]:
    """Read them from the code, in their usual case."""
    tags = _subtags(re.split("[-_]x[-_]", code.lower())[0])[1:]
    scripts = (tag.title() for tag in tags if len(tag) == 4 and tag.isalpha())
    regions = (tag.upper() for tag in tags if len(tag) == 2 or tag.isdecimal())
    return next(scripts, None), next(regions, None)


@functools.cache
def script_of(code: str) -> str | None:
    """Give the ISO 15924 script that the code names, or else the one its language usually has."""
    from babel.core import get_global

    base, likely = base_language(code), get_global("likely_subtags")
    script, region = _script_and_region(code)
    return script or _script_and_region(likely.get(f"{base}_{region}") or likely.get(base, ""))[0]


@functools.cache
def locale_of(code: str) -> "Locale | None":
    """Find Babel's locale for the code, with its script and region if Babel has those."""
    from babel import Locale, localedata

    script, region = script_of(code), _script_and_region(code)[1]
    for base in equivalent_codes(code):
        for tags in ((script, region), (region,), (script,), ()):
            if None not in tags and localedata.exists(name := "_".join([base, *map(str, tags)])):
                return Locale.parse(name)
    return None


@functools.cache
def _names(code: str) -> frozenset[str]:
    """Give the language's names in English and in itself."""
    base = base_language(code)
    locales = filter(None, map(locale_of, ("en", base, code)))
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
    """Pick those of a file's `codes` that stand best for `lang`, such as de-DE for de."""
    base, wanted = base_language(lang), _tags(lang)

    def distance(code: str) -> tuple[int, bool]:
        tags = _tags(code)
        if tags >= wanted:
            return tags > wanted, _subtags(code.lower())[0] != _subtags(lang.lower())[0]
        return 2 + (script_of(code) != script_of(lang)), not tags < wanted

    alike = {normal_code(code): code for code in codes if base_language(code) == base}
    least = min(map(distance, alike.values()), default=None)
    return [code for code in alike.values() if distance(code) == least]


def _tags(code: str) -> set[str]:
    return set(_subtags(code.lower())[1:])


def are_rival_variants(code: str, other: str) -> bool:
    """Whether two codes of one language name different scripts or different regions."""
    regions = {_script_and_region(variant)[1] for variant in (code, other)} - {None}
    are_specific = bool(_tags(code) and _tags(other))
    return are_specific and (script_of(code) != script_of(other) or len(regions) == 2)


@functools.cache
def normal_code(code: str) -> str:
    first, *rest = _subtags(code.lower())
    return "-".join([_WITHDRAWN.get(first, first), *rest])


def matching_codes(codes: Sequence[str], langs: tuple[str, str]) -> tuple[str, str] | None:
    """Find which of a file's `codes` stand for the two languages.

    None if either is missing, or if several would serve equally, as pt-BR and pt-PT for pt.
    """
    if langs == UNNAMED and len(codes) == 2:
        return codes[0], codes[1]
    first, second = (serving_codes(codes, lang) for lang in langs)
    return (first[0], second[0]) if len(first) == len(second) == 1 and first != second else None
