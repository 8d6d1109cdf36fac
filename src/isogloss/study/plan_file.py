"""Reads a study file. All that can be checked before training is checked here."""

import math
import os
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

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
QUICK_SETTINGS = {"dim": 24, "epochs": 2, "passes": 1}

_TOP_KEYS = "title", "seeds", "baselines", "variables", "settings", "note"
_SECTIONS = "each", "corpora", "tunings", "methods", "tasks", "tables", "figures"
_CLAIM_SECTIONS = "claims", "published"
_TEST_KEYS = "task", "data", "from", "to"


def read_plan(path: StrPath, *, quick: bool = False) -> Plan:
    top = _top_section(Path(path), quick)
    top.allow(_TOP_KEYS, _SECTIONS, _CLAIM_SECTIONS)
    reader = _Reader(top, quick)
    tests = list(map(reader.test, _kept(top.listed("tasks"), quick)))
    names = [test.name for test in tests]
    _distinct(top, "tasks", [(name,) for name in names])
    families = [
        own for each in _kept(top.listed("methods"), quick) for own in reader.families(each)
    ]
    rows = [row for family in families for row in family.rows]
    # Models that take different tasks may share a row of the tables.
    _distinct(top, "methods", [(row.name, test) for row in rows for test in row.tests or names])
    for test in tests:
        if test.data and (tuning := reader.development_sets.get(_scored_set(test))):
            raise tuning.error("data", f"this is the test set of {test.name!r}; tune on other data")
    everything = [Column(name, name) for name in names]
    whole = Display("Scores", "scores", list(dict.fromkeys(row.name for row in rows)), everything)
    tables = [read_table(own, rows, names) for own in _kept(top.listed("tables"), quick)]
    figures = [read_figure(own, rows, names) for own in _kept(top.listed("figures"), quick)]
    # A quick run lacks some of the rows and tasks that were published.
    if (sections := top.listed("published")) and quick:
        published = _published_for(rows, read_plan(path))
    else:
        published = read_published(sections, rows, names)
    caption = " (quick run)" * quick
    return Plan(
        top.get("title", str, Path(path).stem) + caption,
        list(dict.fromkeys(top.several("seeds", int, 1)))[: 1 if quick else None],
        top.chosen("baselines", {row.method for row in rows}, rows[0].method),
        families,
        tests,
        [replace(own, title=own.title + caption) for own in tables or [whole]],
        [replace(own, title=own.title + caption) for own in figures],
        [read_claim(own, rows, names) for own in _kept(top.listed("claims"), quick)],
        published,
        top.get("note", str, ""),
        quick,
    )


def _published_for(rows: list[Row], full: Plan) -> dict[tuple[str, str, str], float]:
    """A row of a quick run may have a shorter name, since its grid has fewer points."""
    names = {
        long.name: short.name
        for long, short in product(full.rows, rows)
        if (long.method, long.corpus.name) == (short.method, short.corpus.name)
        and long.options | QUICK_SETTINGS == short.options | QUICK_SETTINGS
    }
    cells = full.published.items()
    return {(names.get(row, row), test, figure): own for (row, test, figure), own in cells}


def _top_section(path: Path, quick: bool) -> Section:
    try:
        top = Section(tomllib.loads("\n".join(InputFile(path).lines())), path)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise IsoglossError(f"{path} is not TOML: {error}") from None
    if top.values.get("quick") is False:
        raise top.error("quick", "must be a table of the keys to replace")
    (top,) = _kept([top], quick)
    variables, each = _variables(top.child("variables")), top.child("each")
    lists = {name: list(map(_texts, _kept(each.listed(name), quick))) for name in each.values}
    # A path from the environment counts from the working folder, not from the file.
    given = {name: str(Path(own).absolute()) for name in variables if (own := os.environ.get(name))}
    return replace(top, variables=variables | given, lists=lists)


def _variables(section: Section) -> dict[str, str]:
    """A list names several paths, of which the first that exists is taken."""
    choices = {name: section.several(name, str) for name in section.values}
    return {
        name: next((own for own in paths if (section.file.parent / own).exists()), paths[0])
        for name, paths in choices.items()
    }


def _texts(section: Section) -> dict[str, str]:
    return {name: section.get(name, str) for name in section.values}


def _kept(sections: list[Section], quick: bool) -> list[Section]:
    """In a quick study, `quick = false` drops a table, and `quick = {…}` changes it."""
    kept = []
    for section in sections:
        values = dict(section.values)
        if values.pop("quick", None) is not False:
            changes = section.child("quick").values
            kept.append(replace(section, values=values | dict(changes if quick else {})))
        elif not quick:
            kept.append(replace(section, values=values))
    return kept


def _distinct(top: Section, key: str, names: Sequence[tuple[str, ...]]) -> None:
    if not names:
        raise top.error(key, f"a study needs at least one [[{key}]] table")
    (name, *_), times = Counter(names).most_common(1)[0]
    if times > 1:
        raise top.error(key, f"two are called {name!r}; tell them apart with `name`")


def _grid(section: Section, keys: Iterable[str]) -> list[Options]:
    values = {key: section.several(key) for key in keys}
    if math.prod(map(len, values.values())) > MOST_ROWS:
        raise section.error(next(iter(values)), f"the grid has over {MOST_ROWS:,} points")
    return [dict(zip(values, point, strict=True)) for point in product(*values.values())]


