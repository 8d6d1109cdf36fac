"""Reads and writes a glossary as a table in XLSX, CSV or TSV, with a row for each entry."""

import functools
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import cast

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import listed, log, option
from isogloss.core.settings import StrPath
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_entries import (
    ADMITTED,
    DEPRECATED,
    LIST_FIELDS,
    OUR_ID,
    PREFERRED,
    REJECTED,
    EntryList,
    GlossaryEntry,
    GlossaryFile,
    Term,
    append_field,
    language_fields,
    language_named,
    list_fields,
    meaning_of_status,
    pop_listed_terms,
    split_terms,
    squeezed,
    strictest,
    truth_of,
    turned_round,
    with_verdict,
)
from isogloss.formats.output import Output
from isogloss.formats.paths import is_url
from isogloss.formats.table_output import (
    Number,
    Sheet,
    TableEdit,
    TableValue,
    edit_tables,
    write_table,
    write_workbook,
)
from isogloss.formats.tables import (
    TITLE_ROWS,
    HeadedTable,
    NumberedRow,
    TableData,
    annotated_rows,
    cell_at,
    filled_rows,
    find_header,
    find_tables,
    header_columns,
    named_columns,
    read_tables,
)
from isogloss.formats.tbx import is_tbx
from isogloss.text.languages import UNNAMED, is_code, names_language, normal_code

_TERMS_SHEET = "Glossary"
_NAMES_SHEET = "Do not translate"
_OFFERED_SHEET = "Offered"
_TABLE_ENDINGS = (".xlsx", ".csv", ".tsv", ".txt", ".tab", ".utf8")
_OMEGAT_LINE = "# Glossary in tab-separated format"

_PER_LANGUAGE = (*LIST_FIELDS.values(), "variants", "example")
_PER_ENTRY = ("confidence", "count", "note", "id")
_ALIASES = {
    **dict.fromkeys(("synonym", "admitted", "allowed"), "synonyms"),
    **dict.fromkeys(("forbidden", "donotuse", "avoid", "notrecommended"), "deprecated"),
    **dict.fromkeys(("forbiddenterms", "forbiddentranslations", "verboten"), "deprecated"),
    **dict.fromkeys(("termstatus", "usagestatus", "administrativestatus"), "status"),
    **dict.fromkeys(("notes", "comment", "comments"), "note"),
    "entryid": "id",
}
_WITH_LANGUAGE = re.compile(r"(.+?)(?: in | ?\(|[ _])([^\s()]+)\)?", re.IGNORECASE)
_CONFIDENCE = re.compile(r"[01](?:[.,]\d+)?")
"""A spreadsheet may have saved it with a decimal comma."""


def is_glossary(file: InputFile) -> bool:
    """Tell a glossary from a corpus by its first rows. Two bare columns pass for a corpus."""
    if is_tbx(file):
        return True
    if file.ending not in _TABLE_ENDINGS or file.size is None or is_url(file.path):
        return False
    if file.ending != ".xlsx" and next(file.lines(), "").startswith(_OMEGAT_LINE):
        return True
    for cells in _top_rows(file):
        kinds = {_kind_of(cell) for cell in cells}
        if _is_printed_row(cells) or kinds >= {"term", "translation"}:
            return True
        if len(_header_languages(cells)) > 1 or header_columns(cells, UNNAMED):
            kinds |= {_kind_of(found[1]) for found in map(_WITH_LANGUAGE.fullmatch, cells) if found}
            return not kinds.isdisjoint(("synonyms", "deprecated", "occurrences", "sourceterm"))
    return False


def _top_rows(file: InputFile) -> Iterator[list[str]]:
    for table in read_tables(file):
        head = [] if table.is_hidden else _stripped(table.head()[:TITLE_ROWS])
        yield from (cells for _, cells in head)


def _stripped(rows: Iterable[NumberedRow]) -> list[NumberedRow]:
    return [(number, [cell.strip() for cell in cells]) for number, cells in filled_rows(rows)]


def _kind_of(name: str) -> str:
    return _ALIASES.get(squeezed(name), squeezed(name))


def _header_languages(cells: list[str]) -> list[str]:
    """Return the languages that a header names. Ours shows any code by `synonyms in CODE`."""
    codes = (cell if f"synonyms in {cell}" in cells else language_named(cell) for cell in cells)
    return list(dict.fromkeys(filter(None, codes)))


