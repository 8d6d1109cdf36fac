"""What both kinds of index share: their interface, their folder and their hits."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.core.settings import StrPath
from isogloss.corpus.encoded import Sentences
from isogloss.formats.collections import Document
from isogloss.run import Run
from isogloss.search.settings import IndexSettings
from isogloss.space.space import Space
from isogloss.store.folders import FolderFormat
from isogloss.store.parts import Arrays
from isogloss.text.offsets import Span, with_marks
from isogloss.vectors.embedding import Embedding

INDEX = FolderFormat("index", version=2)
_OPENING_CHARACTERS = 120


class Hit(NamedTuple):
    """A document that a search found."""

    score: float
    id: Any
    """Text, unless the document was given under a whole number."""
    opening: str
    """The document's first words."""
    passage: str | None = None
    """Its best passage; None from an index of vectors alone."""
    matches: tuple[Span, ...] = ()
    """The start and end of each word in the passage that matches one of the query."""

    def marked(self, opening: str = "[[", closing: str = "]]") -> str:
        """Return the passage with its matches marked, or else the document's first words."""
        return with_marks(self.passage or self.opening, self.matches, opening, closing)


class IndexJob(NamedTuple):
    """What to index, and how."""

    space: Space
    documents: Iterable[Document]
    lang: str
    settings: IndexSettings


class SearchIndex(ABC):
    """Documents of the language `lang`. An index is immutable, so a change gives a new one."""

    space: Space
    lang: str

    @classmethod
    @abstractmethod
    def build(cls, job: IndexJob, run: Run) -> Self:
        """Index documents in memory."""

    @classmethod
    @abstractmethod
    def write(cls, job: IndexJob, run: Run, path: StrPath) -> None:
        """Index documents straight into a folder, in bounded memory."""

    @classmethod
    @abstractmethod
    def of_parts(cls, manifest: Mapping[str, Any], parts: Mapping[str, Any], space: Space) -> Self:
        """Restore what `save` or `write` stored."""

    @abstractmethod
    def save(self, path: StrPath) -> None: ...

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def find(self, queries: list[str], lang: str, k: int, pretokenized: bool) -> list[list[Hit]]:
        """Find the `k` best documents for each query, and report its unknown words.

        Equal scores are ordered by falling id, as trec_eval orders them.
        """

    @abstractmethod
    def add(self, documents: Iterable[Document], run: Run) -> Self:
        """Add documents, each in the place of any old one with its id."""

    @abstractmethod
    def remove(self, ids: Collection[str], run: Run) -> Self: ...


def opening_of(text: str) -> str:
    return " ".join(text.lstrip()[: 4 * _OPENING_CHARACTERS].split())[:_OPENING_CHARACTERS]


def pack_strings(name: str, texts: Sequence[str]) -> Arrays:
    """Store strings as two arrays: their bytes, and where each starts."""
    return Arrays(zip((name, f"{name}_starts"), Sentences.of_texts(texts), strict=True))


def unpack_strings(arrays: Arrays, name: str) -> Sentences:
    return Sentences(arrays[name], arrays[f"{name}_starts"])


def report_coverage(documents: int, words: int, known_words: float) -> None:
    share = f"{known_words / max(words, 1):.1%}"
    log.info(
        "%s documents; the model knows %s of their %s words", f"{documents:,}", share, f"{words:,}"
    )


def nothing_to_index(documents: int, lang: str) -> IsoglossError:
    cause = f"has a word that the model knows in {lang}" if documents else "was found"
    return IsoglossError(f"no document {cause}")


def nothing_to_ask(lang: str) -> IsoglossError:
    return IsoglossError(f"the model knows no word of the query in {lang}")


def unknown_keys(texts: Iterable[str], side: Embedding, pretokenized: bool) -> list[str]:
    """List the distinct words of some texts that the model lacks."""
    pipeline = side.vocabulary.pipeline
    keys = (key for text in texts for key in pipeline.keys(text, pretokenized=pretokenized))
    return list(dict.fromkeys(key for key in keys if key not in side.vocabulary.ids))
