"""Changing a workbook's cells and rows, with all else left as it is."""

import re
from collections.abc import Mapping

from isogloss.core.errors import IsoglossError
from isogloss.formats.table_values import TableEdit, TableValue
from isogloss.formats.xlsx.deletion import delete_rows, unshare_formulas
from isogloss.formats.xlsx.package import Package, Worksheet
from isogloss.formats.xlsx.reading import CellReader, numbered_cells, numbered_rows
from isogloss.formats.xlsx.references import Area, Corner, RowMap, areas_in, quoted_title
from isogloss.formats.xlsx.writing import (
    FILTER_NAME,
    CellWriter,
    column_width,
    put_cell,
    row_element,
)
from isogloss.formats.xml_tree import add_child

_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ />]")


def edit_sheets(package: Package, edits: Mapping[str, TableEdit]) -> None:
    """Apply to each sheet the edit under its title."""
    sheets, reader = {sheet.title: sheet for sheet in package.worksheets()}, CellReader(package)
    row_maps = {}
    for title, edit in edits.items():
        editor = _SheetEditor(package, sheets[title], reader)
        editor.set_cells(edit)
        if deleted := [row for row in range(1, editor.height + 1) if row in edit.deleted]:
            row_maps[title] = RowMap(deleted)
    if row_maps:
        delete_rows(package, row_maps)
    is_changed = row_maps or any(edit.cells or edit.new_rows for edit in edits.values())
    if is_changed and any(_FORMULA_TAG.search(package.parts[s.part]) for s in sheets.values()):
        _recalculate_on_opening(package)


def _recalculate_on_opening(package: Package) -> None:
    """Have sums brought up to date, and the list of the cells with formulas made anew."""
    package.remove(list(package.related(package.workbook, "calcChain")))
    for properties in package.tree(package.workbook).iterfind("{*}calcPr"):
        properties.set("fullCalcOnLoad", "1")


