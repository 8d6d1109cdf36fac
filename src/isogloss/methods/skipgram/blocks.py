"""Cuts texts into the blocks that the kernel takes.

A long text is cut into bands, so that its cost stays linear.
"""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Ints, owners_of, starts_of
from isogloss.methods.skipgram.contexts import Contexts, Windows

BAND_TOKENS = 112

SENTENCE_START, START, STOP, SENTENCE_STOP = range(4)
"""The edges of a band, among those of its sentence."""


class Positives(NamedTuple):
    """The texts whose words predict one another, flat for the kernel."""

    rows: Ints
    """The tokens of all first sentences, and then those of the second."""
    windows: Windows
    starts: Ints
    """Of the first sentences."""
    spans: Ints
    """For each block and each of its two halves, four edges in `rows`."""
    skips_centre: bool


def positives_of(texts: Contexts) -> Positives:
    first, second = texts.first, texts.second
    offset = len(first.sentences.tokens)
    starts = np.stack([first.sentences.starts, offset + second.sentences.starts], axis=1)
    lengths = np.diff(starts, axis=0)
    tokens = lengths.sum(axis=1)
    bands = np.where(tokens > 1, -(-tokens // BAND_TOKENS), 0)
    first_blocks = starts_of(bands)
    text = owners_of(first_blocks)
    band, count = np.arange(len(text)) - first_blocks[text], bands[text]
    edges = np.stack([np.zeros_like(band), band, band + 1, count], axis=1)[:, None]
    spans = starts[text, :, None] + lengths[text, :, None] * edges // count[:, None, None]

    rows = np.concatenate([first.sentences.tokens, second.sentences.tokens])
    windows = _joined(first.windows, second.windows)
    return Positives(rows, windows, first.sentences.starts, spans, texts.skips_centre)


def _joined(first: Windows, second: Windows) -> Windows:
    return Windows(
        np.append(first.starts[:-1], first.starts[-1] + second.starts),
        np.append(first.centres, second.centres),
        np.append(first.shares, second.shares),
        np.append(first.peaks, second.peaks),
    )


def block_tokens(positives: Positives) -> Ints:
    return (positives.spans[..., STOP] - positives.spans[..., START]).sum(axis=1)


def most_contexts(positives: Positives, window: int) -> int:
    """Bound the number of tokens that the windows of one block reach."""
    edges, window_edges = positives.spans.T, positives.windows.starts[positives.spans.T]
    windows = edges[STOP] - edges[START] + window_edges[STOP] - window_edges[START]
    lengths = edges[SENTENCE_STOP] - edges[SENTENCE_START]
    reached = np.minimum(lengths.sum(axis=0), windows.sum(axis=0) * (2 * window + 2))
    return int(reached.max(initial=0))
