"""What a glossary is made of."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field

PREFERRED, ADMITTED, DEPRECATED, RIVAL = "preferred", "admitted", "deprecated", "rival"
REJECTED = "rejected"


@dataclass(frozen=True)
class Term:
    """One wording of a glossary entry, in one language."""

    text: str
    status: str = PREFERRED
    """Or `admitted`, for a synonym; `deprecated`; or `rival`, if the memory has it and nobody has
    judged it."""
    count: int = 0
    variants: tuple[str, ...] = ()
    """Its other forms in the memory."""


@dataclass(frozen=True)
class GlossaryEntry:
    """One entry of a glossary. Each language's preferred term comes first."""

    sources: tuple[Term, ...]
    targets: tuple[Term, ...]
    confidence: float | None = None
    """About the share of the term's uses that have the preferred translation."""
    example: tuple[str, str] = ("", "")
    status: str = ""
    """A reviewer's verdict. An entry that is `rejected` is kept, but is not checked."""
    note: str = ""
    id: str = ""
    """Tells whether the entry is still as it was extracted."""
    extra: Mapping[str, str] = field(default_factory=dict)
    """A reviewer's own columns."""

    @property
    def term(self) -> str:
        return self.sources[0].text if self.sources else ""

    @property
    def translation(self) -> str:
        return self.targets[0].text if self.targets else ""


def keyword(text: str) -> str:
    """However a reviewer typed it."""
    return unicodedata.normalize("NFKC", text).strip(" .!").lower()