class _SheetEditor:
    """Sets the cells of one sheet. `height` and `width` are those of its content as it was read."""

    def __init__(self, package: Package, sheet: Worksheet, reader: CellReader) -> None:
        self._place, self._writer = f"{package.name}, sheet {sheet.title}", CellWriter(package)
        self._title, self._workbook = sheet.title, package.tree(package.workbook)
        self._root = package.tree(sheet.part)
        self._data = self._root.find("{*}sheetData")
        self._rows = dict(numbered_rows(self._data.iterchildren("{*}row")))
        self._tables = [package.tree(link.part) for link in package.related(sheet.part, "table")]
        self.height = self.width = 0
        for number, row in self._rows.items():
            row.set("r", str(number))
            for column, cell in numbered_cells(row):
                if not cell.get("r"):
                    cell.set("r", str(Corner(column, number)))
            if contents := reader.contents(row):
                self.height, self.width = number, max(self.width, max(contents) + 1)

    def set_cells(self, edit: TableEdit) -> None:
        cells, joined = dict(edit.cells), self._joined_areas()
        bottom = max([self.height, *(area.bottom for area in joined)])
        for number, values in enumerate(edit.new_rows, bottom + 1):
            cells |= {(number, at): value for at, value in enumerate(values) if value != ""}
        # A title above the table may be merged across the whole sheet.
        top = min(edit.new_column, default=0)
        taken = [area.right for area in joined if area.bottom >= top] + [at for _, at in cells]
        free = max(self.width, max(taken, default=-1) + 1)
        cells |= {(row, free): value for row, value in edit.new_column.items() if value != ""}
        if not cells:
            return
        self._check_free(edit.cells, joined)
        for (row, column), value in sorted(cells.items()):
            self._set_cell(row, column, value)
        if edit.new_rows:
            self._extend_down(bottom + len(edit.new_rows))
        for column in sorted({column for _, column in cells if column >= self.width}):
            by_row = {row: value for (row, at), value in cells.items() if at == column}
            self._extend_right(column, by_row)
        self._update_filter_name()
        # It is optional, and readers that trust it would miss the new cells.
        for dimension in self._root.findall("{*}dimension"):
            self._root.remove(dimension)

    def _joined_areas(self) -> list[Area]:
        """List the merged cells, and the areas that one formula fills."""
        merged = self._root.findall("{*}mergeCells/{*}mergeCell")
        arrays = (f for f in self._data.iter("{*}f") if f.get("t") in ("array", "dataTable"))
        return [Area.parse(element.get("ref")) for element in (*merged, *arrays)]

    def _check_free(self, cells: Mapping[tuple[int, int], TableValue], joined: list[Area]) -> None:
        """Refuse to set a cell whose new value would not show, or would break a table."""
        headers = [
            area.with_rows(area.top, area.top)
            for table in self._tables
            if table.get("headerRowCount") != "0" and (area := Area.parse(table.get("ref")))
        ]
        for row, column in cells:
            is_covered = any(
                area.holds(row, column) and (row, column) != (area.top, area.left)
                for area in joined
            )
            if is_covered or any(area.holds(row, column) for area in headers):
                raise IsoglossError(
                    f"{self._place}: cannot change the cell {Corner(column, row)}, which is merged "
                    "with another, is part of an array formula, or heads a table"
                )

    def _set_cell(self, number: int, column: int, value: TableValue) -> None:
        row = row_element(self._data, self._rows, number)
        old = dict(numbered_cells(row)).get(column)
        if old is not None and old.find("{*}f[@t='shared'][@ref]") is not None:
            unshare_formulas(self._root)
        put_cell(row, column, self._writer.element(self._writer.cell(number, column, value)))

    def _extend_down(self, bottom: int) -> None:
        """Let the tables, filters and rules that ended with the content take in the new rows."""
        parents = [self._root, *(t for t in self._tables if t.get("totalsRowCount", "0") == "0")]
        for parent in parents:
            for element in parent.iter("{*}table", "{*}autoFilter", "{*}sortState"):
                element.set("ref", self._lengthened(element.get("ref", ""), bottom, least=1))
        # A rule for one row alone is that row's, not the column's.
        for element in self._root.iter("{*}dataValidation", "{*}conditionalFormatting"):
            if element.get("sqref"):
                element.set("sqref", self._lengthened(element.get("sqref"), bottom, least=2))
        for element in self._root.iter("{*}sqref"):
            element.text = self._lengthened(element.text, bottom, least=2)

    def _lengthened(self, areas: str, bottom: int, least: int) -> str:
        def lengthen(area: Area) -> Area:
            is_reached = self.height <= area.bottom < bottom and area.top + least <= self.height + 1
            return area.with_rows(area.top, bottom) if is_reached else area

        return " ".join(str(lengthen(area)) for area in areas_in(areas))

    def _extend_right(self, column: int, values: Mapping[int, TableValue]) -> None:
        """Fit a new column to the table beside it, so that sorting moves it with its rows."""
        cells = dict(numbered_cells(self._rows[min(values)]))
        if column - 1 in cells and min(values) <= self.height:
            cells[column].set("s", cells[column - 1].get("s", "0"))
        filters = self._root.findall("{*}autoFilter")
        for table in self._tables:
            area, columns = Area.parse(table.get("ref")), table.find("{*}tableColumns")
            name = values.get(area.top, "")
            names = {other.get("name", "").casefold() for other in columns} | {""}
            if area.right == column - 1 and isinstance(name, str) and name.casefold() not in names:
                number = 1 + max(int(other.get("id", 0)) for other in columns)
                add_child(columns, "tableColumn", id=str(number), name=name)
                columns.set("count", str(len(columns)))
                filters += table.iter("{*}table", "{*}autoFilter", "{*}sortState")
        for element in filters:
            if element.get("ref") and (area := Area.parse(element.get("ref"))).right == column - 1:
                element.set("ref", str(area.with_right(column)))
        self._set_width(column + 1, column_width(iter(values.values())))

    def _update_filter_name(self) -> None:
        """Copy the filter's area to its hidden name."""
        for row_filter in self._root.iterfind("{*}autoFilter[@ref]"):
            fixed = Area.parse(row_filter.get("ref")).fixed()
            for name in self._workbook.iterfind(f".//{{*}}definedName[@name='{FILTER_NAME}']"):
                title = (name.text or "").rpartition("!")[0]
                if title in (self._title, quoted_title(self._title)):
                    name.text = f"{title}!{fixed}"

    def _set_width(self, number: int, width: int) -> None:
        if (columns := self._root.find("{*}cols")) is None:
            self._data.addprevious(columns := self._writer.element("<cols/>"))
        if all(int(other.get("max", 0)) < number for other in columns):
            place = str(number)
            add_child(columns, "col", min=place, max=place, width=str(width), customWidth="1")
