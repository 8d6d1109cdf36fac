"""Which of Wikipedia's concepts are written."""

from dataclasses import dataclass

from isogloss.core.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class WikipediaSettings(Settings):
    min_languages: int = setting(
        1, "Leave out concepts with an article in fewer languages.", minimum=1
    )
