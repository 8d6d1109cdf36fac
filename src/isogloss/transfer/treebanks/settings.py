"""The settings that the tagger and the parser share."""

from dataclasses import dataclass

from isogloss.core.settings import setting
from isogloss.text.settings import FileSettings

SIGMA = "Standard deviation of the vector features; 0 leaves vectors out."
DELTA = "Dimensions that the vectors are reduced to."
PASSES = "Passes over the training sentences."
NORMALIZE = "Use unit-length word vectors."


@dataclass(frozen=True, kw_only=True)
class TreebankSettings(FileSettings):
    sigma: float = setting(0.01, SIGMA, minimum=0, maximum=1000)
    delta: int = setting(160, DELTA, minimum=1)
    passes: int = setting(10, PASSES, minimum=1)
    normalize: bool = setting(False, NORMALIZE)
    dev: str | None = setting(None, "Choose --sigma and --delta on this treebank: LANG=FILE.")
    unbalanced: bool = setting(False, "Use all of each source language, not equal amounts.")
    seed: int = setting(1, "Seed for the order of the training sentences.", minimum=0)


@dataclass(frozen=True, kw_only=True)
class NewTextSettings(FileSettings):
    pretokenized: bool = setting(False, "Each line is one sentence, already split at spaces.")
