"""Reads the claims that a study is to judge, and the published figures to show beside its own."""

import math
from collections.abc import Collection
from dataclasses import replace

from isogloss.study.plan import BEATS, DOES_NOT_BEAT, VARIES_LESS, Claim, Row, Side
from isogloss.study.sections import Section

RELATIONS = (BEATS, DOES_NOT_BEAT, VARIES_LESS)


def read_claim(section: Section, rows: list[Row], tests: list[str]) -> Claim:
    section.allow(["text", "subject", "relation", "other", "margin"])
    names = {name for row in rows for name in (row.method, row.name)}
    subject = _side(section.child("subject"), names, tests, None)
    relation, other = section.chosen("relation", RELATIONS, BEATS)[0], section.values.get("other")
    if isinstance(other, dict) or relation == VARIES_LESS:
        section.get("other", dict)
        other = _side(section.child("other"), names, tests, subject)
        if len(other.tests) != len(subject.tests):
            raise section.error("other", "it needs as many tasks as the subject has")
    else:
        other = section.get("other", float)
    text, margin = section.get("text", str), section.get("margin", float, 0)
    return Claim(text, subject, relation, other, margin)


def _side(section: Section, names: Collection[str], tests: list[str], like: Side | None) -> Side:
    """What the other side leaves out is as in the subject."""
    copies = [own for _, own in section.copies()]
    if like:
        given = {"methods": like.methods, "figure": like.figure}
        copies = [replace(own, values=given | dict(own.values)) for own in copies]
    copies[0].allow(["methods", "tasks", "figure"])
    if like and "tasks" not in section.values:
        chosen = like.tests
    else:
        chosen = [name for own in copies for name in own.chosen("tasks", tests)]
    return Side(copies[0].chosen("methods", names), chosen, copies[0].get("figure", str, "score"))


def read_published(
    sections: list[Section], rows: list[Row], tests: list[str]
) -> dict[tuple[str, str, str], float]:
    """A row has a figure for each task, or `nan` where the paper gives none."""
    published: dict[tuple[str, str, str], float] = {}
    for section in sections:
        section.allow(["tasks", "figure", "rows"])
        names, figure = section.chosen("tasks", tests), section.get("figure", str, "score")
        (table := section.child("rows")).allow(row.name for row in rows)
        for row in table.values:
            if len(values := table.several(row, float)) != len(names):
                raise table.error(row, f"give {len(names)} figures, one for each task")
            cells = zip(names, values, strict=True)
            published |= {(row, test, figure): own for test, own in cells if not math.isnan(own)}
    return published
