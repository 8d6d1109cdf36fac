import numpy as np
from scipy.special import logsumexp

from isogloss.methods.neural.language_model import Network, Ngrams, gradients

WORDS, DIM, WINDOW, UNITS = 7, 3, 2, 4


def plain_loss(network, examples, log_chances):
    total = 0
    for context, target in zip(examples.contexts, examples.targets, strict=True):
        inputs = np.concatenate([network.vectors[word] for word in context])
        units = np.tanh(network.hidden[:, :-1] @ inputs + network.hidden[:, -1])
        scores = network.outputs[:, :-1] @ units + network.outputs[:, -1] - log_chances
        total += logsumexp(scores[[target, *examples.negatives]]) - scores[target]
    return total


def test_gradients_match_finite_differences(assert_gradient):
    random = np.random.default_rng(0)
    shapes = (WORDS, DIM), (UNITS, WINDOW * DIM + 1), (WORDS, UNITS + 1)
    network = Network(*(random.normal(size=shape) for shape in shapes))
    # Words repeat within a context, among the targets and among the negatives.
    contexts = np.array([[0, 0], [1, 2], [2, 6], [5, 1]])
    examples = Ngrams(contexts, targets=np.array([3, 3, 0, 6]), negatives=np.array([1, 1, 3, 4]))
    log_chances = np.log(random.dirichlet(np.ones(WORDS)))

    for gradient, weights in zip(gradients(network, examples, log_chances), network, strict=True):
        assert_gradient(gradient, weights, lambda: plain_loss(network, examples, log_chances))
