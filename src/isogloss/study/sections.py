"""The tables of a study file, read strictly, so that a typo is named with its place."""

import difflib
import os
import string
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.formats.paths import split_label

_KINDS = {str: "text", int: "a whole number", bool: "true or false", dict: "a table"}
_KINDS[float] = "a number with a decimal point"
_REQUIRED: Any = object()


@dataclass(frozen=True)
class Section:
    values: Mapping[str, Any]
    file: Path
    place: str = ""
    variables: Mapping[str, str] = field(default_factory=dict)
    lists: Mapping[str, list[dict[str, str]]] = field(default_factory=dict)
    """What `each` can name: for every copy of a table, the values of its variables."""

    def error(self, key: str, cause: str) -> IsoglossError:
        return IsoglossError(f"{self.file}: {self._place_of(key)}: {cause}")

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        try:
            yield
        except IsoglossError as error:
            raise self.error(key, str(error)) from None

    def allow(self, *groups: Iterable[str]) -> None:
        known = [key for group in groups for key in group]
        for key in self.values:
            if key not in known:
                (nearest,) = difflib.get_close_matches(key, known, n=1, cutoff=0)
                raise self.error(key, f"unknown key; the nearest valid one is {nearest!r}")

    def get(self, key: str, kind: type, default: Any = _REQUIRED) -> Any:
        if key not in self.values and default is _REQUIRED:
            raise self.error(key, "this key is missing")
        if key in self.values and type(self.values[key]) is not kind:
            raise self.error(key, f"must be {_KINDS[kind]}, not {self.values[key]!r}")
        return self.values.get(key, default)

    def several(self, key: str, kind: type | None = None, default: Any = _REQUIRED) -> list[Any]:
        """A list, or one value that stands for a list of it."""
        value = self.values.get(key, default)
        if value is _REQUIRED or self.values.get(key) == []:
            raise self.error(key, "needs at least one value")
        items = value if isinstance(value, list) else [value]
        for item in items if kind else ():
            replace(self, values={key: item}).get(key, kind or str)
        return items

    def chosen(self, key: str, known: Iterable[str], default: Any = _REQUIRED) -> list[str]:
        """Some of the names `known`."""
        names, known = self.several(key, str, default), list(known)
        for name in names:
            if name not in known:
                nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)
                hint = f"the nearest valid one is {nearest[0]!r}" if known else "none is defined"
                raise self.error(key, f"unknown name {name!r}; {hint}")
        return names

    def child(self, key: str) -> "Section":
        return replace(self, values=self.get(key, dict, {}), place=self._place_of(key))

    def named(self, key: str) -> dict[str, "Section"]:
        parent = self.child(key)
        return {
            _filled(name, entry): copy
            for name in parent.values
            for entry, copy in parent.child(name).copies()
        }

    def listed(self, key: str) -> list["Section"]:
        tables = (
            replace(self, values=values, place=f"{self._place_of(key)}[{number}]")
            for number, values in enumerate(self.several(key, dict, []), 1)
        )
        return [copy for table in tables for _, copy in table.copies()]

    def copies(self) -> list[tuple[dict[str, str], "Section"]]:
        """This table, filled in from each entry of the list that its `each` names."""
        if self.get("each", str, None) is None:
            return [({}, self)]
        (name,) = self.chosen("each", self.lists)
        rest = {key: value for key, value in self.values.items() if key != "each"}
        return [(entry, replace(self, values=_filled(rest, entry))) for entry in self.lists[name]]

    def path(self, key: str, argument: str) -> str:
        """With variables filled in, and counted from the study file. It may have a label."""
        try:
            argument = string.Template(argument).substitute(self.variables)
        except (KeyError, ValueError) as error:
            raise self.error(key, f"unknown variable {error}; write $$ for a dollar sign") from None
        label, path = split_label(argument)
        return f"{label}=" * bool(label) + os.path.normpath(
            self.file.parent / Path(path).expanduser()
        )

    def paths(self, key: str) -> list[str]:
        return [self.path(key, argument) for argument in self.several(key, str)]

    def _place_of(self, key: str) -> str:
        return f"{self.place}.{key}".removeprefix(".")


def _filled(value: Any, entry: Mapping[str, str]) -> Any:
    """With the entry's variables filled in throughout. A key that is left empty is dropped."""
    if isinstance(value, dict):
        pairs = ((_filled(key, entry), _filled(own, entry)) for key, own in value.items())
        return {key: own for key, own in pairs if own != ""}
    if isinstance(value, list):
        return [_filled(own, entry) for own in value]
    for name, text in entry.items() if isinstance(value, str) else ():
        value = value.replace(f"${{{name}}}", text)
    return value
