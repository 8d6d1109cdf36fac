"""The columns of a glossary's table: which ones we write, and how a row becomes an entry."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from itertools import compress, count

from isogloss.formats.glossary_entries import (
    ADMITTED,
    APPROVED,
    COUNT,
    DEPRECATED,
    LIST_FIELDS,
    OUR_ID,
    PREFERRED,
    REJECTED,
    GlossaryEntry,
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
    with_verdict,
)
from isogloss.formats.table_output import Number, Sheet, TableValue
from isogloss.formats.tables import NumberedRow, cell_at, header_columns, named_columns, number_in
from isogloss.text.languages import names_language

_PER_LANGUAGE = (*LIST_FIELDS.values(), "variants", "example")
_PER_ENTRY = ("confidence", "count", "note", "id")
_ALIASES = {
    **dict.fromkeys(("synonym", "admitted", "allowed"), "synonyms"),
    **dict.fromkeys(("forbidden", "donotuse", "avoid", "notrecommended"), "deprecated"),
    **dict.fromkeys(("forbiddenterms", "forbiddentranslations", "verboten"), "deprecated"),
    **dict.fromkeys(("termstatus", "usagestatus", "administrativestatus"), "status"),
    **dict.fromkeys(("reviewstatus", "approvalstatus", "entrystatus"), "status"),
    **dict.fromkeys(("notes", "comment", "comments"), "note"),
    "entryid": "id",
}
_WITH_LANGUAGE = (
    re.compile(r"(?i)(?P<kind>.+?)(?: in | ?[(\[]|[ _])(?P<language>[^\s()\[\]]+)[)\]]?"),
    re.compile(r"(?P<language>[^\s_]+)[ _](?P<kind>.+)"),
)
_LONGEST_NAME = 80
"""A cell that is longer than this is text, and names none of our columns."""
_GLOSSARY_ONLY = frozenset(("synonyms", "deprecated", "occurrences", "term", "sourceterm"))
"""Columns that a table of sentences does not have."""
_OWN_COLUMNS = 16
_STATUS_CHOICES = APPROVED, ADMITTED, "forbidden", REJECTED
_FLAG_STATUSES = {DEPRECATED: "forbidden", REJECTED: REJECTED, APPROVED: APPROVED}
"""The kinds of column that may hold TRUE and FALSE, each with the status that TRUE gives."""


def _written_header(langs: tuple[str, str], extra: Iterable[str] = ()) -> list[str]:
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
    rows = [cells_of(entry, langs) for entry in entries]
    header = _written_header(langs, (name for cells in rows for name in cells))
    values = [[cells.get(name, "") for name in header] for cells in rows]
    return Sheet(header, values, choices={"status": _STATUS_CHOICES})


def cells_of(entry: GlossaryEntry, langs: tuple[str, str]) -> dict[str, TableValue]:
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


def _unused(name: str, taken: Container[str]) -> str:
    numbered = (f"{name} ({number})" for number in count(2))
    return next(other for other in numbered if other not in taken) if name in taken else name


def _kind_of(name: str) -> str:
    return _ALIASES.get(squeezed(name), squeezed(name))


def _split_name(name: str) -> list[tuple[str, str]]:
    """List the ways to read `forbidden (de)` or `German status` as a kind and a language."""
    matches = (form.fullmatch(name) for form in _WITH_LANGUAGE if len(name) <= _LONGEST_NAME)
    return [(_kind_of(found["kind"]), found["language"]) for found in matches if found]


def plain_header(cells: list[str]) -> list[str]:
    """Strip a header's names, and shorten one such as `Term [de]` to its language."""
    names = list(map(str.strip, cells))
    for column, name in enumerate(names):
        for kind, language in _split_name(name):
            if kind == "term" and language_named(language):
                names[column] = language
    return names


def has_glossary_columns(cells: list[str]) -> bool:
    kinds = {_kind_of(cell[:_LONGEST_NAME]) for cell in cells}
    kinds.update(kind for cell in cells for kind, _ in _split_name(cell)[:1])
    return is_printed_row(cells) or not kinds.isdisjoint(_GLOSSARY_ONLY)


def is_printed_row(cells: list[str]) -> bool:
    """Tell a row that `glossary` printed, without a header, by its last cell."""
    return len(cells) >= _OWN_COLUMNS and bool(OUR_ID.match(cells[-1]))


