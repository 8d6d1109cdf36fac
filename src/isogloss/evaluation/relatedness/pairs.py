"""Sets of word pairs that people rated, such as WordSim-353."""

from typing import NamedTuple

import numpy as np

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import log
from isogloss.formats.tables import (
    TITLE_ROWS,
    WORDS,
    TableSource,
    find_table,
    number_in,
    read_tables,
    word_rows,
)
from isogloss.transfer.inputs import Dataset

_LEAST_AGREEMENT = 0.5
"""Two sets whose ratings correlate less than this do not hold the same pairs in the same order."""


class RatedPair(NamedTuple):
    first: str
    second: str
    rating: float


def read_pairs(source: TableSource) -> dict[str, RatedPair]:
    """Read the pairs under their ids, or else under their places from 0."""
    found = find_table(read_tables(source, kind=WORDS), width=3)
    name, rows = found.table.place, word_rows(found)
    rated = (at for at, (_, cells) in enumerate(rows[:TITLE_ROWS]) if _rating_column(cells, 2))
    if top := next(rated, 0):
        log.info("%s: title or header rows skipped: %s", name, top)
        rows = rows[top:]
    if not rows:
        raise IsoglossError(f"{name} holds no rated pairs")
    has_ids = all(len(cells) > 3 and cells[0].isdecimal() for _, cells in rows[:TITLE_ROWS])
    start = int(has_ids)
    # Under a header other columns may come first, as the part of speech does in SimLex-999.
    has_header = top or found.header
    column = (has_header and _rating_column(rows[0][1], start + 2)) or start + 2
    pairs = {}
    for place, (number, cells) in enumerate(rows):
        rating = number_in(cells[column]) if column < len(cells) else None
        if rating is None or not all(cells[start : start + 2]):
            raise line_error(name, number, "expected two words and a rating")
        pair_id = cells[0] if has_ids else str(place)
        if pair_id in pairs:
            raise line_error(name, number, f"the id {pair_id} is used twice")
        pairs[pair_id] = RatedPair(cells[start], cells[start + 1], rating)
    return pairs


def _rating_column(cells: list[str], start: int) -> int | None:
    return next((at for at in range(start, len(cells)) if number_in(cells[at]) is not None), None)


def read_matching(
    first: Dataset, second: Dataset, encoding: str | None
) -> dict[str, tuple[RatedPair, RatedPair]]:
    """Read each pair beside its translation."""
    pairs, others = read_pairs(first.open(encoding)), read_pairs(second.open(encoding))
    mismatch = f"{first} and {second} are not translations of one set, pair for pair"
    if pairs.keys() != others.keys():
        raise IsoglossError(f"{mismatch}: they hold {len(pairs):,} and {len(others):,} pairs")
    ratings = np.array([(pair.rating, others[name].rating) for name, pair in pairs.items()])
    if ratings.std(axis=0).all() and np.corrcoef(ratings.T)[0, 1] < _LEAST_AGREEMENT:
        raise IsoglossError(f"{mismatch}: their ratings disagree")
    return {name: (pair, others[name]) for name, pair in pairs.items()}
