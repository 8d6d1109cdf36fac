"""Deleting a sheet's rows, so that all which points at the other rows still points at them."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy

from lxml import etree

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import Sightings, log
from isogloss.formats.xlsx.package import Package, Worksheet
from isogloss.formats.xlsx.reading import numbered_cells, numbered_rows
from isogloss.formats.xlsx.references import (
    BROKEN,
    Area,
    Corner,
    RowMap,
    areas_in,
    column_letters,
    copied_formula,
    rewrite_references,
)
from isogloss.formats.xlsx.writing import put_cell, row_element
from isogloss.formats.xml_tree import Element, add_child, local_name

# In another program's extension, a `ref` may mean anything.
_SPREADSHEET_NAMESPACE = re.compile(r"\{[^}]*/(?:spreadsheetml|office/excel)/")
_RULES = "{*}conditionalFormatting", "{*}dataValidation", "{*}sparkline"
_FORMULAS = "{*}f", "{*}formula", "{*}formula1", "{*}formula2"
_TABLE_FORMULAS = "{*}calculatedColumnFormula", "{*}totalsRowFormula"
# The schema allows none of these to be empty.
_LISTS = frozenset(
    {"cellWatches", "conditionalFormattings", "dataValidations", "ext", "extLst", "hyperlinks"}
    | {"ignoredErrors", "mergeCells", "protectedRanges", "sparklineGroups", "sparklines"}
)
# In the anchor of a comment's box, the places of its first and last row among the eight numbers.
_ANCHOR_TOP = 2
_ANCHOR_BOTTOM = 6


def delete_rows(package: Package, row_maps: Mapping[str, RowMap]) -> None:
    """Delete rows of the sheets with these titles, and adjust the references in all sheets."""
    formulas = _Formulas(row_maps)
    sheets = package.worksheets()
    for sheet in sheets:
        root, rows = package.tree(sheet.part), row_maps.get(sheet.title)
        formulas.adjust_sheet(root, sheet.title)
        if rows:
            with package.dropping_unused_links(sheet.part):
                _move_rows(root, rows)
            _move_attachments(package, sheet, rows, formulas)
    for name in package.tree(package.workbook).iter("{*}definedName"):
        name.text = formulas.adjusted(name.text or "", None)
    _adjust_charts(package, formulas)
    for link in package.related(package.workbook, "pivotCacheDefinition"):
        for source in package.tree(link.part).iter("{*}worksheetSource"):
            if source.get("ref") and (rows := formulas.rows_of(source.get("sheet"))):
                source.set("ref", str(_at_least_one_row(Area.parse(source.get("ref")), rows)))
    _empty_unused_strings(package, sheets)
    if formulas.frozen:
        message = "%s: formulas that use a row which is left out, and so keep only their values: %s"
        log.info(message, package.name, formulas.frozen)
    if formulas.broken:
        message = "%s: formulas that use a row which is left out, and have no stored value: %s"
        log.warning(message, package.name, formulas.broken)


def unshare_formulas(sheet: Element) -> None:
    """Write out each formula that is stored once for a block of cells."""
    sources: dict[str, tuple[str, int, int]] = {}
    for row, column, _, formula in _cell_formulas(sheet):
        if formula.get("t") == "shared":
            key = formula.attrib.pop("si")
            if formula.text:
                sources[key] = formula.text, row, column
            text, source_row, source_column = sources[key]
            formula.text = copied_formula(text, row - source_row, column - source_column)
            formula.attrib.pop("ref", None)
            del formula.attrib["t"]


def _cell_formulas(sheet: Element) -> Iterator[tuple[int, int, Element, Element]]:
    """Yield the row, column, cell and formula of each cell that has one."""
    for number, row in numbered_rows(sheet.iterfind("{*}sheetData/{*}row")):
        if next(row.iter("{*}f"), None) is not None:
            for column, cell in numbered_cells(row):
                if (formula := cell.find("{*}f")) is not None:
                    yield number, column, cell, formula


class _Formulas:
    """Adjusts formulas to the deletions in all sheets, and counts those that cannot follow."""

    def __init__(self, row_maps: Mapping[str, RowMap]) -> None:
        self._row_maps = {title.casefold(): rows for title, rows in row_maps.items()}
        self.frozen, self.broken = Sightings(), Sightings()

    def rows_of(self, title: str | None) -> RowMap | None:
        return self._row_maps.get((title or "").casefold())

    def adjusted(self, formula: str, home: str | None, down: int | None = None) -> str:
        """Adjust a formula that stands on the sheet `home`.

        That of a rule is written for the first of many cells, which has moved `down`. Its
        references that are not fixed keep their distance from that cell.
        """

        def change(title: str | None, area: Area) -> Area | None:
            rows = self.rows_of(title or home)
            moved = rows.area(area) if rows else area
            if down is None or (area.first.is_row_fixed and area.last.is_row_fixed):
                return moved
            first, last = (
                corner._replace(row=rows.row(corner.row))
                if rows and corner.row and corner.is_row_fixed
                else corner.copied(down, 0)
                for corner in area
            )
            return Area(first, last)

        return rewrite_references(formula, change)

    def adjust_sheet(self, sheet: Element, title: str) -> None:
        rows = self.rows_of(title)
        shared = (formula.text or "" for formula in sheet.iterfind(".//{*}f[@t='shared']"))
        if rows or any(self._names_changed_sheet(text) for text in shared):
            unshare_formulas(sheet)
        for row, column, cell, formula in _cell_formulas(sheet):
            if not rows or rows.is_kept(row):
                self._adjust_cell(cell, formula, title, f"{title}!{Corner(column, row)}")
        for rule in sheet.iter(*_RULES):
            areas = list(areas_in(rule.get("sqref") or rule.findtext("{*}sqref") or ""))
            kept = [new.top for area in areas if rows and (new := rows.area(area))]
            down = min(kept) - min(area.top for area in areas) if kept else 0
            for formula in rule.iter(*_FORMULAS):
                if formula.text and not len(formula):
                    is_for_one_cell = local_name(rule) == "sparkline"
                    formula.text = self.adjusted(
                        formula.text, title, None if is_for_one_cell else down
                    )
        for link in sheet.iterfind("{*}hyperlinks/{*}hyperlink[@location]"):
            # With a relationship, the place is in another file.
            if not any(name.endswith("}id") for name in link.attrib):
                link.set("location", self.adjusted(link.get("location"), title))

    def _names_changed_sheet(self, formula: str) -> bool:
        return any(title in formula.replace("''", "'").casefold() for title in self._row_maps)

    def _adjust_cell(self, cell: Element, formula: Element, title: str, place: str) -> None:
        rows, old = self.rows_of(title), formula.text or ""
        new = self.adjusted(old, title)
        is_lost = new.count(BROKEN) > old.count(BROKEN)
        if rows and formula.get("ref"):
            if formula.get("t") == "dataTable":
                raise IsoglossError(f"cannot leave out rows around the what-if table at {place}")
            area = Area.parse(formula.get("ref"))
            is_lost |= rows.count_kept(area.top, area.bottom) <= area.bottom - area.top
            formula.set("ref", str(rows.area(area)))
        if is_lost and (cell.findtext("{*}v") or cell.get("t") == "str"):
            self.frozen.add(place)
            cell.remove(formula)
            cell.attrib.pop("cm", None)
        elif new != old:
            formula.text = new
            if is_lost:
                self.broken.add(place)


def _move_rows(sheet: Element, rows: RowMap) -> None:
    data = sheet.find("{*}sheetData")
    elements = dict(numbered_rows(data.iterchildren("{*}row")))
    for merged in sheet.findall("{*}mergeCells/{*}mergeCell"):
        area = Area.parse(merged.get("ref"))
        _hand_down_value(area, data, elements, rows)
        if (rest := rows.area(area)) and rest.first == rest.last:
            _remove(merged)
    for old, row in elements.items():
        if not rows.is_kept(old):
            row.clear()
            data.remove(row)
            continue
        row.set("r", number := str(rows.row(old)))
        for column, cell in numbered_cells(row):
            cell.set("r", column_letters(column) + number)
    for section in list(sheet):
        if local_name(section) == "sheetViews":
            _move_views(section, rows)
        elif section is not data:
            _move_areas(section, rows)
            _move_anchors(section, rows)
    for page_break in sheet.iterfind("{*}rowBreaks/{*}brk"):
        page_break.set("id", str(rows.count_kept(1, int(page_break.get("id", 0)))))


def _hand_down_value(area: Area, data: Element, elements: dict[int, Element], rows: RowMap) -> None:
    """Give a merged area's value, which its first cell holds, to the first that is kept."""
    if rows.is_kept(area.top) or not rows.area(area) or area.top not in elements:
        return
    if (cell := dict(numbered_cells(elements[area.top])).get(area.left)) is None:
        return
    number = next(filter(rows.is_kept, range(area.top, area.bottom + 1)))
    copy = deepcopy(cell)
    copy.set("r", str(Corner(area.left, number)))
    etree.strip_elements(copy, "{*}f")
    row = row_element(data, elements, number)
    put_cell(row, area.left, copy)
    dict(numbered_cells(row))[area.left].set("s", cell.get("s", "0"))


