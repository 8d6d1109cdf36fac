"""Whatever stands in a memory or a workbook is found again, with its unit, after each command.

Each seed scatters marked things that isogloss does not understand all over a file.
"""

import random
import re
from itertools import count

import openpyxl
import pytest
from lxml import etree
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

import isogloss

pytestmark = pytest.mark.slow

SEEDS = range(5)
UNITS = 8
FOREIGN = "urn:example:foreign"
MARK = re.compile(r"mark\d+")
XML_FORMATS = {
    "tmx": (
        '<tmx version="1.4"><header srclang="en"/><body>{}</body></tmx>',
        '<tu tuid="u{}"><tuv xml:lang="en"><seg>{}</seg></tuv>'
        '<tuv xml:lang="de"><seg>{}</seg></tuv></tu>',
    ),
    "xlf": (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="en" '
        'target-language="de"><header/><body><group>{}</group></body></file></xliff>',
        '<trans-unit id="u{}"><source>{}</source><target>{}</target></trans-unit>',
    ),
    "xliff": (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de">'
        "<file>{}</file></xliff>",
        '<unit id="u{}"><segment><source>{}</source><target>{}</target></segment></unit>',
    ),
}
TEXT_ELEMENTS = "seg", "source", "target", "g"


def rows_of(chance):
    """Return ids, sources and targets. A target is empty, and so rejected, at random."""
    is_good = [True, False, *(chance.random() < 0.5 for _ in range(UNITS - 2))]
    chance.shuffle(is_good)
    return [(n, f"e{n} e9", f"d9 d{n}" if good else "") for n, good in enumerate(is_good)]


def scattered_xml(ending, rows, chance):
    frame, unit = XML_FORMATS[ending]
    tagged = [(n, re.sub(r"e\d", r'<g id="1">\g<0></g>', en, count=1), de) for n, en, de in rows]
    root = etree.fromstring(frame.format("\n".join(unit.format(*row) for row in tagged)))
    for number in range(40):
        mark, parent = f"mark{number}", chance.choice(list(root.iter(etree.Element)))
        if etree.QName(parent).localname in TEXT_ELEMENTS or chance.random() < 0.3:
            parent.set(f"{{{FOREIGN}}}a{number}", f'{mark} > "x"')
            continue
        # A foreign element may have the name of one of the format's.
        name = chance.choice(["tu", "unit", "trans-unit", "note", "target", "file", "other"])
        element = etree.Element(f"{{{FOREIGN}}}{name}")
        element.text = etree.CDATA(f"{mark} </{name}>")
        things = element, etree.Comment(f"{mark} <tu>"), etree.PI("tool", f"{mark} />")
        parent.insert(chance.randint(0, len(parent)), chance.choice(things))
    return etree.tostring(root)


def marks_in_xml(path):
    """Return the marks under each unit's id, and those around the units under None."""
    root, found = etree.parse(path).getroot(), {}
    for unit in root.xpath("//*[starts-with(@id, 'u') or @tuid]"):
        name = int((unit.get("id") or unit.get("tuid"))[1:])
        found[name] = MARK.findall(etree.tostring(unit, encoding="unicode"))
        unit.getparent().remove(unit)
    return found | {None: MARK.findall(etree.tostring(root, encoding="unicode"))}


def scattered_catalogue(rows, chance):
    marks = (f"mark{number}" for number in count())
    blocks = [f'# {next(marks)}\nmsgid ""\nmsgstr "Language: de\\nX-Tool: {next(marks)}\\n"\n']
    for number, source, target in rows:
        kinds = chance.choices(["#", "#.", "#:", "#,", "#| msgid", "#?"], k=chance.randint(0, 4))
        comments = "".join(f'{kind} "{next(marks)}"\n' for kind in kinds)
        blocks.append(f'{comments}msgctxt "u{number}"\nmsgid "{source}"\nmsgstr "{target}"\n')
        if chance.random() < 0.5:
            blocks.append(f'# {next(marks)}\n#~ msgid "{next(marks)}"\n#~ msgstr "alt"\n')
    return "\n".join(blocks).encode()


