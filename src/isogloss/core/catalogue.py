"""Tables of named methods, aligners and tasks, readable without importing their code."""

import importlib
from dataclasses import dataclass
from typing import Any

from isogloss.core.errors import unknown_name
from isogloss.core.settings import Settings


def imported(target: str) -> Any:
    module, attribute = target.split(":")
    return getattr(importlib.import_module(module), attribute)


@dataclass(frozen=True)
class Entry:
    name: str
    target: str
    """`module:attribute`, imported on first use."""
    settings: type[Settings]
    summary: str

    def load(self) -> Any:
        return imported(self.target)


class Catalogue(dict[str, Entry]):
    def __init__(self, kind: str, *entries: Entry) -> None:
        super().__init__((entry.name, entry) for entry in entries)
        self.kind = kind

    def __missing__(self, name: str) -> Entry:
        raise unknown_name(self.kind, name, self)

    def settings(self) -> list[type[Settings]]:
        return [entry.settings for entry in self.values()]
