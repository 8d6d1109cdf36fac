"""The settings of the inverted-index methods, and of questions to their models."""

from isogloss.core.settings import ScaleSettings, Settings, setting
from isogloss.methods.settings import MethodSettings
from isogloss.text.settings import TextSettings

CONCEPTS_PER_WORD = 20
"""How many of each word's concepts a model stores."""


class InvertedSettings(MethodSettings):
    """A method whose settings include these is given linked documents."""

    dim: int = 160
    max_df: int = setting(
        5000, "Leave out words that are in more documents than this; 0 keeps all.", minimum=0
    )

    tables_held = 2
    # Long documents repeat their words, and fill about one cell of the index for five tokens.
    bytes_per_token = 4


class WeightedInvertedSettings(InvertedSettings):
    dim: int = 800
    max_df: int = 0


class FoldSettings(ScaleSettings, TextSettings):
    min_count: int | None = setting(
        None, "Leave out words seen fewer times; as in the model by default.", minimum=1
    )


class ConceptSettings(Settings):
    k: int = setting(10, "Concepts to give for each word.", minimum=1, maximum=CONCEPTS_PER_WORD)
