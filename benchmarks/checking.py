"""What `check` finds: faults planted in reports and news, real faults, and its time."""

import csv
import random
import sys
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import cycle, pairwise

import numpy as np
import regex
from sklearn.metrics import roc_auc_score

import isogloss
from benchmarks import harness
from benchmarks.faults import Planted, negation, plant, space_in, stretch
from benchmarks.harness import lines_of, report, run_parts
from benchmarks.models import raw_model
from benchmarks.reports import folder, folders, model_before, reports
from benchmarks.test_sets import news
from isogloss.text.sentences import sentence_spans

DIRECTIONS = {2022: ("zh", "en"), 2023: ("en", "zh")}
KINDS = "omitted sentence", "omitted clause", "added sentence", "added clause", "numbers"
ALARMS = {"omitted", "added", "numbers", "negation", "untranslated", "repeated"}
ONLY = ",".join([*ALARMS, "language"])
SHORTEST_CLAUSE = {"en": 40, "zh": 12}
"""In characters."""
CHECK = """
import sys, isogloss
isogloss.check(*sys.argv[1:3], langs="en,zh", model=sys.argv[3], threads=1)
"""
"""The command itself would exit with status 1, for its findings."""


def _paragraphs(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _letters(text: str) -> str:
    return regex.sub(r"[\W_]+", "", text)


def _part(text: str, kind: str, lang: str, draw: random.Random) -> tuple[int, int] | None:
    """Draw a sentence or a clause, if there is more to the text."""
    if kind.endswith("sentence"):
        return draw.choice(spans) if len(spans := sentence_spans(text, lang)) > 1 else None
    span = stretch(text, "clause", draw)
    return span if span and span[1] - span[0] >= SHORTEST_CLAUSE[lang] else None


def _spoil(text: str, kind: str, other: str, lang: str, draw: random.Random) -> tuple[str, str]:
    """Give a paragraph with a fault if it can have one, and any words that were put in."""
    if kind == "numbers":
        return regex.sub(r"[1-9]", lambda digit: str(int(digit[0]) % 9 + 1), text, count=1), ""
    if not (span := _part(text, kind, lang, draw)):
        return text, ""
    if kind.startswith("omitted"):
        return text[: span[0]] + text[span[1] :], ""
    if not (taken := _part(other, kind, lang, draw)):
        return text, ""
    new = other[slice(*taken)].strip()
    return text[: span[0]] + new + space_in(new) + text[span[0] :], new


def planted_in_reports(year: int, langs: tuple[str, str]) -> None:
    """Plant a fault in every third paragraph that can have it, with words from another report."""
    sources, targets = ([_paragraphs(text[lang]) for text in reports(year)] for lang in langs)
    draw, kinds, faults = random.Random(year), cycle(KINDS), []
    spoilt, kind = [list(text) for text in targets], next(kinds)
    for number, (source, target) in enumerate(zip(sources, spoilt, strict=True)):
        last = -3
        for at, text in enumerate(target if len(source) == len(target) else ()):
            changed, new = _spoil(text, kind, draw.choice(targets[number - 1]), langs[1], draw)
            if changed != text and at >= last + 3 and len(text) > 40:
                faults.append((kind, _letters(source[at]), _letters(changed), new))
                target[at], last, kind = changed, at, next(kinds)
    original, faithful, faulty = (
        folder(f"{year}/{name}", map("\n\n".join, texts))
        for name, texts in (("source", sources), ("faithful", targets), ("faulty", spoilt))
    )
    options = {"langs": langs, "model": model_before(year), "only": ONLY, "threads": 1}
    findings, results = isogloss.check(original, faulty, **options), defaultdict(list)
    for kind, source, target, new in faults:
        hits = [
            found.text
            for found in findings
            if kind.startswith(found.problem)
            and (_is_within(found.source, source) or _is_within(found.target, target))
        ]
        results[kind].append(bool(hits))
        if kind == "added clause" and hits:
            overlaps = (SequenceMatcher(None, _letters(hit), _letters(new)).ratio() for hit in hits)
            results["added words marked"].append(max(overlaps) >= 0.7)
    for name, are_found in sorted(results.items()):
        report(f"{year}, {name}", np.mean(are_found), beside=f"of {len(are_found)}")
    alarms = sum(found.problem in ALARMS for found in isogloss.check(original, faithful, **options))
    report(f"{year}, alarms in 100 paragraphs", 100 * alarms / sum(map(len, sources)), at_most=3)


def _is_within(sentence: str, letters: str) -> bool:
    return len(_letters(sentence)) > 5 and _letters(sentence) in letters


def planted() -> None:
    for year, langs in DIRECTIONS.items():
        planted_in_reports(year, langs)


def _confidences(pairs: list, langs: tuple[str, str], model: object) -> dict[str, np.ndarray]:
    """Give each pair's highest confidence, by problem."""
    highest = defaultdict(lambda: np.zeros(len(pairs)))
    for found in isogloss.check(
        pairs, langs=langs, model=model, min_confidence=0, only=ONLY, threads=1
    ):
        of_problem, row = highest[found.problem], int(found.id) - 1
        of_problem[row] = max(of_problem[row], found.confidence)
    return highest


def real() -> None:
    rows = list(csv.DictReader(lines_of("faulty-translations/de-en.csv")))
    found = _confidences([(row["src"], row["mt"]) for row in rows], ("de", "en"), raw_model("de"))
    invented = np.maximum(found["added"], found["repeated"])
    for name, columns, scores in (
        ("invented content", ("repetitions", "strong-unsupport", "full-unsupport"), invented),
        ("omissions", ("omission",), found["omitted"]),
    ):
        labels = [any(row[column] == "1" for column in columns) for row in rows]
        report(f"real {name}, AUC", roc_auc_score(labels, scores), at_least=0.92)


def negations() -> None:
    """Take the negation out of every other translation that has just one."""
    for lang in ("de", "sv"):
        langs, pairs = ("en", lang), zip(news("en"), news(lang), strict=True)
        rows = [
            (row % 2 == 0 and negation(pair, 0, langs)) or Planted(pair)
            for row, pair in enumerate(pairs)
        ]
        are_changed = np.array([bool(row.problem) for row in rows])
        found = _confidences([row.pair for row in rows], langs, raw_model(lang))["negation"] >= 0.5
        report(f"lost negations found, {lang}", found[are_changed].mean(), at_least=0.85)
        report("  false alarms", found[~are_changed].mean(), at_most=0.01)


def calibration() -> None:
    """Compare the confidences with the share of findings that were planted."""
    langs, problems = ("en", "de"), ("omitted", "added")
    rows = plant(list(zip(*map(news, langs), strict=True)), langs, 0.12, seed=1)
    found = _confidences([row.pair for row in rows], langs, raw_model("de"))
    confidence = np.concatenate([found[problem] for problem in problems])
    truth = np.array([row.problem == problem for problem in problems for row in rows])
    for low, high in pairwise((0, 0.05, 0.2, 0.5, 0.9, 1)):
        inside = (confidence > low) & (confidence <= high)
        mean = f"of {inside.sum()}, whose mean confidence is {confidence[inside].mean():.3f}"
        report(f"planted, at a confidence of {low} to {high}", truth[inside].mean(), beside=mean)


def time() -> None:
    for years in (range(2023, 2024), range(2020, 2024)):
        words = sum(len(text["en"].split()) for year in years for text in reports(year))
        cost = harness.measure(sys.executable, "-c", CHECK, *folders(years), model_before(2022))
        report(f"CPU seconds for {words:,} words", cost.cpu_seconds)


PARTS = [planted, real, negations, calibration, time]


def main() -> None:
    run_parts(PARTS, ())


if __name__ == "__main__":
    run_parts(PARTS, sys.argv[1:])
