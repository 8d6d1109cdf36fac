"""Extracting into a glossary that somebody has edited loses nothing."""

import csv
import random
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import openpyxl
import pytest
from lxml import etree
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

import isogloss
from isogloss import Glossary, GlossaryEntry, IsoglossError, Term
from isogloss.formats.glossary_entries import OUR_ID, is_untouched
from isogloss.terminology.glossaries import review
from tests.terminology.memory import MEMORY, by_term, count_of

ENDINGS = ["xlsx", "csv", "tsv", "tbx"]
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
SEEDS = range(6)


@pytest.fixture(scope="module")
def space(model):
    return isogloss.load(model)


def load(path):
    return Glossary.load(path, langs="en,de")


def edit(path, term, **changes):
    glossary = load(path)
    place = [entry.term for entry in glossary].index(term)
    glossary[place] = replace(glossary[place], **changes)
    glossary.save(path)


def rewrites(space, path, tmp_path):
    """Run each command that rewrites a glossary, and yield the file that it wrote."""
    # The first run has no room for most entries, and the second brings them back.
    for size in (1, 5000):
        isogloss.glossary(space, output=path, size=size)
        yield path
    isogloss.glossary(space, reviewed=path, output=(new := tmp_path / f"new{path.suffix}"), size=2)
    yield new
    glossary = load(path)
    glossary.append(GlossaryEntry((Term("lid"),), (Term("Deckel"),)))
    glossary.save(path)
    yield path
    isogloss.convert(path, copy := tmp_path / f"copy{path.suffix}")
    yield copy


def add_foreign_xml(chance, element, mark):
    namespace = etree.QName(element).namespace
    kind = chance.choice(["attribute", "comment", "instruction", "element", "category", "language"])
    if kind == "attribute":
        element.set(f"{{urn:other}}{mark}", mark)
        return
    if kind == "comment":
        node = etree.Comment(mark)
    elif kind == "instruction":
        node = etree.ProcessingInstruction("tool", mark)
    elif kind == "language" and element.get("id"):
        node = etree.Element(etree.QName(namespace, "langSet"), {XML_LANG: "fr"})
        etree.SubElement(etree.SubElement(node, "tig"), "term").text = mark
    elif kind == "category":
        node = etree.Element(etree.QName(namespace, chance.choice(["descrip", "termNote", "note"])))
        node.set("type", chance.choice(["definition", "partOfSpeech", "context", "status"]))
        node.text = mark
    else:
        node = etree.Element("{urn:other}thing", by=mark)
    element.insert(chance.randint(0, len(element)), node)


def concepts_by_term(root):
    concepts = root.iter("{*}termEntry", "{*}conceptEntry")
    english = "string(*[@xml:lang='en']/*/*[local-name()='term']/text())"
    return {concept.xpath(english): concept for concept in concepts}


def serialised(element):
    return etree.tostring(element, method="c14n").decode()


@pytest.mark.parametrize("seed", SEEDS)
def test_foreign_xml_stays_with_its_entry(space, tmp_path, seed):
    chance, path = random.Random(seed), tmp_path / "g.tbx"
    isogloss.glossary(space, output=path, format="tbx-basic" if seed % 2 else "tbx")
    tree, marks = etree.parse(path), [f"mark{number}x" for number in range(8)]
    elements = list(tree.iter(etree.Element))
    for mark in marks:
        add_foreign_xml(chance, chance.choice(elements), mark)
    tree.write(path, encoding=chance.choice(["utf-8", "utf-16"]), xml_declaration=True)
    # Text that is put into a term changes it, and so its counts.
    concepts = {
        term: serialised(node)
        for term, node in concepts_by_term(tree.getroot()).items()
        if not node.xpath(".//*[local-name()='term'][contains(., 'mark')]")
    }
    marked = {term: text for term, text in concepts.items() if "mark" in text}
    assert marked
    for written in rewrites(space, path, tmp_path):
        root = etree.parse(written).getroot()
        assert [mark for mark in marks if mark not in serialised(root)] == []
        assert {term: serialised(concepts_by_term(root)[term]) for term in marked} == marked


