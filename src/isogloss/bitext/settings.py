"""How documents are paired, piles mined, corpora cleaned and spans projected."""

from isogloss.core.errors import IsoglossError, unknown_name
from isogloss.core.settings import Settings, setting
from isogloss.text.settings import FileSettings, SplitSettings, TextSettings

DOUBTFUL = 0.5
"""A pair with less confidence is marked for review, and is not trained on."""
CHECKS = {
    "misaligned": "misaligned",
    "short": "cut short",
    "untranslated": "untranslated",
    "language": "wrong language",
    "numbers": "numbers differ",
    "placeholders": "placeholders differ",
    "tags": "tags differ",
    "encoding": "broken encoding",
    "repeat": "a repeat",
    "conflict": "a conflict",
}
"""What cleaning looks for, and the words in which it reports each."""


class PairSettings(FileSettings):
    presplit: bool = setting(False, "Each line is a sentence.")
    min_confidence: float = setting(
        0.0, "Leave a pair with less confidence than this unpaired.", minimum=0, maximum=1
    )


class MineSettings(SplitSettings):
    min_confidence: float = setting(
        0.4, "Leave out a pair that is less likely to be a translation.", minimum=0, maximum=1
    )


class CleanSettings(Settings):
    min_confidence: float = setting(
        DOUBTFUL, "Reject a pair that is less likely to be good.", minimum=0, maximum=1
    )
    allow: str = setting("", f"Faults not to look for, with commas: {', '.join(CHECKS)}.")

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self.allowed - CHECKS.keys():
            raise unknown_name("fault", name, CHECKS)
        if self.allowed == CHECKS.keys():
            raise IsoglossError("--allow leaves no fault to look for")

    @property
    def allowed(self) -> set[str]:
        return set(self.allow.replace(",", " ").split())


class ProjectSettings(TextSettings):
    min_confidence: float = setting(
        0.25, "Leave out a labelled span with less confidence than this.", minimum=0, maximum=1
    )
