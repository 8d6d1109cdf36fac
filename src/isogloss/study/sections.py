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

_KINDS = {
    str: "text",
    int: "a whole number",
    float: "a number with a decimal point",
    bool: "true or false",
    dict: "a table",
}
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
        """Name this key in any error that is raised within."""
        try:
            yield
        except IsoglossError as error:
            raise self.error(key, str(error)) from None

    def allow(self, *groups: Iterable[str]) -> None:
        """Refuse any key that is in none of the groups."""
        known = [key for group in groups for key in group]
        for key in self.values:
            if key not in known:
                (nearest,) = difflib.get_close_matches(key, known, n=1, cutoff=0)
                raise self.error(key, f"unknown key; the nearest valid one is {nearest!r}")

    def get(self, key: str, kind: type, default: Any = _REQUIRED) -> Any:
        if key not in self.values and default is _REQUIRED:
            raise self.error(key, "this key is missing")
        if key in self.values:
            self._check_kind(key, self.values[key], kind)
        return self.values.get(key, default)

    def _check_kind(self, key: str, value: object, kind: type) -> None:
        if type(value) is not kind:
            raise self.error(key, f"must be {_KINDS[kind]}, not {value!r}")

    def several(self, key: str, kind: type | None = None, default: Any = _REQUIRED) -> list[Any]:
        """Read a list, or one value that stands for a list of it."""
        value = self.values.get(key, default)
        if value is _REQUIRED or self.values.get(key) == []:
            raise self.error(key, "needs at least one value")
        items = value if isinstance(value, list) else [value]
        if kind:
            for item in items:
                self._check_kind(key, item, kind)
        return items

    def chosen(self, key: str, known: Iterable[str], default: Any = _REQUIRED) -> list[str]:
        """Read one or several of the names `known`."""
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
        """Read the tables `[key.NAME]`."""
        parent = self.child(key)
        return {
            _fill_in(name, entry): copy
            for name in parent.values
            for entry, copy in parent.child(name).copies()
        }

    def listed(self, key: str) -> list["Section"]:
        """Read the tables `[[key]]`."""
        tables = (
            replace(self, values=values, place=f"{self._place_of(key)}[{number}]")
            for number, values in enumerate(self.several(key, dict, []), 1)
        )
        return [copy for table in tables for _, copy in table.copies()]

    def copies(self) -> list[tuple[dict[str, str], "Section"]]:
        """Fill this table in from each entry of the list that its `each` names."""
        if self.get("each", str, None) is None:
            return [({}, self)]
        (name,) = self.chosen("each", self.lists)
        rest = {key: value for key, value in self.values.items() if key != "each"}
        return [(entry, replace(self, values=_fill_in(rest, entry))) for entry in self.lists[name]]

    def path(self, key: str, argument: str) -> str:
        """Fill in a path's variables, and count it from the study file. It may have a label."""
        try:
            argument = string.Template(argument).substitute(self.variables)
        except (KeyError, ValueError) as error:
            raise self.error(key, f"unknown variable {error}; write $$ for a dollar sign") from None
        label, path = split_label(argument)
        path = os.path.normpath(self.file.parent / Path(path).expanduser())
        return f"{label}={path}" if label else path

    def paths(self, key: str) -> list[str]:
        return [self.path(key, argument) for argument in self.several(key, str)]

    def _place_of(self, key: str) -> str:
        return f"{self.place}.{key}".removeprefix(".")


def _fill_in(value: Any, entry: Mapping[str, str]) -> Any:
    """Fill in the entry's variables throughout. A key whose value is left empty is dropped."""
    if isinstance(value, dict):
        pairs = ((_fill_in(key, entry), _fill_in(item, entry)) for key, item in value.items())
        return {key: item for key, item in pairs if item != ""}
    if isinstance(value, list):
        return [_fill_in(item, entry) for item in value]
    if isinstance(value, str):
        for name, text in entry.items():
            value = value.replace(f"${{{name}}}", text)
    return value
