"""Reads the placeholders of printf, Qt, Python, .NET and ICU, and compares those of a translation.

A catalogue's flags may name a message's format. Without them much is ambiguous, such as `%50` in
Turkish or `%1s`, and the other side of the pair decides.
"""

import functools
import math
import re
from collections.abc import Collection, Iterator
from itertools import count
from typing import NamedTuple

from isogloss.text.icu import read_selectors, syntax_spans, without_selectors
from isogloss.text.languages import locale_of
from isogloss.text.offsets import Span, edited

_PLACEHOLDER = re.compile(
    r"""%%(?![1-9]\b)
    | %[A-Z][A-Z_0-9]{0,100}%
    | %<PRI\w{1,20}>
    | %(?:\d{1,2}\$|\(\w{1,100}\)|<\w{1,100}>)?
      [-+#0'I_]{0,3}(?:,(?=d|\.\d))?(?:\d{1,3}|\*(?:\d{1,2}\$)?)?(?:\.(?:\d{1,3}|\*(?:\d{1,2}\$)?))?
      (?:[A-Z]{4,100}|[hlLqjzt]{0,2}[A-Za-z@]|<PRI\w{1,20}>)
    | %L?\d{1,3}
    | [$%]?\{\{?\s?\$?(?:\w[\w.-]{0,100})?(?:\[\w{1,30}\])?
      (?!,(?!number|date|time|choice|plural|select|spellout|ordinal|duration)[a-z]) # not {pre,post}
      (?:\s?[:!,][^{}]{0,100})?\s?\}\}?
    | \$\([\w.]{1,100}\)
    | \$[A-Za-z]\w{1,100}\$""",
    re.VERBOSE | re.ASCII,
)
"""What may be a placeholder in a text of unknown format."""
_PRINTF = re.compile(
    r"""%(?:(?P<position>[1-9]\d?)\$|\((?P<name>\w{1,100})\))?
    [-+#0'I ]{0,5}(?P<width>\d{1,3}|\*(?:\d{1,2}\$)?)?(?:\.(?P<precision>\*(?:\d{1,2}\$)?|\d{0,3}))?
    (?P<type>(?:hh|ll|[hlLqjzt])?[diouxXeEfFgGaAcCsSpnmr@]|<PRI\w{1,20}>) | %%?""",
    re.VERBOSE | re.ASCII,
)
"""A directive of a text that is known to be a printf format. A lone `%` is a broken one."""
_QT = re.compile(r"%L?(\d\d?)", re.ASCII)
_ONLY_QT = re.compile(r"%L?[1-9](?![\w$.@%])|%[1-9](?:\.(?!\d)|%\d)", re.ASCII)
_BRACED = re.compile(r"[$%]?\{(?P<double>\{)?(?P<name>[^:!,{}]*)")
_PERCENTAGE = re.compile(r"%(\d+)")
_PLAIN_NUMBER = re.compile(r"(?<![\d%{$])\d+")
_DATE_FIELD = re.compile(r"%[-_0^]?[EO]?[aAbBcCdDeFhHIjklmMnpPrRStTuUVwWxXyYzZ]")
_ONLY_DATE_FIELD = re.compile(r"%[-_0^]?[EO]?[aAbBHIklMRTyYZ]")
_JAVA_QUOTED = re.compile("'[^']*+'?")
"""Java fills nothing within quotes, so `l'image {0}` must double its apostrophe."""
_PERCENT_IN_WORD = re.compile(r"(?<=\d)%|(?<=\d\s)%-?[a-z]{2}")
"""As in the German `50%ige` and `50 %ige`."""
MAY_HAVE_PLACEHOLDER = re.compile("[%{$]")

_PRINTF_FLAGS = {f"{name}-format" for name in ("c", "objc", "python", "php", "perl", "awk")}
_QT_FLAGS = {"qt-format", "qt-plural-format", "kde-format", "kde-kuit-format"}
_C_TYPES = str.maketrans("ioxXeEFgGaAq", "duuufffffffL")
"""Conversions that take the same type of argument get one letter."""
_PYTHON_TYPES = str.maketrans("iouxXeEFgGra", "dddddfffffss", "hlL")


class Placeholder(NamedTuple):
    start: int
    end: int
    argument: str
    """What fills it, such as `%1`, `%(name)` or `{0}`. Those without a number are counted."""
    type: str = ""
    """The type that printf expects."""
    is_selector: bool = False
    """Whether it only chooses among wordings, and prints nothing."""


_BROKEN = "broken"
"""The argument of a directive that no program could fill."""


