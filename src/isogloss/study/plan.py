"""What a study trains, scores and shows."""

from dataclasses import dataclass, field
from typing import Any

Options = dict[str, Any]

PATH_SETTINGS = ("links", "dictionary", "tag_dictionary", "dev_dictionary", "parallel", "dev")
MAIN_FIGURE = "score"
BEATS = "beats"
DOES_NOT_BEAT = "does not beat"
VARIES_LESS = "varies less than"


@dataclass(frozen=True)
class CorpusEntry:
    name: str
    files: list[str]
    langs: str | None
    limit: int | None
    """Of the pairs of each source, or of concepts."""
    options: Options


@dataclass(frozen=True)
class Test:
    name: str
    task: str
    data: list[str]
    source: str | None
    target: str | None
    options: Options
    tuning: "Tuning | None" = None
    not_run: str | None = None
    """The reason."""


@dataclass(frozen=True)
class Tuning:
    test: Test
    """On development data."""
    choices: list[Options]
    figure: str
    """That of the test by which to choose."""


@dataclass(frozen=True)
class Row:
    """One method, with one value of each setting, on one corpus."""

    name: str
    method: str
    corpus: CorpusEntry
    options: Options
    tests: list[str] | None = None
    """The names of the only tests that it takes."""


@dataclass(frozen=True)
class Family:
    """The rows of one grid. What is tuned on the first serves them all."""

    rows: list[Row]
    tuning: Tuning | None


@dataclass(frozen=True)
class Column:
    heading: str
    test: str
    figure: str = MAIN_FIGURE


@dataclass(frozen=True)
class Display:
    """A table or a figure."""

    title: str
    kind: str
    rows: list[str]
    columns: list[Column] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    source: str | None = None
    target: str | None = None
    options: Options = field(default_factory=dict)
    note: str = ""


@dataclass(frozen=True)
class ClaimSide:
    """One side of a claim. Of a method with several rows, the best counts."""

    methods: list[str]
    """Names of methods or of rows."""
    tests: list[str]
    figure: str = MAIN_FIGURE


@dataclass(frozen=True)
class Claim:
    text: str
    subject: ClaimSide
    relation: str
    other: ClaimSide | float
    margin: float
    """A smaller difference counts as none."""


@dataclass(frozen=True)
class Plan:
    title: str
    seeds: list[int]
    baselines: list[str]
    families: list[Family]
    tests: list[Test]
    tables: list[Display]
    figures: list[Display]
    claims: list[Claim]
    published: dict[tuple[str, str, str], float]
    """By row, test and figure."""
    note: str
    is_quick: bool

    @property
    def rows(self) -> list[Row]:
        return [row for family in self.families for row in family.rows]
