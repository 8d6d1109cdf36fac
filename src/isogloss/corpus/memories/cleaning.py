"""Removes what is not words from a program's messages: tags, placeholders and shortcut marks."""

import html
import re

from isogloss.corpus.pairs import Row, Skipped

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
_ENTITY = re.compile(r"&#?\w{1,30};")
_MARKED_WORD = re.compile(r"(?<![\w&~])([^\W_]*)[_&~]([^\W\d_][^\W_]*)(?![\w&~])")


def message_pair(source: str, target: str) -> Row:
    if not target.strip():
        return UNTRANSLATED
    source, target = (_NOT_WORDS.sub(" ", _STYLE_TAG.sub("", own)) for own in (source, target))
    source, target = (_ENTITY.sub(lambda m: html.unescape(m[0]), own) for own in (source, target))
    return _without_shortcut(source, target), _without_shortcut(target, source)


def _without_shortcut(text: str, other: str) -> str:
    """A message has one shortcut at most. A name such as file_id is on both sides, and stays."""
    marked = list(_MARKED_WORD.finditer(text))
    if len(marked) == 1:
        word, before, after = marked[0].group(0, 1, 2)
        is_name = before and (word in other or word.isupper())
        if not is_name:
            text = text[: marked[0].start()] + before + after + text[marked[0].end() :]
    return " ".join(text.split())
