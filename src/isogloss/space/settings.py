"""How neighbours are ranked."""

from dataclasses import dataclass

from isogloss.core.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class RankSettings(Settings):
    rank: str = setting(
        "cosine",
        "Similarity to rank by; csls discounts words that are close to everything.",
        choices=("cosine", "csls"),
    )


@dataclass(frozen=True, kw_only=True)
class TranslateSettings(RankSettings):
    k: int = setting(10, "Translations to give for each word.", minimum=1)