def header_languages(cells: list[str]) -> list[str]:
    """Return the languages that a header names. Ours shows any code by `synonyms in CODE`."""
    names = dict.fromkeys(plain_header(cells))
    codes = (name if f"synonyms in {name}" in names else language_named(name) for name in names)
    return list(dict.fromkeys(filter(None, codes)))


def main_columns(cells: list[str], langs: tuple[str, str]) -> tuple[int, int] | None:
    """Find the first column of each language, if these cells are a glossary's header."""
    names = [name.lower() for name in plain_header(cells)]
    first_places = {name: column for column, name in reversed(list(enumerate(names)))}
    firsts = [name if first_places[name] == column else "" for column, name in enumerate(names)]
    return header_columns(firsts, langs) or named_columns("term,translation", firsts)


def implied_header(rows: list[NumberedRow], langs: tuple[str, str]) -> list[str]:
    """Name the columns of a table with no header."""
    for _, cells in rows:
        if is_printed_row(cells):
            *names, last = _written_header(langs)
            return [*names, *[""] * (len(cells) - _OWN_COLUMNS), last]
    # `dictionary` has a confidence in the third column, and OmegaT a comment.
    are_numbers = all(number_in(cell) is not None for _, cells in rows for cell in cells[2:3])
    return [*langs, "confidence" if are_numbers else "note"]


def _judges_terms(kind: str, values: list[str]) -> bool:
    """Tell whether a column allows or forbids terms of one language, rather than whole entries."""
    if kind == "status":
        return not {ADMITTED, DEPRECATED}.isdisjoint(map(meaning_of_status, values))
    return kind in ("synonyms", DEPRECATED) and any(truth_of(v) is not False for v in values)