def _move_views(views: Element, rows: RowMap) -> None:
    """Keep the same rows frozen and the same cells in view."""
    for element in views.iter("{*}sheetView", "{*}pane", "{*}selection"):
        for name in ("topLeftCell", "activeCell", "sqref"):
            if areas := element.get(name):
                moved = (_at_least_one_row(area, rows) for area in areas_in(areas))
                element.set(name, " ".join(map(str, moved)))
        if element.get("state", "").startswith("frozen") and element.get("ySplit"):
            element.set("ySplit", str(rows.count_kept(1, int(float(element.get("ySplit"))))))


def _at_least_one_row(area: Area, rows: RowMap) -> Area:
    return rows.area(area) or area.with_rows(rows.row(area.top), rows.row(area.top))


def _move_areas(parent: Element, rows: RowMap) -> None:
    """Move each element that names its cells, and remove it if none of them is left."""
    for element in list(parent.iter("{*}*")):
        if not _SPREADSHEET_NAMESPACE.match(element.tag):
            continue
        if local_name(element) == "sqref":
            element.text = _moved_areas(element.text or "", rows)
            if not element.text:
                _remove(element.getparent())
        for name in ("ref", "sqref"):
            if element.get(name):
                element.set(name, _moved_areas(element.get(name), rows))
                if not element.get(name):
                    _remove(element)