def annotations(sheet):
    """List what the rows have besides our own values, each with its term and column."""
    found = set()
    for row in sheet.iter_rows(min_row=2):
        for cell in row:
            marks = [
                cell.comment and cell.comment.text,
                cell.hyperlink and cell.hyperlink.target,
                cell.fill.fill_type and cell.fill.fgColor.rgb,
                cell.column == 1 and sheet.row_dimensions[cell.row].hidden,
                cell.column > 16 and (cell.value or "").replace(f"A{cell.row})", "this row"),
            ]
            found |= {(row[0].value, cell.column, mark) for mark in marks if mark}
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_what_a_reviewer_adds_to_a_workbook_stays_with_its_entry(space, tmp_path, seed):
    chance, path = random.Random(seed), tmp_path / "g.xlsx"
    isogloss.glossary(space, output=path)
    book = openpyxl.load_workbook(path)
    sheet, hidden = book["Glossary"], book.create_sheet("Prices", chance.randint(0, 3))
    hidden["B2"], hidden.sheet_state = "private", "hidden"
    headings = chance.sample(["note", "Comment", "Owner", "Owner", "=2+2", "status", "fr"], 3)
    for column, heading in enumerate(headings, 17):
        sheet.cell(1, column, heading).data_type = "s"
    kinds = ["comment", "link", "fill", "hide", "formula", "value"]
    for kind in chance.sample(kinds, 4):
        row = chance.randint(2, sheet.max_row)
        cell = sheet.cell(row, chance.randint(1, 3))
        if kind == "comment":
            cell.comment = Comment(f"On row {row}", "Reviewer")
        elif kind == "link":
            cell.hyperlink = f"https://example.org/{row}"
        elif kind == "fill":
            cell.fill = PatternFill("solid", fgColor="FFFF0000")
        elif kind == "hide":
            sheet.row_dimensions[row].hidden = True
        else:
            sheet.cell(
                row, chance.randint(17, 20), f"=LEN(A{row})" if kind == "formula" else "mine"
            )
    book.active = sheet
    book.save(path)
    before = annotations(sheet)
    for written in rewrites(space, path, tmp_path):
        book = openpyxl.load_workbook(written)
        assert annotations(book["Glossary"]) == before
        assert [cell.value for cell in book["Glossary"][1][16:19]] == headings
        assert (book["Prices"]["B2"].value, book["Prices"].sheet_state) == ("private", "hidden")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_reviewer_s_columns_and_title_stay_in_a_text_table(space, tmp_path, seed):
    chance, path = random.Random(seed), tmp_path / ("g.tsv" if seed % 2 else "g.csv")
    delimiter = "\t" if seed % 2 else chance.choice(",;")

    def read(file, delimiter):
        return list(csv.reader(file.read_text("utf-8-sig").splitlines(), delimiter=delimiter))

    isogloss.glossary(space, output=path)
    header, *rows = read(path, "\t" if seed % 2 else ",")
    for heading in chance.sample(["note", "Comment", "Owner", "Owner", "", "id", "count", "fr"], 4):
        column, marked = chance.randint(len(header) - 1, len(header)), chance.choice(rows)
        header.insert(column, heading)
        for row in rows:
            row.insert(column, f"mine {column}" if row is marked else "")
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["Our terms"], header, *rows])
    marked_rows = [row for row in rows if any("mine" in cell for cell in row)]

    def without_ids(row):
        return [cell for cell in row if not OUR_ID.fullmatch(cell)]

    for written in rewrites(space, path, tmp_path):
        title, new_header, *new_rows = read(written, delimiter)
        assert (title, new_header) == (["Our terms"], header)
        assert all(without_ids(row) in map(without_ids, new_rows) for row in marked_rows)


def test_edits_in_a_sheet_survive(space, tmp_path):
    isogloss.glossary(space, output=(path := tmp_path / "g.xlsx"))
    sheet = (book := openpyxl.load_workbook(path)).active
    rows = {row[0].value: row[0].row for row in sheet.iter_rows()}
    sheet.cell(rows["slide"], 2, "Dia")
    sheet.cell(rows["line"], 1, "straight line")
    sheet.cell(1, 30, "Owner"), sheet.cell(rows["table"], 30, "Sales")
    sheet.append(["lid", "Deckel"])
    sheet.delete_rows(rows["footnote"])
    book.save(path)
    for _ in range(2):
        entries = by_term(isogloss.glossary(space, output=path))
        assert set(list(entries)[:4]) == {"slide", "straight line", "table", "lid"}
        assert (entries["slide"].translation, entries["table"].extra) == ("Dia", {"Owner": "Sales"})
        assert {"line", "footnote", "heading"} & entries.keys() == {"heading"}
        assert by_term(load(path)).keys() == entries.keys()


