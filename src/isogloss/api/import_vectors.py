"""A Space from vectors that other tools made."""

from collections.abc import Mapping, Sequence
from typing import Any

from isogloss.api.public import public
from isogloss.core.settings import OutputPath
from isogloss.space.space import Space
from isogloss.space.storage import MODEL
from isogloss.vectors.importing import read_languages


@public()
def import_vectors(
    files: Mapping[str, Any] | Sequence[str],
    *,
    binary: bool = False,
    encoding: str | None = "utf-8",
    output: OutputPath | None = None,
) -> Space:
    """Make a Space from each language's vectors: a mapping by language, or a list of `LANG=FILE`.

    The vectors are a word2vec file, gensim's KeyedVectors, or a mapping from words to vectors. A
    file named *.bin is read as binary. The Space is saved if `output` names a folder.
    """
    with MODEL.claimed(output):
        space = Space(read_languages(files, encoding, binary), {"method": "imported"})
        if output is not None:
            space.save(output)
    return space
