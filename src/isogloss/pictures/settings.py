"""The settings of plots and of the page to explore."""

from isogloss.core.settings import RunSettings, Settings, setting

_TITLE = "Text above the picture."


class WordPlotSettings(Settings):
    title: str | None = setting(None, _TITLE)
    projection: str = setting("pca", "How vectors become points.", choices=("pca", "tsne"))
    translations: int = setting(
        0, "Join each word to this many of its translations.", minimum=0, maximum=20
    )
    seed: int = setting(1, "Seed of t-SNE.", minimum=0, maximum=2**32 - 1)


class LinkPlotSettings(Settings):
    title: str | None = setting(None, _TITLE)
    interleave: bool = setting(
        False, "Join each unlinked word to its proportional place, as bicin does."
    )


class ExploreSettings(RunSettings):
    words: int = setting(20_000, "The commonest words of each language to include.", minimum=1)
    examples: bool = setting(True, "Include example sentences of the corpus.")
