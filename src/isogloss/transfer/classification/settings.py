"""The classifier's settings: the paper's for `eval`, unit-length vectors for the tool."""

from dataclasses import dataclass

from isogloss.core.settings import setting
from isogloss.terms.settings import GuessSettings
from isogloss.text.settings import SplitSettings

_NORMALIZE = "Use unit-length word and document vectors."


@dataclass(frozen=True, kw_only=True)
class DocumentSettings(SplitSettings):
    text_column: str = setting("text", "The column of a CSV or TSV file that holds the text.")


@dataclass(frozen=True, kw_only=True)
class ClassifierSettings(DocumentSettings):
    label_column: str | None = setting(
        None, "The column that holds the class; by default label, category, class or topic."
    )
    stop_words: int = setting(
        100, "Ignore this many of each language's commonest words, at most 1 in 20.", minimum=0
    )
    normalize: bool = setting(False, _NORMALIZE)
    penalty: float = setting(1.0, "Strength of the L2 penalty: scikit-learn's 1/C.", minimum=1e-6)


@dataclass(frozen=True, kw_only=True)
class ClassificationSettings(GuessSettings, ClassifierSettings):
    split: str = setting(
        "test", "The part of a Webis or SIB-200 folder to score.", choices=("test", "dev", "train")
    )


@dataclass(frozen=True, kw_only=True)
class ClassifyTrainSettings(ClassifierSettings):
    normalize: bool = setting(True, _NORMALIZE)
