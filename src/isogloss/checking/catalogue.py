"""The faults that a translation may have. A new rule is a file in `rules` and a line here."""

from typing import NamedTuple


class Check(NamedTuple):
    wording: str
    """How the fault is reported."""
    explains: tuple[str, ...] = ()
    """Vaguer faults that this one causes, and that are not named beside it."""
    features: tuple[str, ...] = ()
    """Its signs. They also speak for other faults, unless this one is allowed."""
    has_rule: bool = False
    """Whether the module of its name in `rules` finds it in a single pair."""


CHECKS = {
    "misaligned": Check("misaligned"),
    "short": Check("cut short", explains=("misaligned",)),
    "untranslated": Check(
        "untranslated",
        explains=("misaligned", "short", "language"),
        features=("copied", "copied_at_length"),
    ),
    "language": Check(
        "wrong language", explains=("misaligned",), features=("foreignness", "other_script")
    ),
    "numbers": Check(
        "numbers differ",
        explains=("misaligned",),
        features=("rival_numbers", "lone_numbers"),
        has_rule=True,
    ),
    "placeholders": Check("placeholders differ", has_rule=True),
    "tags": Check("tags differ", has_rule=True),
    "encoding": Check(
        "broken encoding", explains=("misaligned", "short", "language"), has_rule=True
    ),
    "repeat": Check("a repeat"),
    "conflict": Check("a conflict"),
}
