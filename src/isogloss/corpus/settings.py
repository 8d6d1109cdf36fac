"""How a parallel corpus is read."""

from isogloss.core.settings import setting
from isogloss.text.settings import TextSettings


class TableSettings(TextSettings):
    columns: str | None = setting(
        None, "The two columns that hold the text, by number from 1 or by header name: 2,4."
    )


class CorpusSettings(TableSettings):
    drop_repeats: bool = setting(False, "Skip a pair that has come before.")
