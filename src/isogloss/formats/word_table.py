"""Small tables of words, with whichever separator they were typed or saved with."""

import csv
import math
import re
import unicodedata

from isogloss.core.errors import line_error
from isogloss.core.messages import log
from isogloss.formats.files import InputFile
from isogloss.formats.tables import NumberedRow, likeliest_delimiter
from isogloss.text.pipeline import split_at_spaces

TITLE_ROWS = 10

_SEPARATORS = ("\t", "|||", ";", ",")
# A comment or Excel's hint at the separator, but not one of MUSE's pairs such as `#the #die`.
_ASIDE = re.compile(r"\s*#(?!\w+\s#\w+$)|sep=.$")


def table_rows(file: InputFile, lines: list[str]) -> list[NumberedRow]:
    """The cells of each line, without blank lines, comments and a title above the table."""
    filled = [
        (number, line)
        for number, line in enumerate(lines, 1)
        if line.strip("\t;, \u00a0\u3000") and not _ASIDE.match(line)
    ]
    # A comma or semicolon in only a few lines belongs to the words.
    texts = [line for _, line in filled]
    separator = likeliest_delimiter(texts, _SEPARATORS[:2], quoted=False, share=0.5)
    separator = separator or likeliest_delimiter(texts, _SEPARATORS[2:], share=0.5)
    rows = []
    for number, line in filled:
        try:
            rows.append((number, _cells(line, separator)))
        except csv.Error as error:
            raise line_error(file, number, str(error)) from None
    top = next((at for at, (_, cells) in enumerate(rows[:TITLE_ROWS]) if len(cells) > 1), 0)
    return without_head(file, rows, top)


def without_head(file: InputFile, rows: list[NumberedRow], count: int) -> list[NumberedRow]:
    if count:
        log.info("%s: title or header rows skipped: %s", file, count)
    return rows[count:]


def number_in(cell: str) -> float | None:
    """The cell's value, written with a decimal point or comma; None if it is no number."""
    try:
        value = float(unicodedata.normalize("NFKC", cell).replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _cells(line: str, separator: str | None) -> list[str]:
    if "\t" in line.strip() or separator == "\t":
        cells = [unquoted(cell.strip()) for cell in line.split("\t") if cell.strip()]
    elif separator == "|||":
        cells = line.split(separator)
    elif separator:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        # A no-break or ideographic space separates only where no plain one does.
        cells = split_at_spaces(line) if " " in line.strip() else line.split()
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells]


def unquoted(cell: str) -> str:
    is_quoted = len(cell) > 2 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell
