"""Links for whole phrases. A small network scores each candidate cell by its surroundings.

It sees posteriors and word features but no words, so the same weights serve every language.
"""

from typing import NamedTuple

import numpy as np

from isogloss.aligners.joint.network import GroupNetworks, Thresholds
from isogloss.aligners.joint.word_features import WORD_FEATURES
from isogloss.aligners.links import Links
from isogloss.core.arrays import Floats, Ints, owners_of
from isogloss.core.jit import leaf_kernel, uint64

FORWARD_POSTERIOR, REVERSE_POSTERIOR, FORWARD_RATIO, REVERSE_RATIO = range(4)
HMM_CHANNELS = 4
ENCODER_CHANNELS = 3

_SUM, _MAXIMUM, _FIRST_WORD_FEATURE = range(3)
"""The rows of a token's features: two of its posteriors, and then those of its word."""
_TOKEN_FEATURES = _FIRST_WORD_FEATURE + WORD_FEATURES
_RATIO_WINDOW = 3
_POSTERIOR_WINDOW = 5
"""The network sees the cells in a square of this side around a candidate."""
_NEGLIGIBLE_POSTERIOR = 1e-3
_BATCH_CANDIDATES = 3000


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


class Places(NamedTuple):
    """Some cells, each with its pair, its row and column there, and that pair's lengths."""

    cells: Ints
    pairs: Ints
    rows: Ints
    columns: Ints
    heights: Ints
    widths: Ints

    @classmethod
    def of(cls, cells: Ints, inputs: CellInputs) -> "Places":
        """Locate cells that are in rising order."""
        pairs = owners_of(np.searchsorted(cells, inputs.cell_starts))
        heights, widths = np.diff(inputs.first_starts)[pairs], np.diff(inputs.second_starts)[pairs]
        rows, columns = np.divmod(cells - inputs.cell_starts[pairs], widths)
        return cls(cells, pairs, rows, columns, heights, widths)

    def taken(self, which: Ints | slice) -> "Places":
        return Places(*(field[which] for field in self))


def feature_count(channels: int) -> int:
    """Count the rows of `Candidates.features`."""
    return _RATIO_WINDOW**2 + channels + 2 + _POSTERIOR_WINDOW**2 + 2 * 3 * _TOKEN_FEATURES