def test_a_workbook_has_a_filter_and_a_list_of_statuses_over_all_its_rows(space, tmp_path):
    path = tmp_path / "g.xlsx"
    for size in (3, 5000, 2):
        isogloss.glossary(space, output=path, size=size)
        sheet = openpyxl.load_workbook(path)["Glossary"]
        assert sheet.auto_filter.ref == sheet.dimensions
        with zipfile.ZipFile(path) as parts:
            assert f"'Glossary'!$A$1:$P${sheet.max_row}<".encode() in parts.read("xl/workbook.xml")
        (rule,) = sheet.data_validations.dataValidation
        assert rule.formula1 == '"approved,admitted,forbidden,rejected"'
        assert (sheet["E1"].value, bool(rule.showErrorMessage)) == ("status", False)
        assert [cell in rule.sqref for cell in ("E1", "E2", "E9999")] == [False, True, True]


def test_the_rows_that_a_filter_hides_are_not_taken_for_reviewed(space, tmp_path):
    isogloss.glossary(space, output=(path := tmp_path / "g.xlsx"))
    sheet = (book := openpyxl.load_workbook(path)).active
    sheet.auto_filter.add_filter_column(0, [sheet["A2"].value])
    for row in range(3, sheet.max_row + 1):
        sheet.row_dimensions[row].hidden = True
    book.save(path)
    assert len(isogloss.glossary(space, output=path, size=1)) == 1


@pytest.fixture(scope="module")
def earlier():
    """A model of a part of the memory, in which `toolbar` has no rival."""
    pairs = [pair for pair in MEMORY[:400] if "Werkzeug" not in pair[1]]
    return isogloss.train(pairs, langs="en,de", dim=8, epochs=1, threads=1)


@pytest.mark.parametrize("ending", ENDINGS)
def test_reviewed_entries_get_the_counts_and_rivals_of_the_new_text(
    space, earlier, tmp_path, ending
):
    isogloss.glossary(earlier, output=(path := tmp_path / f"g.{ending}"))
    edit(path, "toolbar", status="approved", note="Agreed")
    edit(path, "slide", targets=(Term("Dia"), Term("Bild", "rival")))
    edit(path, "line", targets=(Term("Strich"), Term("Linie", "deprecated", 3)))
    result = by_term(isogloss.glossary(space, output=path))

    def figures(entry):
        return [(term.text, term.status, term.count) for term in entry.targets]

    def about(pattern):
        return pytest.approx(count_of(pattern, 1), rel=0.2)

    for entries in (result, by_term(load(path))):
        assert (entries["toolbar"].status, entries["toolbar"].note) == ("approved", "Agreed")
        assert entries["toolbar"].confidence == pytest.approx(2 / 3, abs=0.1)
        assert figures(entries["toolbar"]) == [
            ("Symbolleiste", "preferred", about("Symbolleisten?")),
            ("Werkzeugreihe", "rival", about("Werkzeugreihen?")),
        ]
        assert figures(entries["slide"])[1:] == [
            ("Bild", "rival", 0),
            ("Folie", "rival", about("Folien?")),
        ]
        assert figures(entries["line"])[1:] == [("Linie", "deprecated", about("Linien?"))]


def test_new_figures_replace_no_formula_and_no_remark(space, earlier, tmp_path):
    isogloss.glossary(earlier, output=(path := tmp_path / "g.xlsx"))
    sheet = (book := openpyxl.load_workbook(path)).active
    rows = {row[0].value: row[0].row for row in sheet.iter_rows()}
    typed = {"slide": "=1+1", "line": "too few", "toolbar": 1}
    for term, value in typed.items():
        sheet.cell(rows[term], 4, value).comment = Comment("Why?", "Reviewer")
    sheet.cell(rows["slide"], 3, "=1/2")
    book.save(path)
    isogloss.glossary(space, output=path)
    counts = {row[0].value: row[3] for row in openpyxl.load_workbook(path).active.iter_rows()}
    assert (counts["slide"].value, counts["line"].value) == ("=1+1", "too few")
    assert counts["toolbar"].value > 100
    assert all(counts[term].comment for term in typed)
    # Its new rival is no edit, so it is an ordinary entry again once the comment is gone.
    assert is_untouched(by_term(load(path))["toolbar"])


