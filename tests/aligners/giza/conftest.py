import lzma
from itertools import islice

import pytest


@pytest.fixture(scope="session")
def captions(data):
    """A few hundred short English and German sentence pairs, tokenised."""
    with lzma.open(data / "parallel/en-de/multi30k.tsv.xz", "rt", encoding="utf-8") as lines:
        pairs = [line.casefold().replace(".", " .").split("\t") for line in islice(lines, 400)]
    return [[" ".join(side.split()) for side in pair] for pair in pairs]
