"""What cleaning looks for, and how sure it must be."""

from isogloss.checking.catalogue import CHECKS
from isogloss.core.errors import IsoglossError, unknown_name
from isogloss.core.messages import option
from isogloss.core.settings import Settings, setting
from isogloss.pairing.settings import DOUBTFUL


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
            raise IsoglossError(f"{option('allow')} leaves no fault to look for")

    @property
    def allowed(self) -> set[str]:
        return set(self.allow.replace(",", " ").split())
