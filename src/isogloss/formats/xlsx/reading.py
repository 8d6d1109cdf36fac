"""Reading the cells of a workbook as text, in a time that follows from its content alone."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta

from isogloss.formats.table_values import NumberedRow
from isogloss.formats.xlsx.package import Package
from isogloss.formats.xlsx.references import MAX_ROWS, column_index
from isogloss.formats.xml_tree import Element

# A character that XML cannot hold. Halves of surrogate pairs are no characters.
_ESCAPE = re.compile("_x(?![dD][89a-fA-F])([0-9A-Fa-f]{4})_")
# The built-in formats of dates and times, in ECMA-376 part 1, 18.8.30.
_DATE_FORMAT_IDS = frozenset((*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)))
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
_SECONDS_PER_DAY = 86_400
# Excel counts a 29 February 1900 as day 60, so the days before it begin one later.
_FALSE_LEAP_DAY = 60


def numbered_rows(rows: Iterable[Element]) -> Iterator[tuple[int, Element]]:
    """Number a sheet's rows. One that states no number follows the one before."""
    number = 0
    for row in rows:
        number = int(row.get("r", number + 1))
        if not 0 < number <= MAX_ROWS:
            raise ValueError(f"no sheet has a row {number}")
        yield number, row


def numbered_cells(row: Element) -> Iterator[tuple[int, Element]]:
    """Number a row's cells from 0. One that states no place follows the one before."""
    column = -1
    for cell in row.iterchildren("{*}c"):
        place = cell.get("r")
        column = column_index(place.rstrip("0123456789")) if place else column + 1
        yield column, cell


class CellReader:
    """Turns cells into text. A formula gives its last value."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._strings = [
            _rich_text(item)
            for link in package.related(package.workbook, "sharedStrings")
            for item in package.stream(link.part, "si")
        ]
        self._date_styles = set(_date_styles(package))
        properties = package.tree(package.workbook).find("{*}workbookPr")
        self._is_1904 = properties is not None and properties.get("date1904") in ("1", "true")

    def rows(self, part: str) -> Iterator[NumberedRow]:
        """Yield a sheet's rows that have content, each as far as its last cell with content."""
        for number, row in numbered_rows(self._package.stream(part, "row")):
            if texts := self.contents(row):
                cells = [""] * (max(texts) + 1)
                for column, text in texts.items():
                    cells[column] = text
                yield number, cells

    def contents(self, row: Element) -> dict[int, str]:
        """Return the text in each column of a row that has a value or a formula."""
        return {
            column: text
            for column, cell in numbered_cells(row)
            if len(cell) and ((text := self._text(cell)) or cell.find("{*}f") is not None)
        }

    def _text(self, cell: Element) -> str:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return "".join(map(_rich_text, cell.iterchildren("{*}is")))
        value: str = next((element.text for element in cell.iterchildren("{*}v")), None) or ""
        if not value:
            return ""
        if kind == "s":
            return self._strings[int(value)]
        if kind == "b":
            return str(value in ("1", "true"))
        if kind == "d":
            return value.removesuffix("Z").replace("T", " ").strip().removesuffix(" 00:00:00")
        if kind != "n":
            return _unescaped(value)
        if cell.get("s", "0") in self._date_styles and (date := self._date(float(value))):
            return date
        return str(int(value) if value.lstrip("-").isdecimal() else float(value))

    def _date(self, days: float) -> str | None:
        epoch = datetime(1904, 1, 1) if self._is_1904 else datetime(1899, 12, 30)
        if not self._is_1904 and days < _FALSE_LEAP_DAY:
            epoch += timedelta(days=1)
        try:
            moment = epoch + timedelta(seconds=round(days * _SECONDS_PER_DAY))
        except OverflowError:
            return None
        return str(moment.time()) if 0 <= days < 1 else str(moment).removesuffix(" 00:00:00")


def _rich_text(item: Element) -> str:
    """Join the runs of a string, without the readings that Japanese text may have above it."""
    if len(item) == 1 and item[0].text and not len(item[0]):
        return _unescaped(item[0].text)
    runs = (text for text in item.iter("{*}t") if not text.getparent().tag.endswith("rPh"))
    return _unescaped("".join(text.text or "" for text in runs))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text


def _date_styles(package: Package) -> Iterator[str]:
    """Yield the numbers of the styles that show a number as a date or a time."""
    for link in package.related(package.workbook, "styles"):
        styles = package.tree(link.part)
        is_date = dict.fromkeys(map(str, _DATE_FORMAT_IDS), True)
        for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
            code = _LITERAL_IN_FORMAT.sub("", custom.get("formatCode", ""))
            is_date[custom.get("numFmtId")] = bool(re.search("(?i)[dmyhs]", code))
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            if is_date.get(style.get("numFmtId")):
                yield str(number)