def _is_printed_row(cells: list[str]) -> bool:
    """Tell a row that `glossary` printed, without a header, by its last cell."""
    return len(cells) == len(_header(UNNAMED)) and bool(OUR_ID.fullmatch(cells[-1]))


def _header(langs: tuple[str, str], extra: Iterable[str] = ()) -> list[str]:
    kinds = ("synonyms", "deprecated", "rivals", "variants", "example")
    paired = [f"{kind} in {lang}" for kind in kinds for lang in langs[::-1]]
    paired.remove(f"rivals in {langs[0]}")
    header = [*langs, "confidence", "count", "status", *paired, "note"]
    last = _id_field(langs)
    return [*dict.fromkeys([*header, *(name for name in extra if name != last)]), last]


def _id_field(langs: tuple[str, str]) -> str:
    """`id` is also the code of Indonesian."""
    return "entry id" if "id" in langs else "id"


def sheet_of(entries: Sequence[GlossaryEntry], langs: tuple[str, str]) -> Sheet:
    """Lay entries out in our own columns, followed by those of their other fields."""
    rows = [_cells_of(entry, langs) for entry in entries]
    header = _header(langs, (name for cells in rows for name in cells))
    return Sheet(header, [[cells.get(name, "") for name in header] for cells in rows])


def _cells_of(entry: GlossaryEntry, langs: tuple[str, str]) -> dict[str, TableValue]:
    """Return the cells of an entry's row that are not empty, by the names of their columns."""
    entry = with_verdict(entry)
    cells: dict[str, TableValue] = {
        "status": entry.status,
        "note": entry.note,
        _id_field(langs): entry.id,
    }
    if entry.confidence is not None:
        cells["confidence"] = Number(entry.confidence, ".2f")
    sides = entry.sources, entry.targets
    for lang, terms, example in zip(langs, sides, entry.example, strict=True):
        # A forbidden translation can stand in the main column only if the status says so.
        verdict = meaning_of_status(entry.status) if lang == langs[1] else ""
        if terms and terms[0].status in (PREFERRED, ADMITTED, verdict):
            first, terms = terms[0], terms[1:]
            cells[lang], cells[f"variants in {lang}"] = first.text, "; ".join(first.variants)
            if lang == langs[1]:
                cells["count"] = first.count or ""
        cells |= {f"example in {lang}": example, **list_fields(terms, lang)}
    cells = {name: value for name, value in cells.items() if value != ""}
    for name, text in entry.extra.items():
        cells[_unused(name, cells)] = text
    return cells


def _unused(name: str, taken: Iterable[str]) -> str:
    numbered = (f"{name} ({number})" for number in count(2))
    return next(other for other in numbered if other not in taken) if name in taken else name


