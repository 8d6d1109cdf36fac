"""How documents are paired."""

from isogloss.core.settings import setting
from isogloss.text.settings import FileSettings

DOUBTFUL = 0.5
"""A pair with less confidence is marked for review, and is not trained on."""


class PairSettings(FileSettings):
    presplit: bool = setting(False, "Each line is a sentence.")
    min_confidence: float = setting(
        0.0, "Leave a pair with less confidence than this unpaired.", minimum=0, maximum=1
    )
