"""Tells markup from words, in every kind of input: tags, entities, placeholders and shortcuts.

Much is ambiguous, such as `<none>` or `%100`. Translators copy markup and translate words, so the
other side of the pair decides.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from isogloss.text.icu import without_selectors
from isogloss.text.offsets import Edited, as_given, edited, replaced
from isogloss.text.word_sets import word_set

_STYLES = word_set("b i u s em strong span font sub sup small big mark tt wbr")
"""These can stand inside a word: <b>F</b>ile."""
_BLOCKS = word_set("br hr p div li ul ol dl dt dd tr td th table h1 h2 h3 h4 h5 h6 blockquote pre")
_NAME = r"[A-Za-z][\w:.-]{0,100}+"
_TAG = re.compile(
    rf"""<(?P<end>/)?(?P<name>{_NAME}|\d{{1,3}})
    (?P<attributes>(?:\s++{_NAME}(?:\s*+=\s*+(?:\\?"[^"<]{{0,2000}}+"|'[^'<]{{0,2000}}+'|[^\s<>"']++))?){{0,40}}+)
    \s*+(?P<empty>/)?>""",
    re.VERBOSE | re.ASCII,
)
_COMMENT_OR_COLOUR = re.compile(r"<!--[^<>]{0,2000}?-->|\x1b\[[\d;]{0,20}m")
# Corpora are often escaped twice.
_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});", re.ASCII)
_PLACEHOLDER = re.compile(
    r"""%%
    | %[A-Z][A-Z_0-9]{0,100}%
    | (?<!\d)%(?:\d{1,2}\$|\(\w{1,100}\)|<\w{1,100}>)?
      [-+#0'I_]{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?
      (?:[A-Z]{4,100}|[hlLqjzt]{0,2}[A-Za-z@])
    | (?<!\d)%L?\d{1,3}
    | [$%]?\{\{?\s?\$?[\w.]{0,100}(?:\s?[:!,][^{}]{0,100})?\s?\}\}?
    | \$\([\w.]{1,100}\)""",
    re.VERBOSE | re.ASCII,
)
_PERCENTAGE = re.compile(r"%(\d+)")
_POSITION, _URL = re.compile(r"^%\d+\$"), re.compile(r"\b(?:https?://|www\.)\S++")
_BRACKETED_SHORTCUT = re.compile(r"[(（][_&~][A-Za-z0-9][)）]")
_MARKED_WORD = re.compile(r"(?<![\w&~])([^\W_]*)[_&~]([^\W\d_][^\W_]*)(?![\w&~])")
_DOUBLED_APOSTROPHE = re.compile(r"(?<=\w')'(?=\w)")
_LOOSE_SPACE = re.compile(r"\s\s+|[^\S ]|^ | $")
_MAY_BE_MARKED = re.compile("[<&%{$\x1b]")
_NATIVE_BREAK = re.compile(
    rf"</?(?:\w+:)?(?:{'|'.join(_BLOCKS)}|tab|tc|line-break|cell|para|entry|item|title)\b"
    r"|\\(?:par|line|tab|cell|row|page|[nt])\b|[\n\t]",
    re.IGNORECASE,
)


class Message(Edited):
    """A program's message whose markup has been removed."""


def decoded(text: str, *, keep_tokens: bool = False) -> str:
    """With entities as their characters. With `keep_tokens`, none becomes a space between words."""

    def character(entity: re.Match[str]) -> str:
        name = entity[1]
        found = html.unescape(f"&{name};") if name[0] == "#" else html5.get(f"{name};", entity[0])
        return "\u00a0" if keep_tokens and not found.strip(" \t\n") else found

    return replaced(_ENTITY, character, text) if "&" in text else text


def without_markup(text: str, other: str = "") -> str:
    """Of running text, which loses a placeholder only if its translation `other` has it too."""
    if not _MAY_BE_MARKED.search(text):
        return text
    return _without_placeholders(_without_tags(text, other), other, certain=False)


def message_words(text: str, other: str) -> Message:
    """Of a memory's segment or a catalogue's message, beside its translation or source."""
    text = _without_placeholders(_without_tags(text, other), other, certain=True)
    text = replaced(_DOUBLED_APOSTROPHE, "", replaced(_BRACKETED_SHORTCUT, " ", text))
    # A message has one shortcut at most. A name such as file_id is on both sides, and stays.
    if len(marked := list(_MARKED_WORD.finditer(text))) == 1:
        word, before = marked[0].group(0, 1)
        if not (before and (word in other or word.isupper())):
            text = edited(text, [(marked[0].end(1), marked[0].start(2), "")])
    size = len(text)
    text = replaced(_LOOSE_SPACE, lambda own: " " * (own.start() > 0 and own.end() < size), text)
    message = Message(text)
    message.given, message.rounds = as_given(text), getattr(text, "rounds", [])
    return message


def differing_markup(text: str, other: str) -> tuple[bool, bool]:
    """Whether a text and its translation differ in their tags, and in their placeholders."""
    if not (_MAY_BE_MARKED.search(text) or _MAY_BE_MARKED.search(other)):
        return False, False
    ways = (text, other), (other, text)
    tags = [sorted(f"{own['end']}{own['name']}".lower() for own in _tags(*way)) for way in ways]
    placeholders = [_placeholders(*way) for way in ways]
    return tags[0] != tags[1], placeholders[0] != placeholders[1]


def _placeholders(text: str, other: str) -> set[str]:
    """Without their positions, which a translation may add."""
    numbers, found = _numbers(other), _PLACEHOLDER.finditer(without_selectors(_URL.sub("", text)))
    names = (own[0] for own in found if own[0] != "%%" and not _is_percentage(own, numbers))
    return {_POSITION.sub("%", name).replace(" ", "") for name in names}


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"(?<![\d%{$])\d+", text))


def _is_percentage(found: re.Match[str], translated_numbers: set[str]) -> bool:
    number = _PERCENTAGE.match(found.string, found.start())
    return bool(number and number[1] in translated_numbers)


def code_as_text(code: str, *, stands_alone: bool) -> str:
    """What an original file's formatting code amounts to: a space, a character, or nothing."""
    if _NATIVE_BREAK.search(code):
        return " "
    if _ENTITY.fullmatch(code):
        return str(decoded(code))
    tag = _TAG.fullmatch(code.strip())
    return " " * (stands_alone and not (tag and tag["name"].lower() in _STYLES))


def _tags(text: str, other: str) -> Iterator[re.Match[str]]:
    closed = {own["name"] for own in _TAG.finditer(text) if own["end"]}
    copied = {own[0] for own in _TAG.finditer(other)}
    for tag in _TAG.finditer(text):
        name, attributes = tag["name"].lower(), tag["attributes"]
        is_known = name in _STYLES or name in _BLOCKS or tag["name"] in closed or tag[0] in copied
        # `x<y and y>z` has the shape of a tag whose attributes have no values.
        if tag["end"] or tag["empty"] or ("=" in attributes if attributes else is_known):
            yield tag


def _without_tags(text: str, other: str) -> str:
    text = replaced(_COMMENT_OR_COLOUR, " ", text)
    edits = [
        (*own.span(), " " * (own["name"].lower() not in _STYLES)) for own in _tags(text, other)
    ]
    return decoded(edited(text, edits))


def _without_placeholders(text: str, other: str, *, certain: bool) -> str:
    copied = {own[0] for own in _PLACEHOLDER.finditer(other)}
    numbers = _numbers(other)
    if not certain:
        # Both sides of Turkish text write %50, and both sides of a web address %20.
        copied = {own for own in copied if not re.match(r"%\d\d", own) or "$" in own}

    def replacement(found: re.Match[str]) -> str:
        is_code = found[0] in copied or (certain and not _is_percentage(found, numbers))
        return " " if is_code else found[0]

    return replaced(_PLACEHOLDER, replacement, without_selectors(text))
