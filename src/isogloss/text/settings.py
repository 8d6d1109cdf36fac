"""How input text is decoded and split."""

from dataclasses import dataclass

from isogloss.core.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class FileSettings(Settings):
    encoding: str = setting("utf-8", "Encoding of the input, such as big5, gb18030 or utf-16.")


@dataclass(frozen=True, kw_only=True)
class SplitSettings(FileSettings):
    pretokenized: bool = setting(False, "The input is already split: cut it at spaces only.")


@dataclass(frozen=True, kw_only=True)
class TextSettings(SplitSettings):
    word_characters: str = setting("", "Extra characters to treat as letters, such as ' or -.")
