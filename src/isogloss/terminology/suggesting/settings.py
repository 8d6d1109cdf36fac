"""How many past sentences `suggest` gives, and how near they must be."""

from isogloss.core.settings import Settings, setting


class MatchSettings(Settings):
    k: int = setting(3, "Past sentences to give for each new one.", minimum=0)
    min_score: float = setting(0.6, "Leave out less similar past sentences.", minimum=0, maximum=1)