class _Columns:
    """What each column of a table holds."""

    def __init__(
        self,
        header: list[str],
        main: tuple[int, int],
        rows: list[NumberedRow],
        langs: tuple[str, str],
    ) -> None:
        self.langs, self._main = langs, main
        width = max(len(header), *(len(cells) for _, cells in rows), 0)
        header = header + [""] * (width - len(header))
        self._languages = self._find_languages(header)
        """The language of each column of terms. A second column of one language has synonyms."""
        self._subjects: dict[int, int] = {}
        """For each column of statuses or flags, the column of the term that it speaks of."""
        self._flags: dict[int, str] = {}
        """For each column of flags, the status that a true one stands for."""
        self.fields = [""] * width
        """The name by which `_cells_of` knows each column."""
        groups = defaultdict(set)
        for column, name in enumerate(header):
            groups[squeezed(name)].add(self._group_of(column))
        values = [
            [cell for _, cells in rows if (cell := cell_at(cells, at))] for at in range(width)
        ]

        def fullness(column: int) -> tuple[bool, int]:
            return any(map(OUR_ID.match, values[column])), len(values[column])

        # Of two columns with one name, such as `id`, ours is the one that has our values.
        for column in sorted(range(width), key=fullness, reverse=True):
            name = header[column]
            # Translation tools repeat a set of columns after each language.
            group = self._group_of(column) if len(groups[squeezed(name)] - {None}) > 1 else None
            self.fields[column] = self._classify(column, name, group, values[column])

    def _find_languages(self, header: list[str]) -> dict[int, str]:
        pair = {
            header[column].lower(): lang
            for column, lang in zip(self._main, self.langs, strict=True)
        }
        return {
            column: pair.get(name.lower(), name)
            for column, name in enumerate(header)
            if name.lower() in pair or language_named(name)
        }

    def _group_of(self, column: int) -> int | None:
        return max((other for other in self._languages if other < column), default=None)

    def _column_of(self, lang: str) -> int:
        return next(column for column, other in self._languages.items() if other == lang)

    def _split_language(self, name: str) -> tuple[str, int | None]:
        """Split `forbidden (de)` into its kind and the column of that language."""
        if found := _WITH_LANGUAGE.fullmatch(name):
            same = (lang for lang in self._languages.values() if lang.lower() == found[2].lower())
            alike = (lang for lang in self.langs if names_language(found[2], lang))
            if lang := next(same, None) or next(alike, None):
                return _kind_of(found[1]), self._column_of(lang)
        return _kind_of(name), None

    def _classify(self, column: int, name: str, group: int | None, values: list[str]) -> str:
        """Name a column's field. One that names no language is of the translation."""
        if lang := self._languages.get(column):
            return lang if column == self._column_of(lang) else f"synonyms in {lang}"
        kind, named = self._split_language(name)
        subject = next(other for other in (named, group, self._main[1]) if other is not None)
        lang = self._languages[subject]
        if (
            kind in (DEPRECATED, REJECTED, "approved")
            and name != f"{kind} in {lang}"
            and values
            and all(truth_of(value) is not None for value in values)
        ):
            self._flags[column] = squeezed(name) if named is None else kind
        if kind == "status" or column in self._flags:
            self._subjects[column] = subject
            return "status" if subject == self._main[1] else f"status in {lang}"
        if kind in _PER_LANGUAGE and (kind != REJECTED or named is not None):
            field = f"{kind} in {lang}"
        elif kind in _PER_ENTRY and named is None and subject == self._main[1]:
            field = _id_field(self.langs) if kind == "id" else kind
        elif name:
            field = name if named is not None or group is None else f"{name} in {lang}"
        else:
            field = f"column {column + 1}"
        is_shared = kind == "note" or kind in LIST_FIELDS.values()
        return field if is_shared else _unused(field, self.fields)

    def read_entry(self, cells: list[str]) -> GlossaryEntry:
        fields, statuses = dict[str, str](), defaultdict[int, list[str]](list)
        for column, cell in enumerate(cells):
            if column in self._flags:
                statuses[self._subjects[column]].append(
                    self._flags[column] if truth_of(cell) else ""
                )
            elif column in self._subjects:
                statuses[self._subjects[column]].append(cell)
            elif column not in self._languages:
                append_field(fields, self.fields[column], cell)
        languages = {
            lang: self._read_terms(cells, lang, statuses, fields)
            for lang in dict.fromkeys((*self.langs, *self._languages.values()))
        }
        status = strictest(statuses[self._main[1]])
        # A status that we cannot act on, such as "ask sales", is still the reviewer's work.
        for subject, texts in statuses.items():
            for text in texts:
                if not meaning_of_status(text) and (subject, text) != (self._main[1], status):
                    append_field(fields, f"remark in {self._languages[subject]}", text)
        sources, targets = (tuple(languages.pop(lang)) for lang in self.langs)
        for lang, terms in languages.items():
            fields |= language_fields(terms, lang)
        has_confidence = _CONFIDENCE.fullmatch(fields.get("confidence", ""))
        confidence = float(fields.pop("confidence").replace(",", ".")) if has_confidence else None
        first, second = (fields.pop(f"example in {lang}", "") for lang in self.langs)
        note, key = fields.pop("note", ""), fields.pop(_id_field(self.langs), "")
        return GlossaryEntry(
            sources, targets, confidence, (first, second), status, note, key, fields
        )

    def _read_terms(
        self, cells: list[str], lang: str, statuses: dict[int, list[str]], fields: dict[str, str]
    ) -> list[Term]:
        """Read a language's terms, and take what belongs to them out of `fields`."""
        terms = []
        for column, cell in enumerate(cells):
            if not cell or self._languages.get(column) != lang:
                continue
            status = meaning_of_status(strictest(statuses.get(column, ())))
            if column != self._column_of(lang):
                terms += split_terms(cell, ADMITTED if status in ("", PREFERRED) else status)
                continue
            variants, uses = [], 0
            if column in self._main:
                variants = split_terms(fields.pop(f"variants in {lang}", ""), "")
            if column == self._main[1]:
                uses = int(fields.pop("count")) if fields.get("count", "").isdecimal() else 0
                # It is the whole entry that is rejected.
                status = "" if status == REJECTED else status
            forms = tuple(variant.text for variant in variants)
            terms.append(Term(" ".join(cell.split()), status or PREFERRED, uses, forms))
        return terms + pop_listed_terms(fields, lang)


