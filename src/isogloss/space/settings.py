"""How a model is written for other programs."""

from isogloss.core.settings import Settings, setting

WORD2VEC = "word2vec"


class ExportSettings(Settings):
    format: str = setting(
        WORD2VEC,
        "word2vec has each language's word vectors; sentence-transformers encodes sentences.",
        choices=(WORD2VEC, "sentence-transformers"),
    )
    binary: bool = setting(False, "Write LANG.bin in word2vec's binary format.")
