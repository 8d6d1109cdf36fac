"""Reads a study file. All that can be checked before training is checked here."""

import math
import os
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

from isogloss.core.catalogue import Catalogue
from isogloss.core.errors import IsoglossError
from isogloss.core.settings import Settings, StrPath
from isogloss.corpus.settings import CorpusSettings
from isogloss.evaluation.catalogue import TASKS
from isogloss.formats.files import InputFile
from isogloss.formats.paths import split_label
from isogloss.methods.catalogue import METHODS
from isogloss.study.claim_file import read_claim, read_published
from isogloss.study.display_file import read_figure, read_table
from isogloss.study.plan import (
    MAIN_FIGURE,
    PATH_SETTINGS,
    Column,
    CorpusEntry,
    Display,
    Family,
    Options,
    Plan,
    Row,
    Test,
    Tuning,
)
from isogloss.study.sections import Section

MOST_ROWS = 10_000
QUICK_LIMIT = 4000
"""The pairs or concepts that a quick run takes of each source."""
QUICK_SETTINGS = {"dim": 24, "epochs": 2, "passes": 1}
QUICK_CHOICES = 2
"""Of each tuning."""

_TOP_KEYS = "title", "seeds", "baselines", "variables", "settings", "note"
_SECTIONS = "each", "corpora", "tunings", "methods", "tasks", "tables", "figures"
_CLAIM_SECTIONS = "claims", "published"
_TEST_KEYS = "task", "data", "from", "to"
_FAMILY_KEYS = "name", "method", "corpus", "tune", "tasks"


def read_plan(study: StrPath | Mapping[str, Any], *, quick: bool = False) -> Plan:
    """Read a study file, or its tables as `tomllib` would give them."""
    top = _top_section(study, quick)
    top.allow(_TOP_KEYS, _SECTIONS, _CLAIM_SECTIONS)

    def sections(key: str) -> list[Section]:
        return _apply_quick(top.listed(key), quick)

    reader = _PlanReader(top, quick)
    tests = list(map(reader.test, sections("tasks")))
    names = [test.name for test in tests]
    _require_distinct(top, "tasks", [(name,) for name in names])
    families = [family for section in sections("methods") for family in reader.families(section)]
    rows = [row for family in families for row in family.rows]
    # Models that take different tasks may share a row of the tables.
    entries = [(row.name, test) for row in rows for test in row.tests or names]
    _require_distinct(top, "methods", entries)
    reader.require_unseen(tests)

    row_names = list(dict.fromkeys(row.name for row in rows))
    everything = Display("Scores", "scores", row_names, [Column(name, name) for name in names])
    tables = [read_table(section, rows, names) for section in sections("tables")] or [everything]
    figures = [read_figure(section, rows, names) for section in sections("figures")]
    # A quick run lacks some of the rows and tasks that were published.
    if quick and top.listed("published"):
        published = _published_for_quick_run(rows, read_plan(study))
    else:
        published = read_published(top.listed("published"), rows, names)
    seeds = list(dict.fromkeys(top.several("seeds", int, 1)))
    remark = " (quick run)" if quick else ""
    return Plan(
        title=top.get("title", str, top.file.stem) + remark,
        seeds=seeds[:1] if quick else seeds,
        baselines=top.chosen("baselines", {row.method for row in rows}, rows[0].method),
        families=families,
        tests=tests,
        tables=[replace(table, title=table.title + remark) for table in tables],
        figures=[replace(figure, title=figure.title + remark) for figure in figures],
        claims=[read_claim(section, rows, names) for section in sections("claims")],
        published=published,
        note=top.get("note", str, ""),
        is_quick=quick,
    )


def _published_for_quick_run(rows: list[Row], full: Plan) -> dict[tuple[str, str, str], float]:
    """Rename the published rows. A quick run's grid has fewer points, and so shorter names."""
    names = {
        long.name: short.name
        for long, short in product(full.rows, rows)
        if (long.method, long.corpus.name) == (short.method, short.corpus.name)
        and long.options | QUICK_SETTINGS == short.options | QUICK_SETTINGS
    }
    cells = full.published.items()
    return {(names.get(row, row), test, figure): value for (row, test, figure), value in cells}


