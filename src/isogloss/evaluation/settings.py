"""The settings of each task, with the paper's defaults where a tool has others."""

from isogloss.core.settings import FileOrData, OutputPath, setting
from isogloss.lexicon.settings import GUESS, RANK, RANKS
from isogloss.search.settings import IndexSettings, SolverSettings, TopicSettings
from isogloss.text.settings import FileSettings
from isogloss.transfer.settings import (
    TAG_DICTIONARY,
    ClassifierSettings,
    ParserSettings,
    TaggerSettings,
)

PATTERNS = ("EEEE", "CCCC", "EECC", "CCEE", "ECEC", "CECE", "EEEC", "CCCE")
"""The languages of a, a*, b and b*: E is that of the first set of questions, C the other."""


class WordTaskSettings(FileSettings):
    guess: bool = setting(False, "Score items with unknown words too, by guessed vectors.")


class DictionaryTaskSettings(WordTaskSettings):
    rank: str = setting("cosine", RANK, choices=RANKS)
    skip_identical: bool = setting(False, "Leave out entries that map a word to itself.")


class RelatednessSettings(WordTaskSettings):
    phrases: bool = setting(False, "Give a term of several words the mean of their vectors.")


class AnalogyTaskSettings(SolverSettings, WordTaskSettings):
    dictionary: FileOrData | None = setting(None, "Word list that translates the questions.")
    pattern: str | None = setting(None, "Ask in one pattern only.", choices=PATTERNS)


class JudgementSettings(FileSettings):
    relevance: str | None = setting(
        None,
        "Count grades S, A and 2 or more as relevant, or also B and 1; by default, as marked.",
        choices=("rigid", "relaxed"),
    )
    min_relevant: int = setting(0, "Leave out topics with fewer relevant documents.", minimum=0)


class RunFileSettings(JudgementSettings):
    complete: bool = setting(False, "Score a judged topic that the run lacks as 0.")


class RetrievalSettings(JudgementSettings, TopicSettings, IndexSettings):
    weighting: str | None = "none"
    guess: bool | None = setting(None, GUESS)
    depth: int = setting(1000, "Documents to rank for each query.", minimum=1)
    write_run: OutputPath | None = setting(None, "File to write the rankings to, as a TREC run.")


class AlignmentSettings(WordTaskSettings):
    normalize: bool = setting(False, "Scale vectors to unit length, which ranks as cosine does.")
    gold_base: int | None = setting(
        None, "Whether the links count tokens from 0 or from 1.", minimum=0, maximum=1
    )
    ties: str = setting(
        "first", "Which occurrence of a repeated word is picked.", choices=("first", "diagonal")
    )


class ClassificationSettings(ClassifierSettings):
    content_words: bool = False
    sentences: bool = False
    normalize: bool = False
    balanced: bool = False
    guess: bool | None = setting(None, GUESS)
    split: str = setting(
        "test", "The part of a Webis or SIB-200 folder to score.", choices=("test", "dev", "train")
    )


class TaggingSettings(TaggerSettings):
    sigma: float = 0.01
    normalize: bool = False
    tag_dictionary: FileOrData | None = setting(None, TAG_DICTIONARY)
    guess: bool | None = setting(None, GUESS)


class ParsingSettings(ParserSettings):
    normalize: bool = False
    guess: bool | None = setting(None, GUESS)
