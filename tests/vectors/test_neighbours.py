import numpy as np
import pytest

from isogloss.core.arrays import unit_rows
from isogloss.vectors import neighbours
from isogloss.vectors.large_sets import QuantisedVectors


@pytest.mark.parametrize("rank", ["cosine", "csls"])
@pytest.mark.parametrize(("sources", "targets"), [(3, 4), (900, 700)])
def test_search_matches_brute_force(monkeypatch, rank, sources, targets):
    monkeypatch.setattr(neighbours, "_BLOCK_SCORES", 5000)
    monkeypatch.setattr(neighbours, "_PROBES", 20)
    random = np.random.default_rng(0)
    source, target = (
        unit_rows(random.normal(0.3, 1, (n, 9)).astype("f")) for n in (sources, targets)
    )
    scores = source @ target.T
    if rank == "csls":
        crowding = [np.sort(side)[:, -10:].mean(axis=1) for side in (scores, scores.T)]
        scores = 2 * scores - crowding[0][:, None] - crowding[1]
    search = neighbours.SEARCHES[rank](source, target)

    for rows in (np.array([2]), np.arange(0, sources, 7)):
        found, found_scores = search.nearest(source[rows], 5)
        np.testing.assert_array_equal(found, np.argsort(-scores[rows])[:, :5])
        np.testing.assert_allclose(found_scores, -np.sort(-scores[rows])[:, :5], atol=1e-5)


def test_quantised_vectors_give_the_true_neighbour_of_nearly_every_query():
    random = np.random.default_rng(0)
    vectors = unit_rows(random.normal(size=(3000, 33)))
    queries = unit_rows(vectors[:200] + 0.07 * random.normal(size=(200, 33)))
    stored = QuantisedVectors.build(vectors, 1).as_bytes()
    rows, _ = QuantisedVectors.of_bytes(stored, *vectors.shape).nearest(queries, 5, 0.2, 1)
    assert (rows == (queries @ vectors.T).argmax(axis=1)[:, None]).any(axis=1).mean() > 0.95
