"""Results as tables in a notebook. Users' words stay text."""

import dataclasses
import html
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, TypeVar

SHOWN_ROWS = 50
Result = TypeVar("Result")


def html_table(rows: Iterable[Mapping[str, Any]], total: int) -> str:
    """The first of `total` rows, under the keys of the very first."""
    shown = list(islice(rows, SHOWN_ROWS))
    head = "".join(_cell("th", name) for row in shown[:1] for name in row)
    body = "".join(f"<tr>{''.join(_cell('td', own) for own in row.values())}</tr>" for row in shown)
    rest = f"<p>{len(shown)} of {total:,} rows</p>" * (total > len(shown))
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>{rest}"


def _cell(tag: str, value: Any) -> str:
    text = f"{value:.4f}" if isinstance(value, float) else "" if value in (None, ()) else value
    return f'<{tag} dir="auto">{html.escape(str(text))}</{tag}>'


class Results(list[Result]):
    """A list of dataclasses or named tuples."""

    def _repr_html_(self) -> str:
        return html_table(map(_fields, self), len(self))


def _fields(result: Any) -> dict[str, Any]:
    return result._asdict() if hasattr(result, "_asdict") else dataclasses.asdict(result)
