"""The network that finds the words which the other side lacks.

It never sees a word, only its features, so it serves every language. Each layer passes a token's
state to its neighbours, along its links, and to both whole texts. `python -m
benchmarks.fidelity_weights` fits it.
"""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy
from scipy.sparse import csr_array

from isogloss.checking.fidelity.linking import LinkedWords
from isogloss.core.arrays import Floats, owners_of

WEIGHTS_FILE = Path(__file__).with_name("network.safetensors")
STEPS = 1, 2, 4, 8
"""By layer, how far away the two neighbours are."""


class Graph(NamedTuple):
    """Sparse matrices that move the tokens' states."""

    neighbours: list[Any]
    """By layer, four rows for each token: itself, its neighbours on each side, and its links."""
    means: Any
    """Two rows for each text: the mean of its tokens, and that of the other side's."""
    spread: Any
    """From each text to its tokens."""

    @classmethod
    def of(cls, linked: LinkedWords) -> "Graph":
        texts, lengths = owners_of(linked.starts), np.diff(linked.starts)
        tokens, links = np.arange(len(texts)), linked.links.tocoo()
        firsts, stops = linked.starts[texts, None], linked.starts[texts + 1, None]

        def neighbours(step: int) -> csr_array:
            near = tokens[:, None] + (0, -step, step)
            rows, kinds = np.nonzero((firsts <= near) & (near < stops))
            cells = (
                np.append(4 * rows + kinds, 4 * links.row + 3),
                np.append(near[rows, kinds], links.col),
            )
            values = np.append(np.ones(len(rows)), links.data).astype(np.float32)
            return csr_array((values, cells), (4 * len(tokens), len(tokens)))

        spread = csr_array((np.ones(len(texts)), (tokens, texts)), (len(texts), len(lengths)))
        others = (texts + len(lengths) // 2) % len(lengths)
        cells = np.append(2 * texts, 2 * others + 1), np.tile(tokens, 2)
        shares = np.tile(1 / lengths[texts], 2).astype(np.float32)
        means = csr_array((shares, cells), (2 * len(lengths), len(tokens)))
        return cls(list(map(neighbours, STEPS)), means, spread.astype(np.float32))


def feature_table(linked: LinkedWords) -> Floats:
    names = sorted(linked.features.keys() - {"bytes"})
    return np.column_stack([linked.features[name] for name in names]).astype(np.float32)


def apply_network(weights: Mapping[str, Any], features: Any, graph: Graph) -> Any:
    """Give two log odds for each token, on NumPy's arrays or on PyTorch's.

    The first ones, summed as odds, say whether the text has words that the other side lacks. The
    second says, if it has, whether this token is among them.
    """

    def dense(name: str, inputs: Any) -> Any:
        matrix = weights[name]
        return inputs.reshape(-1, len(matrix) - 1) @ matrix[1:] + matrix[0]

    states = dense("input", (features - weights["mean"]) / weights["deviation"]).clip(min=0)
    for layer, neighbours in enumerate(graph.neighbours):
        near = dense(f"near.{layer}", neighbours @ states)
        whole = graph.spread @ dense(f"whole.{layer}", graph.means @ states)
        states = states + (near + whole).clip(min=0)
    return dense("output", states)


@functools.cache
def _fitted_weights() -> dict[str, Floats]:
    return safetensors.numpy.load_file(WEIGHTS_FILE)


def score_words(linked: LinkedWords) -> Floats:
    return np.asarray(apply_network(_fitted_weights(), feature_table(linked), Graph.of(linked)))
