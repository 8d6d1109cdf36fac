"""The SQL table page_props: each page's Wikidata item, and which pages are disambiguations."""

import re
from collections.abc import Iterator

from isogloss.core.errors import IsoglossError
from isogloss.corpus.wikipedia import records
from isogloss.corpus.wikipedia.records import Format, Property, Shard

TABLE = re.compile(rb"^(?:CREATE TABLE|INSERT INTO) [^`\n]*`(\w+)`", re.MULTILINE)

_USUAL_COLUMNS = [b"pp_page", b"pp_propname", b"pp_value", b"pp_sortkey"]
_COLUMN = re.compile(rb"^\s*`(pp_\w+)`", re.MULTILINE)
_ROWS_START = re.compile(rb"\s*(?:INSERT INTO .*?\bVALUES\s*|(?=\())")
_VALUE = rb"\s*+(?:_binary )?('(?:[^'\\]++|\\.|'')*'|[^,()']++)\s*+"


def _read(shard: Shard) -> Iterator[Property]:
    columns = _COLUMN.findall(shard.head) or _USUAL_COLUMNS
    if not set(columns) >= set(_USUAL_COLUMNS[:3]):
        raise IsoglossError(f"{shard.file}: the table lacks pp_page, pp_propname or pp_value")
    wanted = [columns.index(name) + 1 for name in _USUAL_COLUMNS[:3]]
    for offset, row in _rows(shard, len(columns)):
        page, name, value = row.group(*wanted)
        if name not in (b"'wikibase_item'", b"'disambiguation'"):
            continue
        number = records.page_number(page.decode("latin-1"))
        if number is None:
            raise shard.error(offset, "pp_page is not a page number")
        item = records.item_number(value[1:-1].decode("latin-1"))
        yield Property(number, item, name == b"'disambiguation'")


def _rows(shard: Shard, width: int) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Yield rows and their lines' offsets. They follow INSERT on its line, or have a line each."""
    pattern = re.compile(rb"\(" + b",".join([_VALUE] * width) + rb"\)\s*+[,;]\s*+")
    offset, line = 0, b""
    for offset, line in shard.lines():
        start = _ROWS_START.match(line)
        place = start.end() if start else len(line)
        while place < len(line):
            row = pattern.match(line, place)
            if row is None:
                raise shard.error(
                    offset, f"expected a row of {width} values; is the file cut short?"
                )
            yield offset, row
            place = row.end()
    if shard.is_last and line.rstrip().endswith((b",", b"VALUES")):
        raise shard.error(offset, "cut short: the last statement has no end")


PAGE_PROPS = Format(
    re.compile(rb"\s*(?:--|/\*|DROP TABLE|CREATE TABLE|INSERT INTO)"),
    re.compile(rb"Database: (\w+)wiki\b"),
    records.after_last_line,
    _read,
)
