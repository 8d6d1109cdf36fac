"""Reads the claims that a study is to judge, and the published figures that it is to show."""

import math
from collections.abc import Collection
from dataclasses import replace

from isogloss.study.plan import (
    BEATS,
    DOES_NOT_BEAT,
    MAIN_FIGURE,
    VARIES_LESS,
    Claim,
    ClaimSide,
    Row,
)
from isogloss.study.sections import Section

RELATIONS = (BEATS, DOES_NOT_BEAT, VARIES_LESS)


def read_claim(section: Section, rows: list[Row], tests: list[str]) -> Claim:
    section.allow(["text", "subject", "relation", "other", "margin"])
    names = {name for row in rows for name in (row.method, row.name)}
    subject = _read_side(section.child("subject"), names, tests, None)
    relation, other = section.chosen("relation", RELATIONS, BEATS)[0], section.values.get("other")
    if isinstance(other, dict) or relation == VARIES_LESS:
        section.get("other", dict)
        other = _read_side(section.child("other"), names, tests, subject)
        if len(other.tests) != len(subject.tests):
            raise section.error("other", "it needs as many tasks as the subject has")
    else:
        other = section.get("other", float)
    text, margin = section.get("text", str), section.get("margin", float, 0)
    return Claim(text, subject, relation, other, margin)


def _read_side(
    section: Section, names: Collection[str], tests: list[str], subject: ClaimSide | None
) -> ClaimSide:
    """Read one side of a claim. What the other side leaves out is as in the `subject`."""
    copies = [copy for _, copy in section.copies()]
    first = copies[0]
    first.allow(["methods", "tasks", "figure"])
    if subject:
        defaults = {"methods": subject.methods, "figure": subject.figure}
        first = replace(first, values={**defaults, **first.values})
    if subject and "tasks" not in section.values:
        chosen = subject.tests
    else:
        chosen = [name for copy in copies for name in copy.chosen("tasks", tests)]
    return ClaimSide(first.chosen("methods", names), chosen, first.get("figure", str, MAIN_FIGURE))


def read_published(
    sections: list[Section], rows: list[Row], tests: list[str]
) -> dict[tuple[str, str, str], float]:
    """Read each row's figure for each task, which is `nan` where the paper gives none."""
    published: dict[tuple[str, str, str], float] = {}
    for section in sections:
        section.allow(["tasks", "figure", "rows"])
        names, figure = section.chosen("tasks", tests), section.get("figure", str, MAIN_FIGURE)
        (table := section.child("rows")).allow(row.name for row in rows)
        for row in table.values:
            if len(values := table.several(row, float)) != len(names):
                raise table.error(row, f"give {len(names)} figures, one for each task")
            for test, value in zip(names, values, strict=True):
                if not math.isnan(value):
                    published[row, test, figure] = value
    return published
