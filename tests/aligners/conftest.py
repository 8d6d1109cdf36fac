import re

import pytest
import rjieba

from isogloss.aligners.shards import Shards
from isogloss.corpus.encoding import encode
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources


@pytest.fixture(scope="session")
def split_pairs(demo_pairs):
    """Short real sentence pairs, with spaces between their tokens."""
    return [
        (" ".join(re.findall(r"\w+|\S", english.lower())), " ".join(rjieba.cut(chinese)))
        for english, chinese in demo_pairs
        if len(english) < 30 and not re.search("[ -~]", chinese)
    ][:1500]


@pytest.fixture
def sharded(run):
    """Turns pairs of tokenised sentences into an aligner's shards and vocabularies."""

    def encode_pairs(pairs):
        settings = CorpusSettings(pretokenized=True)
        corpus = encode(open_sources(pairs, "en,de", settings), settings, run)
        return Shards(corpus.bitexts[0]), tuple(corpus.vocabularies.values())

    return encode_pairs
