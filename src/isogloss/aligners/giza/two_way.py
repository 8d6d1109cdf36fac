"""A model for each direction over one translation table, and EM for any such pair of models."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from isogloss.aligners.iterations import run_iterations
from isogloss.aligners.jumps import Grids, grids_of
from isogloss.aligners.links import Links, picked_links
from isogloss.aligners.shards import Shards
from isogloss.aligners.table_counts import ShardCounts, TableCounts, TableIteration
from isogloss.aligners.translation_table import FORWARD, REVERSE, ShardTable, TranslationTable
from isogloss.aligners.word_pairs import Cells, WordPairs, locate
from isogloss.core.arrays import Array, Floats, Ints, arrays_under
from isogloss.core.jit import kernel
from isogloss.corpus.encoded import Bitext
from isogloss.run import Run

PROBABILITY_FLOOR = 1e-7
# Moore's (2004) smoothing, without which a rare word collects the links of its whole sentence:
# t(f | e) = (count(f, e) + ADDED_COUNT) / (count(e) + ADDED_COUNT × ASSUMED_WORDS)
ADDED_COUNT = 0.001
ASSUMED_WORDS = 200_000
DIRECTION_NAMES = "forward", "reverse"

_PRUNED_BELOW = 1e-6


class View(NamedTuple):
    """A shard in one direction, with t(target word | source word) by cell and by null."""

    grids: Grids
    source: Ints
    target: Ints
    cells: Floats
    null: Floats


class Expected(NamedTuple):
    """Expected counts, shaped like a view's probabilities, and those of a model's other tables."""

    cells: Floats
    null: Floats
    tables: tuple[Floats, ...]


class OneWay(Protocol):
    def expect(self, view: View) -> Expected: ...

    def estimated(self, tables: list[Floats]) -> Self: ...

    def decode(self, view: View) -> tuple[Ints, Floats]:
        """Give the position that each token picks, or -1 for null, and its probability."""
        ...

    def arrays(self) -> dict[str, Array]: ...


Model = TypeVar("Model", bound=OneWay)


@dataclass(frozen=True)
class TwoWay(Generic[Model]):
    table: TranslationTable
    models: list[Model]
    """Forward, which picks words of the first language, and reverse."""

    def arrays(self) -> dict[str, Array]:
        return {
            f"{direction}.{name}": array
            for direction, model in zip(DIRECTION_NAMES, self.models, strict=True)
            for name, array in model.arrays().items()
        }

    def align(self, shard: Bitext) -> tuple[Links, Links]:
        views = views_of(shard, locate(shard, self.table.words), self.table)
        forward, reverse = (
            picked_links(
                view.grids.target_starts, *model.decode(view), by_second=view.grids.transposed
            )
            for model, view in zip(self.models, views, strict=True)
        )
        return forward, reverse


def split_arrays(arrays: dict[str, Array]) -> list[dict[str, Array]]:
    """Split `TwoWay.arrays` into each model's share."""
    return [arrays_under(f"{direction}.", arrays) for direction in DIRECTION_NAMES]


def stored_table(arrays: dict[str, Array], name: str, shape: tuple[int, ...]) -> Floats:
    """Read a table of probabilities, and check it, since the kernels do not check their indices."""
    table = np.array(arrays[name], np.float32)
    if table.shape != shape or not ((table >= 0) & (table <= 1)).all():
        raise ValueError(f"{name} is not a table of probabilities of shape {shape}")
    return table


def views_of(shard: Bitext, cells: Cells, table: TranslationTable) -> tuple[View, View]:
    weights = table.for_shard(shard, cells)
    forward, reverse = grids_of(shard, cells.starts)
    first, second = shard.first.tokens, shard.second.tokens
    by_cell = _spread_to_cells(weights.pairs, cells.entries)
    return (
        View(forward, first, second, by_cell[FORWARD], weights.second_null),
        View(reverse, second, first, by_cell[REVERSE], weights.first_null),
    )


