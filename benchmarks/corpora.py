"""Corpora that are tokenised once, so that every peer gets the same tokens."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import opencc
import rjieba

from benchmarks.harness import DATA, WORK, lines_of, written
from isogloss.formats.files import InputFile

LONGEST = 100
"""Pairs with more words on a side are left out."""
GOLD = {"zh": "zhen", "fr": "enfr"}
simplified = opencc.OpenCC("t2s").convert


def parallel_files(lang: str) -> list[Path]:
    """List the TED talks for Chinese, and all the text for another language."""
    return sorted(DATA.glob(f"parallel/en-{lang}/{'ted-zhtw' if lang == 'zh' else '*'}.tsv*"))


def words_of(text: str, lang: str) -> list[str]:
    """Split a text into words in lower case and simplified script, with no punctuation."""
    if lang != "zh":
        return re.findall(r"\w+(?:['’]\w+)?" if lang == "en" else r"\w+", text.lower())
    return list(filter(re.compile(r"\w").search, rjieba.cut(simplified(text).lower())))


def _tokenised(lang: str) -> Iterator[str]:
    for line in chain.from_iterable(InputFile(file).lines() for file in parallel_files(lang)):
        sides = list(map(words_of, line.split("\t"), ("en", lang)))
        if all(sides) and max(map(len, sides)) <= LONGEST:
            yield " ||| ".join(map(" ".join, sides))


def corpus(lang: str) -> Path:
    path = WORK / lang / "train.txt"
    return path if path.exists() else written(f"{lang}/train.txt", list(_tokenised(lang)))


def with_gold_pairs(lang: str) -> Path:
    """Write the corpus after the gold pairs, with English on the left."""
    lines = lines_of(f"alignment/awesome-align/{GOLD[lang]}.src-tgt")
    rows = (line.lower().split("|||") for line in lines)
    gold = [" ||| ".join(map(str.strip, row[:: -1 if lang == "zh" else 1])) for row in rows]
    return written(f"{lang}/align.txt", [*gold, *InputFile(corpus(lang)).lines()])
