"""The kernels that weigh a bead's words, beside the same formulas on dense matrices."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from isogloss.core.arrays import starts_of
from isogloss.pairing import ratios
from isogloss.pairing.lattice import COMMON_SHAPES, GAPS, SHAPES, Band, Beads
from isogloss.pairing.ratios import Rows, SideTokens, UnitLinks

SENTENCES, UNITS = 12, 9


def random_side(random):
    starts = starts_of(random.integers(8, size=SENTENCES))
    units = random.integers(UNITS, size=starts[-1], dtype=np.int32)
    return SideTokens(units, starts, *random.uniform(0.1, 1.5, (3, len(units))).astype(np.float32))


def rows_of(matrix):
    sparse = csr_array(matrix)
    return Rows(sparse.indptr.astype(np.int64), sparse.indices, sparse.data)


@pytest.fixture(params=[30, 10**6], ids=["in blocks", "at once"])
def text(request, monkeypatch):
    """Give the counts, two sides, and the count of each two tokens without the first's bead."""
    monkeypatch.setattr(ratios, "_BLOCK_CELLS", request.param)
    random = np.random.default_rng(0)
    first, second = random_side(random), random_side(random)
    totals = random.exponential(size=(UNITS, UNITS)) * (random.random((UNITS, UNITS)) < 0.6)
    parts = totals[first.units] * random.choice([0, 0.5, 1], (len(first.units), UNITS))
    counts = UnitLinks(rows_of(totals), rows_of(parts), np.arange(len(parts)), UNITS)
    links = (totals[first.units] - parts - ratios.DISCOUNT).clip(0)[:, second.units]
    forward = links * first.scales[:, None] * second.rarities
    return counts, first, second, forward, links * first.rarities[:, None] * second.scales


def position_priors(height, width):
    rows, columns = ((np.arange(size) + 0.5) / size for size in (height, width))
    return 0.3 + 0.7 * 0.2 / 2.2 / (0.2**2 + np.subtract.outer(rows, columns) ** 2)


@pytest.mark.parametrize("shapes", [COMMON_SHAPES, len(SHAPES)])
def test_word_scores(text, shapes):
    counts, first, second, forward, reverse = text
    is_cue, diagonal = np.maximum(forward, reverse) > 0.7, np.arange(SENTENCES + 1)
    band = Band.between(diagonal - 3, np.minimum(diagonal + 4, SENTENCES + 1))
    expected = np.full((band.starts[-1], shapes), -np.inf)
    for node, (i, j) in enumerate(zip(*band.places(), strict=True)):
        for shape, (m, n) in enumerate(SHAPES[GAPS:shapes], GAPS):
            if i + m > SENTENCES or not band.low[i + m] <= j + n < band.high[i + m]:
                continue
            a, b = slice(*first.starts[[i, i + m]]), slice(*second.starts[[j, j + n]])
            priors, expected[node, shape] = is_cue[a, b] * position_priors(*is_cue[a, b].shape), 0
            if priors.size:
                seconds = (priors * forward[a, b] + first.unknown[a, None]).mean(axis=0)
                firsts = (priors * reverse[a, b] + second.unknown[b]).mean(axis=1)
                expected[node, shape] = np.log(0.35 + 0.65 * np.append(firsts, seconds)).sum()
    scores = np.where(np.isfinite(expected), 0, -np.inf).astype(np.float32)
    ratios.add_word_scores(counts, first, second, band, scores, 0.5)
    np.testing.assert_allclose(scores, 0.5 * expected, atol=1e-4)


def test_expected_links(text):
    counts, first, second, forward, reverse = text
    cuts = np.array([[0, 1, 3, 3, 7, 9, 12], [0, 2, 3, 4, 8, 9, 12]])
    beads, expected = Beads(*cuts, np.array([1, 0.5, 0, 0.8, 0, 1])), np.zeros(forward.shape)
    for bead, chance in enumerate(beads.chances):
        a = slice(*first.starts[beads.first[bead : bead + 2]])
        b = slice(*second.starts[beads.second[bead : bead + 2]])
        priors = position_priors(*forward[a, b].shape)
        one = priors * (first.unknown[a, None] + forward[a, b])
        other = priors * (second.unknown[b] + reverse[a, b])
        links = (one / one.sum(axis=0) * other / other.sum(axis=1, keepdims=True)) ** 0.6
        expected[a, b] = chance * links * (links > 0.025)
    found = np.zeros(forward.shape)
    for a, b, amounts in ratios.expected_links(counts, first, second, beads):
        found[a, b] = amounts
    np.testing.assert_allclose(found, expected, atol=1e-5)
