"""gettext's PO catalogues, by the grammar that gettext's tools accept. They are read whole.

Babel's reader refuses some catalogues that msgfmt takes, leaves numeric escapes as they are, and
does not say where an entry stands in the file.
"""

import codecs
import gettext
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import log, option
from isogloss.formats.files import InputFile
from isogloss.formats.memories import Notes, Wanted, choose_directions, encoding_error
from isogloss.formats.output import Output, ending_of, writing
from isogloss.formats.units import (
    DEVELOPER,
    Codes,
    Losses,
    Note,
    Unit,
    as_string,
    tags_in,
)

# The properties that hold the parts of an entry.
CONTEXT = "context"
FLAGS = "flags"
PLURAL_FORM = "plural-form"
PLURAL_RULE = "plural-rule"
SINGULAR = "singular"
"""The msgid of a unit whose source is the plural."""
PLURAL = "plural"
"""The msgid_plural of a unit whose source is the singular."""
_REFERENCES = "references"
_PREVIOUS = "previous-source"
_COMMENT_MARKS = {_REFERENCES: "#:", FLAGS: "#,", _PREVIOUS: "#|"}

_TOKEN = re.compile(
    r"""[\s\ufeff]*+ (?: (?P<comment>\#[^\n]*+\n?)
    | "(?P<string>(?:[^"\\\n]++|\\\r\n|\\.)*+)" (?:[ \t\r]*+\n)?
    | (?P<keyword>domain|msgctxt|msgid_plural|msgid|msgstr)(?!\w)
      (?:\s*+\[\s*+(?P<form>\d{1,3})\s*+\])?
    | (?P<fault>[^\n]++) )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9A-Fa-f]++)++)|\\(\r\n|.)", re.DOTALL)
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_UNESCAPED = _CONTROLS | {"\n": "", "\r\n": ""}
_ESCAPED = str.maketrans(
    {control: f"\\{letter}" for letter, control in _CONTROLS.items()}
    | {'"': '\\"', "\\": "\\\\"}
    # gettext ends a string with the one, and a context with the other.
    | dict.fromkeys("\0\4", "\ufffd")
)
_CHARSET = re.compile(r'(?:"|\\n)Content-Type:[^"\n]{0,100}?charset=([\w.:-]+)', re.IGNORECASE)
_HEADER_BYTES = 1 << 16
_PROPERTY_COMMENT = re.compile(r"x-([^:]+): (.*)")
# A header that was never filled in says LANGUAGE, or the like.
_LANGUAGE = re.compile(
    r"(?P<code>[a-z]{2,3}(?:[-_]\w+)*)(?:\.[\w-]+)?(?:@(?P<modifier>\w+))?", re.IGNORECASE
)
_SCRIPTS = {"latin": "-Latn", "cyrillic": "-Cyrl"}
_DERIVED_FIELDS = re.compile("(?:x-source-)?language|plural-forms|mime-version|content-.*|")
"""The fields of a header that a new catalogue has again."""
# msgfmt lets a plural form omit its number if it serves under 5 of the numbers up to 1,000.
_NUMBERS_TRIED = range(1001)
_MANY_NUMBERS = 5


@dataclass(slots=True)
class _Entry:
    start: int = 0
    """Its place in the file's text, with the blank lines and the comments before it."""
    end: int = 0
    line: int = 0
    """That of its msgid."""
    comments: list[str] = field(default_factory=list)
    strings: dict[str, str] = field(default_factory=dict)
    """By keyword. The plural forms are `msgstr0`, `msgstr1` and so on."""

    @property
    def translations(self) -> list[str]:
        return [text for keyword, text in self.strings.items() if keyword.startswith("msgstr")]

    @property
    def is_header(self) -> bool:
        return not self.strings["msgid"] and "msgctxt" not in self.strings


def _decode(file: InputFile) -> tuple[str, str]:
    """Return the text and its encoding: the one that the user names, the header's, or UTF-8."""
    if file.ending == ".mo":
        return _decompile(file)
    with file.binary() as stream:
        file.check_mark(stream.peek(4))
        content = stream.read()
    encoding = file.named_encoding or _declared_charset(file, content)
    try:
        text = content.decode(encoding)
    except (UnicodeError, LookupError) as error:
        raise encoding_error(file, encoding, error) from None
    if "\n" not in text and "\r" in text.rstrip("\r"):
        raise IsoglossError(f"{file}: its lines end with CR alone; save it with LF or CRLF")
    return text, encoding


def _decompile(file: InputFile) -> tuple[str, str]:
    """Return the PO text that a compiled catalogue stands for, and its encoding."""
    from isogloss.formats.mo import read_messages

    messages = read_messages(file)
    header = _format_string("msgid", dict(messages).get(b"", b"").decode("ascii", "ignore"))
    encoding = file.named_encoding or _declared_charset(file, header.encode())
    try:
        entries = [_format_message(*(part.decode(encoding) for part in pair)) for pair in messages]
    except (UnicodeError, LookupError) as error:
        raise encoding_error(file, encoding, error) from None
    return "\n".join(entries), encoding


def _format_message(source: str, translation: str) -> str:
    context, has_context, source = source.rpartition("\4")
    singular, has_plural, plural = source.partition("\0")
    strings = ({"msgctxt": context} if has_context else {}) | {"msgid": singular}
    if has_plural:
        forms = enumerate(translation.split("\0"))
        strings |= {"msgid_plural": plural} | {f"msgstr[{form}]": text for form, text in forms}
    else:
        strings["msgstr"] = translation
    return "".join(_format_string(keyword, text) for keyword, text in strings.items())


def _declared_charset(file: InputFile, content: bytes) -> str:
    start = max(content.find(b"msgid"), 0)
    header = content[start : start + _HEADER_BYTES].decode("latin-1")
    declared = _CHARSET.search(re.sub('"\r?\n"', "", header))
    charset = "utf-8"
    # A template says CHARSET, and many a file in UTF-8 says ASCII.
    with suppress(LookupError, UnicodeError):
        if declared and b"a".decode(declared[1]) == "a":
            charset = codecs.lookup(declared[1]).name
    if charset in ("ascii", "utf-8") or content.startswith(codecs.BOM_UTF8):
        return "utf-8"
    with suppress(UnicodeError):
        if not content.decode().isascii():
            advice = f"if so, pass {option('encoding', 'utf-8')}"
            log.warning("%s says that it is %s, but looks like UTF-8; %s", file, charset, advice)
    return charset


def _parse(file: InputFile, text: str, encoding: str, losses: Losses) -> Iterator[_Entry]:
    entry = _Entry()
    keyword, comments = "", list[str]()
    boundary = counted = int(text.startswith("\ufeff"))
    line = 1
    for token in _TOKEN.finditer(text.rstrip()):
        kind = token.lastgroup or ""
        if kind == "string" and keyword:
            entry.strings[keyword] += token["string"]
            entry.end = boundary = token.end()
            continue
        if kind == "comment":
            comments.append(token["comment"].rstrip())
            # An obsolete entry is no part of the next one, and neither are its comments.
            if comments[-1].startswith("#~"):
                losses["obsolete entries"] += comments[-1][2:].split()[:1] == ["msgid"]
                comments, boundary = [], token.end()
            continue
        line += text.count("\n", counted, counted := token.start(kind))
        if not token["keyword"]:
            raise line_error(file, line, _describe_fault(token[0].strip()))
        is_complete = keyword.startswith("msgstr")
        keyword = token["keyword"] + (token["form"] or "")
        if is_complete and keyword in ("msgctxt", "msgid", "domain"):
            yield _unescape_entry(entry, encoding)
            entry = _Entry()
        is_early = keyword.startswith(("msgstr", "msgid_")) and "msgid" not in entry.strings
        if is_early or (keyword in entry.strings and keyword != "domain"):
            raise line_error(
                file, line, f"{token[0].strip()} is out of place; each msgid has one msgstr"
            )
        if "msgid" not in entry.strings and "msgctxt" not in entry.strings:
            entry.start = boundary
        if keyword == "msgid":
            entry.line, entry.comments, comments = line, comments, []
        entry.strings[keyword], entry.end = "", token.end()
    if entry.translations:
        entry.end = len(text) if entry.end == len(text.rstrip()) else entry.end
        yield _unescape_entry(entry, encoding)
    elif "msgid" in entry.strings:
        raise line_error(file, entry.line, "this msgid has no msgstr; the file may be cut short")


def _describe_fault(rest: str) -> str:
    if rest.startswith('"') and not rest[1:].endswith('"'):
        return "a string lacks its closing quote"
    return f"not a line of a PO file: {rest!r:.60}"


def _unescape_entry(entry: _Entry, encoding: str) -> _Entry:
    # Numeric escapes are bytes. A file in UTF-16 was converted from one in UTF-8.
    charset = "utf-8" if encoding.lower().startswith("utf") else encoding

    def character(escape: re.Match[str]) -> str:
        if not escape[1]:
            return _UNESCAPED.get(escape[2], escape[2])
        digits = escape[1].split("\\")[1:]
        numbers = (int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in digits)
        return bytes(number % 256 for number in numbers).decode(charset, errors="replace")

    for keyword, text in entry.strings.items():
        if "\\" in text:
            entry.strings[keyword] = _ESCAPE.sub(character, text)
    return entry


class _Header:
    def __init__(self, text: str = "") -> None:
        fields = (line.partition(":") for line in text.split("\n"))
        self.fields = {name.strip().lower(): value.strip() for name, _, value in fields}
        self.codes: Codes = self._code("x-source-language"), self._code("language")
        self.plural_rule = self.fields.get("plural-forms", "")
        self.forms = [int(number != 1) for number in _NUMBERS_TRIED]
        """The plural form that each number takes."""
        if expression := re.search(r"plural\s*=([^;]+)", self.plural_rule):
            with suppress(ValueError, ArithmeticError):
                self.forms = list(map(gettext.c2py(expression[1]), _NUMBERS_TRIED))

    def _code(self, name: str) -> str | None:
        language = _LANGUAGE.fullmatch(self.fields.get(name, ""))
        return language["code"] + _SCRIPTS.get(language["modifier"], "") if language else None


def read_units(file: InputFile, langs: tuple[str, str], losses: Losses) -> Iterator[Unit]:
    header, is_reversed = _Header(), False
    for number, entry in enumerate(_parse(file, *_decode(file), losses), 1):
        if entry.is_header:
            header = _Header(entry.translations[0])
            # Many a catalogue names its source language wrongly, so only its target decides.
            stated = None, header.codes[1]
            is_reversed = choose_directions(file, [stated], langs)[stated]
            others = (name for name in header.fields if not _DERIVED_FIELDS.fullmatch(name))
            losses["lines of the catalogue's header"] += len([*others, *entry.comments])
            continue
        unit = Unit(number=number, place=str(entry.line), codes=header.codes)
        unit.is_reversed = is_reversed
        unit.key = f"{entry.strings.get('msgctxt', '')}\4{entry.strings['msgid']}"
        if "msgctxt" in entry.strings:
            unit.properties[CONTEXT] = entry.strings["msgctxt"]
        if entry.comments:
            _read_comments(entry.comments, unit)
        if "msgid_plural" in entry.strings:
            yield from _plural_units(entry, unit, header)
        else:
            unit.source, unit.target = [entry.strings["msgid"]], entry.translations[:1]
            yield unit


def _read_comments(comments: Iterable[str], unit: Unit) -> None:
    flags: list[str] = []
    notes: dict[str, list[str]] = {}
    for comment in comments:
        mark, text = comment[:2], comment[2:].removeprefix(" ")
        if mark in ("#,", "#!", "#="):
            flags += text.replace(",", " ").split()
        elif mark in ("#:", "#|"):
            unit.add_property(_REFERENCES if mark == "#:" else _PREVIOUS, text)
        elif mark != "#.":
            notes.setdefault("", []).append(comment[1:].removeprefix(" "))
        elif named := _PROPERTY_COMMENT.fullmatch(text):
            unit.add_property(*named.groups())
        else:
            notes.setdefault(DEVELOPER, []).append(text)
    unit.notes = [Note("\n".join(lines), author) for author, lines in notes.items()]
    unit.add_property(FLAGS, ", ".join(flag for flag in flags if flag != "fuzzy"))
    unit.id, unit.state = unit.properties.pop("id", ""), unit.properties.pop("state", "")
    unit.is_draft = "fuzzy" in flags
    # The flag prevails, since an editor changes it and leaves the comment alone.
    if unit.portable_state != unit.state:
        unit.state = "fuzzy" if unit.is_draft else ""


def _plural_units(entry: _Entry, whole: Unit, header: _Header) -> Iterator[Unit]:
    """Yield a unit for each plural form. The singular goes with the form that 1 takes."""
    singular, plural = entry.strings["msgid"], entry.strings["msgid_plural"]
    translations = entry.translations
    for form, translation in enumerate(translations):
        # A language with one form has it for the plural.
        is_singular = form == header.forms[1] and len(translations) > 1
        other = {PLURAL: plural} if is_singular else {SINGULAR: singular}
        unit = replace(
            whole,
            source=[singular if is_singular else plural],
            target=[translation],
            key=f"{whole.key}\4{form}",
            properties=whole.properties | other | {PLURAL_FORM: str(form)},
            is_for_one_number=header.forms.count(form) < _MANY_NUMBERS,
        )
        unit.add_property(PLURAL_RULE, header.plural_rule)
        yield unit


def plural_form_of(unit: Unit) -> int | None:
    form = unit.properties.get(PLURAL_FORM, "")
    return int(form) if form.isdecimal() and len(form) <= 2 else None


def write_units(
    units: Sequence[Unit], langs: tuple[str, str], output: Output, losses: Losses
) -> None:
    source_code, target_code = (lang.replace("-", "_") for lang in langs)
    header = {
        "Language": target_code,
        "X-Source-Language": source_code,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": next(
            filter(None, (unit.properties.get(PLURAL_RULE) for unit in units)), ""
        ),
    }
    fields = "".join(f"{name}: {value}\n" for name, value in header.items() if value)
    used_keys: set[tuple[str | None, str]] = set()
    with writing(output) as file:
        file.write(_format_string("msgid", "") + _format_string("msgstr", fields))
        for number, forms in enumerate(_group_plural_forms(units), 1):
            strings = _strings_of(forms)
            while (key := (strings.get("msgctxt"), strings["msgid"])) in used_keys:
                losses["repeated sources, which got a context to tell them apart"] += 1
                strings = {"msgctxt": ""} | strings
                strings["msgctxt"] = f"{strings['msgctxt']} {number}".lstrip()
            used_keys.add(key)
            file.write("\n")
            file.writelines(_format_comments(forms, losses))
            file.writelines(_format_string(keyword, text) for keyword, text in strings.items())


