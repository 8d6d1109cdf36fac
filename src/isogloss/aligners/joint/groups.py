"""Links for whole phrases. A small network scores each candidate cell by its surroundings.

It sees posteriors and word features but no words, so the same weights serve every language.
"""

from typing import NamedTuple

import numpy as np

from isogloss.aligners.joint.network import GroupNetworks, Thresholds
from isogloss.aligners.joint.word_features import WORD_FEATURES
from isogloss.aligners.links import Links
from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.core.jit import kernel

FORWARD_POSTERIOR, REVERSE_POSTERIOR, FORWARD_RATIO, REVERSE_RATIO = range(4)
HMM_CHANNELS = 4
ENCODER_CHANNELS = 3

_SUM, _MAXIMUM, _FIRST_WORD_FEATURE = range(3)
"""The columns of a token's features: two of its posteriors, and then those of its word."""
_TOKEN_FEATURES = _FIRST_WORD_FEATURE + WORD_FEATURES
_MARGIN = 2
"""The network sees the posteriors of the cells up to this far from a candidate."""
_WINDOW = 2 * _MARGIN + 1
_NEIGHBOURHOOD = 9
"""A cell and the eight around it."""
_POSTERIOR_COLUMNS = slice(_NEIGHBOURHOOD, _NEIGHBOURHOOD + FORWARD_RATIO)
_RATIO_COLUMNS = slice(_NEIGHBOURHOOD + FORWARD_RATIO, _NEIGHBOURHOOD + HMM_CHANNELS)
_NEGLIGIBLE_POSTERIOR = 1e-3
_BATCH_PAIRS = 32


class CellInputs(NamedTuple):
    """What is known of a shard's cells. A pair has a row of them for each first token."""

    first_starts: Ints
    second_starts: Ints
    cell_starts: Ints
    channels: tuple[Floats, ...]
    """By cell: both directions' posteriors, their ratios, and what any encoder adds."""
    first_words: Floats
    """By token, the features of its word."""
    second_words: Floats


class CandidateLinks(NamedTuple):
    counts: Ints
    """By pair."""
    positions: Ints
    features: Floats


class _PaddedPair(NamedTuple):
    """One sentence pair. Each array has a margin of zeros, so that windows need no bounds."""

    posteriors: Floats
    """By cell, the mean of both directions'."""
    first: Floats
    """By token, its features."""
    second: Floats


def feature_count(channels: int) -> int:
    """Count the features that `_write_features` gives a candidate."""
    return _NEIGHBOURHOOD + channels + 2 + _WINDOW**2 + 2 * 3 * _TOKEN_FEATURES


@kernel
def _pad_pair(inputs: CellInputs, pair: int) -> _PaddedPair:
    first_words = inputs.first_words[inputs.first_starts[pair] : inputs.first_starts[pair + 1]]
    second_words = inputs.second_words[inputs.second_starts[pair] : inputs.second_starts[pair + 1]]
    m, n = len(first_words), len(second_words)
    posteriors = np.zeros((m + 2 * _MARGIN, n + 2 * _MARGIN), np.float32)
    first = np.zeros((m + 2, _TOKEN_FEATURES), np.float32)
    second = np.zeros((n + 2, _TOKEN_FEATURES), np.float32)
    first[1:-1, _FIRST_WORD_FEATURE:] = first_words
    second[1:-1, _FIRST_WORD_FEATURE:] = second_words
    forward = inputs.channels[FORWARD_POSTERIOR][inputs.cell_starts[pair] :]
    reverse = inputs.channels[REVERSE_POSTERIOR][inputs.cell_starts[pair] :]
    for i in range(m):
        for j in range(n):
            mean = (forward[i * n + j] + reverse[i * n + j]) * np.float32(0.5)
            if mean > _NEGLIGIBLE_POSTERIOR:
                posteriors[i + _MARGIN, j + _MARGIN] = mean
                first[i + 1, _SUM] += mean
                second[j + 1, _SUM] += mean
                first[i + 1, _MAXIMUM] = max(first[i + 1, _MAXIMUM], mean)
                second[j + 1, _MAXIMUM] = max(second[j + 1, _MAXIMUM], mean)
    return _PaddedPair(posteriors, first, second)


@kernel
def _candidate_positions(padded: _PaddedPair, thresholds: Thresholds) -> Ints:
    posteriors, first, second = padded
    m, n = len(first) - 2, len(second) - 2
    is_candidate = np.zeros((m, n), np.bool_)
    for i in range(m):
        for j in range(n):
            posterior = posteriors[i + _MARGIN, j + _MARGIN]
            is_candidate[i, j] |= posterior >= thresholds.candidate
            if posterior >= thresholds.anchor:
                for row in range(max(i - _MARGIN, 0), min(i + _MARGIN + 1, m)):
                    is_candidate[row, j] |= first[row + 1, _MAXIMUM] < thresholds.free
                for column in range(max(j - _MARGIN, 0), min(j + _MARGIN + 1, n)):
                    is_candidate[i, column] |= second[column + 1, _MAXIMUM] < thresholds.free
    return np.argwhere(is_candidate)


