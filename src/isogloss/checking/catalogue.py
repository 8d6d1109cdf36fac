"""The faults that a translation may have. A new check is one file and a line here."""

from typing import NamedTuple


class Check(NamedTuple):
    """A check with a rule serves both `clean` and `check`."""

    wording: str
    """How the fault is reported."""
    explains: tuple[str, ...] = ()
    """Vaguer faults that this one causes, and that are not named beside it."""
    features: tuple[str, ...] = ()
    """Its signs in `clean`. They also speak for other faults, unless this one is allowed."""
    has_rule: bool = False
    """Whether the module of its name in `rules` finds it in a single pair."""
    finder: str = ""
    """The module here whose `find(delivery)` finds it for `check`. One may find several faults."""
    cleans: bool = True
    """Whether `clean` looks for it."""


UNLINKED = "omitted", "added", "negation"
"""The faults that word links show."""

CHECKS = {
    "misaligned": Check("misaligned"),
    "short": Check("cut short", explains=("misaligned",)),
    "untranslated": Check(
        "untranslated",
        explains=("misaligned", "short", "language", "numbers", "missing", *UNLINKED),
        features=("copied", "copied_at_length"),
        finder="untranslated",
    ),
    "language": Check(
        "wrong language",
        explains=("misaligned", "numbers", "missing", "inconsistent", *UNLINKED),
        features=("foreignness", "other_script"),
        finder="languages",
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
        "broken encoding",
        explains=("misaligned", "short", "language", "missing", *UNLINKED),
        has_rule=True,
    ),
    "repeated": Check("repeated", explains=("added", "numbers"), finder="repeated", cleans=False),
    "omitted": Check(
        "left out",
        explains=("numbers", "tags", "placeholders", "negation", "missing"),
        finder="fidelity.finder",
        cleans=False,
    ),
    "added": Check(
        "not in the source",
        explains=("numbers", "negation"),
        finder="fidelity.finder",
        cleans=False,
    ),
    "negation": Check(
        "a negation on one side only", explains=("missing",), finder="fidelity.finder", cleans=False
    ),
    "repeat": Check("a repeat"),
    "conflict": Check("a conflict", finder="conflict"),
    "missing": Check("the approved translation is missing", finder="terms", cleans=False),
    "forbidden": Check("a forbidden translation", finder="terms", cleans=False),
    "inconsistent": Check("not the usual translation", finder="terms", cleans=False),
}

FAULTS = [name for name, check in CHECKS.items() if check.cleans]
"""What `clean` looks for."""
PROBLEMS = [name for name, check in CHECKS.items() if check.has_rule or check.finder]
"""What `check` looks for."""
TERM_PROBLEMS = {name for name, check in CHECKS.items() if check.finder == "terms"}
