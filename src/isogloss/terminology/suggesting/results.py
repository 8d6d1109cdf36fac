"""What is suggested for a sentence."""

import json
from dataclasses import asdict, dataclass

from isogloss.text.offsets import Span

# The statuses of a term, beside the `approved` of a glossary.
GLOSSARY = "glossary"
MEMORY = "memory"
NEW = "new"


@dataclass(frozen=True)
class SuggestedTerm:
    """A term in a new sentence, with the translation to use."""

    text: str
    """As it stands in the sentence, from the character `start` up to `end`."""
    start: int
    end: int
    term: str
    """Its dictionary form."""
    translation: str = ""
    """Empty if it has none yet."""
    confidence: float | None = None
    """About the share of the term's past uses that have this translation; 1 if it is approved."""
    status: str = NEW
    """`approved`; `glossary`, for an extracted entry that nobody has reviewed; `memory`, for the
    model's answer; or `new`."""
    alternatives: tuple[str, ...] = ()
    """The glossary's synonyms, or the memory's rival translations."""
    forbidden: tuple[str, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class FuzzyMatch:
    """A past sentence that is like a new one, with its translation."""

    source: str
    target: str
    score: float
    """1 less the Levenshtein distance for each character of the longer sentence."""
    id: str = ""
    """The past segment's id, or else its line."""
    file: str = ""
    removed: tuple[Span, ...] = ()
    """The characters of `source` that the new sentence lacks."""
    added: tuple[Span, ...] = ()
    """The characters of the new sentence that `source` lacks."""

    @property
    def percent(self) -> int:
        """The score rounded down, so that only an identical sentence has 100."""
        return int(100 * self.score + 1e-9)


@dataclass(frozen=True)
class Suggestion:
    """A sentence of a new source, with its terms and its nearest past sentences."""

    file: str
    segment: str
    """Its id in a memory, or else its number in the file."""
    source: str
    terms: tuple[SuggestedTerm, ...]
    matches: tuple[FuzzyMatch, ...]

    def as_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)