def test_new_figures_leave_a_reviewer_s_own_notes_in_tbx(space, earlier, tmp_path):
    isogloss.glossary(earlier, output=(path := tmp_path / "g.tbx"))
    tree, note = etree.parse(path), '<note from="me">Ask <hi>sales</hi></note>'
    concepts_by_term(tree.getroot())["toolbar"].insert(0, etree.fromstring(note))
    tree.write(path)
    fresh = by_term(isogloss.glossary(space))["toolbar"]
    isogloss.glossary(space, output=path)
    entry = by_term(load(path))["toolbar"]
    assert note in path.read_text("utf-8")
    assert (entry.confidence, entry.sources) == (fresh.confidence, fresh.sources)
    assert [term.count for term in entry.targets] == [term.count for term in fresh.targets]


@pytest.mark.parametrize("form", ["tbx", "tbx-basic"])
def test_other_tools_do_not_see_an_entry_that_was_rejected_in_tbx(space, tmp_path, form):
    isogloss.glossary(space, output=(path := tmp_path / "g.tbx"), format=form)
    tree, remark = etree.parse(path), "No --- 100%2D wrong"
    concept = concepts_by_term(tree.getroot())["line"]
    concept.find("{*}note").text += f"\n{remark}\nstatus: rejected"
    concept.append(etree.Comment(" seen "))
    tree.write(path)
    for _ in range(2):
        isogloss.glossary(space, output=path)
        assert {"line", "slide"} & concepts_by_term(etree.parse(path).getroot()).keys() == {"slide"}
        entry = by_term(load(path))["line"]
        assert (entry.is_rejected, entry.note) == (True, remark)
    edit(path, "line", status="")
    assert "<!-- seen -->" in serialised(concepts_by_term(etree.parse(path).getroot())["line"])


@pytest.mark.parametrize("ending", ENDINGS)
def test_only_untouched_entries_are_renewed(space, tmp_path, ending):
    isogloss.glossary(MEMORY[:300], langs="en,de", output=(path := tmp_path / f"g.{ending}"))
    edit(path, "trend line", targets=(Term("Trendgerade"),))
    isogloss.glossary(space, output=path)
    entries = by_term(load(path))
    assert entries["trend line"].translation == "Trendgerade"
    assert entries["footnote"].targets[0].count == count_of("Fußnoten?", 1)
    isogloss.glossary(space, output=path, size=1)
    assert len(load(path)) <= 2


@pytest.mark.parametrize(("main", "listing"), list(zip(ENDINGS, ENDINGS[::-1], strict=True)))
def test_the_list_of_names_is_kept_too(space, tmp_path, main, listing):
    outputs = {"output": tmp_path / f"g.{main}", "names": tmp_path / f"n.{listing}"}
    for _ in range(2):
        isogloss.glossary(space, **outputs)
        assert [name.term for name in load(outputs["names"])] == ["PumpWriter"]
    names = load(outputs["names"])
    names.append(GlossaryEntry((Term("Acme"),), (Term("Acme"),)))
    names.save(outputs["names"])
    for _ in range(2):
        isogloss.glossary(space, **outputs)
        assert [name.term for name in load(outputs["names"])] == ["PumpWriter", "Acme"]


def test_two_outputs_may_not_be_one_file(cli, model, tmp_path):
    path = tmp_path / "g.xlsx"
    assert "a file each" in cli("glossary", model, "-o", path, "--names", path, status=2).stderr


