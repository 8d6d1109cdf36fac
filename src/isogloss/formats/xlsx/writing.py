"""Writing cells and new sheets. Users' words stay text, whatever they begin with."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import chain, islice

from lxml import etree

from isogloss.core.errors import IsoglossError
from isogloss.formats.table_values import Sheet, TableValue
from isogloss.formats.xlsx.package import Package
from isogloss.formats.xlsx.reading import numbered_cells
from isogloss.formats.xlsx.references import (
    MAX_COLUMNS,
    MAX_ROWS,
    Area,
    Corner,
    column_letters,
    quoted_title,
)
from isogloss.formats.xml_tree import Element, add_child, xml_safe

MAX_CELL_CHARACTERS = 32_767
FILTER_NAME = "_xlnm._FilterDatabase"
"""The hidden name from which LibreOffice takes the area of a sheet's filter."""

_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_WIDEST_COLUMN = 60
_ROWS_MEASURED = 200
_TEXT_FORMAT_ID = 49
_FONT = '<sz val="11"/><name val="Calibri"/><family val="2"/>'
_PALE_YELLOW = '<patternFill patternType="solid"><fgColor rgb="FFFFF2CC"/></patternFill>'
# Excel takes the first two fills to be these, whatever the file says.
_LEAST_STYLES = f"""
<fonts><font>{_FONT}</font></fonts>
<fills>
<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>
</fills>
<borders><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>
<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
"""
_FROZEN_HEADER = (
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
    "</sheetView></sheetViews>"
)


class CellWriter:
    """Makes the XML of cells, and adds the styles that they need to the workbook."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._styles: dict[tuple[bool, bool, bool], int] = {}

    def cell(
        self, row: int, column: int, value: TableValue, *, bold: bool = False, marked: bool = False
    ) -> str:
        if row > MAX_ROWS or column >= MAX_COLUMNS or len(text := str(value)) > MAX_CELL_CHARACTERS:
            raise IsoglossError(
                f"{self._package.name}: a sheet holds at most {MAX_ROWS:,} rows, {MAX_COLUMNS:,} "
                f"columns, and {MAX_CELL_CHARACTERS:,} characters in a cell"
            )
        is_text = isinstance(value, str) or not math.isfinite(float(text))
        start = f'<c r="{column_letters(column)}{row}" s="{self._style(is_text, bold, marked)}"'
        if not text:
            return f"{start}/>"
        if not is_text:
            return f"{start}><v>{text}</v></c>"
        text = escape(_LIKE_AN_ESCAPE.sub("_x005F_", xml_safe(text)), quote=False)
        text = text.replace("\r", "&#13;")
        return f'{start} t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'

    def element(self, xml: str) -> Element:
        """Parse an element that belongs in the workbook's namespace."""
        return etree.fromstring(f'<parent xmlns="{self._package.namespace}">{xml}</parent>')[0]

    def _style(self, is_text: bool, bold: bool, marked: bool) -> int:
        if (key := (is_text, bold, marked)) not in self._styles:
            font = self._index("fonts", f"<font><b/>{_FONT}</font>") if bold else 0
            fill = self._index("fills", f"<fill>{_PALE_YELLOW}</fill>") if marked else 0
            self._styles[key] = self._index(
                "cellXfs",
                f'<xf numFmtId="{_TEXT_FORMAT_ID if is_text else 0}" fontId="{font}" '
                f'fillId="{fill}" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" '
                'applyFill="1" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>',
            )
        return self._styles[key]

    def _index(self, collection: str, xml: str) -> int:
        """Find a font, a fill or a style among the workbook's, or add it to them."""
        package = self._package
        if not (link := next(package.related(package.workbook, "styles"), None)):
            least = f'<styleSheet xmlns="{package.namespace}">{_LEAST_STYLES}</styleSheet>'
            link = package.add("styles", least.encode())
        parent, wanted = package.tree(link.part).find(f"{{*}}{collection}"), self.element(xml)
        if parent is None:
            return 0
        items = list(map(_structure, parent.iterfind("{*}*")))
        if _structure(wanted) in items:
            return items.index(_structure(wanted))
        parent.append(wanted)
        parent.set("count", str(len(items) + 1))
        return len(items)


def _structure(element: Element) -> list[tuple[str, dict[str, str]]]:
    return [(node.tag, dict(node.attrib)) for node in element.iter()]