class GlossaryColumns:
    """What each column of a user's table holds."""

    def __init__(
        self,
        header: list[str],
        main: tuple[int, int],
        rows: list[NumberedRow],
        langs: tuple[str, str],
    ) -> None:
        self.langs, self._main = langs, main
        values: dict[int, list[str]] = {column: [] for column, name in enumerate(header) if name}
        for _, cells in rows:
            for column in compress(count(), cells):
                values.setdefault(column, []).append(cells[column])
        self.width = max(values, default=0) + 1
        pair = {header[column].lower(): lang for column, lang in zip(main, langs, strict=True)}
        self._languages = {
            column: pair.get(name.lower(), name)
            for column, name in enumerate(header)
            if name.lower() in pair or language_named(name)
        }
        """The language of each column of terms. A second column of one language has synonyms."""
        self._first_columns = {lang: column for column, lang in reversed(self._languages.items())}
        self._subjects: dict[int, int] = {}
        """For each column of statuses or flags, the column of the term that it speaks of."""
        self._flags: dict[int, str] = {}
        """For each column of flags, the status that a true one stands for."""
        self.fields: dict[int, str] = {}
        """The name by which `cells_of` knows each column."""
        self.unassigned: list[str] = []
        """The columns that allow or forbid terms, and do not say in which language."""
        self._name_fields(header, values)

    def _name_fields(self, header: list[str], values: dict[int, list[str]]) -> None:
        def fullness(column: int) -> tuple[bool, int]:
            return any(map(OUR_ID.match, values[column])), len(values[column])

        groups, repeats = self._find_groups(header), Counter[str]()
        # Of two columns with one name, such as `id`, ours is the one that has our values.
        for column in sorted(values, key=fullness, reverse=True):
            name = cell_at(header, column)
            field = self._classify(column, name, groups.get(column), values[column])
            repeats[field] += 1
            is_merged = field.partition(" in ")[0] in ("note", "status", *LIST_FIELDS.values())
            is_alone = is_merged or repeats[field] == 1
            self.fields[column] = field if is_alone else f"{field} ({repeats[field]})"

    def _find_groups(self, header: list[str]) -> dict[int, int]:
        """Map each column whose name recurs after several languages to the language before it."""
        by_name: defaultdict[str, dict[int, int]] = defaultdict(dict)
        language_column = None
        for column, name in enumerate(header):
            if column in self._languages:
                language_column = column
            elif name and language_column is not None:
                by_name[squeezed(name)][column] = language_column
        recurring = (found for found in by_name.values() if len(set(found.values())) > 1)
        return {column: group for found in recurring for column, group in found.items()}

    def _column_named(self, language: str) -> int | None:
        if language in self._first_columns:
            return self._first_columns[language]
        alike = (lang for lang in self.langs if names_language(language, lang))
        return self._first_columns.get(next(alike, ""))

    def _classify(self, column: int, name: str, group: int | None, values: list[str]) -> str:
        """Name a column's field, and note if it holds statuses.

        A column is of the language that it names, or of its group's, or else of the translation.
        """
        if lang := self._languages.get(column):
            return lang if column == self._first_columns[lang] else f"synonyms in {lang}"
        readings = ((kind, self._column_named(language)) for kind, language in _split_name(name))
        kind, named = next((r for r in readings if r[1] is not None), (_kind_of(name), None))
        subject = next(other for other in (named, group, self._main[1]) if other is not None)
        lang, is_of_translation = self._languages[subject], subject == self._main[1]
        are_flags = bool(values) and all(truth_of(value) is not None for value in values)
        if kind in _FLAG_STATUSES and are_flags and name != f"{kind} in {lang}":
            self._flags[column] = _FLAG_STATUSES[kind]
        if named is None and group is None and _judges_terms(kind, values):
            self.unassigned.append(name)
        if kind == "status" or column in self._flags:
            self._subjects[column] = subject
            return "status" if is_of_translation else f"status in {lang}"
        # A bare `Rejected` is likelier to hold a date or a reason than terms.
        if kind in _PER_LANGUAGE and (kind != REJECTED or named is not None):
            return f"{kind} in {lang}"
        if kind in _PER_ENTRY and named is None and is_of_translation:
            return _id_field(self.langs) if kind == "id" else kind
        if named is None and group is not None:
            return f"{name} in {lang}"
        return name or f"column {column + 1}"

    def read_entry(self, cells: list[str]) -> GlossaryEntry:
        fields: dict[str, str] = {}
        statuses: defaultdict[int, list[str]] = defaultdict(list)
        texts: defaultdict[str, dict[int, str]] = defaultdict(dict)
        for column in compress(count(), cells):
            cell = cells[column]
            if column in self._languages:
                texts[self._languages[column]][column] = cell
            elif column not in self._subjects:
                append_field(fields, self.fields[column], cell)
            elif column not in self._flags or truth_of(cell):
                statuses[self._subjects[column]].append(self._flags.get(column, cell))
        status = strictest(statuses[self._main[1]])
        self._keep_remarks(statuses, status, fields)
        languages = {
            lang: self._read_terms(texts[lang], statuses, fields) + pop_listed_terms(fields, lang)
            for lang in self._first_columns
        }
        sources, targets = (tuple(languages.pop(lang)) for lang in self.langs)
        for lang, terms in languages.items():
            fields |= language_fields(terms, lang)
        confidence = number_in(fields.get("confidence", ""))
        if confidence is not None:
            del fields["confidence"]
        first, second = (fields.pop(f"example in {lang}", "") for lang in self.langs)
        note, key = fields.pop("note", ""), fields.pop(_id_field(self.langs), "")
        return GlossaryEntry(
            sources, targets, confidence, (first, second), status, note, key, fields
        )

    def _keep_remarks(
        self, statuses: dict[int, list[str]], chosen: str, fields: dict[str, str]
    ) -> None:
        """Put the statuses that we cannot act on, such as "ask sales", among the fields."""
        for subject, texts in statuses.items():
            for text in texts:
                if not meaning_of_status(text) and (subject, text) != (self._main[1], chosen):
                    append_field(fields, f"remark in {self._languages[subject]}", text)

    def _read_terms(
        self, texts: dict[int, str], statuses: dict[int, list[str]], fields: dict[str, str]
    ) -> list[Term]:
        """Read the columns of one language, and take its variants and count out of `fields`."""
        terms = []
        for column, text in texts.items():
            lang = self._languages[column]
            status = meaning_of_status(strictest(statuses.get(column, ())))
            if column != self._first_columns[lang]:
                terms += split_terms(text, ADMITTED if status in ("", PREFERRED) else status)
                continue
            variants = fields.pop(f"variants in {lang}", "") if column in self._main else ""
            uses = 0
            if column == self._main[1]:
                uses = int(fields.pop("count")) if COUNT.fullmatch(fields.get("count", "")) else 0
                # It is the whole entry that is rejected.
                status = "" if status == REJECTED else status
            forms = tuple(variant.text for variant in split_terms(variants, ""))
            terms.append(Term(" ".join(text.split()), status or PREFERRED, uses, forms))
        return terms