def _checked(section: Section, options: Mapping[str, object], settings: type[Settings]) -> Options:
    """Those of the options that `settings` has, with their paths resolved."""
    own = {key: value for key, value in options.items() if key in settings.names()}
    for key, value in own.items():
        with section.blaming(key):
            settings.pick({key: value})
    return own | {key: section.path(key, str(own[key])) for key in PATH_SETTINGS if key in own}


class _Reader:
    def __init__(self, top: Section, quick: bool) -> None:
        self._top, self._quick = top, quick
        self._common = top.child("settings")
        self._common.allow(*(own.names() for own in METHODS.settings()))
        self._corpora = {
            name: self._corpus(name, kept)
            for name, section in top.named("corpora").items()
            for kept in _kept([section], quick)
        }
        self._tunings = top.named("tunings")
        self._test_names = [
            str(own.values.get("name", own.values.get("task"))) for own in top.listed("tasks")
        ]
        self.development_sets: dict[tuple[Path, object], Section] = {}

    def test(self, section: Section) -> Test:
        name = section.get("name", str, None) or section.get("task", str, "")
        own_keys = ["name", "tune", "not_run"]
        if reason := section.get("not_run", str, None):
            section.allow(_TEST_KEYS, own_keys, *(own.names() for own in TASKS.settings()))
            return Test(name, section.chosen("task", TASKS)[0], [], None, None, {}, None, reason)
        test = self._test(section, name, own_keys)
        tuning = self._tuning(section, TASKS[test.task].settings)
        if tuning and tuning.test.task != test.task:
            raise section.error("tune", f"this tuning is for {tuning.test.task}, not {test.task}")
        return replace(test, tuning=tuning)

    def families(self, section: Section) -> list[Family]:
        """One for each method and corpus."""
        own_keys = "name", "method", "corpus", "tune", "tasks"
        section.allow(own_keys, *(own.names() for own in METHODS.settings()))
        methods = section.chosen("method", METHODS)
        corpora = section.chosen("corpus", self._corpora, list(self._corpora))
        if not corpora:
            raise self._top.error("corpora", "a study needs at least one [corpora.NAME] table")
        known = (name for method in methods for name in METHODS[method].settings.names())
        section.allow(own_keys, set(known) - {"seed"})
        return [
            self._family(section, method, self._corpora[corpus], names_corpus=len(corpora) > 1)
            for method, corpus in product(methods, corpora)
        ]

    def _family(
        self, section: Section, method: str, corpus: CorpusEntry, *, names_corpus: bool
    ) -> Family:
        settings = METHODS[method].settings
        common = _checked(self._common, self._common.values, settings)
        keys = [key for key in section.values if key in settings.names()]
        tests = section.chosen("tasks", self._test_names, []) or None
        rows = []
        for point in _grid(section, keys):
            varied = [_shown(key, point[key]) for key in keys if len(section.several(key)) > 1]
            details = ", ".join([corpus.name] * names_corpus + varied)
            name = section.get("name", str, method) + f" ({details})" * bool(details)
            options = common | _checked(section, point, settings) | self._shortcuts(settings)
            rows.append(Row(name, method, corpus, options, tests))
        return Family(rows, self._tuning(section, settings))

    def _corpus(self, name: str, section: Section) -> CorpusEntry:
        section.allow(["files", "langs", "limit"], CorpusSettings.names())
        limit = section.get("limit", int, QUICK_LIMIT if self._quick else None)
        if limit is not None and limit < 1:
            raise section.error("limit", "must be at least 1")
        options = _checked(section, section.values, CorpusSettings)
        langs = ",".join(section.several("langs", str, [])) or None
        return CorpusEntry(name, section.paths("files"), langs, limit, options)

    def _test(self, section: Section, name: str, more_keys: list[str]) -> Test:
        if "task" not in section.values:
            section.allow(_TEST_KEYS, more_keys, *(own.names() for own in TASKS.settings()))
        section.get("task", str)
        settings = TASKS[task := section.chosen("task", TASKS)[0]].settings
        section.allow(_TEST_KEYS, more_keys, settings.names())
        options = _checked(section, section.values, settings) | self._shortcuts(settings)
        langs = section.get("from", str, None), section.get("to", str, None)
        return Test(name, task, section.paths("data"), *langs, options)

    def _tuning(self, user: Section, settings: type[Settings]) -> Tuning | None:
        if user.get("tune", str, None) is None:
            return None
        (name,) = user.chosen("tune", self._tunings)
        if not (kept := _kept([self._tunings[name]], self._quick)):
            return None
        test, choose = self._test(kept[0], name, ["choose", "by"]), kept[0].child("choose")
        if not choose.values:
            raise kept[0].error("choose", "name the settings to choose among, such as window")
        choose.allow(settings.names())
        choices = [_checked(choose, point, settings) for point in _grid(choose, choose.values)]
        self.development_sets[_scored_set(test)] = kept[0]
        return Tuning(test, choices[: 2 if self._quick else None], kept[0].get("by", str, "score"))

    def _shortcuts(self, settings: type[Settings]) -> Options:
        return _checked(self._top, QUICK_SETTINGS if self._quick else {}, settings)


def _shown(key: str, value: object) -> str:
    return value if isinstance(value, str) else f"{key} {value}"


def _scored_set(test: Test) -> tuple[Path, object]:
    """The last file is the one that is scored, unless a setting picks a part of it."""
    return Path(split_label(test.data[-1])[1]).resolve(), test.options.get("split", "test")