def put_cell(row: Element, column: int, cell: Element) -> None:
    """Put a cell into its row. One that is there keeps its style and takes the new value."""
    before = [(at, other) for at, other in numbered_cells(row) if at <= column]
    # This optional hint at the row's extent may no longer be true.
    row.attrib.pop("spans", None)
    if not before:
        row.insert(0, cell)
    elif before[-1][0] < column:
        before[-1][1].addnext(cell)
    else:
        old = before[-1][1]
        etree.strip_elements(old, "{*}f", "{*}v", "{*}is")
        etree.strip_attributes(old, "t", "cm", "vm")
        old.set("t", cell.get("t", "n"))
        old[:0] = list(cell)


def row_element(data: Element, rows: dict[int, Element], number: int) -> Element:
    """Return a row of the sheet whose rows these are, and add it if the sheet does not store it."""
    if number not in rows:
        rows[number] = etree.Element(etree.QName(etree.QName(data).namespace, "row"), r=str(number))
        if previous := next((above for above in range(number - 1, 0, -1) if above in rows), None):
            rows[previous].addnext(rows[number])
        else:
            data.insert(0, rows[number])
    return rows[number]


def column_width(values: Iterator[TableValue]) -> int:
    """Choose a width, in characters, from the first values of a column."""
    longest = max(len(str(value)) for value in islice(values, _ROWS_MEASURED))
    return min(longest + 2, _WIDEST_COLUMN)


def add_sheet(package: Package, title: str, sheet: Sheet) -> None:
    """Add a sheet after the others."""
    sheets = package.tree(package.workbook).find("{*}sheets")
    if title.casefold() in (other.get("name", "").casefold() for other in sheets):
        raise IsoglossError(f"{package.name} has a sheet named {title!r} already")
    content = io.BytesIO()
    content.writelines(piece.encode() for piece in _sheet_xml(package, title, sheet))
    link = package.add("worksheet", content.getvalue())
    number = 1 + max((int(other.get("sheetId", 0)) for other in sheets), default=0)
    # Simple readers know the relationships' namespace by its usual prefix alone.
    prefixes = {"r": etree.QName(package.id_attribute).namespace}
    entry = etree.SubElement(sheets, f"{{{package.namespace}}}sheet", nsmap=prefixes)
    entry.attrib.update({"name": title, "sheetId": str(number), package.id_attribute: link.id})
    if sheet.is_hidden:
        entry.set("state", "hidden")


def _sheet_xml(package: Package, title: str, sheet: Sheet) -> Iterator[str]:
    writer, rows = CellWriter(package), iter(sheet.rows)
    head: list[Sequence[TableValue]] = [sheet.header, *islice(rows, _ROWS_MEASURED)]
    yield f'<worksheet xmlns="{package.namespace}">{_FROZEN_HEADER}'
    if sheet.header:
        yield "<cols>"
        for column in range(len(sheet.header)):
            width = column_width(row[column] for row in head if column < len(row))
            yield f'<col min="{column + 1}" max="{column + 1}" width="{width}" customWidth="1"/>'
        yield "</cols>"
    yield "<sheetData>"
    for number, row in enumerate(chain(head, rows), 1):
        yield f'<row r="{number}">'
        for column, value in enumerate(row):
            is_marked = number - 2 in sheet.marked
            yield writer.cell(number, column, value, bold=number == 1, marked=is_marked)
        yield "</row>"
    yield "</sheetData>"
    if sheet.header and not sheet.is_hidden:
        area = Area(Corner(0, 1), Corner(len(sheet.header) - 1, number))
        _name_filter(package, title, area)
        yield f'<autoFilter ref="{area}"/>'
    if sheet.choices:
        yield f"<dataValidations>{''.join(_lists_xml(sheet))}</dataValidations>"
    yield "</worksheet>"


def _name_filter(package: Package, title: str, area: Area) -> None:
    """Give the hidden name to the filter of the sheet that is about to be added."""
    workbook = package.tree(package.workbook)
    if (names := workbook.find("{*}definedNames")) is None:
        names = add_child(workbook, "definedNames")
        *_, last = workbook.iterchildren("{*}sheets", "{*}functionGroups", "{*}externalReferences")
        last.addnext(names)
    place, reference = str(len(workbook.find("{*}sheets"))), f"{quoted_title(title)}!{area.fixed()}"
    add_child(names, "definedName", reference, name=FILTER_NAME, localSheetId=place, hidden="1")


def _lists_xml(sheet: Sheet) -> Iterator[str]:
    """Offer each column's choices in all its rows. Any other text may still be typed."""
    for heading, choices in sheet.choices.items():
        column = sheet.header.index(heading)
        area = Area(Corner(column, 2), Corner(column, MAX_ROWS))
        yield (
            f'<dataValidation type="list" allowBlank="1" sqref="{area}">'
            f'<formula1>"{escape(",".join(choices))}"</formula1></dataValidation>'
        )
