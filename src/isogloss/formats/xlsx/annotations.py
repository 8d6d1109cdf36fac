"""Finding the rows of a sheet on which a person left more than plain values."""

from collections.abc import Iterable, Iterator

from isogloss.formats.xlsx.package import Package, Worksheet
from isogloss.formats.xlsx.reading import numbered_cells, numbered_rows
from isogloss.formats.xlsx.references import Area
from isogloss.formats.xml_tree import Element

_Cell = tuple[int, int]
"""Its row and column."""
_TRUE = "1", "true"
# The ways in which programs write the usual colour of text.
_BLACK = {("theme", "1"), ("rgb", "FF000000"), ("rgb", "00000000"), ("indexed", "8"), ("auto", "1")}


def annotated_rows(package: Package) -> dict[str, set[int]]:
    """Find each sheet's hidden rows, and those with a comment, link, picture, formula or style.

    A row that a filter hides does not count.
    """
    styles = set(_marked_styles(package))
    strings = _emphatic_strings(package)

    def is_annotated(row: Element, is_filtered: bool) -> bool:
        return (
            (row.get("hidden") in _TRUE and not is_filtered)
            or any(element.get("s") in styles for element in row.iter("{*}row", "{*}c"))
            or any(_is_more_than_value(cell, strings) for cell in row.iterfind("{*}c"))
        )

    annotated = {}
    for sheet in package.worksheets():
        root = package.tree(sheet.part)
        rows = dict(numbered_rows(root.iterfind("{*}sheetData/{*}row")))
        is_filtered = root.find("{*}autoFilter/{*}filterColumn/*") is not None
        annotated[sheet.title] = {n for n, row in rows.items() if is_annotated(row, is_filtered)}
        annotated[sheet.title].update(_rows_with_attachments(package, sheet, max(rows, default=0)))
    return annotated


def plain_cells(package: Package, title: str, cells: Iterable[_Cell]) -> set[_Cell]:
    """Keep the cells that are not merged, and have no formula or emphasised words to lose."""
    (root,) = (package.tree(sheet.part) for sheet in package.worksheets() if sheet.title == title)
    strings = _emphatic_strings(package)
    joined = [Area.parse(e.get("ref")) for e in root.iter("{*}mergeCell", "{*}f") if e.get("ref")]
    special = {
        (number, column)
        for number, row in numbered_rows(root.iterfind("{*}sheetData/{*}row"))
        for column, cell in numbered_cells(row)
        if _is_more_than_value(cell, strings)
    }
    return {cell for cell in set(cells) - special if not any(a.holds(*cell) for a in joined)}


def _emphatic_strings(package: Package) -> set[str]:
    """Return the numbers of the shared strings that have emphasised words."""
    return {
        str(number)
        for link in package.related(package.workbook, "sharedStrings")
        for number, item in enumerate(package.stream(link.part, "si"))
        if any(map(_is_emphatic, item.iter("{*}rPr")))
    }


def _is_more_than_value(cell: Element, emphatic_strings: set[str]) -> bool:
    if cell.get("t") == "s" and cell.findtext("{*}v") in emphatic_strings:
        return True
    return cell.find("{*}f") is not None or any(map(_is_emphatic, cell.iter("{*}rPr")))


def _rows_with_attachments(package: Package, sheet: Worksheet, last: int) -> Iterator[int]:
    elements = package.tree(sheet.part).findall("{*}hyperlinks/{*}hyperlink")
    for link in package.related(sheet.part):
        if link.kind in ("comments", "threadedComment"):
            elements += package.tree(link.part).iterfind(".//*[@ref]")
        elif link.kind == "drawing":
            anchors = package.tree(link.part).iterfind(".//{*}from/{*}row")
            yield from (int(row.text) + 1 for row in anchors)
    for element in elements:
        area = Area.parse(element.get("ref"))
        yield from range(area.top, min(area.bottom, last) + 1)


def _marked_styles(package: Package) -> Iterator[str]:
    """Yield the numbers of the styles that have a fill or an emphatic font."""
    for link in package.related(package.workbook, "styles"):
        styles = package.tree(link.part)
        fonts = enumerate(styles.iterfind("{*}fonts/{*}font"))
        fills = enumerate(styles.iterfind("{*}fills/{*}fill"))
        emphatic = {str(number) for number, font in fonts if _is_emphatic(font)}
        filled = {
            str(number)
            for number, fill in fills
            if any(pattern.get("patternType", "none") != "none" for pattern in fill)
            or fill.find("{*}gradientFill") is not None
        }
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            if number and (style.get("fontId") in emphatic or style.get("fillId") in filled):
                yield str(number)


def _is_emphatic(font: Element) -> bool:
    effects = font.iterchildren("{*}b", "{*}i", "{*}strike", "{*}u")
    return any(effect.get("val") not in ("0", "false", "none") for effect in effects) or any(
        _BLACK.isdisjoint(colour.items()) for colour in font.iterchildren("{*}color")
    )