def read_placeholders(
    text: str, lang: str, other: str = "", flags: Collection[str] = ()
) -> list[Placeholder]:
    """Read the placeholders of a text whose translation or source is `other`.

    `flags` are gettext's, such as `c-format`.
    """
    if not MAY_HAVE_PLACEHOLDER.search(text):
        return []
    if "java-format" in flags:
        text = _blanked(text, [quoted.span() for quoted in _JAVA_QUOTED.finditer(text)])
    found, plain = list(_icu_arguments(text)), _blanked(text, syntax_spans(text))
    is_printf = not _PRINTF_FLAGS.isdisjoint(flags)
    is_qt = not _QT_FLAGS.isdisjoint(flags) or any(map(_ONLY_QT.search, (text, other)))
    is_prose = any(flag.removeprefix("no-") in _PRINTF_FLAGS for flag in flags) and not is_printf
    has_printf = not (is_printf or is_prose or _is_date_format(text) or _is_date_format(other))
    directives = list(_PRINTF.finditer(plain)) if is_printf else []
    # Java groups digits with `%,d`, and C with `%'d`.
    automatic, as_in_c = count(), plain.replace(",", "'")
    for match in _candidates(plain, other):
        written = match[0]
        is_lisp_newline = written[0] == "%" and plain.endswith("~", 0, match.start())
        if is_lisp_newline or (_is_percentage(match, other) and _puts_percent_first(lang)):
            continue
        if "{" in written:
            found.append(Placeholder(*match.span(), _braced_argument(written, automatic)))
        elif (is_printf and written[0] == "%") or written == "%%":
            continue
        elif "$" not in written and (qt := _QT.match(written)) and (is_qt or qt[0] == written):
            if len(qt[1]) == 1 or (is_qt and (qt[0] in other or not _puts_percent_first(lang))):
                found.append(Placeholder(match.start(), match.start() + qt.end(), f"%{qt[1]}"))
        elif has_printf and (directive := _PRINTF.fullmatch(as_in_c, *match.span())):
            directives.append(directive)
        elif has_printf or len(written) > len("%_Y"):
            found.append(Placeholder(*match.span(), written))
    return sorted([*found, *_printf_arguments(directives, "python-format" in flags)])


def unmatched_placeholders(
    source: str,
    target: str,
    langs: tuple[str, str],
    flags: Collection[str] = (),
    *,
    is_for_one_number: bool = False,
) -> tuple[list[Placeholder], list[Placeholder]]:
    """Find the placeholders of each side that the other lacks, or has with another type.

    A plural form that `is_for_one_number` may leave out arguments, as far as its format allows.
    """
    sources = read_placeholders(source, langs[0], target, flags)
    targets = read_placeholders(target, langs[1], source, flags)
    # A translation needs no choice among wordings just because its source has one.
    lacking = [found for found in _lacking(sources, targets) if not found.is_selector]
    extra = _lacking(targets, sources)
    if is_for_one_number and not extra and "qt-format" not in flags:
        # C may leave out its last arguments, and Python none of a tuple.
        needed = math.inf if "python-format" in flags else max(map(_position, targets), default=0)
        lacking = [found for found in lacking if 0 < _position(found) <= needed]
    return lacking, extra


def placeholder_spans(text: str, other: str) -> list[Span]:
    """Find all that may be a placeholder, or the syntax of a choice among wordings."""
    found = (match for match in _candidates(text, other) if not _is_percentage(match, other))
    return syntax_spans(text) + [match.span() for match in found]


def without_placeholders(text: str, other: str, *, is_message: bool) -> str:
    """Remove a message's placeholders, or those that running text shares with `other`."""
    copied = {match[0] for match in _candidates(other, text)}
    if not is_message:
        # Both sides of Turkish text write %50, and both sides of a web address %20.
        copied = {
            written for written in copied if not re.match(r"%\d\d", written) or "$" in written
        }
    text = without_selectors(text)
    edits = [
        (*match.span(), " ")
        for match in _candidates(text, other)
        if match[0] in copied or (is_message and not _is_percentage(match, other))
    ]
    return edited(text, edits)


def _candidates(text: str, other: str) -> Iterator[re.Match[str]]:
    """Leave out the likes of `50%ige`, unless the other side shows them to be placeholders."""
    end = 0
    for match in _PLACEHOLDER.finditer(text):
        is_in_word = match.start() > end and _PERCENT_IN_WORD.match(text, match.start())
        if not is_in_word or match[0] == "%%" or match[0] in _certain_placeholders(other):
            end = match.end()
            yield match


