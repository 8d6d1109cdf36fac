"""One answer to a query about a word."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Translation:
    """One answer to a query for a word or phrase."""

    word: str
    score: float
    """What the answers are ranked by: the confidence, or else the similarity."""
    lang: str
    guessed: bool = False
    """Whether the model lacks the word that was asked, and guessed its vector."""
    confidence: float | None = None
    """The chance that a dictionary lists this translation; None unless ranked `combined`."""
    links: int = 0
    """How often the two were linked in the corpus."""
    source_count: int = 0
    target_count: int = 0
    examples: tuple[tuple[str, str], ...] = ()
    """Sentence pairs of the corpus, with the language that was asked first."""
    forms: tuple[str, ...] = ()
    """The learnt family of the word that was asked, lemma first, if the model has other forms."""


Entries = Iterable[tuple[str, list[Translation]]]
"""Terms, each with its translations."""
