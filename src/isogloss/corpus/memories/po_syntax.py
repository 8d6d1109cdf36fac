"""The entries of a PO file, by the grammar that gettext's own tools accept."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from isogloss.core.errors import line_error
from isogloss.core.messages import log, option
from isogloss.formats.files import InputFile

_TOKEN = re.compile(
    r"""\s++ | (?P<comment>\#[^\n]*+)
    | "(?P<string>(?:[^"\\\n]++|\\.)*+)"
    | (?P<keyword>domain|msgctxt|msgid_plural|msgid|msgstr)(?!\w)
      (?:\s*+\[\s*+(?P<form>\d{1,3})\s*+\])?""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ESCAPES = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9A-Fa-f]++)++)|\\(.)", re.DOTALL)
_LETTERS = dict(zip("abfnrtv\n", [*"\a\b\f\n\r\t\v", ""], strict=True))
_CHARSET = re.compile(r'(?:"|\\n)Content-Type:[^"\n]{0,100}?charset=([\w.:-]+)', re.IGNORECASE)
_OBSOLETE_END = re.compile(r"#~\s*msgstr")


@dataclass
class PoEntry:
    line: int = 0
    """That of its msgid."""
    last_line: int = 0
    flags: tuple[str, ...] = ()
    strings: dict[str, str] = field(default_factory=dict)
    """By keyword. The plural forms are `msgstr0`, `msgstr1` and so on."""

    @property
    def translations(self) -> list[str]:
        return [text for keyword, text in self.strings.items() if keyword.startswith("msgstr")]


def po_entries(file: InputFile) -> Iterator[PoEntry]:
    text, charset = _decoded(file)
    for entry in _entries(text, file):
        entry.strings = {name: _unescaped(own, charset) for name, own in entry.strings.items()}
        yield entry


def _entries(text: str, file: InputFile) -> Iterator[PoEntry]:
    entry, keyword, place, line = PoEntry(), "", 0, 1
    flags: tuple[str, ...] = ()
    while place < len(text):
        if not (token := _TOKEN.match(text, place)) or (
            token["string"] is not None and not keyword
        ):
            rest = text[place:].partition("\n")[0]
            is_open = rest.startswith('"') and not token
            cause = (
                "a string lacks its closing quote"
                if is_open
                else f"not a line of a PO file: {rest!r:.60}"
            )
            raise line_error(file, line, cause)
        if comment := token["comment"]:
            if comment.startswith(("#,", "#!", "#=")):
                flags += tuple(comment[2:].replace(",", " ").split())
            elif _OBSOLETE_END.match(comment):
                flags = ()
        elif token["keyword"]:
            keyword = token["keyword"] + (token["form"] or "")
            if keyword in ("msgctxt", "msgid", "domain") and entry.translations:
                yield entry
                entry = PoEntry()
            if keyword == "msgid":
                entry.line, entry.flags, flags = line, flags, ()
            is_early = keyword.startswith(("msgstr", "msgid_")) and "msgid" not in entry.strings
            if is_early or (keyword in entry.strings and keyword != "domain"):
                raise line_error(
                    file, line, f"{token[0]} is out of place; each msgid has one msgstr"
                )
            entry.strings[keyword] = ""
        elif token["string"] is not None:
            entry.strings[keyword] += token["string"]
            entry.last_line = line + token[0].count("\n")
        place, line = token.end(), line + token[0].count("\n")
    if entry.translations:
        yield entry
    elif "msgid" in entry.strings:
        raise line_error(file, entry.line, "this msgid has no msgstr; the file may be cut short")


def _unescaped(text: str, charset: str) -> str:
    """Numeric escapes are bytes of the file's charset."""

    def character(escape: re.Match[str]) -> str:
        if not escape[1]:
            return _LETTERS.get(escape[2], escape[2])
        numbers = (
            int(own[1:], 16) if own[0] == "x" else int(own, 8) for own in escape[1].split("\\")[1:]
        )
        return bytes(own % 256 for own in numbers).decode(charset, errors="replace")

    return _ESCAPES.sub(character, text)


def _decoded(file: InputFile) -> tuple[str, str]:
    """The text, and its charset: the one that the user names, or else the header's, or UTF-8."""
    if file.named_encoding:
        return "\n".join(file.lines()), "utf-8" if file.encoding.lower().startswith(
            "utf"
        ) else file.encoding
    raw = "\n".join(file.lines(errors="surrogateescape")).encode(errors="surrogateescape")
    stated = _CHARSET.search(raw.decode("latin-1").replace('"\n"', ""))
    charset = "utf-8"
    # A template says CHARSET, and many a file in UTF-8 says ASCII.
    with suppress(LookupError, UnicodeError):
        if stated and b"a".decode(stated[1]) == "a" and codecs.lookup(stated[1]).name != "ascii":
            charset = codecs.lookup(stated[1]).name
    with suppress(UnicodeError):
        if charset != "utf-8" and not raw.decode().isascii():
            log.warning(
                "%s says that it is %s, but looks like UTF-8; if so, pass "
                f"{option('encoding', 'utf-8')}",
                file,
                charset,
            )
    try:
        return raw.decode(charset), charset
    except UnicodeDecodeError as error:
        cause = f"not valid {charset}; name the file's encoding with {option('encoding', ...)}"
        raise line_error(file, raw.count(b"\n", 0, error.start) + 1, cause) from None
