"""Lays out a block as a dense matrix: its distinct words, and the weight of each on each.

A word that repeats within a block takes one row or column, with its weights added.
"""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import float32, leaf_kernel, uint64
from isogloss.methods.skipgram.blocks import SENTENCE_START, SENTENCE_STOP, START, STOP, Positives
from isogloss.methods.skipgram.rows import workspace

FIRST_NEW, FIRST_WORD, SIZE = range(3)
"""The marks of a word list. What stands before FIRST_NEW, the block before had there as well."""


class Drawn(NamedTuple):
    """The negatives on one side of a block, for each draw."""

    rows: Ints
    shares: Floats
    """For each half of the text, each negative's share of the push."""


class WordList(NamedTuple):
    """A block's rows or its columns: first its negatives, and then its distinct words."""

    rows: Ints
    """Of the table."""
    marks: Ints
    places: Ints
    """By row of the table, a word's place in the list, or -1."""
    masses: Floats
    """For each half, a word's total weight in the windows that lie there."""
    shares: Floats
    """For each half, how many negative samples a negative stands for."""


class Layout(NamedTuple):
    centres: WordList
    contexts: WordList
    weights: Floats
    """P, with a row for each centre and a column for each context.

    Where only the masses are wanted, one row serves all centres.
    """


def word_list(size: int, table_rows: int) -> WordList:
    rows, marks = np.zeros(size, np.int64), np.zeros(3, np.int64)
    places = np.full(table_rows, -1, np.int32)
    return WordList(rows, marks, places, workspace(2, size)[:2], workspace(2, size)[:2])


def empty_layout(rows: int, columns: int, table_rows: int) -> Layout:
    lists = word_list(rows, table_rows), word_list(columns, table_rows)
    return Layout(*lists, workspace(rows, columns))


@leaf_kernel
def restart(words: WordList, drawn: Drawn, draw: int, negative: int, is_new: bool) -> None:
    """Empty a list, and begin it with one draw of negatives."""
    count = drawn.rows.shape[1]
    for place in range(count, words.marks[SIZE]):
        words.places[words.rows[place]] = -1
        words.masses[0, place] = words.masses[1, place] = 0
    for place in range(count):
        words.rows[place] = drawn.rows[draw, place]
        for half in range(2):
            words.shares[half, place] = float32(negative) * drawn.shares[draw, half, place]
    words.marks[FIRST_NEW] = 0 if is_new else count
    words.marks[FIRST_WORD] = words.marks[SIZE] = count


@leaf_kernel
def weigh_windows(
    positives: Positives, names: Ints, block: int, window: int, layout: Layout
) -> None:
    """Add a block's windows to a layout, in which tokens with equal `names` share a row.

    A weight is the chance that word2vec's random window would reach that far:
    share × min(1, (window + 1 - distance) / window).
    """
    spans, windows, contexts = positives.spans, positives.windows, layout.contexts
    for half in range(2):
        for token in range(spans[block, half, START], spans[block, half, STOP]):
            row = _enlist(layout.centres, uint64(names[token]))
            weights_row = row if len(layout.weights) > 1 else uint64(0)
            # A token's first window lies in its own sentence, where a peak of -1 leaves itself out.
            side, centre = half, float32(token - spans[block, half, SENTENCE_START])
            share, peak = float32(1), float32(-1)
            for across in range(windows.starts[token] - 1, windows.starts[token + 1]):
                if across >= windows.starts[token]:
                    side, centre, share = 1 - half, windows.centres[across], windows.shares[across]
                    peak = -share if positives.skips_centre else windows.peaks[across]
                first = spans[block, side, SENTENCE_START]
                length = spans[block, side, SENTENCE_STOP] - first
                # A centre is above -1, so this rounds down, without a call of the library's floor.
                below = int(centre + float32(1)) - 1
                start = max(below - window, 0)
                stop = min(below + (centre > below) + window + 1, length)
                slope, offset, total = share / float32(window), float32(start) - centre, float32(0)
                for context in range(first + start, first + stop):
                    weight = min(share + slope - abs(offset) * slope, share)
                    weight = share + peak if offset == 0 else weight
                    column = _enlist(contexts, uint64(positives.rows[uint64(context)]))
                    layout.weights[weights_row, column] += weight
                    contexts.masses[uint64(side), column] += weight
                    total += weight
                    offset += float32(1)
                layout.centres.masses[side, row] += total


@leaf_kernel
def _enlist(words: WordList, row: int) -> int:
    """Find a word's place in a list, at whose end it is put if it is new."""
    place = words.places[row]
    if place < 0:
        place = words.places[row] = words.marks[SIZE]
        words.rows[place] = row
        words.marks[SIZE] += 1
    return uint64(place)
