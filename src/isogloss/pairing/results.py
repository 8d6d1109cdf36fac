"""What pairing gives: each bead as text, with its documents and places."""

from dataclasses import dataclass

from isogloss.pairing.settings import DOUBTFUL


@dataclass(frozen=True)
class SentencePair:
    """Sentences and their translation, as they were written. Unpaired text has one side empty."""

    first: str
    second: str
    confidence: float
    """The chance that just these sentences belong together, or that these have no partner."""
    documents: tuple[str, str]
    places: tuple[str, str]
    """Where each side begins, such as `page 3` or `line 12`."""
    numbers: tuple[tuple[int, ...], tuple[int, ...]]
    """Of each side's sentences within their document, from 0."""

    @property
    def is_paired(self) -> bool:
        return all(self.numbers)

    @property
    def is_doubtful(self) -> bool:
        return self.is_paired and self.confidence < DOUBTFUL