def _top_section(study: StrPath | Mapping[str, Any], quick: bool) -> Section:
    if isinstance(study, Mapping):
        top = Section(study, Path("Study"))
    else:
        try:
            top = Section(tomllib.loads("\n".join(InputFile(study).lines())), Path(study))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise IsoglossError(f"{study} is not TOML: {error}") from None
    if top.values.get("quick") is False:
        raise top.error("quick", "must be a table of the keys to replace")
    (top,) = _apply_quick([top], quick)
    variables, each = _read_variables(top.child("variables")), top.child("each")
    lists = {
        name: list(map(_read_texts, _apply_quick(each.listed(name), quick))) for name in each.values
    }
    return replace(top, variables=variables, lists=lists)


def _read_variables(section: Section) -> dict[str, str]:
    """Take each from the environment, or else the first of its paths that exists."""
    variables = {}
    for name in section.values:
        paths = section.several(name, str)
        existing = (path for path in paths if (section.file.parent / path).exists())
        # A path from the environment counts from the working folder, not from the file.
        given = os.environ.get(name)
        variables[name] = str(Path(given).absolute()) if given else next(existing, paths[0])
    return variables


def _read_texts(section: Section) -> dict[str, str]:
    return {name: section.get(name, str) for name in section.values}


def _apply_quick(sections: list[Section], quick: bool) -> list[Section]:
    """In a quick study, drop each table with `quick = false` and change any with `quick = {…}`."""
    kept = []
    for section in sections:
        values = dict(section.values)
        if values.pop("quick", None) is not False:
            changes = section.child("quick").values
            kept.append(replace(section, values=values | dict(changes if quick else {})))
        elif not quick:
            kept.append(replace(section, values=values))
    return kept


def _require_distinct(top: Section, key: str, names: Sequence[tuple[str, ...]]) -> None:
    if not names:
        raise top.error(key, f"a study needs at least one [[{key}]] table")
    (name, *_), times = Counter(names).most_common(1)[0]
    if times > 1:
        raise top.error(key, f"two are called {name!r}; tell them apart with `name`")


def _grid_points(section: Section, keys: Iterable[str]) -> list[Options]:
    values = {key: section.several(key) for key in keys}
    if math.prod(map(len, values.values())) > MOST_ROWS:
        raise section.error(next(iter(values)), f"the grid has over {MOST_ROWS:,} points")
    return [dict(zip(values, point, strict=True)) for point in product(*values.values())]


def _pick_options(
    section: Section, options: Mapping[str, object], settings: type[Settings]
) -> Options:
    """Check those of the options that `settings` has, and resolve their paths."""
    picked = {key: value for key, value in options.items() if key in settings.names()}
    for key, value in picked.items():
        with section.blaming(key):
            settings.pick({key: value})
    section, paths = replace(section, values=picked), picked.keys() & PATH_SETTINGS
    return picked | {key: section.path(key, section.get(key, str)) for key in paths}


def _setting_names(catalogue: Catalogue) -> list[str]:
    return [name for settings in catalogue.settings() for name in settings.names()]


