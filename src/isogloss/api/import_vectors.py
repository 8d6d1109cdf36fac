"""A Space from vectors that other tools made."""

from collections.abc import Mapping, Sequence

from isogloss.api.public import public
from isogloss.core.settings import StrPath
from isogloss.space.space import Space
from isogloss.space.storage import MODEL
from isogloss.vectors.word2vec import read_languages


@public()
def import_vectors(
    files: Mapping[str, StrPath] | Sequence[str],
    *,
    binary: bool = False,
    encoding: str | None = "utf-8",
    output: StrPath | None = None,
) -> Space:
    """Read a word2vec file for each language: a mapping, or a list of `LANG=FILE`.

    A file named *.bin is read as binary. The Space is saved if `output` names a folder.
    """
    with MODEL.claimed(output):
        space = Space(read_languages(files, encoding, binary), {"method": "imported"})
        if output is not None:
            space.save(output)
    return space