def _group_plural_forms(units: Iterable[Unit]) -> Iterator[list[Unit]]:
    """Yield the units of each entry."""
    forms: list[Unit] = []
    for unit in units:
        if forms and not _is_later_form(unit, forms[-1]):
            yield forms
            forms = []
        forms.append(unit)
    if forms:
        yield forms


def _is_later_form(unit: Unit, earlier: Unit) -> bool:
    form, earlier_form = plural_form_of(unit), plural_form_of(earlier)
    if form is None or earlier_form is None:
        return False
    return form > earlier_form and _sources_of(unit) == _sources_of(earlier)


def _sources_of(unit: Unit) -> dict[str, str]:
    source, properties = as_string(unit.source), unit.properties
    strings = {"msgctxt": properties[CONTEXT]} if CONTEXT in properties else {}
    if plural_form_of(unit) is None:
        return strings | {"msgid": source}
    singular, plural = properties.get(SINGULAR, source), properties.get(PLURAL, source)
    return strings | {"msgid": singular, "msgid_plural": plural}


def _strings_of(forms: Sequence[Unit]) -> dict[str, str]:
    strings = _sources_of(forms[0])
    translations = {plural_form_of(unit): as_string(unit.target) for unit in forms}
    if (last := plural_form_of(forms[-1])) is None:
        return strings | {"msgstr": translations[None]}
    return strings | {f"msgstr[{form}]": translations.get(form, "") for form in range(last + 1)}


