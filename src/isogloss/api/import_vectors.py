"""A Space from vectors that other tools made."""

from collections.abc import Mapping

from isogloss.core.settings import StrPath
from isogloss.space.space import Space
from isogloss.text.files import InputFile
from isogloss.text.languages import checked_code
from isogloss.text.pipeline import TextPipeline
from isogloss.vectors.word2vec import read_vectors


def import_vectors(
    files: Mapping[str, StrPath], *, binary: bool = False, encoding: str = "utf-8"
) -> Space:
    """Read a word2vec file for each language. A file named *.bin is read as binary."""
    inputs = {checked_code(lang): InputFile(path, encoding) for lang, path in files.items()}
    embeddings = [
        read_vectors(file, TextPipeline.for_language(lang), binary=binary)
        for lang, file in inputs.items()
    ]
    return Space(embeddings, {"method": "imported"})
