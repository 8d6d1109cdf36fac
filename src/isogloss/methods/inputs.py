"""What a method learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

from isogloss.aligners.links import Links
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.monolingual import MonolingualCorpus
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.evidence import Evidence
from isogloss.vectors.embedding import Embedding


@dataclass(frozen=True)
class LinkedCorpus:
    corpus: Corpus
    links: list[Links] | None = None
    """One for each bitext, if the method's settings ask for links."""
    evidence: Sequence[Evidence] = ()
    """What those links add up to, for each language pair."""


@dataclass(frozen=True)
class SeedDictionary:
    name: str
    pairs: list[tuple[str, str]]
    """In the order of the source's two languages."""


@dataclass(frozen=True)
class SeededInput:
    source: MonolingualCorpus | list[Embedding]
    """Monolingual text in two languages or, for `mapping`, their finished vectors."""
    dictionary: SeedDictionary


def frequent_words(vocabularies: dict[str, Vocabulary], min_count: int) -> dict[str, Vocabulary]:
    """Pick the words that get a vector."""
    frequent = {lang: words.frequent(min_count) for lang, words in vocabularies.items()}
    for lang, words in frequent.items():
        if not len(words):
            raise IsoglossError(
                f"no {lang} word is seen {min_count} times; add text or lower {option('min_count')}"
            )
    return frequent