def _format_comments(forms: Sequence[Unit], losses: Losses) -> Iterator[str]:
    comments = []
    for note in dict.fromkeys(note for unit in forms for note in unit.notes):
        comments.append(("#." if note.author == DEVELOPER else "#", note.text))
        losses["the authors of notes"] += note.author not in ("", DEVELOPER)
    first = forms[0]
    state = "" if first.state in ("fuzzy", "translated") else first.state
    properties = {"id": first.id, "state": state} | first.properties
    if any(unit.is_draft for unit in forms) or _has_unmatched_line_ends(forms, losses):
        properties[FLAGS] = ", ".join(filter(None, ("fuzzy", properties.get(FLAGS))))
    for name, value in properties.items():
        if name not in (*_COMMENT_MARKS, CONTEXT, PLURAL_FORM, PLURAL_RULE, SINGULAR, PLURAL):
            comments.append((f"#. x-{' '.join(name.replace(':', '-').split())}:", value))
    comments += [(mark, properties.get(name, "")) for name, mark in _COMMENT_MARKS.items()]
    for unit in forms:
        losses["inline tags, which became text"] += len([*tags_in(unit.source)])
    return (
        f"{mark} {line}".rstrip() + "\n" for mark, text in comments for line in text.splitlines()
    )


def _has_unmatched_line_ends(forms: Iterable[Unit], losses: Losses) -> bool:
    """msgfmt refuses a whole catalogue for such an entry, unless that is fuzzy."""
    for unit in forms:
        source, target = as_string(unit.source), as_string(unit.target)
        ends = [(text.startswith("\n"), text.endswith("\n")) for text in (source, target)]
        if target and ends[0] != ends[1]:
            losses["entries made fuzzy, since one side begins or ends with a line break"] += 1
            return True
    return False


