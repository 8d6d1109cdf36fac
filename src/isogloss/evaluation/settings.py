"""The settings of the tasks on words and of search."""

from dataclasses import dataclass

from isogloss.core.settings import Settings, setting
from isogloss.terms.settings import RANK, RANKS, GuessSettings
from isogloss.text.settings import FileSettings, SplitSettings

PATTERNS = ("EEEE", "CCCC", "EECC", "CCEE", "ECEC", "CECE", "EEEC", "CCCE")
"""The languages of a, a*, b and b*: E is that of the first set of questions, C the other."""

WEIGHTINGS = ("none", "idf", "sif")
WHITEN = 0.5

_WEIGHTING = "How words are weighted in a sum."


@dataclass(frozen=True, kw_only=True)
class WordTaskSettings(FileSettings):
    guess: bool = setting(False, "Score items with unknown words too, by guessed vectors.")


@dataclass(frozen=True, kw_only=True)
class DictionaryTaskSettings(WordTaskSettings):
    rank: str = setting("cosine", RANK, choices=RANKS)
    skip_identical: bool = setting(False, "Leave out entries that map a word to itself.")


@dataclass(frozen=True, kw_only=True)
class RelatednessSettings(WordTaskSettings):
    phrases: bool = setting(False, "Give a term of several words the mean of their vectors.")


@dataclass(frozen=True, kw_only=True)
class SolverSettings(Settings):
    formula: str = setting(
        "3cosmul", "How the three cosines are combined.", choices=("3cosmul", "3cosadd")
    )
    exclude_translation: bool = setting(False, "Never answer with b's own translation.")


@dataclass(frozen=True, kw_only=True)
class AnalogySettings(GuessSettings, SolverSettings):
    k: int = setting(5, "Answers to give.", minimum=1)


@dataclass(frozen=True, kw_only=True)
class AnalogyTaskSettings(SolverSettings, WordTaskSettings):
    dictionary: str | None = setting(None, "Word list that translates the questions.")
    pattern: str | None = setting(None, "Ask in one pattern only.", choices=PATTERNS)


@dataclass(frozen=True, kw_only=True)
class WeightingSettings(SplitSettings):
    weighting: str = setting("none", _WEIGHTING, choices=WEIGHTINGS)
    whiten: float | None = setting(
        None,
        f"How far to even out the words' directions; {WHITEN} with a weighting, else 0.",
        minimum=0,
        maximum=1,
    )

    @property
    def whitening_strength(self) -> float:
        default = 0.0 if self.weighting == "none" else WHITEN
        return default if self.whiten is None else self.whiten


@dataclass(frozen=True, kw_only=True)
class IndexSettings(WeightingSettings):
    weighting: str = setting("sif", _WEIGHTING, choices=WEIGHTINGS)


@dataclass(frozen=True, kw_only=True)
class TopicSettings(SplitSettings):
    field: str = setting(
        "title", "The part of each topic to ask with.", choices=("title", "description", "both")
    )


@dataclass(frozen=True, kw_only=True)
class QuerySettings(TopicSettings):
    k: int = setting(10, "Documents to give for each query.", minimum=1)


@dataclass(frozen=True, kw_only=True)
class JudgementSettings(FileSettings):
    relevance: str | None = setting(
        None,
        "Count grades S, A and 2 or more as relevant, or also B and 1; by default, as marked.",
        choices=("rigid", "relaxed"),
    )
    min_relevant: int = setting(0, "Leave out topics with fewer relevant documents.", minimum=0)


@dataclass(frozen=True, kw_only=True)
class RunFileSettings(JudgementSettings):
    complete: bool = setting(False, "Score a judged topic that the run lacks as 0.")


@dataclass(frozen=True, kw_only=True)
class RetrievalSettings(GuessSettings, JudgementSettings, TopicSettings, WeightingSettings):
    depth: int = setting(1000, "Documents to rank for each query.", minimum=1)
    write_run: str | None = setting(None, "File to write the rankings to, as a TREC run.")


@dataclass(frozen=True, kw_only=True)
class AlignmentSettings(WordTaskSettings):
    normalize: bool = setting(False, "Scale vectors to unit length, which ranks as cosine does.")
    ties: str = setting(
        "first", "Which occurrence of a repeated word is picked.", choices=("first", "diagonal")
    )
