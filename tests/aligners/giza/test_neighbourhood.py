"""Models 3 and 4 against their definitions, written out plainly. Position -1 is null."""

import math
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from isogloss.aligners.giza.cepts import REACH, UNIFORM_SHARE
from isogloss.aligners.giza.climbing import FERTILITIES, INSERTION, FertilityTables
from isogloss.aligners.giza.neighbourhood import search_and_count
from isogloss.aligners.giza.two_way import View
from isogloss.aligners.jumps import Grids

pytestmark = pytest.mark.slow

WORDS, CLASSES, LONGEST = 6, 3, 12


class Case:
    def __init__(self, seed, model, positions, length):
        self.random = random = np.random.default_rng(seed)
        self.model, self.positions, self.length = model, positions, length
        self.picked = random.integers(WORDS, size=positions, dtype=np.int32)
        self.picking = random.integers(WORDS, size=length, dtype=np.int32)
        self.classes = random.integers(CLASSES, size=(2, WORDS), dtype=np.int32)
        self.cells = random.random((length, positions), np.float32) ** 3
        self.null = random.random(length, np.float32) * 50
        shapes = (WORDS, FERTILITIES), (LONGEST,) * 3, (CLASSES + 2, CLASSES, 2 * REACH + 1)
        self.tables = FertilityTables(
            *(random.random(shape, np.float32) + 0.05 for shape in shapes)
        )

    def climb(self, start, transposed=False):
        sizes = self.length, self.positions, self.cells.size
        grids = Grids(*(np.array([0, size]) for size in sizes), transposed)
        order = "F" if transposed else "C"
        view = View(grids, self.picked, self.picking, self.cells.ravel(order), self.null)
        picks, counts = np.array(start, np.int32), FertilityTables(*map(np.zeros_like, self.tables))
        cells, null = search_and_count(
            view, picks, *self.classes, self.tables, self.model, 0.0, counts
        )
        cells = cells.reshape(self.cells.shape, order=order)
        return tuple(picks.tolist()), {"cells": cells, "null": null, **counts._asdict()}

    def events(self, picks):
        """Each table entry that the alignment uses."""
        for j, i in enumerate(picks):
            if i < 0:
                yield "null", j
            else:
                yield "cells", (j, i)
                yield "absolute", (self.length - 1, i, j)
        context, centre = CLASSES, -1
        for i, word in enumerate(self.picked):
            tablet = [j for j in range(self.length) if picks[j] == i]
            yield "fertility", (word, len(tablet))
            for rank, j in enumerate(tablet):
                row, origin = (CLASSES + 1, tablet[rank - 1]) if rank else (context, centre)
                yield "relative", (row, self.classes[1, self.picking[j]], REACH + j - origin)
            if tablet:
                context, centre = self.classes[0, word], math.ceil(np.mean(tablet))

    def probability(self, picks):
        length, inserted = self.length, picks.count(-1)
        probability = math.comb(length - inserted, inserted) * INSERTION**inserted
        probability *= (1 - INSERTION) ** (length - 2 * inserted)
        tables = {"cells": self.cells, "null": self.null, **self.tables._asdict()}
        for name, index in self.events(picks):
            factor = float(tables[name][index])
            if name == "fertility" and self.model == 3:
                factor *= math.factorial(index[1])
            elif name in ("absolute", "relative"):
                if name != {3: "absolute", 4: "relative"}[self.model]:
                    continue
                places = 2 * length - 1 if index[0] <= CLASSES else length - 1
                places = length if self.model == 3 else places
                factor = (1 - UNIFORM_SHARE) * factor + UNIFORM_SHARE / places
            probability *= factor
        return probability

    def neighbourhood(self, picks):
        moves = product(range(self.length), range(-1, self.positions))
        changes = [{j: i} for j, i in moves]
        changes += [{j: picks[k], k: picks[j]} for j, k in combinations(range(self.length), 2)]
        return {tuple(change.get(j, i) for j, i in enumerate(picks)) for change in changes}


@pytest.mark.parametrize("model", [3, 4])
@pytest.mark.parametrize("seed", range(20))
def test_a_climb_ends_on_a_peak_and_counts_its_neighbourhood(model, seed):
    case = Case(seed, model, positions=1 + seed % 6, length=1 + seed % 7)
    start = tuple(case.random.integers(-1, case.positions, case.length).tolist())
    peak, counts = case.climb(start, transposed=seed % 4 < 2)
    weights = {picks: case.probability(picks) for picks in case.neighbourhood(peak)}
    assert weights[peak] >= max(*weights.values(), case.probability(start)) * 0.9999

    expected = {name: np.zeros(table.shape) for name, table in counts.items()}
    for picks, weight in weights.items():
        for name, index in case.events(picks):
            expected[name][index] += weight / sum(weights.values())
    for name, table in counts.items():
        np.testing.assert_allclose(table, expected[name], atol=2e-5, err_msg=name)


@pytest.mark.parametrize("model", [3, 4])
def test_the_best_of_all_alignments_is_a_peak_that_most_climbs_reach(model):
    reached = Counter()
    for seed in range(20):
        case = Case(seed, model, positions=3, length=4)
        best = max(product(range(-1, 3), repeat=4), key=case.probability)
        assert case.climb(best)[0] == best
        reached[case.climb(case.cells.argmax(1))[0] == best] += 1
    assert reached[True] > reached[False]


@pytest.mark.parametrize("model", [3, 4])
@pytest.mark.parametrize("start", [-1, 0])
def test_a_climb_leaves_an_impossible_start(model, start):
    peak, _ = Case(0, model, positions=2, length=16).climb([start] * 16)
    assert peak.count(-1) <= 8
    assert max(peak.count(0), peak.count(1)) < FERTILITIES
