"""How translations are ranked, and what a dictionary lists."""

from dataclasses import dataclass

from isogloss.core.settings import Settings, setting

RANKS = ("combined", "cosine", "csls")
RANK = "What to rank by: links and vectors together, or vectors alone; csls discounts hub words."
GUESS = "Guess vectors for unknown words from their spelling; by default, if the model does."
EXAMPLES_PER_ENTRY = 2
TABLE_FORMATS = ("tsv", "csv", "tbx")


@dataclass(frozen=True, kw_only=True)
class GuessSettings(Settings):
    guess: bool | None = setting(None, GUESS)


@dataclass(frozen=True, kw_only=True)
class EntrySettings(GuessSettings):
    k: int = setting(10, "Translations to give for each word.", minimum=1)
    examples: bool = setting(False, "Give example sentences from the corpus.")


@dataclass(frozen=True, kw_only=True)
class TranslateSettings(EntrySettings):
    rank: str | None = setting(
        None, f"{RANK} By default combined, if the model has links.", choices=RANKS
    )


@dataclass(frozen=True, kw_only=True)
class DictionarySettings(EntrySettings):
    min_confidence: float = setting(0.0, "Leave out less certain entries.", minimum=0, maximum=1)
    stop_words: bool = setting(True, "List stop words too.")
    phrases: bool = setting(True, "List terms of several words too.")
    inconsistent: bool = setting(False, "List only the terms that have rival translations.")
    order: str = setting(
        "distinctive",
        "Which terms come first; distinctive ones are commoner here than in the language at large.",
        choices=("distinctive", "frequency", "alphabetical"),
    )


@dataclass(frozen=True, kw_only=True)
class TableSettings(Settings):
    format: str | None = setting(
        None, "By default as the output's name ends, or else tsv.", choices=TABLE_FORMATS
    )
    counts: bool = setting(False, "In TSV, add the links and both terms' occurrences.")
