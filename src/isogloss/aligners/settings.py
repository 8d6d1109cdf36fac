"""Which aligner runs, and which of its links are kept."""

from isogloss.core.settings import Settings, setting

DIRECTIONS = (
    "forward",
    "reverse",
    "intersect",
    "union",
    "grow-diag",
    "grow-diag-final",
    "grow-diag-final-and",
)

DEFAULT_DIRECTION = "grow-diag-final-and"
"""That of `align` with an aligner that has no groups."""
GROUPS = "groups"
"""Links for whole phrases. Only `joint` gives these and the next."""
POSSIBLE = "possible"
"""Those of `groups`, with the unlikely ones too."""

MAX_ALIGNED_TOKENS = 1024
"""A pair with a longer side is left unaligned."""


class AlignerSettings(Settings):
    seed: int = setting(1, "Seed of all random choices.", minimum=0)
