"""Sets of word pairs that people rated, such as WordSim-353."""

from typing import NamedTuple

import numpy as np

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import log
from isogloss.formats.files import InputFile
from isogloss.formats.tables import TITLE_ROWS, WORDS, find_table, number_in, read_tables, word_rows

_LEAST_AGREEMENT = 0.5


class RatedPair(NamedTuple):
    first: str
    second: str
    rating: float


def read_pairs(file: InputFile) -> dict[str, RatedPair]:
    """The pairs under their ids, or else under their places from 0."""
    rows = word_rows(find_table(read_tables(file, layout=WORDS), width=3))
    rated = (at for at, (_, cells) in enumerate(rows[:TITLE_ROWS]) if _rating_column(cells, 2))
    if top := next(rated, 0):
        log.info("%s: title or header rows skipped: %s", file, top)
        rows = rows[top:]
    if not rows:
        raise IsoglossError(f"{file} holds no rated pairs")
    has_ids = all(len(cells) > 3 and cells[0].isdecimal() for _, cells in rows[:TITLE_ROWS])
    start = int(has_ids)
    # Under a header other columns may come first, as the part of speech does in SimLex-999.
    column = (top and _rating_column(rows[0][1], start + 2)) or start + 2
    pairs = {}
    for place, (number, cells) in enumerate(rows):
        rating = number_in(cells[column]) if column < len(cells) else None
        if rating is None or not all(cells[start : start + 2]):
            raise line_error(file, number, "expected two words and a rating")
        name = cells[0] if has_ids else str(place)
        if name in pairs:
            raise line_error(file, number, f"the id {name} is used twice")
        pairs[name] = RatedPair(cells[start], cells[start + 1], rating)
    return pairs


def _rating_column(cells: list[str], start: int) -> int | None:
    return next((at for at in range(start, len(cells)) if number_in(cells[at]) is not None), None)


def read_matching(file: InputFile, other: InputFile) -> dict[str, tuple[RatedPair, RatedPair]]:
    """Each pair beside its translation."""
    pairs, others = read_pairs(file), read_pairs(other)
    mismatch = f"{file} and {other} are not translations of one set, pair for pair"
    if pairs.keys() != others.keys():
        raise IsoglossError(f"{mismatch}: they hold {len(pairs):,} and {len(others):,} pairs")
    ratings = np.array([(pair.rating, others[name].rating) for name, pair in pairs.items()])
    if ratings.std(axis=0).all() and np.corrcoef(ratings.T)[0, 1] < _LEAST_AGREEMENT:
        raise IsoglossError(f"{mismatch}: their ratings disagree")
    return {name: (pair, others[name]) for name, pair in pairs.items()}
