from collections import Counter

import numpy as np
from scipy import sparse

from isogloss.aligners.joint import associations
from isogloss.aligners.joint.associations import Associations
from isogloss.aligners.joint.morphology import Morphology
from isogloss.aligners.joint.spelling import long_stem, short_stem
from isogloss.aligners.word_pairs import distinct_pairs
from isogloss.core.arrays import owners_of

PAIRS = [
    ("walk walking walked walkers", "гулять гуляли 散步"),
    ("walking talking talked", "говорить говорили гуляли 散心 脚步"),
]


def plain_ratio(links, tokens, given, word):
    def smoothed(name, prior, fallback):
        row = {pair: count for pair, count in links.items() if name(pair[0]) == name(given)}
        count = sum(count for pair, count in row.items() if name(pair[1]) == name(word))
        count *= count / (count + associations.DISCOUNT)
        chance = Counter(map(name, tokens))[name(word)] / len(tokens)
        return (count / chance + prior * fallback) / (sum(row.values()) + prior)

    stems = np.mean(
        [smoothed(stem, associations.STEM_PRIOR, 1) for stem in (short_stem, long_stem)]
    )
    return (smoothed(str, associations.WORD_PRIOR, stems) + stems) / 2


def test_ratios_match_a_plain_version(sharded):
    shards, (first, second) = sharded(PAIRS)
    random = np.random.default_rng(0)
    counts = (random.random((len(first), len(second)), np.float32) * 6 - 3).clip(0)
    links = {(first.keys[e], second.keys[f]): count for (e, f), count in np.ndenumerate(counts)}
    reverse = {pair[::-1]: count for pair, count in links.items()}
    first_tokens, second_tokens = (" ".join(side).split() for side in zip(*PAIRS, strict=True))

    *_, pairs = distinct_pairs(shards.bitext, len(second))
    expected = [
        (plain_ratio(links, second_tokens, e, f), plain_ratio(reverse, first_tokens, f, e))
        for e, f in zip(
            np.take(first.keys, pairs.firsts[owners_of(pairs.starts)]).tolist(),
            np.take(second.keys, pairs.seconds).tolist(),
            strict=True,
        )
    ]
    morphology = Morphology((first, second))
    found = Associations(sparse.csr_array(counts), morphology).ratios(
        pairs, morphology.likenesses(pairs)
    )
    np.testing.assert_allclose(found, expected, rtol=1e-5)
