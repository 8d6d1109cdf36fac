"""Results as tables in a notebook. Users' words stay text."""

import dataclasses
import html
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, TypeVar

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


def _fields(result: Any) -> dict[str, Any]:
    return result._asdict() if hasattr(result, "_asdict") else dataclasses.asdict(result)