@pytest.mark.parametrize("ending", ENDINGS)
def test_later_edits_follow_from_a_reviewed_file_but_overwrite_none(space, tmp_path, ending):
    reviewed, output = tmp_path / "reviewed.xlsx", tmp_path / f"g.{ending}"

    def translation_after_a_run():
        isogloss.glossary(space, reviewed=reviewed, output=output)
        return [entry.translation for entry in load(output) if entry.term == "slide"]

    isogloss.glossary(space, output=reviewed)
    for translation in ("Dia", "Bild"):
        edit(reviewed, "slide", targets=(Term(translation),), extra={"Owner": "Sales"})
        assert translation_after_a_run() == [translation]
    edit(output, "slide", targets=(Term("Seite"),))
    assert translation_after_a_run() == ["Seite"]
    edit(reviewed, "slide", targets=(Term("Blatt"),))
    before = output.read_bytes()
    with pytest.raises(IsoglossError, match=r"'slide' was edited in one way in .* another in"):
        translation_after_a_run()
    assert output.read_bytes() == before


def test_reviewed_entries_may_be_given_directly(space):
    for reviewed in (
        {"slide": "Dia"},
        Glossary([GlossaryEntry((Term("Dia"),), (Term("slide"),))], "de,en"),
    ):
        first, *others = isogloss.glossary(space, reviewed=reviewed)
        assert (first.term, first.translation) == ("slide", "Dia")
        assert "slide" not in by_term(others)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_save_or_a_second_run_meanwhile_is_refused(space, tmp_path, monkeypatch, ending):
    path, names, extract = tmp_path / f"g.{ending}", tmp_path / "n.tsv", review.extract
    isogloss.glossary(space, output=path)
    isogloss.glossary(space, output=(saved := tmp_path / f"saved.{ending}"), size=1)

    def extract_and_be_disturbed(*arguments):
        with ThreadPoolExecutor(1) as pool, pytest.raises(IsoglossError, match="another run"):
            pool.submit(isogloss.glossary, space, output=path).result()
        path.write_bytes(saved.read_bytes())
        return extract(*arguments)

    monkeypatch.setattr(review, "extract", extract_and_be_disturbed)
    with pytest.raises(IsoglossError, match="was changed during this run"):
        isogloss.glossary(space, output=path, names=names)
    assert path.read_bytes() == saved.read_bytes()
    assert not names.exists()


def test_saving_refuses_a_file_that_was_changed_since_it_was_loaded(write):
    glossary = load(path := write("g.csv", "en,de\nslide,Folie\n"))
    path.write_text("en,de\nslide,Dia\n")
    with pytest.raises(IsoglossError, match="was changed since it was read"):
        glossary.save(path)


def test_another_program_s_glossary_is_not_replaced(cli, model, write, tmp_path):
    path, new = write("theirs.csv", "slide,Dia\n"), tmp_path / "new.csv"
    assert "--reviewed" in cli("glossary", model, "-o", path, status=2).stderr
    cli("glossary", model, "--reviewed", path, "-o", new)
    assert [entry.translation for entry in load(new) if entry.term == "slide"] == ["Dia"]
    assert path.read_text() == "slide,Dia\n"
    assert "from de to en" in cli("glossary", model, "--from", "de", "-o", new, status=2).stderr


def test_another_program_s_workbook_keeps_its_form_as_the_new_output(space, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Term [en]", "Term [de]", "Owner"])
    book.active.append(["slide", "Dia", "Sales"])
    book.active["B2"].comment = Comment("Agreed", "Ann")
    book.save(theirs := tmp_path / "theirs.xlsx")
    for _ in range(2):
        isogloss.glossary(space, reviewed=theirs, output=(output := tmp_path / "g.xlsx"))
        book = openpyxl.load_workbook(output)
        assert book.sheetnames == ["Sheet", "Do not translate", "Offered"]
        assert (book.active["A1"].value, book.active["B2"].comment.text) == ("Term [en]", "Agreed")
        assert [e.translation for e in load(output) if e.term == "slide"] == ["Dia"]


def test_a_heading_that_looks_like_a_formula_stays_text(space, write, tmp_path):
    isogloss.glossary(space, output=(path := tmp_path / "g.csv"))
    path.write_text(path.read_text("utf-8").replace(",id\n", ",id,=2+2\n"), "utf-8")
    reviewed = write("r.tsv", "en\tde\t=2+2\nslide\tDia\tmine\n")
    for output in (path, tmp_path / "new.csv"):
        isogloss.glossary(space, reviewed=reviewed, output=output)
        assert ",'=2+2" in output.read_text("utf-8").splitlines()[0]
        assert by_term(load(output))["slide"].extra == {"=2+2": "mine"}
