"""Reads the tables and figures that a study file asks for."""

from isogloss.pictures.settings import WordPlotSettings
from isogloss.study.plan import Column, Display, Row
from isogloss.study.sections import Section

_OF_SCORES = ("columns",)
_OF_WORDS = ("words", "from", "to")
_TABLE_KEYS = {
    "scores": _OF_SCORES,
    "ranking": _OF_SCORES,
    "translations": _OF_WORDS,
    "analogies": _OF_WORDS,
}
_FIGURE_KEYS = {"bars": _OF_SCORES, "words": (*_OF_WORDS, *WordPlotSettings.names())}


def read_table(section: Section, rows: list[Row], tests: list[str]) -> Display:
    table = _read_display(section, _TABLE_KEYS, rows, tests)
    if table.kind == "analogies" and any(len(words.split()) != 3 for words in table.words):
        raise section.error("words", "each question is three words with spaces between")
    return table


def read_figure(section: Section, rows: list[Row], tests: list[str]) -> Display:
    return _read_display(section, _FIGURE_KEYS, rows, tests)


def _read_display(
    section: Section, keys: dict[str, tuple[str, ...]], rows: list[Row], tests: list[str]
) -> Display:
    kind = section.chosen("kind", keys, next(iter(keys)))[0]
    section.allow(["title", "kind", "methods", "note"], keys[kind])
    names = {name for row in rows for name in (row.method, row.name)}
    wanted = section.chosen("methods", names, list(names))
    shown = list(dict.fromkeys(row.name for row in rows if {row.method, row.name} & {*wanted}))
    title, note = section.get("title", str), section.get("note", str, "")
    if "columns" in keys[kind]:
        return Display(title, kind, shown, _read_columns(section, tests), note=note)
    with section.blaming("kind"):
        options = WordPlotSettings.pick(section.values).as_dict()
    langs = section.get("from", str, None), section.get("to", str, None)
    return Display(title, kind, shown, [], section.several("words", str), *langs, options, note)


def _read_columns(table: Section, tests: list[str]) -> list[Column]:
    """Read each heading's task, or a list of the task and one of its figures."""
    columns: dict[str, Column] = {}
    for _, section in table.child("columns").copies():
        for heading in section.values:
            test, *figure = section.several(heading, str)
            Section({heading: test}, section.file, section.place).chosen(heading, tests)
            # A heading that every copy has is shown once, at the end.
            columns.pop(heading, None)
            columns[heading] = Column(heading, test, *figure[:1])
    if not columns:
        raise table.error("columns", 'name at least one, as in MRR = "dictionary"')
    return list(columns.values())