def marks_in_catalogue(path):
    found = {None: []}
    for block in path.read_text("utf-8").split("\n\n"):
        context = re.search(r'msgctxt "u(\d+)"', block)
        found.setdefault(context and int(context[1]), []).extend(MARK.findall(block))
    return found


def save_scattered_workbook(path, rows, chance):
    book = openpyxl.Workbook()
    for row in [("id", "en", "de", "extra"), *rows]:
        book.active.append(row)
    for number in range(30):
        mark, line = f"mark{number}", chance.randint(2, UNITS + 1)
        cell = book.active.cell(line, chance.randint(1, 4))
        match chance.randrange(6):
            case 0:
                cell.comment = Comment(mark, "reviewer")
            case 1 if cell.value:
                cell.hyperlink = f"https://example.com/{mark}"
            case 2:
                cell.fill = PatternFill("solid", fgColor=f"{number:06}")
            case 3:
                book.active.row_dimensions[line].hidden = True
            case 4:
                book.active.cell(line, 4).value = f'=LEN(B{line})&"{mark}"'
            case _:
                book.create_sheet(mark).sheet_state = chance.choice(["hidden", "visible"])
    book.save(path)


def marks_in_workbook(path):
    book = openpyxl.load_workbook(path)
    found = {None: [(sheet.title, sheet.sheet_state) for sheet in book]}
    for row in book.active.iter_rows(min_row=2, max_col=4):
        line = row[0].row
        found[row[0].value] = [book.active.row_dimensions[line].hidden] + [
            (
                str(cell.value or "").replace(f"(B{line})", "(its source)"),
                cell.comment and cell.comment.text,
                cell.hyperlink and cell.hyperlink.target,
                cell.fill.fgColor.rgb,
            )
            for cell in row
        ]
    return found


def scatter(folder, ending, seed):
    """Return a new file, a function that finds its marks, and the ids of its good units."""
    chance, path = random.Random(seed), folder / f"memory.{ending}"
    rows = rows_of(chance)
    if ending == "xlsx":
        save_scattered_workbook(path, rows, chance)
    elif ending == "po":
        path.write_bytes(scattered_catalogue(rows, chance))
    else:
        path.write_bytes(scattered_xml(ending, rows, chance))
    find = {"xlsx": marks_in_workbook, "po": marks_in_catalogue}.get(ending, marks_in_xml)
    return path, find, {number for number, _, target in rows if target}


def only(marks, ids):
    return {name: found for name, found in marks.items() if name is None or name in ids}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("ending", [*XML_FORMATS, "po", "xlsx"])
def test_clean(tmp_path, ending, seed):
    path, find, good = scatter(tmp_path, ending, seed)
    kept, rejected = path.with_stem("kept"), path.with_stem("rejected")
    isogloss.clean(
        path, langs="en,de", output=kept, rejected=rejected, min_confidence=1e-9, threads=1
    )
    assert find(kept) == only(find(path), good)
    assert find(rejected) == only(find(path), set(range(UNITS)) - good)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("ending", [*XML_FORMATS, "po"])
def test_convert(tmp_path, ending, seed):
    path, find, good = scatter(tmp_path, ending, seed)
    isogloss.convert(path, approved := path.with_stem("approved"), approved=True)
    assert find(approved) == only(find(path), good)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("ending", XML_FORMATS)
def test_project(tmp_path, toy_aligner, ending, seed):
    path, _, good = scatter(tmp_path, ending, seed)
    tagged = path.with_stem("tagged")
    isogloss.project(path, langs="en,de", load=toy_aligner, output=tagged, threads=1)
    untagged, changes = re.subn(rb"<g [^<]*?\">(d\d)</g>", rb"\1", tagged.read_bytes())
    assert (untagged, changes) == (path.read_bytes(), len(good))
