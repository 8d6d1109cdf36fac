"""The E-step of IBM Models 3 and 4: counts over each best alignment found and its neighbours."""

import numpy as np

from isogloss.aligners.giza.cepts import (
    CEPT,
    NONE,
    REACH,
    TOKEN,
    UNIFORM_SHARE,
    anchor,
    attach,
    change,
    disturbed,
)
from isogloss.aligners.giza.climbing import FERTILITIES, NEIGHBOUR, FertilityTables, climb
from isogloss.aligners.giza.two_way import View, grid_of
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.core.jit import int64, kernel, leaf_kernel

AS_GIVEN = 0
"""In place of a model's number: count the alignments as they are, with no search."""


@kernel
def search_and_count(
    view: View,
    picks: Ints,
    source_classes: Ints,
    target_classes: Ints,
    tables: FertilityTables,
    model: int,
    cutoff: float,
    counts: FertilityTables,
) -> tuple[Floats, Floats]:
    """Climb from `picks`, updating them; add to `counts`; return the cells' and null's counts."""
    grids = view.grids
    cell_counts, null_counts = np.zeros_like(view.cells), np.zeros_like(view.null)
    for pair in range(len(grids.cell_starts) - 1):
        if grids.cell_starts[pair] == grids.cell_starts[pair + 1]:
            continue
        span = slice(grids.target_starts[pair], grids.target_starts[pair + 1])
        words = view.source[grids.source_starts[pair] : grids.source_starts[pair + 1]]
        cepts, tokens = _alignment(
            picks[span], words, source_classes, view.target[span], target_classes
        )
        linked, unlinked = grid_of(grids, pair, cell_counts), null_counts[span]
        if model != AS_GIVEN:
            weights = _link_weights(
                grid_of(grids, pair, view.cells), view.null[span], tables, model
            )
            neighbours = np.empty(len(tokens) * (len(cepts) + len(tokens) // 2), NEIGHBOUR)
            found = climb(cepts, tokens, weights, tables, model, cutoff, neighbours)
            _count_neighbours(cepts, tokens, neighbours[:found], cutoff, linked, unlinked, counts)
        for i in range(len(cepts)):
            _count_cept(cepts, tokens, i, 1.0, linked, unlinked, counts)
        for j, token in enumerate(tokens):
            picks[span.start + j] = token.cept if token.cept < len(words) else -1
    return cell_counts, null_counts


@kernel
def _alignment(
    picks: Ints, source: Ints, source_classes: Ints, target: Ints, target_classes: Ints
) -> tuple[Array, Array]:
    cepts, tokens = np.zeros(len(source) + 1, CEPT), np.empty(len(picks), TOKEN)
    for i in range(len(cepts)):
        cepts[i].head = NONE
    for i, word in enumerate(source):
        cepts[i].word, cepts[i].word_class = word, source_classes[word]
    for j in range(len(picks) - 1, -1, -1):
        tokens[j].word_class, tokens[j].cept = target_classes[target[j]], NONE
        attach(cepts, tokens, j, int64(picks[j]) if picks[j] >= 0 else len(source))
    return cepts, tokens


@kernel
def _link_weights(cells: Floats, null: Floats, tables: FertilityTables, model: int) -> Floats:
    length, positions = cells.shape
    weights = np.empty((length, positions + 1), np.float32)
    for i in range(positions):
        for j in range(length):
            weights[j, i] = cells[j, i]
        if model == 3:
            learnt = max(length, i + 1) <= len(tables.absolute)
            for j in range(length):
                place = tables.absolute[length - 1, i, j] if learnt else 1 / length
                weights[j, i] *= (1 - UNIFORM_SHARE) * place + UNIFORM_SHARE / length
    for j in range(length):
        weights[j, positions] = null[j]
    return weights


@leaf_kernel
def _count_neighbours(
    cepts: Array,
    tokens: Array,
    neighbours: Array,
    cutoff: float,
    linked: Floats,
    unlinked: Floats,
    counts: FertilityTables,
) -> None:
    """Shift each neighbour's share to it from the best alignment, where the two differ."""
    total = 1.0
    for step in neighbours:
        total += step.ratio
    for step in neighbours:
        if step.ratio > cutoff:
            share = step.ratio / total
            old = change(cepts, tokens, step.token, step.cept, step.swapped)
            differing = disturbed(cepts, old, step.cept)
            for i in differing:
                if i != NONE:
                    _count_cept(cepts, tokens, i, share, linked, unlinked, counts)
            change(cepts, tokens, step.token, old, step.swapped)
            for i in differing:
                if i != NONE:
                    _count_cept(cepts, tokens, i, -share, linked, unlinked, counts)


@leaf_kernel
def _count_cept(
    cepts: Array,
    tokens: Array,
    i: int,
    share: float,
    linked: Floats,
    unlinked: Floats,
    counts: FertilityTables,
) -> None:
    """Count all the events of one cept."""
    cept, length = cepts[i], len(tokens)
    j = cept.head
    if i == len(cepts) - 1:
        while j != NONE:
            unlinked[j] += share
            j = tokens[j].next
        return
    counts.fertility[cept.word, min(cept.fertility, FERTILITIES - 1)] += share
    context, origin = anchor(cepts, i, len(counts.relative) - 2)
    while j != NONE:
        linked[j, i] += share
        if max(length, i + 1) <= len(counts.absolute):
            counts.absolute[length - 1, i, j] += share
        if abs(j - origin) <= REACH:
            counts.relative[context, tokens[j].word_class, REACH + j - origin] += share
        context, origin, j = len(counts.relative) - 1, j, tokens[j].next
