import lzma
import re
from itertools import islice

import numpy as np
import pytest
from gensim.models import Word2Vec

import isogloss

LANGS = "en", "es"
SETTINGS = {"window": 40, "negative": 15, "epochs": 5}


def centred_cosines(vectors):
    vectors = vectors - np.mean(vectors, axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]


@pytest.mark.parametrize(("method", "langs"), [("concat", LANGS), ("mono", LANGS[:1])])
def test_a_wide_window_learns_gensims_space_with_few_negatives_or_many(data, method, langs):
    with lzma.open(data / "parallel/en-es/europarl.tsv.xz", "rt", encoding="utf-8") as lines:
        pairs = [
            [re.findall("[a-záéíóúñü]+", side) for side in line.lower().split("\t")]
            for line in islice(lines, 1500)
        ]
    joined = [
        [f"{lang}:{word}" for lang in langs for word in sides[lang]]
        for sides in (dict(zip(LANGS, pair, strict=True)) for pair in pairs)
    ]
    # gensim counts its languages together, where our threshold is for each.
    sample = 1e-3 / len(langs)
    peer = Word2Vec(joined, sg=1, vector_size=32, sample=sample, workers=1, **SETTINGS).wv
    keys = peer.index_to_key[:500]

    def agreement(**options):
        texts = [tuple(map(" ".join, pair)) for pair in pairs]
        options |= SETTINGS | {"method": method, "dim": 32, "threads": 1}
        space = isogloss.train(texts, langs=LANGS, pretokenized=True, **options)
        ours = np.array([space[lang][word] for lang, word in (key.split(":") for key in keys)])
        return np.corrcoef(centred_cosines(ours), centred_cosines(peer[keys]))[0, 1]

    few, many = agreement(shared_negatives=16), agreement(shared_negatives=256)
    # An update that clips the steps of its negatives agrees by under .4 at 16.
    assert min(few, many) > 0.68
    assert abs(few - many) < 0.12
