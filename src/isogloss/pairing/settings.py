"""How documents are paired."""

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.core.settings import setting
from isogloss.text.settings import FileSettings

DOUBTFUL = 0.5
"""A pair with less confidence is marked for review, and is not trained on."""


class PairSettings(FileSettings):
    encoding: str | None = setting(
        None,
        "Encoding of the input, or of each side, as in utf-8,cp1251; by default utf-8, or what a "
        "page names.",
    )
    presplit: bool = setting(False, "Each line is a sentence.")
    tags: bool = setting(True, "Keep the documents' inline tags in TMX and XLIFF.")
    min_confidence: float = setting(
        0.0, "Leave a pair with less confidence than this unpaired.", minimum=0, maximum=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.encoding or "").count(",") > 1:
            raise IsoglossError(f"{option('encoding')} takes one encoding, or one for each side")

    @property
    def encodings(self) -> tuple[str | None, str | None]:
        names = [name.strip() or None for name in (self.encoding or "").split(",")]
        return names[0], names[-1]
