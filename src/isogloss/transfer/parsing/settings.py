"""The parser's settings: the paper's for `eval`, unit-length vectors for the tool."""

from dataclasses import dataclass

from isogloss.core.settings import setting
from isogloss.terms.settings import GuessSettings
from isogloss.transfer.tagging.settings import TagApplySettings
from isogloss.transfer.treebanks.settings import DELTA, NORMALIZE, PASSES, SIGMA, TreebankSettings

COMBINATIONS = ("difference", "sum", "product", "apart")
MAX_PARSED_WORDS = 1000


@dataclass(frozen=True, kw_only=True)
class ParserSettings(TreebankSettings):
    sigma: float = setting(0.005, SIGMA, minimum=0, maximum=1000)
    delta: int = setting(20, DELTA, minimum=1)
    passes: int = setting(3, PASSES, minimum=1)
    combine: str | None = setting(
        None,
        "How to join the vectors of head and dependent; by default difference for one source "
        "language and sum for several.",
        choices=COMBINATIONS,
    )


@dataclass(frozen=True, kw_only=True)
class ParsingSettings(GuessSettings, ParserSettings):
    pass


@dataclass(frozen=True, kw_only=True)
class ParseTrainSettings(ParserSettings):
    normalize: bool = setting(True, NORMALIZE)


@dataclass(frozen=True, kw_only=True)
class ParseApplySettings(TagApplySettings):
    tagger: str | None = setting(None, "Tag the text with this tagger, not with the parser's own.")
