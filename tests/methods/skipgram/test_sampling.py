import numpy as np
import pytest
from gensim.models import Word2Vec

from isogloss.core.arrays import owners_of
from isogloss.methods.skipgram.alias import AliasTable
from isogloss.methods.skipgram.sampling import Sampler, keep_chances
from tests.toy import sentences, vocabulary


@pytest.mark.parametrize("weights", [[1], [1, 1, 1], [90, 5, 3, 1, 1], [1, 30, 0, 28, 2, 29, 10]])
def test_alias_draws_follow_the_weights(weights):
    drawn = AliasTable(np.array(weights, float)).draw((400, 500), np.random.default_rng(0))
    shares = np.bincount(drawn.ravel(), minlength=len(weights)) / drawn.size
    np.testing.assert_allclose(shares, np.divide(weights, sum(weights)), atol=0.004)


def test_subsampling_chances_are_gensims():
    counts = {"a": 9000, "b": 700, "c": 40, "d": 5}
    peer = Word2Vec(sample=1e-3, min_count=1, vector_size=1)
    peer.build_vocab_from_freq(counts)
    expected = [peer.wv.get_vecattr(word, "sample_int") / 2**32 for word in counts]
    np.testing.assert_allclose(keep_chances(np.array([*counts.values()]), 1e-3), expected, 1e-6)


def test_rare_words_are_dropped_and_the_rest_become_rows_of_their_language():
    sampler = Sampler({"en": vocabulary("en", "ab"), "de": vocabulary("de", "xyz")}, 0)
    sample = sampler.subsample("de", sentences([0, 7, 2], [3], [1]), np.random.default_rng(0))
    assert sample.kept.tokens.tolist() == [2, 4, 3]
    assert sample.kept.starts.tolist() == [0, 2, 2, 3]
    pairs = owners_of(sample.original.starts)
    assert sample.places(np.arange(len(pairs)), pairs).tolist() == [0, 0.5, 1, -0.5, 0]