def _moved_areas(areas: str, rows: RowMap) -> str:
    return " ".join(str(moved) for area in areas_in(areas) if (moved := rows.area(area)))


def _remove(element: Element) -> None:
    """Remove an element, and any list that would be empty without it."""
    if (parent := element.getparent()) is None:
        return
    parent.remove(element)
    if parent.get("count"):
        parent.set("count", str(int(parent.get("count")) - 1))
    if local_name(parent) in _LISTS and parent.find("*") is None:
        _remove(parent.getparent() if local_name(parent) == "sparklines" else parent)


def _move_attachments(
    package: Package, sheet: Worksheet, rows: RowMap, formulas: _Formulas
) -> None:
    for link in package.related(sheet.part):
        if link.kind in ("comments", "threadedComment"):
            _move_areas(package.tree(link.part), rows)
        elif link.kind == "vmlDrawing":
            _move_comment_boxes(package.tree(link.part), rows)
            for formula in package.tree(link.part).iter("{*}FmlaLink", "{*}FmlaRange"):
                formula.text = formulas.adjusted(formula.text or "", sheet.title)
        elif link.kind == "ctrlProp":
            control = package.tree(link.part)
            for name in {"fmlaLink", "fmlaRange"} & set(control.attrib):
                control.set(name, formulas.adjusted(control.get(name), sheet.title))
        elif link.kind == "drawing":
            with package.dropping_unused_links(link.part):
                _move_anchors(package.tree(link.part), rows)
        elif link.kind == "table":
            _move_table(package.tree(link.part), rows, formulas, sheet.title)
        elif link.kind == "pivotTable":
            location = package.tree(link.part).find("{*}location")
            area = Area.parse(location.get("ref"))
            if rows.count_kept(area.top, area.bottom) <= area.bottom - area.top:
                raise IsoglossError(
                    f"{package.name}, sheet {sheet.title}: cannot leave out rows that cross the "
                    f"pivot table at {area}; move it to a sheet of its own"
                )
            location.set("ref", str(rows.area(area)))


