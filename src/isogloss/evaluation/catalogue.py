"""The tasks by name. Each target is a function (space, TaskData, settings, run) -> Score."""

from isogloss.core.catalogue import Catalogue, Entry
from isogloss.evaluation.settings import (
    AlignmentSettings,
    AnalogyTaskSettings,
    ClassificationSettings,
    DictionaryTaskSettings,
    ParsingSettings,
    RelatednessSettings,
    RetrievalSettings,
    TaggingSettings,
)

TASKS = Catalogue(
    "task",
    Entry(
        "dictionary",
        "isogloss.evaluation.dictionary:evaluate",
        DictionaryTaskSettings,
        "Rank the translations of a dictionary's words: MRR@10, and P@1, 5 and 10.",
    ),
    Entry(
        "retrieval",
        "isogloss.evaluation.retrieval.task:evaluate",
        RetrievalSettings,
        "Rank documents for queries: MAP. DATA is TOPICS QRELS DOCUMENTS..., or SQuAD files.",
    ),
    Entry(
        "analogy",
        "isogloss.evaluation.analogy.task:evaluate",
        AnalogyTaskSettings,
        "Answer analogies within and across languages: accuracy at 1 and 5.",
    ),
    Entry(
        "relatedness",
        "isogloss.evaluation.relatedness.task:evaluate",
        RelatednessSettings,
        "Correlate cosines with people's ratings, from one set or two that match: Spearman.",
    ),
    Entry(
        "classification",
        "isogloss.evaluation.classification:evaluate",
        ClassificationSettings,
        "Train a classifier in one language and test it in another: F1. DATA is TRAIN... TEST.",
    ),
    Entry(
        "tagging",
        "isogloss.evaluation.tagging:evaluate",
        TaggingSettings,
        "Train a part-of-speech tagger and test it in another language. DATA is TRAIN... TEST.",
    ),
    Entry(
        "parsing",
        "isogloss.evaluation.parsing:evaluate",
        ParsingSettings,
        "Train a dependency parser and test it in another language: UAS. DATA is TRAIN... TEST.",
    ),
    Entry(
        "alignment",
        "isogloss.evaluation.alignment.task:evaluate",
        AlignmentSettings,
        "Link each word to its nearest neighbour: P@1. DATA is the sentences, then the links.",
    ),
)
