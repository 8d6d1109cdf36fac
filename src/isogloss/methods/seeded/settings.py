"""The settings of the methods that learn from a seed dictionary."""

from dataclasses import dataclass

from isogloss.core.settings import setting
from isogloss.methods.settings import RATE, SAMPLE, SHARED_NEGATIVES, SkipGramSettings

FITS = ("procrustes", "least-squares", "cca")


@dataclass(frozen=True, kw_only=True)
class SeededSettings(SkipGramSettings):
    """A method whose settings include these is given monolingual text and word pairs."""

    dim: int = setting(100, "Length of each vector.", minimum=1, maximum=10_000)
    window: int = setting(20, "Context words on each side.", minimum=1, maximum=1000)
    epochs: int = setting(40, "Passes over the corpus.", minimum=1)
    sample: float = setting(1e-4, SAMPLE, minimum=0, maximum=1)
    rate: float = setting(0.05, RATE, minimum=1e-9)


@dataclass(frozen=True, kw_only=True)
class BaristaSettings(SeededSettings):
    ambiguous: bool = setting(False, "Let barista swap words that have several translations too.")


@dataclass(frozen=True, kw_only=True)
class MappingSettings(SeededSettings):
    shared_negatives: int = setting(64, SHARED_NEGATIVES, minimum=1, maximum=1024)
    fit: str = setting(FITS[0], "How mapping brings the two spaces together.", choices=FITS)