def _move_comment_boxes(drawing: Element, rows: RowMap) -> None:
    """Move the shapes of comments and controls, whose rows count from 0."""
    for data in list(drawing.iter("{*}ClientData")):
        anchor, cell_row = data.find("{*}Anchor"), data.find("{*}Row")
        numbers = [] if anchor is None else [int(part) for part in anchor.text.split(",")]
        if cell_row is None and not numbers:
            continue
        row = 1 + (numbers[_ANCHOR_TOP] if cell_row is None else int(cell_row.text))
        if cell_row is not None:
            cell_row.text = str(rows.row(row) - 1)
            if not rows.is_kept(row):
                _remove(data.getparent())
        if numbers:
            rise = min(row - rows.row(row), numbers[_ANCHOR_TOP])
            numbers[_ANCHOR_TOP] -= rise
            numbers[_ANCHOR_BOTTOM] -= rise
            anchor.text = ", ".join(map(str, numbers))


def _move_anchors(drawing: Element, rows: RowMap) -> None:
    """Move pictures, charts and shapes at their size. A picture is deleted with all its rows."""
    for start in drawing.findall(".//{*}from/{*}row"):
        anchor = start.getparent().getparent()
        edges = [start, *anchor.findall("{*}to/{*}row")]
        top, bottom = int(start.text) + 1, int(edges[-1].text) + 1
        if bottom > top and anchor.findtext("{*}to/{*}rowOff") == "0":
            bottom -= 1
        if anchor.find("{*}pic") is not None and not rows.count_kept(top, bottom):
            _remove(anchor)
        for edge in edges:
            edge.text = str(int(edge.text) - top + rows.row(top))


def _move_table(table: Element, rows: RowMap, formulas: _Formulas, title: str) -> None:
    """Move a formatted table, which must keep a row for data."""
    old = Area.parse(table.get("ref"))
    new = _at_least_one_row(old, rows)
    for child in list(table):
        _move_areas(child, rows)
    if not rows.is_kept(old.top):
        table.set("headerRowCount", "0")
        for row_filter in table.findall("{*}autoFilter"):
            table.remove(row_filter)
    first_data_row = new.top + int(table.get("headerRowCount", 1))
    if not rows.is_kept(old.bottom) or new.bottom <= first_data_row:
        table.attrib.pop("totalsRowCount", None)
    new = new.with_rows(new.top, max(new.bottom, first_data_row))
    table.set("ref", str(new))
    for row_filter in table.iterfind("{*}autoFilter"):
        last_data_row = new.bottom - int(table.get("totalsRowCount", 0))
        row_filter.set("ref", str(new.with_rows(new.top, last_data_row)))
    for formula in table.iter(*_TABLE_FORMULAS):
        formula.text = formulas.adjusted(formula.text or "", title, new.top - old.top)


def _adjust_charts(package: Package, formulas: _Formulas) -> None:
    for sheet in package.related(package.workbook):
        for drawing in package.related(sheet.part, "drawing"):
            for chart in package.related(drawing.part):
                if chart.kind in ("chart", "chartEx"):
                    for formula in package.tree(chart.part).iter("{*}f"):
                        formula.text = formulas.adjusted(formula.text or "", None)


def _empty_unused_strings(package: Package, sheets: list[Worksheet]) -> None:
    """Take the deleted rows' text out of the workbook's list of strings, where it would linger."""
    used = {
        int(value.text)
        for sheet in sheets
        for value in package.tree(sheet.part).iterfind("{*}sheetData/{*}row/{*}c[@t='s']/{*}v")
        if value.text
    }
    for link in package.related(package.workbook, "sharedStrings"):
        strings = package.tree(link.part)
        strings.attrib.pop("count", None)
        strings.attrib.pop("uniqueCount", None)
        for number, item in enumerate(strings.iterchildren("{*}si")):
            if number not in used:
                item.clear()
                add_child(item, "t")
