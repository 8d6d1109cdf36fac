"""Results as tables in a notebook. Users' words stay text."""

import dataclasses
import html
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar, overload

SHOWN_ROWS = 50
Result = TypeVar("Result")


def html_table(rows: Iterable[Mapping[str, Any]], total: int) -> str:
    """Show the first of `total` rows, with the first row's keys as the header."""
    shown = list(islice(rows, SHOWN_ROWS))
    head = _cells("th", shown[0] if shown else ())
    body = "".join(f"<tr>{_cells('td', row.values())}</tr>" for row in shown)
    rest = f"<p>{len(shown)} of {total:,} rows</p>" if total > len(shown) else ""
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{rest}"


def _cells(tag: str, values: Iterable[Any]) -> str:
    return "".join(f'<{tag} dir="auto">{html.escape(_text(value))}</{tag}>' for value in values)


def _text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"
    return "" if value in (None, ()) else str(value)


class Results(list[Result]):
    """A list of dataclasses or named tuples."""

    def _repr_html_(self) -> str:
        return html_table(map(_fields, self), len(self))


class LazyResults(Sequence[Result]):
    """Results that are too many to hold, so each is read when it is asked for."""

    @abstractmethod
    def _read(self, row: int, /) -> Result: ...

    @overload
    def __getitem__(self, index: int) -> Result: ...

    @overload
    def __getitem__(self, index: slice) -> list[Result]: ...

    def __getitem__(self, index: int | slice) -> Result | list[Result]:
        rows = range(len(self))
        if isinstance(index, slice):
            return [self._read(row) for row in rows[index]]
        return self._read(rows[index])

    def _repr_html_(self) -> str:
        return html_table(map(_fields, self), len(self))


def _fields(result: Any) -> dict[str, Any]:
    """Return what a table shows of a result: its `_asdict()`, or else its fields."""
    return result._asdict() if hasattr(result, "_asdict") else dataclasses.asdict(result)
