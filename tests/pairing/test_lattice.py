"""The lattice's sums, beside a list of every path through it."""

from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.special import logsumexp

from isogloss.pairing.anchors import heaviest_chain
from isogloss.pairing.lattice import PAIRED, SHAPES, Band, posteriors


def paths(band, scores, moves, i=0, j=0, kind=PAIRED):
    node = band.starts[i] + j - band.low[i]
    if node == len(scores) - 1:
        yield 0, []
    for shape in np.flatnonzero(np.isfinite(scores[node])):
        (m, n), next_kind = SHAPES[shape], min(shape, PAIRED)
        for weight, rest in paths(band, scores, moves, i + m, j + n, next_kind):
            yield weight + scores[node, shape] + moves[kind, next_kind], [(node, shape), *rest]


@pytest.mark.parametrize("spread", [1, 300])
@pytest.mark.parametrize("seed", range(4))
def test_posteriors(seed, spread):
    random = np.random.default_rng(seed)
    band = Band.between(np.array([0, 0, 1, 1, 3]), np.array([3, 4, 5, 6, 6]))
    scores = random.normal(0, spread, (band.starts[-1], len(SHAPES))).astype(np.float32)
    for i in range(5):
        for j in range(band.low[i], band.high[i]):
            for shape, (m, n) in enumerate(SHAPES):
                if i + m > 4 or not band.low[i + m] <= j + n < band.high[i + m]:
                    scores[band.starts[i] + j - band.low[i], shape] = -np.inf
    moves = np.log(random.dirichlet(np.ones(3), 3))
    weighed = list(paths(band, scores.astype(float), moves))
    expected, total = np.zeros(scores.shape), logsumexp([weight for weight, _ in weighed])
    for weight, beads in weighed:
        expected[tuple(zip(*beads, strict=True))] += np.exp(weight - total)
    assert posteriors(band, scores, moves)[-1] == pytest.approx(total, abs=1e-5)
    np.testing.assert_allclose(scores, expected, atol=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_heaviest_chain(seed):
    random = np.random.default_rng(seed)
    weights = Counter({tuple(point): random.random() for point in random.integers(6, size=(10, 2))})
    chains = (
        chain
        for size in range(7)
        for chain in combinations(sorted(weights), size)
        if all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(chain))
    )
    found = heaviest_chain(*np.array(list(weights)).T, np.array(list(weights.values())))
    assert tuple(zip(*found, strict=True)) == max(
        chains, key=lambda chain: sum(map(weights.get, chain))
    )