@kernel
def _write_features(
    inputs: CellInputs, pair: int, padded: _PaddedPair, positions: Ints, rows: Floats
) -> None:
    """Fill a row for each candidate of one pair."""
    m, n, start = len(padded.first) - 2, len(padded.second) - 2, inputs.cell_starts[pair]
    first, second = padded.first.ravel(), padded.second.ravel()
    forward = inputs.channels[FORWARD_RATIO][start:]
    reverse = inputs.channels[REVERSE_RATIO][start:]
    for number in range(len(positions)):
        i, j, row, at = positions[number, 0], positions[number, 1], rows[number], 0
        # The ratios of the cell's neighbourhood.
        for down in range(i - 1, i + 2):
            for across in range(j - 1, j + 2):
                is_within, cell = 0 <= down < m and 0 <= across < n, down * n + across
                row[at] = forward[cell] * reverse[cell] if is_within else 1
                at += 1
        for channel in inputs.channels:
            row[at] = channel[start + i * n + j]
            at += 1
        # The distance from the diagonal, and the difference of the sentences' lengths.
        row[at], row[at + 1] = abs((i + 0.5) / m - (j + 0.5) / n), (m - n) / (m + n)
        at += 2
        for down in range(_WINDOW):
            for across in range(_WINDOW):
                row[at] = padded.posteriors[i + down, j + across]
                at += 1
        # Each of the two tokens, with the one before it and the one after.
        for offset in range(3 * _TOKEN_FEATURES):
            row[at + offset] = first[i * _TOKEN_FEATURES + offset]
            row[at + 3 * _TOKEN_FEATURES + offset] = second[j * _TOKEN_FEATURES + offset]


@kernel
def _unscaled_candidates(
    inputs: CellInputs, first_pair: int, stop: int, thresholds: Thresholds, width: int
) -> CandidateLinks:
    padded = [_pad_pair(inputs, pair) for pair in range(first_pair, stop)]
    by_pair = [_candidate_positions(pair, thresholds) for pair in padded]
    counts, used = np.array([len(cells) for cells in by_pair]), 0
    positions = np.empty((counts.sum(), 2), np.int32)
    features = np.empty((len(positions), width), np.float32)
    for at, cells in enumerate(by_pair):
        positions[used : used + len(cells)] = cells
        _write_features(inputs, first_pair + at, padded[at], cells, features[used:])
        used += len(cells)
    return CandidateLinks(counts, positions, features)


def find_candidates(inputs: CellInputs, pairs: range, thresholds: Thresholds) -> CandidateLinks:
    """Find the cells worth scoring, with their features scaled to about the range -1 to 1."""
    width = feature_count(len(inputs.channels))
    candidates = _unscaled_candidates(inputs, pairs.start, pairs.stop, thresholds, width)
    features = candidates.features
    features[:, :_NEIGHBOURHOOD] = np.log(features[:, :_NEIGHBOURHOOD] + 0.01) / 6
    features[:, _POSTERIOR_COLUMNS] **= 0.5
    features[:, _RATIO_COLUMNS] = np.log(features[:, _RATIO_COLUMNS] + 0.1) / 3
    return candidates


def _link_batch(
    inputs: CellInputs, pairs: range, networks: GroupNetworks, least: float
) -> tuple[Ints, Ints, Floats]:
    counts, positions, features = find_candidates(inputs, pairs, networks.thresholds)
    probabilities = networks.probabilities(len(inputs.channels), features)
    # The network has not seen every kind of text, so it cannot overrule both directions. An
    # encoder's priors make them certain of nearly everything, and then their word is worth less.
    if len(inputs.channels) == HMM_CHANNELS:
        agreement = features[:, _POSTERIOR_COLUMNS].min(axis=1) ** 2
        is_certain = agreement > networks.thresholds.certain
        np.maximum(probabilities, agreement / 2, out=probabilities, where=is_certain)
    kept = probabilities >= least
    return np.diff(starts_of(kept)[starts_of(counts)]), positions[kept], probabilities[kept]


def group_links(inputs: CellInputs, networks: GroupNetworks, least: float) -> Links:
    """Link the cells to which the network gives at least the probability `least`."""
    pairs = range(len(inputs.cell_starts) - 1)
    batches = [
        _link_batch(inputs, pairs[start : start + _BATCH_PAIRS], networks, least)
        for start in pairs[::_BATCH_PAIRS]
    ]
    counts, positions, probabilities = map(np.concatenate, zip(*batches, strict=True))
    return Links(starts_of(counts), positions[:, 0].copy(), positions[:, 1].copy(), probabilities)