class _PlanReader:
    def __init__(self, top: Section, quick: bool) -> None:
        self._top, self._quick = top, quick
        self._common = top.child("settings")
        self._common.allow(_setting_names(METHODS))
        self._corpora = {
            name: self._corpus(name, kept)
            for name, section in top.named("corpora").items()
            for kept in _apply_quick([section], quick)
        }
        self._tunings = top.named("tunings")
        self._test_names = [
            str(task.values.get("name", task.values.get("task"))) for task in top.listed("tasks")
        ]
        self._development_sets: dict[tuple[Path, object], Section] = {}

    def test(self, section: Section) -> Test:
        name = section.get("name", str, None) or section.get("task", str, "")
        more_keys = ["name", "tune", "not_run"]
        if reason := section.get("not_run", str, None):
            section.allow(_TEST_KEYS, more_keys, _setting_names(TASKS))
            return Test(name, section.chosen("task", TASKS)[0], [], None, None, {}, None, reason)
        test = self._test(section, name, more_keys)
        tuning = self._tuning(section, TASKS[test.task].settings)
        if tuning and tuning.test.task != test.task:
            raise section.error("tune", f"this tuning is for {tuning.test.task}, not {test.task}")
        return replace(test, tuning=tuning)

    def require_unseen(self, tests: list[Test]) -> None:
        """Refuse any tuning read so far that is scored on a test set."""
        for test in tests:
            if test.data and (tuning := self._development_sets.get(_scored_set(test))):
                cause = f"this is the test set of {test.name!r}; tune on other data"
                raise tuning.error("data", cause)

    def families(self, section: Section) -> list[Family]:
        """Make a family for each method and corpus of a [[methods]] table."""
        section.allow(_FAMILY_KEYS, _setting_names(METHODS))
        methods = section.chosen("method", METHODS)
        corpora = section.chosen("corpus", self._corpora, list(self._corpora))
        if not corpora:
            raise self._top.error("corpora", "a study needs at least one [corpora.NAME] table")
        known = (name for method in methods for name in METHODS[method].settings.names())
        section.allow(_FAMILY_KEYS, set(known) - {"seed"})
        return [
            self._family(section, method, self._corpora[corpus], names_corpus=len(corpora) > 1)
            for method, corpus in product(methods, corpora)
        ]

    def _family(
        self, section: Section, method: str, corpus: CorpusEntry, *, names_corpus: bool
    ) -> Family:
        settings = METHODS[method].settings
        common = _pick_options(self._common, self._common.values, settings)
        keys = [key for key in section.values if key in settings.names()]
        tests = section.chosen("tasks", self._test_names, []) or None
        rows = []
        for point in _grid_points(section, keys):
            varied = [
                _describe_setting(key, point[key]) for key in keys if len(section.several(key)) > 1
            ]
            details = ", ".join([corpus.name, *varied] if names_corpus else varied)
            name = section.get("name", str, method) + (f" ({details})" if details else "")
            options = (
                common | _pick_options(section, point, settings) | self._quick_options(settings)
            )
            rows.append(Row(name, method, corpus, options, tests))
        return Family(rows, self._tuning(section, settings))

    def _corpus(self, name: str, section: Section) -> CorpusEntry:
        section.allow(["files", "langs", "limit"], CorpusSettings.names())
        limit = section.get("limit", int, QUICK_LIMIT if self._quick else None)
        if limit is not None and limit < 1:
            raise section.error("limit", "must be at least 1")
        options = _pick_options(section, section.values, CorpusSettings)
        langs = ",".join(section.several("langs", str, [])) or None
        return CorpusEntry(name, section.paths("files"), langs, limit, options)

    def _test(self, section: Section, name: str, more_keys: list[str]) -> Test:
        if "task" not in section.values:
            section.allow(_TEST_KEYS, more_keys, _setting_names(TASKS))
        section.get("task", str)
        settings = TASKS[task := section.chosen("task", TASKS)[0]].settings
        section.allow(_TEST_KEYS, more_keys, settings.names())
        options = _pick_options(section, section.values, settings) | self._quick_options(settings)
        langs = section.get("from", str, None), section.get("to", str, None)
        return Test(name, task, section.paths("data"), *langs, options)

    def _tuning(self, section: Section, settings: type[Settings]) -> Tuning | None:
        if section.get("tune", str, None) is None:
            return None
        (name,) = section.chosen("tune", self._tunings)
        if not (kept := _apply_quick([self._tunings[name]], self._quick)):
            return None
        test, choose = self._test(kept[0], name, ["choose", "by"]), kept[0].child("choose")
        if not choose.values:
            raise kept[0].error("choose", "name the settings to choose among, such as window")
        choose.allow(settings.names())
        choices = [
            _pick_options(choose, point, settings) for point in _grid_points(choose, choose.values)
        ]
        self._development_sets[_scored_set(test)] = kept[0]
        return Tuning(
            test,
            choices[: QUICK_CHOICES if self._quick else None],
            kept[0].get("by", str, MAIN_FIGURE),
        )

    def _quick_options(self, settings: type[Settings]) -> Options:
        return _pick_options(self._top, QUICK_SETTINGS if self._quick else {}, settings)


def _describe_setting(key: str, value: object) -> str:
    return value if isinstance(value, str) else f"{key} {value}"


def _scored_set(test: Test) -> tuple[Path, object]:
    """Identify what a test scores: its last file, and the split that a setting picks of it."""
    return Path(split_label(test.data[-1])[1]).resolve(), test.options.get("split", "test")
