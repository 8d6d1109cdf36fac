"""Lays out a text as dense blocks: its distinct words, and the weight of each on each.

A long text is cut into bands, so that its cost stays linear. A word that repeats within a block
takes one row or column, with its weights added.
"""

import math
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import float32, kernel, leaf_kernel, uint64
from isogloss.methods.skipgram.contexts import Contexts

BAND_TOKENS = 112


class Side(NamedTuple):
    """One sentence of each text, with its windows in the other, flat for the kernel."""

    rows: Ints
    starts: Ints
    window_starts: Ints
    centres: Floats
    shares: Floats
    peaks: Floats


class Positives(NamedTuple):
    """The texts whose words predict one another."""

    sides: tuple[Side, Side]
    bands: Ints
    """How many blocks each text makes."""
    skips_centre: bool


class BlockSpan(NamedTuple):
    """A band of one sentence. All four are indices into the side's rows."""

    sentence_start: int
    start: int
    stop: int
    sentence_stop: int


class WordList(NamedTuple):
    """Distinct rows of the table in order of arrival; `places[row]` is -1 for one not listed."""

    rows: Ints
    places: Ints


def word_list(size: int, table_rows: int) -> WordList:
    return WordList(np.empty(size, np.int64), np.full(table_rows, -1, np.int32))


def positives_of(texts: Contexts) -> Positives:
    lengths = texts.first.sentences.lengths() + texts.second.sentences.lengths()
    bands = np.where(lengths > 1, -(-lengths // BAND_TOKENS), 0)
    first, second = (
        Side(half.sentences.tokens, half.sentences.starts, *half.windows)
        for half in (texts.first, texts.second)
    )
    return Positives((first, second), bands, texts.skips_centre)


@kernel
def span_of(starts: Ints, text: int, band: int, bands: int) -> BlockSpan:
    start, length = starts[text], starts[text + 1] - starts[text]
    edges = start + length * band // bands, start + length * (band + 1) // bands
    return BlockSpan(start, edges[0], edges[1], start + length)


@kernel
def _reach(centre: float, window: int, span: BlockSpan) -> tuple[int, int]:
    """Find the tokens that a window reaches. `centre` counts from the sentence's start."""
    start = span.sentence_start + math.floor(centre) - window
    stop = span.sentence_start + math.ceil(centre) + window + 1
    return max(start, span.sentence_start), min(stop, span.sentence_stop)


@leaf_kernel
def enlist(words: WordList, count: int, rows: Ints, start: int, stop: int) -> int:
    """Add `rows[start:stop]` to a list of `count` words; return its new length."""
    for token in range(start, stop):
        row = rows[token]
        if words.places[row] < 0:
            words.places[row], words.rows[count] = count, row
            count += 1
    return count


@leaf_kernel
def clear(words: WordList, count: int) -> None:
    for place in range(count):
        words.places[words.rows[place]] = -1


@leaf_kernel
def enlist_contexts(
    words: WordList,
    count: int,
    side: Side,
    span: BlockSpan,
    facing: Side,
    facing_span: BlockSpan,
    window: int,
) -> int:
    """Add the words of `side` that the block's windows reach, from either sentence."""
    near = max(span.start - window, span.sentence_start)
    far = min(span.stop + window, span.sentence_stop)
    count = enlist(words, count, side.rows, near, far)
    if near > span.sentence_start or far < span.sentence_stop:
        windows = facing.window_starts
        for across in range(windows[facing_span.start], windows[facing_span.stop]):
            start, stop = _reach(facing.centres[across], window, span)
            count = enlist(words, count, side.rows, start, min(stop, near))
            count = enlist(words, count, side.rows, max(start, far), stop)
    return count


@leaf_kernel
def add_window(
    weights: Floats,
    row: int,
    columns: Ints,
    rows: Ints,
    span: BlockSpan,
    centre: float,
    share: float,
    window: int,
    skips_centre: bool,
) -> float:
    """Add one window to a row of `weights`, and return the total added.

    A weight is the chance that word2vec's random window would reach that far.
    """
    start, stop = _reach(centre, window, span)
    unsigned_row = uint64(row)
    # weight = share × min(1, (window + 1 - distance) / window)
    slope, total = float32(share / window), float32(0)
    full, top = float32(share), float32(window + 1) * slope
    offset = float32(start - span.sentence_start - np.float64(centre))
    for token in range(uint64(start), uint64(max(start, stop))):
        if offset != 0 or not skips_centre:
            weight = min(top - abs(offset) * slope, full)
            weights[unsigned_row, uint64(columns[uint64(rows[token])])] += weight
            total += weight
        offset += float32(1)
    return total


@leaf_kernel
def fill_weights(
    weights: Floats,
    masses: Floats,
    centre_places: Ints,
    columns: Ints,
    positives: Positives,
    spans: tuple[BlockSpan, BlockSpan],
    window: int,
) -> None:
    """Add the block's context weights P, and in `masses[row, side]` their sum over each side."""
    # A literal True would have Numba compile add_window a second time.
    skips_itself = window > 0
    for half in range(2):
        side, span = positives.sides[half], spans[half]
        facing, facing_span = positives.sides[1 - half].rows, spans[1 - half]
        for token in range(span.start, span.stop):
            row, place = centre_places[side.rows[token]], float(token - span.sentence_start)
            masses[row, half] += add_window(
                weights, row, columns, side.rows, span, place, 1.0, window, skips_itself
            )
            for across in range(side.window_starts[token], side.window_starts[token + 1]):
                centre, share = np.float64(side.centres[across]), np.float64(side.shares[across])
                masses[row, 1 - half] += add_window(
                    weights, row, columns, facing, facing_span, centre, share, window,
                    positives.skips_centre,
                )  # fmt: skip
                if side.peaks[across] > 0:
                    linked = facing[facing_span.sentence_start + int(centre)]
                    weights[row, columns[linked]] += side.peaks[across]
                    masses[row, 1 - half] += side.peaks[across]