def train_by_em(
    start: Callable[[], TwoWay[Model]],
    iterations: int,
    name: str,
    shards: Shards,
    run: Run,
    *,
    smooth: bool = True,
) -> TwoWay[Model]:
    """Improve the aligner that `start` gives by some iterations of EM."""
    added_count = ADDED_COUNT if smooth else 0.0
    return run_iterations(name, _Iteration, iterations, start, shards, run, added_count)


class _Iteration(TableIteration):
    def __init__(self, shards: Shards, aligner: TwoWay[OneWay], _: int, added_count: float) -> None:
        self._shards, self._aligner, self._added_count = shards, aligner, added_count

    @property
    def words(self) -> WordPairs:
        return self._aligner.table.words

    def term(self, number: int) -> ShardCounts:
        cells = locate(shard := self._shards[number], self.words)
        views = views_of(shard, cells, self._aligner.table)
        forward, reverse = (
            model.expect(view) for model, view in zip(self._aligner.models, views, strict=True)
        )
        pairs = _sum_by_entry(forward.cells, reverse.cells, cells.entries, len(cells.slots))
        counts = ShardTable(pairs, reverse.null, forward.null)
        return ShardCounts(shard, cells.slots, counts, [*forward.tables, *reverse.tables])

    def result(self, total: TableCounts) -> TwoWay[OneWay]:
        counts, tables = total.finished(self.words)
        counts.estimate(self._added_count, (ASSUMED_WORDS, ASSUMED_WORDS), floor=PROBABILITY_FLOOR)
        (forward, reverse), half = self._aligner.models, len(tables) // 2
        models = [forward.estimated(tables[:half]), reverse.estimated(tables[half:])]
        return TwoWay(counts.pruned(_PRUNED_BELOW, consume=True), models)


def smoothed(counts: Floats, fallback: Floats | float, strength: float) -> Floats:
    """Estimate distributions along the last axis, adding `strength` draws from `fallback`."""
    weights = np.maximum(counts, 0) + strength * fallback
    return (weights / weights.sum(-1, keepdims=True)).astype(np.float32)


@kernel
def grid_of(grids: Grids, pair: int, cells: Floats) -> Floats:
    """Give a pair's part of `cells`, with a row for each target token."""
    target = grids.target_starts[pair + 1] - grids.target_starts[pair]
    source = grids.source_starts[pair + 1] - grids.source_starts[pair]
    flat = cells[grids.cell_starts[pair] : grids.cell_starts[pair + 1]]
    return flat.reshape(source, target).T if grids.transposed else flat.reshape(target, source)


@kernel
def probabilities_of(picks: Ints, grids: Grids, posteriors: Floats) -> Floats:
    """Give each token's posterior in the cell that it picks; 0 if it picks null."""
    probabilities = np.zeros(len(picks), np.float32)
    for pair in range(len(grids.cell_starts) - 1):
        grid, start = grid_of(grids, pair, posteriors), grids.target_starts[pair]
        for j in range(len(grid)):
            if picks[start + j] >= 0:
                probabilities[start + j] = min(grid[j, picks[start + j]], 1)
    return probabilities


@kernel
def _spread_to_cells(pairs: Floats, entries: Ints) -> Floats:
    by_cell = np.empty((2, len(entries)), np.float32)
    for cell, entry in enumerate(entries):
        by_cell[FORWARD, cell] = pairs[entry, FORWARD]
        by_cell[REVERSE, cell] = pairs[entry, REVERSE]
    return by_cell


@kernel
def _sum_by_entry(forward: Floats, reverse: Floats, entries: Ints, size: int) -> Floats:
    pairs = np.zeros((size, 2), np.float32)
    for cell, entry in enumerate(entries):
        pairs[entry, FORWARD] += forward[cell]
        pairs[entry, REVERSE] += reverse[cell]
    return pairs
