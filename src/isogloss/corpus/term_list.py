"""A user's list of terms: one on each line, or in one column of a table."""

from isogloss.core.errors import IsoglossError
from isogloss.formats.tables import TableSource, cell_at, find_table, read_tables
from isogloss.text.languages import names_language

_HEADINGS = ("term", "terms", "source")


def read_terms(source: TableSource, lang: str) -> list[str]:
    """Read the column that a header gives to `lang`, or else the first."""
    tables = read_tables(source, (lang,))
    first_rows = [cells for table in tables for _, cells in table.head()[:1]]

    def find_column(cells: list[str]) -> int | None:
        # In a plain list, "English" may well be a term, but not the first.
        if len(cells) == 1 and not any(cells is first for first in first_rows):
            return None
        names = ((column, cell.strip()) for column, cell in enumerate(cells) if cell)
        return next(
            (at for at, name in names if names_language(name, lang) or name.lower() in _HEADINGS),
            None,
        )

    found = find_table(tables, find_column, width=1)
    found.log_skipped_rows()
    terms = (" ".join(cell_at(cells, found.columns or 0).split()) for _, cells in found.rows)
    if not (filled := list(filter(None, terms))):
        raise IsoglossError(f"{found.table.place} holds no terms")
    return filled