@functools.lru_cache(2)
def _certain_placeholders(text: str) -> set[str]:
    matches = _PLACEHOLDER.finditer(text)
    return {match[0] for match in matches if not _PERCENT_IN_WORD.match(text, match.start())}


def _is_percentage(match: re.Match[str], other: str) -> bool:
    """Whether it is the likes of the Turkish `%50`, with a 50 on the other side."""
    number = _PERCENTAGE.match(match[0])
    return bool(number and "$" not in match[0] and number[1] in _plain_numbers(other))


@functools.lru_cache(2)
def _plain_numbers(text: str) -> set[str]:
    """Find the numbers that a text has, and never has after a percent sign."""
    return set(_PLAIN_NUMBER.findall(text)) - set(_PERCENTAGE.findall(text))


@functools.cache
def _puts_percent_first(lang: str) -> bool:
    """Whether the language may write `%50`. Right-to-left text is often typed so."""
    if not (locale := locale_of(lang)):
        return True
    return locale.percent_formats[None].pattern[0] == "%" or locale.text_direction == "rtl"


def _is_date_format(text: str) -> bool:
    """Whether it is for strftime, whose fields a translation may choose freely."""
    directives = [match[0] for match in _PLACEHOLDER.finditer(text) if match[0] != "%%"]
    is_all_dates = len(directives) > 1 and all(map(_DATE_FIELD.match, directives))
    return is_all_dates and any(map(_ONLY_DATE_FIELD.fullmatch, directives))


def _blanked(text: str, spans: list[Span]) -> str:
    return edited(text, [(start, end, " " * (end - start)) for start, end in spans])


def _icu_arguments(text: str) -> Iterator[Placeholder]:
    """Read the selectors, and each `#`, which prints the argument of the innermost plural."""
    argument_at: dict[int, str] = {}
    for selector in read_selectors(text):
        argument, (start, _) = f"{{{selector.name}}}", selector.opening
        yield Placeholder(*selector.opening, argument, is_selector=True)
        if not selector.is_valid:
            yield Placeholder(*selector.opening, _BROKEN)
        if selector.is_plural:
            argument_at |= {at: argument for at in range(start, selector.end) if text[at] == "#"}
    yield from (Placeholder(at, at + 1, argument) for at, argument in argument_at.items())


def _braced_argument(written: str, automatic: Iterator[int]) -> str:
    """Drop the format after the name. Python and .NET allow no space before a name."""
    parts = _BRACED.match(written)
    assert parts
    name = parts["name"].strip() if parts["double"] or "$" in written else parts["name"].rstrip()
    if parts["double"] and written.endswith("}}"):
        return f"{{{{{name}}}}}"
    stray_brace = "}" if written.endswith("}}") else ""
    return f"{written.partition('{')[0]}{{{name or next(automatic)}}}{stray_brace}"


def _printf_arguments(directives: list[re.Match[str]], is_python: bool) -> Iterator[Placeholder]:
    """Give the arguments that the directives take, including the widths of `%*d`."""
    unnumbered = count(1)
    directives = [directive for directive in directives if directive[0] not in ("%%", "%m")]
    has_positions = any(directive["position"] for directive in directives)
    for directive in directives:
        span, name, position = directive.span(), directive["name"], directive["position"]
        if not directive["type"] or (has_positions and not position):
            yield Placeholder(*span, _BROKEN, directive[0])
            continue
        for field in (directive["width"], directive["precision"]):
            if field and field[0] == "*":
                yield Placeholder(*span, f"%{field[1:-1] or next(unnumbered)}", "d")
        # Qt's `%Ln` is its `%n` in the locale's digits.
        kind = directive["type"].replace("Ln", "n")
        kind = kind.translate(_PYTHON_TYPES if is_python or name else _C_TYPES)
        yield Placeholder(*span, f"%({name})" if name else f"%{position or next(unnumbered)}", kind)


def _position(placeholder: Placeholder) -> int:
    """Give the number of a printf argument, or 0 for any other placeholder."""
    number = placeholder.argument[1:]
    return int(number) if placeholder.type and number.isdecimal() else 0


def _lacking(placeholders: list[Placeholder], among: list[Placeholder]) -> list[Placeholder]:
    arguments = {placeholder.argument for placeholder in among}
    printed = {(p.argument, p.type) for p in among if not p.is_selector}
    return [
        placeholder
        for placeholder in placeholders
        if (placeholder.argument, placeholder.type) not in printed
        and not (placeholder.is_selector and placeholder.argument in arguments)
    ]
