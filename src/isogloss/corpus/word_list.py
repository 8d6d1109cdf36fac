"""Bilingual word lists as they are published or typed: a word and its translations a line."""

import re
from collections.abc import Iterable
from itertools import product

from isogloss.core.errors import IsoglossError, line_error
from isogloss.corpus.cedict import cedict_pairs, is_cedict
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.tables import (
    SPREADSHEETS,
    WORDS,
    Table,
    TableSource,
    cell_at,
    find_table,
    header_columns,
    number_in,
    read_tables,
    table_source,
    text_table,
    word_rows,
)
from isogloss.text.languages import base_language

_PLAIN_HEADER = ["word", "translation"]
# A comma between digits is part of a number.
_BETWEEN_ALTERNATIVES = re.compile(r"[;|；，、]|,(?!\d)| / ")


def read_word_list(source: TableSource, langs: tuple[str, str]) -> list[tuple[str, str]]:
    """Read the pairs of a file, or of Python's data, in the order of `langs`.

    That is taken to be the list's order too, unless its header or its file's name says otherwise.
    """
    source = table_source(source)
    if not isinstance(source, InputFile):
        name, pairs = "the given table", _pairs(read_tables(source, langs), langs, (0, 1))
    else:
        name, pairs = str(source), _file_pairs(source, langs)
    if not pairs:
        raise IsoglossError(f"{name} holds no word pairs")
    return pairs


def languages_in_name(path: str, langs: Iterable[str]) -> list[str]:
    """List those of `langs` that a name such as zh-en.txt or plural.de.txt holds, in its order."""
    by_base = {base_language(lang): lang for lang in langs}
    parts = re.split("[-_. ]", plain_name(path).name.lower())
    return list(dict.fromkeys(by_base[part] for part in parts if part in by_base))


def _file_pairs(file: InputFile, langs: tuple[str, str]) -> list[tuple[str, str]]:
    is_reversed = languages_in_name(file.path, langs) == [langs[1], langs[0]]
    order = (1, 0) if is_reversed else (0, 1)
    if file.ending in SPREADSHEETS:
        return _pairs(read_tables(file), langs, order)
    lines = list(file.lines())
    if is_cedict(lines):
        return cedict_pairs(file, lines, langs)
    return _pairs([text_table(file, lines, WORDS, langs)], langs, order)


def _pairs(
    tables: list[Table], langs: tuple[str, str], order: tuple[int, int]
) -> list[tuple[str, str]]:
    """Read the columns that a header names, or else those of `order`."""

    def find_columns(cells: list[str]) -> tuple[int, int] | None:
        is_plain = [cell.strip().lower() for cell in cells[:2]] == _PLAIN_HEADER
        return header_columns(cells, langs) or (order if is_plain else None)

    found = find_table(tables, find_columns)
    place = found.table.place
    pairs: list[tuple[str, str]] = []
    # In a sheet with a header, a reviewer may write notes in any column.
    width = None if found.table.name and found.header else len(found.header) or 2
    for number, cells in word_rows(found):
        words, translations = (cell_at(cells, column) for column in found.columns or order)
        if not (words and translations):
            raise line_error(place, number, "expected a word and its translation")
        # Induced dictionaries end in a score.
        if width and any(number_in(cell) is None for cell in cells[width:]):
            advice = "put a tab after the word, and semicolons between its translations"
            raise line_error(place, number, f"{len(cells)} columns, not {width}; {advice}")
        pairs += product(_alternatives(words), _alternatives(translations))
    return pairs


def _alternatives(cell: str) -> list[str]:
    return list(filter(None, map(str.strip, _BETWEEN_ALTERNATIVES.split(cell)))) or [cell]
