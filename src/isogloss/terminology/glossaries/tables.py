"""A glossary as a table, with a row for each concept."""

import re
from collections.abc import Iterable, Iterator, Sequence

from isogloss.core.errors import line_error
from isogloss.corpus.delimited import header_columns, named_columns
from isogloss.formats.spreadsheets import Number, TableValue
from isogloss.formats.tables import NumberedRow
from isogloss.formats.word_table import TITLE_ROWS
from isogloss.formats.workbooks import Sheet
from isogloss.terminology.glossaries.entries import (
    ADMITTED,
    DEPRECATED,
    PREFERRED,
    RIVAL,
    GlossaryEntry,
    Term,
    keyword,
)
from isogloss.text.languages import is_code, names_language, normal_code

_LISTS = {ADMITTED: "synonyms", DEPRECATED: "deprecated", RIVAL: "rivals"}
_ALIASES = {
    **dict.fromkeys(("synonym", "admitted", "allowed"), "synonyms"),
    **dict.fromkeys(("forbidden", "do not use", "avoid"), "deprecated"),
    **dict.fromkeys(("notes", "comment", "comments"), "note"),
}
_STATUSES = {
    "forbidden": DEPRECATED,
    "superseded": DEPRECATED,
    "allowed": ADMITTED,
    "synonym": ADMITTED,
}
_SIDED = "synonyms", "deprecated", "rivals", "variants", "example"
_PLAIN = "confidence", "count", "status", "note", "id"
_COUNTED = re.compile(r"(.*\S) \((\d+)×\)")


def as_sheet(entries: Sequence[GlossaryEntry], langs: tuple[str, str]) -> Sheet:
    extras = list(dict.fromkeys(name for entry in entries for name in entry.extra))
    sided = [f"{name} in {lang}" for name in _SIDED for lang in langs[::-1]]
    header = [*langs, "confidence", "count", "status", *sided, "note", *extras, "id"]
    header.remove(f"rivals in {langs[0]}")
    rows = [
        [cells.get(name, "") for name in header]
        for cells in (_cells(own, langs) for own in entries)
    ]
    return Sheet(header, rows)


def _cells(entry: GlossaryEntry, langs: tuple[str, str]) -> dict[str, TableValue]:
    cells: dict[str, TableValue] = {
        **entry.extra,
        "status": entry.status,
        "note": entry.note,
        "id": entry.id,
    }
    if entry.confidence is not None:
        cells["confidence"] = Number(entry.confidence, ".2f")
    for lang, terms, example in zip(
        langs, (entry.sources, entry.targets), entry.example, strict=True
    ):
        cells[f"example in {lang}"] = example
        if terms and terms[0].status not in (DEPRECATED, RIVAL):
            first, terms = terms[0], terms[1:]
            cells |= {
                lang: first.text,
                f"variants in {lang}": "; ".join(first.variants),
                "count": first.count or "",
            }
        for status, name in _LISTS.items():
            own = (term for term in terms if term.status.replace(PREFERRED, ADMITTED) == status)
            cells[f"{name} in {lang}"] = cell_of(own)
    return cells


def table_entries(
    place: object, rows: Iterable[NumberedRow], langs: tuple[str, str]
) -> list[GlossaryEntry]:
    """Without a header, the first two columns are the term and its translation."""
    filled = [
        (line, [own.strip() for own in cells]) for line, cells in rows if "".join(cells).strip()
    ]
    names = list(langs)
    for top, (_, cells) in enumerate(filled[:TITLE_ROWS], 1):
        if columns := header_columns(cells, langs) or _term_columns(cells):
            names, filled = [_column_name(own, langs) for own in cells], filled[top:]
            names[columns[0]], names[columns[1]] = langs
            break
    else:
        for line, cells in filled[:1]:
            if any(is_code(own) and normal_code(own) in map(normal_code, langs) for own in cells):
                raise line_error(
                    place, line, "the header does not name both {} and {}".format(*langs)
                )
        # Further columns could be anything, such as the confidences that `glossary` prints.
        filled = [(line, cells[:2]) for line, cells in filled]
        for line, cells in filled:
            if len(cells) < 2:
                raise line_error(place, line, "expected a term and its translation")
    entries = []
    for _, cells in filled:
        headed = [own or f"column {at}" for at, own in enumerate(names + [""] * len(cells), 1)]
        entries.append(
            _entry({name: own for name, own in zip(headed, cells, strict=False) if own}, langs)
        )
    return entries


def _term_columns(cells: list[str]) -> tuple[int, int] | None:
    return named_columns("term,translation", cells)


def _column_name(cell: str, langs: tuple[str, str]) -> str:
    """One that names no language is of the translation."""
    name, lang = " ".join(cell.lower().split()), langs[1]
    for own in langs:
        found = re.fullmatch(r"(.+?)(?: in | \(|[ _])([^\s()]+)\)?", name)
        if found and names_language(found[2], own):
            name, lang = found[1], own
    name = _ALIASES.get(name, name)
    return f"{name} in {lang}" if name in _SIDED else name if name in _PLAIN else cell


def cell_of(terms: Iterable[Term]) -> str:
    """As `listed_terms` reads it."""
    return "; ".join(term.text + f" ({term.count}×)" * bool(term.count) for term in terms)


def listed_terms(cell: str, status: str) -> Iterator[Term]:
    for text in filter(None, map(str.strip, re.split("[;；|\n]", cell))):
        counted = _COUNTED.fullmatch(text)
        yield Term(counted[1], status, int(counted[2])) if counted else Term(text, status)


def confidence_in(cell: str) -> float | None:
    """A spreadsheet may have saved it with a decimal comma."""
    return float(cell.replace(",", ".")) if re.fullmatch(r"[01](?:[.,]\d+)?", cell) else None


def _entry(cells: dict[str, str], langs: tuple[str, str]) -> GlossaryEntry:
    status, count, sides = cells.pop("status", ""), cells.pop("count", ""), []
    # In a table with a row for each translation, the status is the translation's.
    of_target = _STATUSES.get(keyword(status), keyword(status))
    for lang in langs:
        own = of_target if lang == langs[1] and of_target in (ADMITTED, DEPRECATED) else PREFERRED
        variants = tuple(
            term.text for term in listed_terms(cells.pop(f"variants in {lang}", ""), own)
        )
        uses = int(count) if count.isdecimal() and lang == langs[1] else 0
        terms = (
            [Term(" ".join(cells.pop(lang).split()), own, uses, variants)] if lang in cells else []
        )
        for kind, name in _LISTS.items():
            terms += listed_terms(cells.pop(f"{name} in {lang}", ""), kind)
        sides.append(tuple(terms))
    confidence = confidence_in(cells.pop("confidence", ""))
    example = cells.pop(f"example in {langs[0]}", ""), cells.pop(f"example in {langs[1]}", "")
    note, key = cells.pop("note", ""), cells.pop("id", "")
    return GlossaryEntry(sides[0], sides[1], confidence, example, status, note, key, cells)
