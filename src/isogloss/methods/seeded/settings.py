"""The settings of the methods that learn from a seed dictionary."""

from isogloss.core.settings import setting
from isogloss.methods.settings import SkipGramSettings

FITS = ("procrustes", "least-squares", "cca")


class SeededSettings(SkipGramSettings):
    """A method whose settings include these is given monolingual text and word pairs."""

    dim: int = 100
    window: int = 20
    epochs: int = 40
    sample: float = 1e-4
    rate: float = 0.05


class BaristaSettings(SeededSettings):
    ambiguous: bool = setting(False, "Let barista swap words that have several translations too.")


class MappingSettings(SeededSettings):
    fit: str = setting(FITS[0], "How mapping brings the two spaces together.", choices=FITS)
