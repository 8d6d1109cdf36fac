"""The settings of studies, plots and the page to explore."""

from dataclasses import dataclass

from isogloss.core.settings import ScaleSettings, Settings, setting


@dataclass(frozen=True, kw_only=True)
class StudySettings(ScaleSettings):
    quick: bool = setting(False, "Try the study out on a little text, in few dimensions.")


@dataclass(frozen=True, kw_only=True)
class PictureSettings(Settings):
    title: str | None = setting(None, "Text above the picture.")


@dataclass(frozen=True, kw_only=True)
class WordPlotSettings(PictureSettings):
    projection: str = setting("pca", "How vectors become points.", choices=("pca", "tsne"))
    translations: int = setting(
        0, "Join each word to this many of its translations.", minimum=0, maximum=20
    )
    seed: int = setting(1, "Seed of t-SNE.", minimum=0, maximum=2**32 - 1)


@dataclass(frozen=True, kw_only=True)
class LinkPlotSettings(PictureSettings):
    interleave: bool = setting(
        False, "Join each unlinked word to its proportional place, as bicin does."
    )


@dataclass(frozen=True, kw_only=True)
class ExploreSettings(Settings):
    words: int = setting(20_000, "The commonest words of each language to include.", minimum=1)
    examples: bool = setting(True, "Include example sentences of the corpus.")
