"""A translation memory as a table, with a column for each language and for each of its details."""

import json
import re
from collections.abc import Iterator, Sequence

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import option
from isogloss.formats import tables
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_entries import language_named
from isogloss.formats.output import Output, ending_of
from isogloss.formats.table_output import Sheet, write_table
from isogloss.formats.tables import HeadedTable, cell_at
from isogloss.formats.units import (
    SIDES,
    InlineTag,
    Losses,
    Note,
    TaggedText,
    Unit,
    as_string,
    is_blank,
    means_draft,
    tags_in,
    with_numbered_tags,
)

_ENDINGS = *tables.SPREADSHEETS, ".csv", ".tsv", ".txt", ""
_TAGS = "inline tags"
"""This column says in JSON which strings in the text stand for tags, and for which."""
_STATES = "state", "status"
_BREAK = re.compile("[\t\n\r]")
_NOTE = re.compile(r"(?:note|comment|remark)s?(?: from (?P<author>.+))?", re.IGNORECASE)


def read_units(
    source: InputFile | tables.TableData,
    langs: tuple[str, str] | None,
    columns: str | None,
    losses: Losses,
) -> Iterator[Unit]:
    """Yield a unit for each row below the header. Without `langs`, the header must name two."""
    if isinstance(source, InputFile) and source.ending not in _ENDINGS:
        raise IsoglossError(f"cannot convert {source}: give TMX, XLIFF, PO, TBX, XLSX, CSV or TSV")
    sheets = tables.read_tables(source, langs or (), kind=tables.SENTENCES)
    langs = langs or _languages_in_header(sheets)
    chosen = tables.tables_of_pairs(sheets, langs, columns)
    losses["other sheets"] += sum(bool(sheet.head()) for sheet in sheets) - len(chosen)
    annotated = tables.annotated_rows(source)
    for found in chosen:
        losses["the cell comments, links, formulas or colours of rows"] += sum(
            number > found.header_number for number in annotated.get(found.table.name, ())
        )
        losses["title rows"] += sum(row[0] < found.header_number for row in found.table.head())
        text_columns = (columns and tables.numbered_columns(columns)) or found.columns
        for number, cells in found.rows:
            is_short = len(cells) < 2 and not found.table.name
            if not text_columns and (is_short or any(cells[2:])):
                advice = f"give a header, or pick two with {option('columns', ...)}"
                raise line_error(found.table.place, number, f"expected two columns; {advice}")
            unit = Unit(place=f"row {number}", codes=langs)
            _read_row(found, number, cells, text_columns or (0, 1), unit)
            yield unit


def _languages_in_header(sheets: Sequence[tables.Table]) -> tuple[str, str]:
    def languages(cells: list[str]) -> list[str] | None:
        codes = list(filter(None, map(language_named, map(str.strip, cells))))
        return codes if len(codes) > 1 else None

    found = tables.find_table(sheets, languages)
    if len(found.columns or ()) != 2:
        raise IsoglossError(
            f"{found.table.place} has no header with just two languages; name them with "
            f"{option('langs', ...)}"
        )
    return found.columns[0], found.columns[1]


def _read_row(
    found: HeadedTable, number: int, cells: list[str], text_columns: tuple[int, int], unit: Unit
) -> None:
    tags: list[InlineTag] = []
    for column, cell in enumerate(cells):
        if column in text_columns or not cell.strip():
            continue
        heading = cell_at(found.header, column).strip() or f"column {column + 1}"
        name = heading.lower().replace("_", " ")
        if name in tables.ID_HEADINGS and not unit.id:
            unit.id = cell.strip()
        elif name in _STATES and not unit.state:
            unit.state, unit.is_draft = cell.strip(), means_draft(cell.strip())
        elif note := _NOTE.fullmatch(heading):
            unit.notes.append(Note(cell, note["author"] or ""))
        elif name == _TAGS:
            try:
                tags = _parse_tags(cell)
            except (ValueError, TypeError, RecursionError):
                cause = f"the column {heading!r} was changed; restore it or empty it"
                raise line_error(found.table.place, number, cause) from None
        else:
            unit.add_property(_property_name(heading, unit.codes), cell)
    unit.source, unit.target = (_restore_tags(cell_at(cells, at), tags) for at in text_columns)


def _property_name(heading: str, langs: Sequence[str | None]) -> str:
    name, _, lang = heading.rpartition(" in ")
    sides = {str(code).lower(): side for code, side in zip(langs, SIDES, strict=True)}
    return f"{sides[lang.lower()]}-{name}" if name and lang.lower() in sides else heading


def _parse_tags(cell: str) -> list[InlineTag]:
    tags = [InlineTag(*fields) for fields in json.loads(cell)]
    for tag in tags:
        if tag.role not in ("open", "close", "lone") or not all(isinstance(v, str) for v in tag):
            raise ValueError(tag)
    return tags


def _restore_tags(text: str, tags: Sequence[InlineTag]) -> TaggedText:
    """Turn strings back into tags. Of several tags that look alike, each is used once, in order."""
    if not tags:
        return [text]
    unused: dict[str, list[InlineTag]] = {}
    for tag in tags:
        unused.setdefault(str(tag), []).append(tag)
    strings = "|".join(map(re.escape, sorted(unused, key=len, reverse=True)))
    return [
        unused[piece].pop(0) if unused.get(piece) else piece
        for piece in re.split(f"({strings})", text)
    ]


def write_units(
    units: Sequence[Unit], langs: tuple[str, str], output: Output, losses: Losses
) -> None:
    """Write a table with the columns that any unit has something for. Drafts are coloured."""
    has_states = any(unit.portable_state for unit in units)
    records = [_record(unit, langs, has_states=has_states) for unit in units]
    used = dict.fromkeys(name for record in records for name, value in record.items() if value)
    header = list(dict.fromkeys([*langs, *sorted(used, key=_column_order)]))
    rows = [[record.get(name, "") for name in header] for record in records]
    if ending_of(output) in ("tsv", ""):
        cells = (cell for row in rows for cell in row)
        losses["cells with line breaks or tabs"] += sum(map(bool, map(_BREAK.search, cells)))
    drafts = {number for number, unit in enumerate(units) if unit.is_draft}
    write_table(Sheet(header, rows, drafts), "Pairs", langs, output)


def _column_order(name: str) -> tuple[bool, ...]:
    return name not in tables.ID_HEADINGS, name != "state", not _NOTE.fullmatch(name), name == _TAGS


def _record(unit: Unit, langs: tuple[str, str], *, has_states: bool) -> dict[str, str]:
    source, target = with_numbered_tags(unit)
    record = {langs[0]: as_string(source), langs[1]: as_string(target)}
    # `id` is also the code of Indonesian.
    record["unit id" if "id" in langs else "id"] = unit.id
    if has_states and not is_blank(target):
        record["state"] = unit.portable_state or "translated"
    for note in unit.notes:
        heading = f"note from {note.author}" if note.author else "note"
        record[heading] = "\n".join(filter(None, (record.get(heading), note.text)))
    for name, value in unit.properties.items():
        side, _, rest = name.partition("-")
        heading = f"{rest} in {langs[SIDES.index(side)]}" if side in SIDES and rest else name
        is_taken = heading in record or heading.lower() in (
            *tables.ID_HEADINGS,
            *_STATES,
            *SIDES,
            _TAGS,
        )
        record[f"x-{heading}" if is_taken else heading] = value
    tags = {(tag.role, tag.id, tag.code): tag for tag in (*tags_in(source), *tags_in(target))}
    if tags:
        fields = [tag[:-1] for tag in tags.values()]
        record[_TAGS] = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
    return record
