"""How input text is decoded and split."""

from isogloss.core.settings import Settings, setting


class FileSettings(Settings):
    encoding: str = setting("utf-8", "Encoding of the input, such as big5, gb18030 or utf-16.")


class SplitSettings(FileSettings):
    pretokenized: bool = setting(False, "The input is already split: cut it at spaces only.")


class TextSettings(SplitSettings):
    word_characters: str = setting("", "Extra characters to treat as letters, such as ' or -.")
