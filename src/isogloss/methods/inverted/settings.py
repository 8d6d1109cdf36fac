"""The settings of the inverted-index methods, and of questions to their models."""

from dataclasses import dataclass

from isogloss.core.settings import Settings, setting
from isogloss.methods.settings import MethodSettings

CONCEPTS_PER_WORD = 20
"""How many of each word's concepts a model stores."""

_DIM = "Length of each vector."
_MAX_DF = "Leave out words that are in more documents than this; 0 keeps all."


@dataclass(frozen=True, kw_only=True)
class InvertedSettings(MethodSettings):
    """A method whose settings include these is given linked documents."""

    dim: int = setting(160, _DIM, minimum=1, maximum=10_000)
    max_df: int = setting(5000, _MAX_DF, minimum=0)

    tables_held = 2
    # Long documents repeat their words, and fill about one cell of the index for five tokens.
    bytes_per_token = 4


@dataclass(frozen=True, kw_only=True)
class WeightedInvertedSettings(InvertedSettings):
    dim: int = setting(800, _DIM, minimum=1, maximum=10_000)
    max_df: int = setting(0, _MAX_DF, minimum=0)


@dataclass(frozen=True, kw_only=True)
class FoldSettings(Settings):
    min_count: int | None = setting(
        None, "Leave out words seen fewer times; as in the model by default.", minimum=1
    )


@dataclass(frozen=True, kw_only=True)
class ConceptSettings(Settings):
    k: int = setting(10, "Concepts to give for each word.", minimum=1, maximum=CONCEPTS_PER_WORD)
