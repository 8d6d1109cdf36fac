"""The faults that a translation may have. A new rule is a file in `rules` and a line here."""

from typing import NamedTuple


class Check(NamedTuple):
    wording: str
    """How the fault is reported."""
    rule: str = ""
    """The module of `rules` whose `find` looks at a single pair. Other faults need the corpus."""
    explains: tuple[str, ...] = ()
    """Vaguer faults that this one causes, and that are not named beside it."""
    features: tuple[str, ...] = ()
    """Its signs. They also speak for other faults, unless this one is allowed."""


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
        "numbers",
        explains=("misaligned",),
        features=("rival_numbers", "lone_numbers"),
    ),
    "placeholders": Check("placeholders differ", "placeholders"),
    "tags": Check("tags differ", "tags"),
    "encoding": Check("broken encoding", "encoding", explains=("misaligned", "short", "language")),
    "repeat": Check("a repeat"),
    "conflict": Check("a conflict"),
}
