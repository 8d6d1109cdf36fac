"""How input text is decoded and split."""

from typing import Any

from isogloss.core.settings import Settings, setting


class FileSettings(Settings):
    encoding: str | None = setting(
        None,
        "Encoding of the input, such as big5, gb18030 or utf-16; by default utf-8, or what an XML "
        "or PO file names.",
    )

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"encoding": self.encoding or "utf-8"}


class SplitSettings(FileSettings):
    pretokenized: bool = setting(False, "The input is already split: cut it at spaces only.")


class TextSettings(SplitSettings):
    word_characters: str = setting("", "Extra characters to treat as letters, such as ' or -.")
