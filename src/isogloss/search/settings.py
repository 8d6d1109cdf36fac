"""How documents are indexed and asked for, and how analogies are answered."""

from isogloss.core.settings import Settings, setting
from isogloss.lexicon.settings import GUESS
from isogloss.text.settings import SplitSettings

_WHITENING = 0.5
"""Chosen on NTREX."""


class IndexSettings(SplitSettings):
    weighting: str | None = setting(
        None,
        "Compare only sums of word vectors, weighted in this way.",
        choices=("none", "idf", "sif"),
    )
    whiten: float | None = setting(
        None,
        f"How far to even out the words' directions; {_WHITENING} with a weighting, else 0.",
        minimum=0,
        maximum=1,
    )

    @property
    def is_hybrid(self) -> bool:
        return self.weighting is None and self.whiten is None

    @property
    def whitening_strength(self) -> float:
        default = 0.0 if self.weighting == "none" else _WHITENING
        return default if self.whiten is None else self.whiten


class TopicSettings(SplitSettings):
    field: str = setting(
        "title", "The part of each topic to ask with.", choices=("title", "description", "both")
    )


class QuerySettings(TopicSettings):
    k: int = setting(10, "Documents to give for each query.", minimum=1)


class SolverSettings(Settings):
    formula: str = setting(
        "3cosmul", "How the three cosines are combined.", choices=("3cosmul", "3cosadd")
    )
    exclude_translation: bool = setting(False, "Never answer with b's own translation.")


class AnalogySettings(SolverSettings):
    guess: bool | None = setting(None, GUESS)
    k: int = setting(5, "Answers to give.", minimum=1)
