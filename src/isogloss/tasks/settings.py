"""The settings of each task."""

from dataclasses import dataclass

from isogloss.core.settings import setting
from isogloss.space.settings import RankSettings
from isogloss.text.settings import FileSettings


@dataclass(frozen=True, kw_only=True)
class DictionarySettings(RankSettings, FileSettings):
    skip_identical: bool = setting(False, "Leave out entries that map a word to itself.")
