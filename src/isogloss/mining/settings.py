"""How translations are mined from two sets of sentences."""

from isogloss.core.settings import setting
from isogloss.text.settings import SplitSettings


class MineSettings(SplitSettings):
    min_confidence: float = setting(
        0.4, "Leave out a pair that is less likely to be a translation.", minimum=0, maximum=1
    )