class _GlossarySheet:
    """The table of one sheet or text file."""

    def __init__(self, found: HeadedTable, langs: tuple[str, str]) -> None:
        self.header_number = found.header_number
        self.title_rows = sum(number < found.header_number for number, _ in found.table.head())
        self.is_editable = True
        header, main = [cell.strip() for cell in found.header], found.columns
        if main is None:
            _check_lacks_header(found, langs)
        rows = _stripped(found.rows)
        if main is None:
            self.is_editable = any(_is_printed_row(cells) for _, cells in rows)
            header, main = (
                _header(langs) if self.is_editable else [*langs, _third_column(rows)],
                (0, 1),
            )
        # In our own columns, the statuses are of the translation that the table was made for.
        is_backward = f"rivals in {header[main[0]]}" in header and main[0] > main[1]
        if is_backward:
            main, langs, self.is_editable = (main[1], main[0]), (langs[1], langs[0]), False
        self._columns = _Columns(header, main, rows, langs)
        self.row_numbers = [number for number, _ in rows]
        self.entries = [self._columns.read_entry(cells) for _, cells in rows]
        if is_backward:
            self.entries = list(map(turned_round, self.entries))

    def edit_for(self, changes: EntryList) -> TableEdit:
        """Describe the changes by the cells that differ, so that all other cells stay."""
        fields, langs = list(self._columns.fields), self._columns.langs
        cells: dict[tuple[int, int], TableValue] = {}

        def column_of(name: str) -> int:
            if name not in fields:
                if not self.header_number:
                    raise IsoglossError(f"cannot add the column {name!r} to a table with no header")
                cells[self.header_number, len(fields)] = name
                fields.append(name)
            return fields.index(name)

        removed = set()
        for index, entry in changes.replaced.items():
            number = self.row_numbers[index]
            if entry is None:
                removed.add(number)
                continue
            old, new = _cells_of(self.entries[index], langs), _cells_of(entry, langs)
            for name in old | new:
                if str(old.get(name, "")) != str(new.get(name, "")):
                    cells |= {(number, at): "" for at, field in enumerate(fields) if field == name}
                    if name in new:
                        cells[number, column_of(name)] = new[name]
        added = [
            {column_of(name): value for name, value in _cells_of(entry, langs).items()}
            for entry in changes.added
        ]
        rows = [[row.get(column, "") for column in range(len(fields))] for row in added]
        return TableEdit(cells=cells, new_rows=rows, keep=lambda number: number not in removed)


def _main_columns(cells: list[str], langs: tuple[str, str]) -> tuple[int, int] | None:
    """Find the first column of each language, if these cells are a glossary's header."""
    names = [cell.strip().lower() for cell in cells]
    firsts = [name if names.index(name) == at else "" for at, name in enumerate(names)]
    return header_columns(firsts, langs) or named_columns("term,translation", firsts)


def _check_lacks_header(found: HeadedTable, langs: tuple[str, str]) -> None:
    """Refuse a table whose header has other languages, or that has no second column."""
    place, head = found.table.place, _stripped(found.table.head())
    number, cells = next((row for row in head if any(row[1][1:])), (0, []))
    if head and not cells:
        raise line_error(place, head[0][0], "expected a term and its translation")
    has_one = any(is_code(cell) and normal_code(cell) in map(normal_code, langs) for cell in cells)
    if has_one or len(_header_languages(cells)) > 1:
        raise line_error(place, number, "the header does not name both {} and {}".format(*langs))


def _third_column(rows: list[NumberedRow]) -> str:
    """Name it in a table with no header: `dictionary` has a confidence there, OmegaT a comment."""
    values = (cell for _, cells in rows for cell in cells[2:3])
    return "confidence" if all(map(_CONFIDENCE.fullmatch, values)) else "note"


