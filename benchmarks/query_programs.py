"""`query_programs.py NAME ARGUMENT...` runs a user's program, which suits the release as well."""

import sys
from contextlib import suppress
from pathlib import Path

import isogloss


def search_singly(model: str, index: str, topics: str) -> None:
    loaded = isogloss.Index.load(index, model)
    for line in Path(topics).read_text("utf-8").splitlines():
        loaded.search(line.split("\t")[1], source="en")


def search_batch(model: str, index: str, topics: str) -> None:
    isogloss.Index.load(index, model).search_topics(topics, source="en")


def translate_singly(model: str, words: str) -> None:
    space = isogloss.load(model)
    for word in Path(words).read_text("utf-8").split():
        with suppress(isogloss.IsoglossError):
            space.translate(word, source="en")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
