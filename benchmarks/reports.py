"""The annual reports, as folders of documents and as models of earlier years."""

import json
from collections.abc import Iterable
from pathlib import Path

from benchmarks.harness import WORK, lines_of, written
from benchmarks.models import kept

FIRST_YEAR = 2015


def reports(year: int) -> list[dict]:
    return [json.loads(line) for line in lines_of(f"reports/{year}.jsonl")]


def folder(name: str, texts: Iterable[str]) -> Path:
    for number, text in enumerate(texts):
        written(f"reports/{name}/{number:02}.md", [text])
    return WORK / "reports" / name


def folders(years: range) -> list[Path]:
    """Write the reports of some years in English, and in Chinese."""
    texts = [report for year in years for report in reports(year)]
    name = f"{years[0]}-{years[-1]}"
    return [folder(f"{name}/{lang}", (text[lang] for text in texts)) for lang in ("en", "zh")]


def model_before(year: int) -> Path:
    sides = folders(range(FIRST_YEAR, year))
    return kept(f"reports-before-{year}", *sides, "--pair", "--langs", "en,zh")
