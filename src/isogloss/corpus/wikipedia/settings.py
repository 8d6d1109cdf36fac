"""Which of Wikipedia's concepts are written."""

from isogloss.core.settings import RunSettings, setting


class WikipediaSettings(RunSettings):
    min_languages: int = setting(
        1, "Leave out concepts with an article in fewer languages.", minimum=1
    )
