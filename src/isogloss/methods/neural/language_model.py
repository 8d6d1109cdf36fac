"""The feed-forward language model of Bengio et al. (2003), with a sampled softmax."""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.methods.neural.adagrad import Gradient, whole
from isogloss.methods.neural.layers import with_ones


class Network(NamedTuple):
    vectors: Floats
    """A row for each word as context."""
    hidden: Floats
    """A row for each tanh unit, over the context's vectors end to end."""
    outputs: Floats
    """A row for each word as a prediction, over the tanh units."""


class Ngrams(NamedTuple):
    contexts: Ints
    """A row of earlier words for each target."""
    targets: Ints
    negatives: Ints
    """Words drawn at random, which stand for the whole vocabulary in every target's softmax."""


def gradients(
    network: Network, examples: Ngrams, log_chances: Floats
) -> tuple[Gradient, Gradient, Gradient]:
    """Differentiate the targets' negative log-probability by each of the network's fields.

    `log_chances` gives each word's chance to be a negative, for which its score is corrected.
    """
    contexts, targets, negatives = examples
    inputs = with_ones(network.vectors.take(contexts, axis=0).reshape(len(contexts), -1))
    units = np.tanh(inputs @ network.hidden.T)
    features = with_ones(units)
    target_rows, negative_rows = network.outputs[targets], network.outputs[negatives]

    errors = np.empty((1 + len(negatives), len(targets)), units.dtype)
    errors[0] = np.einsum("ij,ij->i", features, target_rows) - log_chances[targets]
    errors[1:] = negative_rows @ features.T - log_chances[negatives, None]
    errors -= errors.max(axis=0)
    np.exp(errors, out=errors)
    errors /= errors.sum(axis=0)
    target_errors, negative_errors = errors[0, :, None] - 1, errors[1:]

    by_features = target_errors * target_rows + negative_errors.T @ negative_rows
    by_sums = by_features[:, :-1] * (1 - units * units)
    by_inputs = by_sums @ network.hidden[:, :-1]
    by_outputs = np.vstack((target_errors * features, negative_errors @ features))
    return (
        Gradient(contexts.ravel(), by_inputs.reshape(contexts.size, -1)),
        whole(by_sums.T @ inputs),
        Gradient(np.concatenate((targets, negatives)), by_outputs),
    )
