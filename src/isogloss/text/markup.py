"""Tells markup from words, in every kind of input: tags, entities, placeholders and shortcuts.

Much is ambiguous, such as `<none>` or `%100`. Translators copy markup and translate words, so the
other side of the pair decides.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from isogloss.text.offsets import Edited, as_given, edited, replaced
from isogloss.text.placeholders import placeholder_spans, without_placeholders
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
_ADDRESS = re.compile(r"\b(?:https?://|www\.)[!#-;=?-~]++")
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
    """Replace entities by their characters. With `keep_tokens`, none comes to split a word."""

    def character(entity: re.Match[str]) -> str:
        name = entity[1]
        found = html.unescape(f"&{name};") if name[0] == "#" else html5.get(f"{name};", entity[0])
        return "\u00a0" if keep_tokens and not found.strip(" \t\n") else found

    return replaced(_ENTITY, character, text) if "&" in text else text


def without_markup(text: str, other: str = "") -> str:
    """Remove running text's tags, and the placeholders that its translation `other` has too."""
    if not _MAY_BE_MARKED.search(text):
        return text
    return without_placeholders(_without_tags(text, other), other, is_message=False)


def message_words(text: str, other: str) -> Message:
    """Remove the markup and the shortcut mark of a message, whose other side is `other`."""
    if _MAY_BE_MARKED.search(text):
        text = without_placeholders(_without_tags(text, other), other, is_message=True)
    text = replaced(_DOUBLED_APOSTROPHE, "", replaced(_BRACKETED_SHORTCUT, " ", text))
    # A message has one shortcut at most. A name such as file_id is on both sides, and stays.
    if len(marked := list(_MARKED_WORD.finditer(text))) == 1:
        word, before = marked[0].group(0, 1)
        if not (before and (word in other or word.isupper())):
            text = edited(text, [(marked[0].end(1), marked[0].start(2), "")])
    size = len(text)
    text = replaced(_LOOSE_SPACE, lambda gap: " " if gap.start() and gap.end() < size else "", text)
    message = Message(text)
    message.given, message.rounds = as_given(text), getattr(text, "rounds", [])
    return message


def without_addresses(text: str) -> str:
    """Put spaces in the place of web addresses, so that offsets stay as they are."""
    return _ADDRESS.sub(_spaces, text) if "://" in text or "www." in text else text


def only_prose(text: str, other: str) -> str:
    """Put spaces in the place of all markup and addresses, so that offsets stay as they are."""
    text = without_addresses(text)
    if not (_MAY_BE_MARKED.search(text) or "_" in text or "~" in text):
        return text
    for pattern in (_COMMENT_OR_COLOUR, _ENTITY, _BRACKETED_SHORTCUT):
        text = pattern.sub(_spaces, text)
    spans = [tag.span() for tag in find_tags(text, other)] + placeholder_spans(text, other)
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def code_as_text(code: str, *, stands_alone: bool) -> str:
    """Give what an original file's formatting code amounts to: a space, a character or nothing."""
    if _NATIVE_BREAK.search(code):
        return " "
    if _ENTITY.fullmatch(code):
        return str(decoded(code))
    tag = _TAG.fullmatch(code.strip())
    is_style = tag and tag["name"].lower() in _STYLES
    return " " if stands_alone and not is_style else ""


def find_tags(text: str, other: str) -> Iterator[re.Match[str]]:
    """Find a text's tags. A match has a `name`, and an `end` if it is a closing tag."""
    closed = {tag["name"] for tag in _TAG.finditer(text) if tag["end"]}
    copied = {tag[0] for tag in _TAG.finditer(other)}
    for tag in _TAG.finditer(text):
        name, attributes = tag["name"].lower(), tag["attributes"]
        is_known = name in _STYLES or name in _BLOCKS or tag["name"] in closed or tag[0] in copied
        # `x<y and y>z` has the shape of a tag whose attributes have no values.
        if tag["end"] or tag["empty"] or ("=" in attributes if attributes else is_known):
            yield tag


def _without_tags(text: str, other: str) -> str:
    text = replaced(_COMMENT_OR_COLOUR, " ", text)
    edits = [
        (*tag.span(), "" if tag["name"].lower() in _STYLES else " ")
        for tag in find_tags(text, other)
    ]
    return decoded(edited(text, edits))
