"""Removes what is not words from a program's messages: tags, placeholders and shortcut marks."""

import html
import re

from isogloss.corpus.pairs import Row, Skipped
from isogloss.text.offsets import edited, replaced

UNTRANSLATED, FUZZY = Skipped("untranslated"), Skipped("fuzzy")

# These can stand inside a word: <b>F</b>ile.
_STYLE_TAG = re.compile(r"</?(?:b|i|u|em|strong|span|font|sub|sup)(?:\s[^<>]{0,1000})?>", re.I)
_NOT_WORDS = re.compile(
    r"""</?[A-Za-z][\w:.-]{0,100}(?:\s[^<>]{0,1000})?/?>
    | %%
    | (?<!\d)%(?:\d{1,2}\$|\(\w{1,100}\))?[-+#0'I_]{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?
      (?:[A-Z]{4,100}|[hlLqjzt]{0,2}[A-Za-z@])
    | (?<!\d)%L?\d{1,2}
    | \$?\{\{?\s?[\w.]{0,100}(?:[:!,][^{}]{0,100})?\s?\}\}?
    | \$\([\w.]{1,100}\)
    | \([_&~][A-Za-z0-9]\)""",
    re.VERBOSE | re.ASCII,
)
_LOOSE_SPACE = re.compile(r"\s\s+|[^\S ]|^ | $")
_ENTITY = re.compile(r"&#?\w{1,30};")
_MARKED_WORD = re.compile(r"(?<![\w&~])([^\W_]*)[_&~]([^\W\d_][^\W_]*)(?![\w&~])")


def message_pair(source: str, target: str) -> Row:
    if not target.strip():
        return UNTRANSLATED
    source, target = (
        replaced(_NOT_WORDS, " ", replaced(_STYLE_TAG, "", own)) for own in (source, target)
    )
    source, target = (
        replaced(_ENTITY, lambda m: html.unescape(m[0]), own) for own in (source, target)
    )
    return _without_shortcut(source, target), _without_shortcut(target, source)


def _without_shortcut(text: str, other: str) -> str:
    """A message has one shortcut at most. A name such as file_id is on both sides, and stays."""
    marked = list(_MARKED_WORD.finditer(text))
    if len(marked) == 1:
        word, before = marked[0].group(0, 1)
        is_name = before and (word in other or word.isupper())
        if not is_name:
            text = edited(text, [(marked[0].end(1), marked[0].start(2), "")])
    return replaced(_LOOSE_SPACE, lambda m: " " * (m.start() > 0 and m.end() < len(text)), text)
