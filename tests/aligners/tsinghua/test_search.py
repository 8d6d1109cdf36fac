"""The features, the constraint and the search, against plain versions on sets of links."""

from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from scipy.special import softmax

from isogloss.aligners.tsinghua import model
from isogloss.aligners.tsinghua.features import FEATURES, INITIAL_WEIGHTS, empty_set
from isogloss.aligners.tsinghua.search import search

pytestmark = pytest.mark.slow


def random_pair(random, rows, columns):
    translation = random.normal(-4, 2, (rows, columns)).astype(np.float32)
    return translation, random.normal(-3, 1, rows + columns).astype(np.float32)


def features(links, pair):
    translation, null = pair
    rows, columns = translation.shape
    partners = [[j for i, j in links if i == row] for row in range(rows)]
    partners += [[i for i, j in links if j == column] for column in range(columns)]
    slopes = [(i - k) * (j - m) for (i, j), (k, m) in combinations(links, 2)]
    kinds = Counter((len(partners[i]) > 1, len(partners[rows + j]) > 1) for i, j in links)
    values = {
        "translation": sum(float(translation[link]) for link in links)
        + sum(float(null[word]) for word, linked in enumerate(partners) if not linked),
        "links": len(links),
        "diagonal distance": sum(abs((i + 1) / rows - (j + 1) / columns) for i, j in links),
        "crossings": sum(slope < 0 for slope in slopes),
        "monotone neighbours": slopes.count(1),
        "swapped neighbours": slopes.count(-1),
        "one-to-one": kinds[False, False],
        "one-to-many": kinds[True, False],
        "many-to-one": kinds[False, True],
        "many-to-many": kinds[True, True],
    }
    for side, words in ("first", partners[:rows]), ("second", partners[rows:]):
        values[f"{side} linked words"] = sum(map(bool, words))
        values[f"{side} maximum fertility"] = max(map(len, words))
        gaps = (b - a - 1 for linked in words for a, b in pairwise(sorted(linked)))
        values[f"{side} sibling distance"] = sum(gaps)
    return np.array([values[name] for name in INITIAL_WEIGHTS])


def is_itg(links):
    """Whether the links are one word's, or can be cut in two such sets, straight or inverted."""
    firsts, seconds = {i for i, _ in links}, {j for _, j in links}
    if len(firsts) <= 1 or len(seconds) <= 1:
        return True
    for cut in sorted(firsts)[1:]:
        halves = (
            [link for link in links if link[0] < cut],
            [link for link in links if link[0] >= cut],
        )
        left, right = ([j for _, j in half] for half in halves)
        if (max(left) < min(right) or max(right) < min(left)) and all(map(is_itg, halves)):
            return True
    return False


def plain_search(pair, weights, beam_size, candidates, allowed):
    """Every set that is scored, best first."""
    beam = [frozenset()]
    scores = {beam[0]: weights @ features(beam[0], pair)}
    while beam:
        better = set()
        for parent, link in product(beam, candidates):
            child = parent | {link}
            if link not in parent and allowed(child):
                scores[child] = weights @ features(child, pair)
                better |= {child} if scores[child] > scores[parent] else set()
        beam = sorted(better, key=scores.get)[-beam_size:]
    return sorted(scores, key=scores.get, reverse=True)


def links_of(found, rows):
    linked = found.candidates[found.candidates["linked"]]
    return set(zip(linked["first"].tolist(), (linked["second"] - rows).tolist(), strict=True))


@pytest.mark.parametrize("seed", range(12))
def test_expectations_are_over_the_top_sets_of_a_plain_beam_search(seed):
    random = np.random.default_rng(seed)
    pair, weights = random_pair(random, 1 + seed % 4, 5), random.normal(0, 1, FEATURES)
    cells = list(np.ndindex(pair[0].shape))
    ranked = plain_search(pair, weights, model.TRAINING_BEAM, cells, bool)[: model.TOP_SETS]
    top = np.array([features(links, pair) for links in ranked])
    expected = softmax(top @ weights) @ top
    np.testing.assert_allclose(model.expected_features(pair, weights), expected, atol=1e-3)


@pytest.mark.parametrize("seed", range(20))
def test_decoding_is_a_plain_greedy_search_over_likely_links_within_itg(seed):
    random = np.random.default_rng(seed)
    translation, null = pair = random_pair(random, 6, 7)
    weights = np.append([1, 6], random.normal(0, 0.2, FEATURES - 2))
    likely = [(i, j) for i, j in np.ndindex(6, 7) if translation[i, j] > null[i] + null[6 + j]]
    found, _ = search(empty_set(*pair, True), 6, weights, 1, 1, True)
    assert links_of(found, 6) == plain_search(pair, weights, 1, likely, is_itg)[0]


@pytest.mark.parametrize("itg", [False, True])
def test_a_beam_wide_enough_scores_every_set_once(itg):
    pair = random_pair(np.random.default_rng(0), 3, 3)
    # Every link is a gain, so no set is out of reach.
    weights = np.append([1, 100], np.random.default_rng(1).normal(0, 1, FEATURES - 2))
    every = [links for size in range(10) for links in combinations(np.ndindex(3, 3), size)]
    expected = [features(links, pair) for links in every if not itg or is_itg(links)]
    expected.sort(key=weights.dot)
    _, top = search(empty_set(*pair, False), 3, weights, 512, 512, itg)
    scored = top.features[np.argsort(top.scores)][-np.isfinite(top.scores).sum() :]
    np.testing.assert_allclose(scored, expected, atol=1e-4)


def test_the_inside_out_order_is_beyond_itg():
    translation = np.full((4, 4), -20, np.float32)
    translation[range(4), [1, 3, 0, 2]] = -1
    start, weights = (translation, np.full(8, -5, np.float32), True), np.eye(FEATURES)[0]
    for itg, size in (False, 4), (True, 3):
        assert len(links_of(search(empty_set(*start), 4, weights, 1, 1, itg)[0], 4)) == size
