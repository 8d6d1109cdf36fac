"""Fitted weights, kept as JSON files beside the modules that use them."""

import functools
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

Weights = Mapping[str, float]
"""The weights of a linear model by feature name. `bias` is its intercept."""


@dataclass(frozen=True)
class FittedWeights:
    """One or more linear models, and where they came from."""

    script: str
    """The command that fits them and writes the file."""
    data: Mapping[str, str]
    """The licence of each data set that they were fitted on."""
    models: Mapping[str, Weights]

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=2) + "\n", "utf-8")
        load_weights.cache_clear()


@functools.cache
def load_weights(path: Path) -> Mapping[str, Weights]:
    """Read the models in a file that `FittedWeights.save` wrote."""
    return FittedWeights(**json.loads(path.read_text("utf-8"))).models


def weighted_sum(weights: Weights, features: Mapping[str, Any]) -> Any:
    """Apply a linear model to features, which are numbers or arrays of one shape."""
    terms = (weight * features[name] for name, weight in weights.items() if name != "bias")
    return sum(terms, weights.get("bias", 0.0))
