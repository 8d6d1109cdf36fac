"""Bilingual word lists as they are published or typed: a word and its translations a line."""

import re
from collections.abc import Iterable

from isogloss.core.errors import IsoglossError, line_error
from isogloss.corpus.cedict import cedict_pairs, is_cedict
from isogloss.corpus.delimited import header_columns
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.word_table import TITLE_ROWS, number_in, table_rows, without_head
from isogloss.text.languages import base_language

_PLAIN_HEADER = ["word", "translation"]
# A comma between digits is part of a number.
_BETWEEN_ALTERNATIVES = re.compile(r"[;|；，、]|,(?!\d)| / ")


def read_word_list(file: InputFile, langs: tuple[str, str]) -> list[tuple[str, str]]:
    """The pairs in the order of `langs`.

    That is taken to be the file's order too, unless its header or its name says otherwise.
    """
    lines = list(file.lines())
    pairs = (cedict_pairs if is_cedict(lines) else _table_pairs)(file, lines, langs)
    if not pairs:
        raise IsoglossError(f"{file} holds no word pairs")
    return pairs


def languages_in_name(path: str, langs: Iterable[str]) -> list[str]:
    """Those of `langs` that a name such as zh-en.txt or plural.de.txt holds, in its order."""
    by_base = {base_language(lang): lang for lang in langs}
    parts = re.split("[-_. ]", plain_name(path).name.lower())
    return list(dict.fromkeys(by_base[part] for part in parts if part in by_base))


def _table_pairs(
    file: InputFile, lines: list[str], langs: tuple[str, str]
) -> list[tuple[str, str]]:
    rows = table_rows(file, lines)
    is_reversed = languages_in_name(file.path, langs) == [langs[1], langs[0]]
    columns, width = (1, 0) if is_reversed else (0, 1), 2
    for place, (_, cells) in enumerate(rows[:TITLE_ROWS]):
        named = header_columns(cells, langs)
        if named or [cell.lower() for cell in cells[:2]] == _PLAIN_HEADER:
            columns, width, rows = named or columns, len(cells), without_head(file, rows, place + 1)
            break
    pairs = []
    for number, cells in rows:
        if len(cells) <= max(columns) or not all(cells[at] for at in columns):
            raise line_error(file, number, "expected a word and its translation")
        # Induced dictionaries end in a score.
        if any(number_in(cell) is None for cell in cells[width:]):
            cause = "put a tab after the word, and semicolons between its translations"
            raise line_error(file, number, f"{len(cells)} columns, not {width}; {cause}")
        words, others = (_alternatives(cells[at]) for at in columns)
        pairs += [(word, other) for word in words for other in others]
    return pairs


def _alternatives(cell: str) -> list[str]:
    return list(filter(None, map(str.strip, _BETWEEN_ALTERNATIVES.split(cell)))) or [cell]
