"""Fits the weights of `omitted`, `added` and `negation` to planted faults, and writes them."""

import json
import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import safetensors.numpy
import torch
from scipy.sparse import csr_array
from scipy.special import logit

from benchmarks.data import licences
from benchmarks.fidelity_samples import DATA_SETS, Batch, batches, deliveries
from benchmarks.fitting import GOOD, Sample, fit
from isogloss.checking.fidelity import negation, network
from isogloss.checking.fidelity.finder import SURPLUS
from isogloss.core.arrays import owners_of, ranks_within
from isogloss.core.weights import FittedWeights

EXPECTED_SHARE = 0.05
"""Of a delivery's segments, the share that is taken to have an omission, or an addition."""
UNPLANTED = 0.05
"""About this share of the faults were in the text before any was planted."""
LOST_NEGATION_WEIGHT = 1.8
"""A lost negation reverses the sense, so it is reported on less evidence than its rarity asks."""
MARKING_WEIGHT = 0.1
WIDTH = 32
EPOCHS = 10
LEARNING_RATE = 0.005
WEIGHT_DECAY = 0.05
LONGEST_GRADIENT = 300


class _Product(torch.autograd.Function):
    """Multiplies by one of SciPy's sparse matrices, which is quicker than PyTorch's own."""

    @staticmethod
    def forward(context, matrix: csr_array, states: torch.Tensor) -> torch.Tensor:
        context.matrix = matrix
        return torch.from_numpy(matrix @ states.detach().numpy())

    @staticmethod
    def backward(context, gradient: torch.Tensor) -> tuple[None, torch.Tensor]:
        return None, torch.from_numpy(context.matrix.T @ gradient.numpy())


class _Operator(NamedTuple):
    matrix: csr_array

    def __matmul__(self, states: torch.Tensor) -> torch.Tensor:
        return _Product.apply(self.matrix, states)


def _loss(weights: dict, batch: Batch, table: np.ndarray, graph: network.Graph) -> torch.Tensor:
    operators = list(map(_Operator, graph.neighbours)), *map(_Operator, graph[1:])
    scores = network.apply_network(weights, torch.from_numpy(table), network.Graph(*operators))
    odds = (_Operator(graph.spread.T) @ scores[:, :1].clip(-30, 30).exp())[:, 0] + 1e-9
    is_faulty = torch.from_numpy(np.isin(batch.problems, SURPLUS))
    likelihoods = torch.where(is_faulty, odds, 1 + UNPLANTED * odds) / (1 + odds)
    is_marked = ~np.isnan(batch.marks)
    marking = torch.nn.functional.binary_cross_entropy_with_logits(
        scores[is_marked, 1], torch.from_numpy(batch.marks[is_marked]), reduction="sum"
    )
    return MARKING_WEIGHT * marking - likelihoods.log().sum()


def fit_network(shown: Sequence[Batch]) -> dict[str, np.ndarray]:
    inputs = [
        (batch, network.feature_table(batch.linked), network.Graph.of(batch.linked))
        for batch in shown
    ]
    sample = np.vstack([table[::20] for _, table, _ in inputs])
    shapes = {"input": (sample.shape[1], WIDTH), "output": (WIDTH, 2)}
    for layer in range(len(network.STEPS)):
        shapes |= {f"near.{layer}": (4 * WIDTH, WIDTH), f"whole.{layer}": (2 * WIDTH, WIDTH)}
    torch.manual_seed(1)
    weights = {name: torch.randn(m + 1, n) / (3 * m) ** 0.5 for name, (m, n) in shapes.items()}
    # A text's odds are the sum of its tokens', so these start small.
    weights["output"][0, 0] = -5
    trained = [matrix.requires_grad_() for matrix in weights.values()]
    weights |= {"mean": torch.tensor(sample.mean(0)), "deviation": torch.tensor(sample.std(0))}
    optimiser = torch.optim.AdamW(trained, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, EPOCHS * len(inputs), pct_start=0.1
    )
    draw = random.Random(1)
    for _ in range(EPOCHS):
        for example in draw.sample(inputs, len(inputs)):
            optimiser.zero_grad()
            _loss(weights, *example).backward()
            torch.nn.utils.clip_grad_norm_(trained, LONGEST_GRADIENT)
            optimiser.step()
            schedule.step()
    return calibrated({name: matrix.detach().numpy() for name, matrix in weights.items()}, shown)


def calibrated(weights: dict[str, np.ndarray], shown: Sequence[Batch]) -> dict[str, np.ndarray]:
    """Move the odds from the share of faults that was planted to the share that is expected."""
    planted = np.isin(np.concatenate([batch.problems for batch in shown]), SURPLUS).mean()
    weights["output"][0, 0] += logit(EXPECTED_SHARE) - logit(planted)
    return weights


def negation_sample(batch: Batch) -> Sample:
    """Describe each text by the negator that has least to match it, if it has any."""
    features = negation.negation_features(batch.linked, batch.polarity)
    unmatched = batch.polarity.is_negator[batch.linked.words] * (2 - features["partner_negates"])
    texts = owners_of(batch.linked.starts)
    chosen = (ranks_within(texts, -unmatched) == 0) & (unmatched > 0)
    # A negation may have gone with an omitted clause, which is no example either way.
    is_plain = np.isin(batch.problems, (GOOD, "negation")).reshape(2, -1).all(axis=0)
    weights = np.tile(is_plain, 2)[texts[chosen]].astype(float)
    is_lost = (batch.problems[texts] == "negation") & (features["is_source"] > 0)
    weights *= np.where(is_lost[chosen], LOST_NEGATION_WEIGHT, 1)
    rows = {name: values[chosen] for name, values in features.items()}
    return Sample(rows, batch.problems[texts[chosen]], weights)


def main() -> None:
    shown = [batch for seed, text in enumerate(deliveries()) for batch in batches(text, seed)]
    data = licences(*DATA_SETS) | {"software catalogues": "GPL, LGPL and PostgreSQL licences"}
    script = "python -m benchmarks.fidelity_weights"
    samples = list(map(negation_sample, shown))
    fitted = fit(samples, {"negation": " ".join(samples[0].features)})
    FittedWeights(script, data, fitted).save(negation.WEIGHTS_FILE)
    provenance = {"script": script, "data": json.dumps(data)}
    safetensors.numpy.save_file(fit_network(shown), network.WEIGHTS_FILE, provenance)


if __name__ == "__main__":
    main()
