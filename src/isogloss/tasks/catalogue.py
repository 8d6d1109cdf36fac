"""The tasks by name. Each target is a function (space, TaskData, settings, run) -> Score."""

from isogloss.core.catalogue import Catalogue, Entry
from isogloss.tasks.settings import DictionarySettings

TASKS = Catalogue(
    "task",
    Entry(
        "dictionary",
        "isogloss.tasks.dictionary:evaluate",
        DictionarySettings,
        "Rank the translations of a dictionary's words: MRR@10, and P@1, 5 and 10.",
    ),
)
