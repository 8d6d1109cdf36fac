"""How labelled spans are projected."""

from isogloss.core.settings import setting
from isogloss.text.settings import TextSettings


class ProjectSettings(TextSettings):
    min_confidence: float = setting(
        0.25, "Leave out a labelled span with less confidence than this.", minimum=0, maximum=1
    )
