"""Pairs that come as records: from JSON Lines, or from Python's iterables and data frames."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import option
from isogloss.corpus.pairs import BLANK, Row
from isogloss.formats.files import InputFile
from isogloss.formats.json_lines import json_records
from isogloss.formats.tables import header_columns, named_columns
from isogloss.text.pipeline import TokenList


def as_text(value: Any) -> str | None:
    """Make text of a string, a list of tokens or a missing value, or else return None."""
    if isinstance(value, TokenList):
        return value
    if isinstance(value, str):
        # Half of a surrogate pair fits in a string, but in no encoding.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0) == 1:
        is_text = all(isinstance(token, str) for token in value)
        return TokenList.of(as_text(str(token)) or "" for token in value) if is_text else None
    is_missing = value is None or (isinstance(value, float) and math.isnan(value))
    return "" if is_missing or type(value).__name__ == "NAType" else None


def strings(lines: Iterable[Any], lang: str) -> Iterator[str]:
    """Yield each of a list's texts or token lists as text, and refuse anything else."""
    if isinstance(lines, str) or not isinstance(lines, Iterable) or getattr(lines, "ndim", 1) != 1:
        raise IsoglossError(f"expected a list of {lang} texts, not one string or a table")
    for line in lines:
        if (text := as_text(line)) is None:
            raise IsoglossError(f"a line of the {lang} text is not a string: {line!r:.80}")
        yield text


class _LanguageKeys:
    """Finds the two languages among a record's keys, as among a table's headings."""

    def __init__(self, langs: tuple[str, str], columns: str | None) -> None:
        self._langs, self._columns = langs, columns
        self._keys: list[Any] = []

    def sides(self, record: Mapping[Any, Any]) -> list[Any]:
        if isinstance(inner := record.get("translation"), Mapping):
            record = inner
        if not (self._keys and all(key in record for key in self._keys)):
            self._keys = self._find_keys(list(record)) or self._keys
        if not any(key in record for key in self._keys):
            keys, wanted = ", ".join(map(str, record)), " and ".join(self._langs)
            raise IsoglossError(
                f"the keys {keys:.80} do not name {wanted}; pick two with {option('columns', ...)}"
            )
        return [record.get(key) for key in self._keys]

    def _find_keys(self, keys: list[Any]) -> list[Any]:
        names = list(map(str, keys))
        places = (
            named_columns(self._columns, names)
            if self._columns
            else header_columns(names, self._langs)
        )
        return [keys[place] for place in places or ()]


def _row(sides: list[Any]) -> Row | None:
    texts = [text for side in sides if (text := as_text(side)) is not None]
    return (texts[0], texts[1]) if len(sides) == len(texts) == 2 else None


def json_pairs(file: InputFile, langs: tuple[str, str], columns: str | None) -> Iterator[Row]:
    keys = _LanguageKeys(langs, columns)
    for number, record in json_records(file):
        try:
            row = _row(keys.sides(record)) if isinstance(record, dict) else None
        except IsoglossError as error:
            raise line_error(file, number, error.message) from None
        if row is None and record is not None:
            raise line_error(
                file, number, "expected one object a line, with a text in each language"
            )
        yield row or BLANK


def given_pairs(
    pairs: Iterable[Any], langs: tuple[str, str], columns: str | None = None
) -> Iterator[Row]:
    """Yield pairs that are given as two strings or token lists, or by their languages."""
    keys = _LanguageKeys(langs, columns)
    for number, pair in enumerate(pairs, 1):
        if isinstance(pair, Mapping):
            sides = keys.sides(pair)
        else:
            sides = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else []
        if (row := _row(sides)) is None:
            hint = "; zip two columns into pairs" if len(sides) > 2 else ""
            raise IsoglossError(
                f"pair {number} is not two strings: {' '.join(repr(pair).split()):.80}{hint}"
            )
        yield row


def as_records(corpus: Any) -> Any:
    """Turn a DataFrame, which would yield its column names, into records. Pass on all else."""
    if not hasattr(corpus, "itertuples"):
        return corpus
    rows = corpus.itertuples(index=False, name=None)
    if not all(isinstance(name, str) for name in corpus.columns):
        return rows
    return (dict(zip(corpus.columns, row, strict=True)) for row in rows)
