"""What both kinds of index share: their folder, their packed strings and their hits."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.settings import StrPath
from isogloss.corpus.encoded import Sentences
from isogloss.space.space import Space
from isogloss.store.folders import FolderFormat
from isogloss.store.parts import Arrays, StoredParts, damage_errors
from isogloss.text.offsets import Span, with_marks

INDEX = FolderFormat("index", version=2)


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
        """The passage with its matches marked, or else the document's first words."""
        return with_marks(self.passage or self.opening, self.matches, opening, closing)


def packed(name: str, texts: Sequence[str]) -> Arrays:
    return Arrays(zip((name, f"{name}_starts"), Sentences.of_texts(texts), strict=True))


def open_index(path: StrPath, space: Space) -> tuple[dict[str, Any], StoredParts]:
    manifest, parts = INDEX.open(path, whole=False)
    has_sentences = bool(space._sentence_vectors)
    with damage_errors(path):
        made_with = manifest["space"], manifest.get("sentence_vectors", has_sentences)
    if made_with != (space.fingerprint, has_sentences):
        raise IsoglossError(f"{path} was made with another model; use that one, or index again")
    return manifest, parts