class Candidates:
    """The cells of a shard that are worth scoring."""

    def __init__(self, inputs: CellInputs, thresholds: Thresholds) -> None:
        self._inputs, channels = inputs, inputs.channels
        self._ratios = channels[FORWARD_RATIO] * channels[REVERSE_RATIO]
        self._posteriors = channels[FORWARD_POSTERIOR] + channels[REVERSE_POSTERIOR]
        is_likely = self._posteriors > 2 * _NEGLIGIBLE_POSTERIOR
        self._posteriors *= is_likely
        self._posteriors /= 2
        likely = Places.of(np.flatnonzero(is_likely), inputs)
        self._token_features = self._describe_tokens(likely)
        self.places = Places.of(self._choose_cells(likely, thresholds), inputs)

    def features(self, places: Places) -> Floats:
        """Give a column for each place, scaled to about the range -1 to 1."""
        cells, _, rows, columns, heights, widths = places
        channels = np.array([channel[cells] for channel in self._inputs.channels])
        features = [
            np.log(_windows(self._ratios, places, _RATIO_WINDOW, 1.0) + 0.01) / 6,
            np.sqrt(channels[:FORWARD_RATIO]),
            np.log(channels[FORWARD_RATIO:HMM_CHANNELS] + 0.1) / 3,
            channels[HMM_CHANNELS:],
            # The distance from the diagonal, and the difference of the sentences' lengths.
            abs((rows + 0.5) / heights - (columns + 0.5) / widths),
            (heights - widths) / (heights + widths),
            _windows(self._posteriors, places, _POSTERIOR_WINDOW, 0.0),
        ]
        for table, tokens in zip(self._token_features, self._tokens_of(places), strict=True):
            features += [table.take(tokens + step, axis=1) for step in (-1, 0, 1)]
        return np.vstack(features, dtype=np.float32)

    def _tokens_of(self, places: Places) -> tuple[Ints, Ints]:
        """Number both sides' tokens, with a gap around each sentence that stands for no token."""
        inputs, pairs = self._inputs, places.pairs
        return (
            inputs.first_starts[pairs] + places.rows + pairs + 1,
            inputs.second_starts[pairs] + places.columns + pairs + 1,
        )

    def _describe_tokens(self, likely: Places) -> list[Floats]:
        inputs, posteriors, tables = self._inputs, self._posteriors[likely.cells], []
        sides = (
            (inputs.first_starts, inputs.first_words),
            (inputs.second_starts, inputs.second_words),
        )
        for (starts, words), tokens in zip(sides, self._tokens_of(likely), strict=True):
            table = np.zeros((_TOKEN_FEATURES, len(words) + len(starts)), np.float32)
            np.add.at(table[_SUM], tokens, posteriors)
            np.maximum.at(table[_MAXIMUM], tokens, posteriors)
            table[_FIRST_WORD_FEATURE:, np.arange(len(words)) + owners_of(starts) + 1] = words.T
            tables.append(table)
        return tables

    def _choose_cells(self, likely: Places, thresholds: Thresholds) -> Ints:
        is_candidate = self._posteriors >= thresholds.candidate
        anchors = likely.taken(np.flatnonzero(self._posteriors[likely.cells] >= thresholds.anchor))
        steps = np.arange(_POSTERIOR_WINDOW)[:, None] - _POSTERIOR_WINDOW // 2
        down = anchors.rows, anchors.heights, anchors.widths
        across = anchors.columns, anchors.widths, np.ones_like(anchors.widths)
        sides = zip((down, across), self._token_features, self._tokens_of(anchors), strict=True)
        for (positions, lengths, stride), table, tokens in sides:
            is_within = (positions + steps >= 0) & (positions + steps < lengths)
            is_free = table[_MAXIMUM].take(tokens + steps, mode="clip") < thresholds.free
            is_candidate[(anchors.cells + steps * stride)[is_within & is_free]] = True
        return np.flatnonzero(is_candidate)


def _windows(by_cell: Floats, places: Places, side: int, outside: float) -> Floats:
    """Give a column for each place, with the square of cells around it."""
    windows = np.empty((side * side, len(places.cells)), np.float32)
    _copy_windows(by_cell, places, side, outside, windows)
    return windows


@leaf_kernel
def _copy_windows(by_cell: Floats, places: Places, side: int, outside: float, out: Floats) -> None:
    cells, _, rows, columns, heights, widths = places
    for at in range(side * side):
        down, across = at // side - side // 2, at % side - side // 2
        for n in range(len(cells)):
            is_within = 0 <= rows[n] + down < heights[n] and 0 <= columns[n] + across < widths[n]
            cell = uint64(cells[n] + down * widths[n] + across)
            out[at, n] = by_cell[cell] if is_within else outside


def group_links(inputs: CellInputs, networks: GroupNetworks, least: float) -> Links:
    """Link the cells to which the network gives at least the probability `least`."""
    candidates, channels = Candidates(inputs, networks.thresholds), inputs.channels
    cells, _, rows, columns, *_ = candidates.places
    probabilities = np.empty(len(cells), np.float32)
    for start in range(0, len(cells), _BATCH_CANDIDATES):
        batch = slice(start, start + _BATCH_CANDIDATES)
        features = candidates.features(candidates.places.taken(batch))
        probabilities[batch] = networks.probabilities(len(channels), features)
    # The network has not seen every kind of text, so it cannot overrule both directions. An
    # encoder's priors make them certain of nearly everything, and then their word is worth less.
    if len(channels) == HMM_CHANNELS:
        agreement = np.minimum(
            channels[FORWARD_POSTERIOR][cells], channels[REVERSE_POSTERIOR][cells]
        )
        is_certain = agreement > networks.thresholds.certain
        np.maximum(probabilities, agreement / 2, out=probabilities, where=is_certain)
    starts = np.searchsorted(cells, inputs.cell_starts)
    links = Links(starts, rows.astype(np.int32), columns.astype(np.int32), probabilities)
    return links.kept(probabilities >= least)
