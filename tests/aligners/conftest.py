import pytest

from isogloss.aligners.shards import Shards
from isogloss.corpus.encoding import encode
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources


@pytest.fixture
def sharded(run):
    """Turns pairs of tokenised sentences into an aligner's shards and vocabularies."""

    def encode_pairs(pairs):
        settings = CorpusSettings(pretokenized=True)
        corpus = encode(open_sources(pairs, "en,de", settings), settings, run)
        return Shards(corpus.bitexts[0]), tuple(corpus.vocabularies.values())

    return encode_pairs
