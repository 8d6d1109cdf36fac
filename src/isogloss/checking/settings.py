"""What `clean` and `check` look for, and how sure they must be."""

from collections.abc import Collection

from isogloss.checking.catalogue import FAULTS, PROBLEMS, TERM_PROBLEMS
from isogloss.core.errors import IsoglossError, unknown_name
from isogloss.core.messages import option
from isogloss.core.settings import Settings, setting
from isogloss.pairing.settings import DOUBTFUL

LIKELY = 0.5
"""A finding of this confidence is more often a fault than not."""
_TERMS = "terms"


class CleanSettings(Settings):
    min_confidence: float = setting(
        DOUBTFUL, "Reject a pair that is less likely to be good.", minimum=0, maximum=1
    )
    allow: str = setting("", f"Faults not to look for, with commas: {', '.join(FAULTS)}.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.allowed == set(FAULTS):
            raise IsoglossError(f"{option('allow')} leaves no fault to look for")

    @property
    def allowed(self) -> set[str]:
        return _names_in(self.allow, "fault", FAULTS)


class CheckSettings(Settings):
    min_confidence: float | None = setting(
        None,
        f"Leave out a finding that is less likely to be a fault; by default {LIKELY}, or 0 if only "
        "terms are checked.",
        minimum=0,
        maximum=1,
    )
    only: str = setting(
        "",
        f"The problems to look for, with commas: {', '.join(PROBLEMS)}; `{_TERMS}` stands for "
        "the last three.",
    )
    allow: str = setting("", "Problems not to report, with commas.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.problems:
            raise IsoglossError(f"{option('allow')} leaves no problem to look for")

    @property
    def allowed(self) -> set[str]:
        return _problems_in(self.allow)

    @property
    def problems(self) -> set[str]:
        """Those that are reported."""
        return (_problems_in(self.only) or set(PROBLEMS)) - self.allowed

    @property
    def only_terms(self) -> bool:
        return self.problems <= TERM_PROBLEMS

    @property
    def threshold(self) -> float:
        if self.min_confidence is not None:
            return self.min_confidence
        return 0 if self.only_terms else LIKELY


def _problems_in(text: str) -> set[str]:
    names = _names_in(text, "problem", [*PROBLEMS, _TERMS])
    return names - {_TERMS} | (TERM_PROBLEMS if _TERMS in names else set())


def _names_in(text: str, kind: str, known: Collection[str]) -> set[str]:
    names = set(text.replace(",", " ").split())
    for name in sorted(names.difference(known)):
        raise unknown_name(kind, name, known)
    return names
