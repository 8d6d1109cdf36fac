"""The tagger's settings: the paper's for `eval`, unit-length vectors for the tool."""

from dataclasses import dataclass

from isogloss.core.settings import Settings, setting
from isogloss.terms.settings import GuessSettings
from isogloss.transfer.treebanks.settings import NORMALIZE, SIGMA, NewTextSettings, TreebankSettings


@dataclass(frozen=True, kw_only=True)
class TagDictionarySettings(Settings):
    tag_dictionary: str | None = setting(
        None, "The tags that the target language's words may take: lines of word<TAB>tag."
    )


@dataclass(frozen=True, kw_only=True)
class TaggerSettings(TreebankSettings):
    dev_dictionary: str | None = setting(None, "The tag dictionary to use with --dev.")
    parallel: str | None = setting(
        None, "Train on tags projected over this parallel text: FILE or A,B, source first."
    )


@dataclass(frozen=True, kw_only=True)
class TaggingSettings(GuessSettings, TagDictionarySettings, TaggerSettings):
    pass


@dataclass(frozen=True, kw_only=True)
class TagTrainSettings(TaggerSettings):
    sigma: float = setting(0.03, SIGMA, minimum=0, maximum=1000)
    normalize: bool = setting(True, NORMALIZE)


@dataclass(frozen=True, kw_only=True)
class TagApplySettings(TagDictionarySettings, NewTextSettings):
    pass
