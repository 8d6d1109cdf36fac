from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy.special import digamma

from isogloss.aligners import fast_align
from isogloss.aligners.settings import AlignerSettings


def noisy_pairs(count):
    random = np.random.default_rng(0)
    for _ in range(count):
        words = random.zipf(1.3, random.integers(1, 12)) % 60
        order = np.argsort(np.arange(len(words)) + random.normal(0, 1.5, len(words)))
        translated = [f"f{word}" for word in words[order] if random.random() < 0.9]
        yield [f"e{word}" for word in words], [*translated, f"f{random.integers(70)}"]


def distances(n, m, j):
    return np.abs(np.arange(1, n + 1) / n - j / m)


def prior(n, m, j, tension):
    weights = np.exp(-tension * distances(n, m, j))
    return weights / weights.sum()


def plain_fast_align(pairs):
    """Each token's final posteriors, null first, and the final tension."""
    table, tension = defaultdict(lambda: 1.0), 4.0

    def posteriors(source, target):
        for j, word in enumerate(target):
            priors = [0.08, *0.92 * prior(len(source), len(target), j + 1, tension)]
            weights = np.array([table[picked, word] for picked in [None, *source]]) * priors
            yield j, word, weights / weights.sum()

    for update in range(4):
        counts, totals, distance = Counter(), Counter(), 0
        for source, target in pairs:
            for j, word, posterior in posteriors(source, target):
                distance += posterior[1:] @ distances(len(source), len(target), j)
                for picked, share in zip([None, *source], posterior, strict=True):
                    counts[picked, word] += share
        places = [(len(s), len(t), j + 1) for s, t in pairs for j in range(len(t))]
        for _ in range(8 if update else 0):
            expected = sum(prior(*place, tension) @ distances(*place) for place in places)
            tension = np.clip(tension + 20 * (expected - distance) / len(places), 0.1, 14)
        for (picked, _), count in counts.items():
            totals[picked] += count + 0.01
        table = {
            pair: np.exp(digamma(count + 0.01) - digamma(totals[pair[0]]))
            for pair, count in counts.items()
        }
    return [[p for *_, p in posteriors(*pair)] for pair in pairs], tension


@pytest.mark.parametrize("direction", [0, 1])
def test_training_matches_plain_em(sharded, run, direction):
    pairs, order = list(noisy_pairs(120)), slice(None, None, -1 if direction else 1)
    shards, vocabularies = sharded([tuple(map(" ".join, pair)) for pair in pairs])
    model = fast_align.train(shards, vocabularies, AlignerSettings(), run)
    found = model.align(shards.bitext)[direction]

    posteriors, tension = plain_fast_align([pair[order] for pair in pairs])
    assert model.tensions[direction] == pytest.approx(tension, rel=1e-3)
    for number, tokens in enumerate(posteriors):
        picks = dict(link[::-1][order] for link in found.of_pair(number))
        # Compared by posterior, since rounding decides between two copies of a word.
        chosen = [token[picks.get(j, -1) + 1] for j, token in enumerate(tokens)]
        assert chosen == pytest.approx([token.max() for token in tokens], abs=1e-4)