class NewTable(GlossaryFile):
    """A table that has yet to be written."""

    def write(self, output: Output) -> None:
        terms = sheet_of(self.terms.revised(), self.langs)
        if self.format != "xlsx":
            has_header = isinstance(output, str | os.PathLike)
            write_table(terms, _TERMS_SHEET, self.langs, output, self.format, has_header=has_header)
            return
        sheets = {
            _TERMS_SHEET: terms,
            _NAMES_SHEET: sheet_of(self.names.revised(), self.langs),
            _OFFERED_SHEET: _sheet_of_keys(self.offered),
        }
        write_workbook(cast(StrPath, output), sheets)


def _sheet_of_keys(keys: Iterable[str]) -> Sheet:
    return Sheet(["key"], [[key] for key in keys], is_hidden=True)


class TableFile(GlossaryFile):
    """A user's table. In a workbook, the terms may be on any one sheet."""

    def __init__(self, source: InputFile | TableData, langs: tuple[str, str]) -> None:
        ending = source.ending if isinstance(source, InputFile) else ""
        super().__init__(ending[1:] if ending in (".xlsx", ".csv") else "tsv", langs)
        self._file = cast(InputFile, source)
        tables = {table.name: table for table in read_tables(source, langs)}
        self._offered_rows = None
        if keys := tables.pop(_OFFERED_SHEET, None):
            self._offered_rows = _stripped(keys.rows)[1:]
            self.offered = [cells[0] for _, cells in self._offered_rows]
        test, self._sheets = functools.partial(_main_columns, langs=langs), {}
        if len(tables) > 1 and (names := tables.pop(_NAMES_SHEET, None)):
            self._sheets[_NAMES_SHEET] = _GlossarySheet(find_header(names, test), langs)
        headed = {found.table.name: found for found in find_tables(list(tables.values()), test)}
        self._title = _TERMS_SHEET if _TERMS_SHEET in headed else next(iter(headed))
        self._sheets[self._title] = _GlossarySheet(headed.pop(self._title), langs)
        if headed and self._title != _TERMS_SHEET:
            log.warning("%s: only sheet %s is read, not %s", source, self._title, listed(headed))
        self._other_sheets = [
            name for name in tables if name != self._title and tables[name].head()
        ]
        self.terms, self.names = self._list_of(self._title), self._list_of(_NAMES_SHEET)
        self.is_editable = self._sheets[self._title].is_editable

    def _list_of(self, title: str) -> EntryList:
        if not (sheet := self._sheets.get(title)):
            return EntryList()
        return EntryList(
            sheet.entries, lambda index: sheet.row_numbers[index] in self._annotated.get(title, ())
        )

    @functools.cached_property
    def _annotated(self) -> dict[str, set[int]]:
        return annotated_rows(self._file) if self.format == "xlsx" else {}

    def unread(self) -> dict[str, int]:
        parts = self.terms, self.names
        counts = {
            "rows' comments, links, formulas or colours": sum(
                part.is_annotated(index) for part in parts for index in range(len(part.entries))
            ),
            "title rows": self._sheets[self._title].title_rows,
            f"other sheets ({listed(self._other_sheets)})": len(self._other_sheets),
        }
        return +Counter(counts)

    def write(self, output: Output) -> None:
        edits = {self._title: self._sheets[self._title].edit_for(self.terms)}
        new_sheets = {}
        if _NAMES_SHEET in self._sheets:
            edits[_NAMES_SHEET] = self._sheets[_NAMES_SHEET].edit_for(self.names)
        elif self.format == "xlsx" and self.names.added:
            new_sheets[_NAMES_SHEET] = sheet_of(self.names.added, self.langs)
        if self._offered_rows is not None:
            edits[_OFFERED_SHEET] = _edit_of_keys(self._offered_rows, self.offered)
        elif self.format == "xlsx" and self.offered:
            new_sheets[_OFFERED_SHEET] = _sheet_of_keys(self.offered)
        edit_tables(self._file, edits, output, self.langs, new_sheets=new_sheets)


def _edit_of_keys(rows: list[NumberedRow], keys: list[str]) -> TableEdit:
    wanted, present = set(keys), {cells[0] for _, cells in rows}
    stale = {number for number, cells in rows if cells[0] not in wanted}
    added = [[key] for key in keys if key not in present]
    return TableEdit(new_rows=added, keep=lambda number: number not in stale)


def languages_of_table(file: InputFile) -> tuple[str, str]:
    """Return the first two languages that a table's header names."""
    for cells in _top_rows(file):
        if len(codes := _header_languages(cells)) > 1:
            return codes[0], codes[1]
    raise IsoglossError(f"{file} does not name its languages; give {option('langs', 'en,de')}")