def _format_string(keyword: str, text: str) -> str:
    lines = [f'"{line.translate(_ESCAPED)}"\n' for line in re.findall(r"[^\n]*\n|[^\n]+", text)]
    return f"{keyword} {lines[0]}" if len(lines) == 1 else f'{keyword} ""\n{"".join(lines)}'


def copy_units(
    file: InputFile,
    wanted: Wanted,
    output: Output,
    notes: Notes | None = None,
    *,
    outdated: str = "",
) -> None:
    """Copy the wanted entries, without the comments that begin with `outdated`."""
    if ending_of(output) == "mo":
        raise IsoglossError(f"cannot write {output}: write a .po file, and compile it with msgfmt")
    text, encoding = _decode(file)
    if outdated:
        text = re.sub(rf"(?m)^# {re.escape(outdated)}.*\n", "", text)
    newline, copied = "\r\n" if "\r\n" in text else "\n", 0
    with writing(output, encoding) as copy:
        for number, entry in enumerate(_parse(file, text, encoding, Losses()), 1):
            if entry.is_header:
                continue
            if not wanted(number):
                copy.write(text[copied : entry.start])
                copied = entry.end
                continue
            note = " ".join(notes(number).split()) if notes else ""
            if note and f"# {note}" not in entry.comments:
                first_word = entry.end - len(text[entry.start : entry.end].lstrip())
                copy.write(f"{text[copied:first_word]}# {note}{newline}")
                copied = first_word
        copy.write(text[copied:])
