"""How translations are ranked, and what a dictionary lists."""

from isogloss.core.settings import Settings, setting
from isogloss.text.settings import FileSettings

RANKS = ("combined", "cosine", "csls")
RANK = "What to rank by: links and vectors together, or vectors alone; csls discounts hub words."
GUESS = "Guess vectors for unknown words from their spelling; by default, if the model does."
_K = "Translations to give for each word."
_EXAMPLES = "Give example sentences from the corpus."
EXAMPLES_PER_ENTRY = 2
TABLE_FORMATS = ("tsv", "csv", "xlsx", "tbx", "tbx-basic")


class TranslateSettings(Settings):
    k: int = setting(10, _K, minimum=1)
    rank: str | None = setting(
        None, f"{RANK} By default combined, if the model has links.", choices=RANKS
    )
    guess: bool | None = setting(None, GUESS)
    examples: bool = setting(False, _EXAMPLES)


class DictionarySettings(FileSettings):
    k: int = setting(10, _K, minimum=1)
    guess: bool | None = setting(None, GUESS)
    examples: bool = setting(False, _EXAMPLES)
    min_confidence: float = setting(0.0, "Leave out less certain entries.", minimum=0, maximum=1)
    stop_words: bool = setting(True, "List stop words too.")
    phrases: bool = setting(True, "List terms of several words too.")
    inconsistent: bool = setting(False, "List only the terms that have rival translations.")
    order: str = setting(
        "distinctive",
        "Which terms come first; distinctive ones are commoner here than in the language at large.",
        choices=("distinctive", "frequency", "alphabetical"),
    )
    format: str | None = setting(
        None, "By default as the output's name ends, or else tsv.", choices=TABLE_FORMATS
    )
    counts: bool = setting(False, "In TSV, add the links and both terms' occurrences.")


class GlossaryFileSettings(Settings):
    glossary_encoding: str | None = setting(
        None, "Encoding of a glossary in CSV or TSV; utf-8 by default."
    )


class GlossarySettings(GlossaryFileSettings):
    size: int = setting(5000, "The most entries to extract.", minimum=1)
    min_confidence: float = setting(0.2, "Leave out less certain entries.", minimum=0, maximum=1)
    format: str | None = setting(
        None,
        "By default as the output's name ends. tbx is the form of 2008; tbx-basic is of 2019.",
        choices=TABLE_FORMATS,
    )


class ConcordanceSettings(Settings):
    limit: int = setting(2000, "Show an even sample of this many, if there are more.", minimum=1)
