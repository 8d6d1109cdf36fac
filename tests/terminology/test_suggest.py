import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import docx
import openpyxl
import pytest
from lxml import etree
from openpyxl.comments import Comment
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from translate.storage import po, xliff

import isogloss
from isogloss import IsoglossError, Suggester
from isogloss.corpus.encoded import Sentences
from isogloss.terminology.suggesting.fuzzy import FuzzyIndex
from isogloss.terminology.suggesting.settings import MatchSettings
from tests.schemas import xliff_schema

FIXTURES = Path(__file__).parents[1] / "fixtures"
THINGS = {
    "layer mask": "Ebenenmaske",
    "color profile": "Farbprofil",
    "brush": "Pinsel",
    "gradient": "Farbverlauf",
    "palette": "Palette",
    "toolbox": "Werkzeugkasten",
    "channel mixer": "Kanalmixer",
    "histogram": "Histogramm",
}
ACTIONS = {"Open": "öffnen", "Delete": "löschen", "Save": "speichern", "Copy": "kopieren"}
WAYS = {"": "", " now": " jetzt", " again": " erneut", " here": " hier"}
SPECIAL = [
    ("Delete %s from the palette", "%s aus der Palette löschen"),
    ("The brush is 12 pixels wide.", "Der Pinsel ist 12 Pixel breit."),
    ('Press <g id="1">Save</g> to keep it<x id="2"/>', 'Mit <g id="1">Speichern</g><x id="2"/>'),
    ("Quit", "Verlassen"),
    ("Quit", "Beenden"),
    ("Quit", "Beenden"),
    ("Quit", "Schließen"),
]


def as_xliff(units):
    return (
        '<?xml version="1.0"?>\n<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        '<file original="a" source-language="en" target-language="de" datatype="plaintext">'
        f"<body>\n{units}\n</body></file></xliff>\n"
    )


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    pairs = [
        (f"{verb} the {thing}{way}", f"{THINGS[thing]}{WAYS[way]} {ACTIONS[verb]}")
        for verb, thing, way in product(ACTIONS, THINGS, WAYS)
    ]
    folder = tmp_path_factory.mktemp("suggest")
    units = (
        f'<trans-unit id="u{at}"><source>{source}</source><target>{target}</target></trans-unit>'
        for at, (source, target) in enumerate([*SPECIAL, *pairs, *THINGS.items()])
    )
    (folder / "past.xlf").write_text(as_xliff("\n".join(units)), "utf-8")
    isogloss.train(folder / "past.xlf", langs="en,de", dim=16, threads=1, output=folder / "model")
    return folder / "model"


@pytest.fixture(scope="module")
def suggester(model):
    return Suggester(model)


def translations(terms):
    return {term.text: term.translation for term in terms}


def test_terms_are_found_in_other_forms_and_new_ones_are_listed(model, cli):
    text = "Rename both Layer Masks. Then open the flux capacitor and the histogram.\n"
    printed = cli("suggest", model, "-", "--from", "en", "--to", "de", "--json", stdin=text).stdout
    first, second = map(json.loads, printed.splitlines())
    assert (second["file"], second["segment"]) == ("-", "2")
    terms = {term["text"]: term for line in (first, second) for term in line["terms"]}
    assert terms["Layer Masks"]["translation"] == "Ebenenmaske"
    assert terms["Layer Masks"]["term"] == "layer mask"
    assert (terms["histogram"]["translation"], terms["histogram"]["status"]) == (
        "Histogramm",
        "memory",
    )
    assert (terms["flux capacitor"]["translation"], terms["flux capacitor"]["status"]) == (
        "",
        "new",
    )
    assert not terms.keys() & {"Layer", "Masks", "flux", "the", "Then"}
    for line in (first, second):
        assert all(line["source"][t["start"] : t["end"]] == t["text"] for t in line["terms"])


def test_offsets_count_markup_and_shortcut_marks(suggester):
    segment = "<b>%s</b>: Layer _Mask, 𝒳 histogram"
    found = {segment[term.start : term.end]: term.translation for term in suggester.terms(segment)}
    assert found.items() >= {"Layer _Mask": "Ebenenmaske", "histogram": "Histogramm"}.items()


@pytest.mark.parametrize(
    ("new", "added", "removed"),
    [
        ("The brush is 13 pixels wide.", ["13"], ["12"]),
        ("The Brush is 12 pixels wide.", ["Brush"], ["brush"]),
        (
            "THE BRUSH IS 12 PIXELS WIDE.",
            ["THE BRUSH IS", "PIXELS WIDE"],
            ["The brush is", "pixels wide"],
        ),
        ("Delete %d from the palette", ["d"], ["s"]),
        ("Delete from the palette", [], ["%s "]),
        ("Press Save to keep it", [], ["<1>", "</1>", "<2/>"]),
    ],
)
def test_another_number_case_or_placeholder_is_not_an_exact_match(suggester, new, added, removed):
    match = suggester.matches(new)[0]
    assert 60 <= match.percent < 100
    assert [new[start:end] for start, end in match.added] == added
    assert [match.source[start:end] for start, end in match.removed] == removed


def test_an_exact_match_has_its_placeholders_and_the_usual_translation_first(suggester):
    match = suggester.matches(SPECIAL[0][0])[0]
    assert (match.score, match.source, match.target, match.id) == (1, *SPECIAL[0], "u0")
    assert suggester.matches("The brush is  12\u00a0pixels wide.")[0].score == 1
    targets = [match.target for match in suggester.matches("Quit")]
    assert targets == ["Beenden", "Schließen", "Verlassen"]


def test_an_update_keeps_the_placeholders(model):
    pairs = [("Rename {name} now", "{name} jetzt umbenennen"), ("Close it", "Schließen")]
    updated = Suggester(isogloss.train(pairs, update=model, threads=1))
    for source, target in (SPECIAL[0], pairs[0]):
        assert updated.matches(source)[0].target == target


def test_the_other_direction(model):
    backward = Suggester(model, source="de")
    assert translations(backward.terms("Wo ist der Kanalmixer?"))["Kanalmixer"] == "channel mixer"
    assert backward.matches(SPECIAL[0][1])[0].target == SPECIAL[0][0]


@pytest.mark.parametrize("side", [0, 1])
def test_the_best_match_is_that_of_brute_force(demo_pairs, side):
    past, new = demo_pairs[:20_000], demo_pairs[-300:]
    texts = [Sentences.of_texts(pair[at] for pair in past) for at in (side, 1 - side)]
    index, sources = FuzzyIndex(texts, ("a", "b")), [pair[side] for pair in past]
    agree = []
    for query in (pair[side] for pair in new):
        scorer = Levenshtein.normalized_similarity
        if best := process.extractOne(query, sources, scorer=scorer, score_cutoff=0.7):
            agree.append(index.matches(query, MatchSettings())[0].score == pytest.approx(best[1]))
    assert len(agree) > 15
    assert all(agree)


GLOSSARY = """en,de,status,deprecated in de,note
layer mask,Schichtmaske,approved,Ebenenmaske,client's wish
brush,Pinsel,forbidden,,
histogram,Histogramm,rejected,,
flux capacitor,Fluxkompensator,,,
flux,Fluss,,,
format,Format,,,
C++,C++,,,
palette,,,,
"""


def test_a_glossary_overrules_the_model(model, write):
    text = (
        "Use layer masks, a brush, the histogram, a palette, C++ and flux capacitors in formation."
    )
    terms = Suggester(model, glossary=write("terms.csv", GLOSSARY)).terms(text)
    found = {t.text: (t.translation, t.status, t.forbidden) for t in terms if t.text != "formation"}
    assert found == {
        "layer masks": ("Schichtmaske", "approved", ("Ebenenmaske",)),
        "brush": ("", "new", ("Pinsel",)),
        "palette": ("Palette", "memory", ()),
        "C++": ("C++", "approved", ()),
        "flux capacitors": ("Fluxkompensator", "approved", ()),
    }
    assert "Format" not in translations(terms).values()


def test_a_glossary_of_the_other_direction_counts_only_where_it_was_reviewed(model, tmp_path):
    isogloss.glossary(model, output=(book := tmp_path / "glossary.xlsx"))
    workbook = openpyxl.load_workbook(book)
    header = [cell.value for cell in workbook.active[1]]
    rows = {row[0].value: dict(zip(header, row, strict=True)) for row in workbook.active.rows}
    rows["histogram"]["status"].value = "approved"
    rows["histogram"]["rivals in de"].value = "Kanalmixer (2×)"
    rows["brush"]["status"].value = "rejected"
    workbook.save(book)
    suggester = Suggester(model, source="de", glossary=book)
    terms = suggester.terms("Histogramm, Pinsel, Kanalmixer, Palette, Farbverlauf")
    assert [(term.translation, term.status) for term in terms] == [
        ("histogram", "approved"),
        *((name, "memory") for name in ("brush", "channel mixer", "palette", "gradient")),
    ]


@pytest.mark.parametrize(
    ("lang", "text", "name"),
    [
        ("en", "Then Obi met senior staff of Kano, at the Bank of Mars.", "Bank of Mars"),
        ("de", "Der Ausschuss nahm den Bericht über den Schutz an, sagt Ada Obi.", "Ada Obi"),
    ],
)
def test_a_clause_between_two_capitals_is_no_new_name(model, lang, text, name):
    terms = [term.text for term in Suggester(model, source=lang).terms(text)]
    assert name in terms and max(len(term.split()) for term in terms) <= 4


def test_the_letters_of_a_currency_sign_are_no_term(suggester):
    terms = suggester.terms("Open the toolbox of HK$5 in HK.")
    assert [term.start for term in terms if "HK" in term.text] == [28]


def test_glossary_terms_are_found_in_compounds_and_with_their_particles(model):
    glossary = {"Ebene": "layer", "herunterladen": "download", "Datei": "file"}
    suggester = Suggester(model, source="de", glossary=glossary)
    terms = suggester.terms("Laden Sie die Dateien mit dem Ebenendialog herunter.")
    approved = {term.translation for term in terms if term.status == "approved"}
    assert approved == {"layer", "download", "file"}


def test_the_prompt_names_each_term_once(model, write):
    suggester = Suggester(model, glossary=write("terms.csv", GLOSSARY))
    block = suggester.suggest(
        "Open the layer mask.\nCopy layer masks to the toolbox.", k=1
    ).prompt()
    assert block.count("- layer mask → Schichtmaske (never: Ebenenmaske; client's wish)\n") == 1
    assert "- toolbox → Werkzeugkasten\n" in block
    assert "- Open the layer mask[[.]]\n  95%: Open the layer mask → Ebenenmaske öffnen\n" in block


JOB = """Open the histogram
The brush is 13 pixels wide.
Feed the flux capacitor with =2+2 gradients.
Feed the flux capacitor with =2+2 gradients.
Open the histogram
"""


def test_the_workbook_has_statistics_and_can_be_reviewed(model, cli, write, tmp_path):
    job, book = write("job.txt", JOB.replace("\n", "\n\n")), tmp_path / "terms.xlsx"
    for _ in range(2):
        assert cli("suggest", model, job, "-o", book).stdout == ""
    workbook = openpyxl.load_workbook(book)
    bands = {band: counts for band, *counts in workbook["Statistics"].values if counts[0]}
    assert bands == {
        "band": ["segments", "words"],
        "repetitions": [1, 7],
        "100%": [2, 6],
        "95–99%": [1, 6],
        "new": [1, 7],
        "total": [5, 26],
    }
    rows = {row[0].value: row for row in workbook["Glossary"].rows}
    assert rows["histogram"][1].value == "Histogramm"
    assert rows["histogram"][-2].value == 2
    rows["flux capacitor"][1].value = "Fluxkompensator"
    workbook.save(book)
    terms = isogloss.suggest(model, job, glossary=book)[2].terms
    assert {("Fluxkompensator", "approved"), ("Farbverlauf", "glossary")} <= {
        (term.translation, term.status) for term in terms
    }
    assert "has edited" in cli("suggest", model, job, "-o", book, status=2).stderr


@pytest.mark.parametrize("work", ["comment", "new term", "statistics", "sheet", "glossary"])
def test_a_table_of_terms_never_replaces_other_work(model, write, tmp_path, work):
    job, book = write("job.txt", JOB), tmp_path / "terms.xlsx"
    for _ in range(2):
        isogloss.suggest(model, job, glossary=write("terms.csv", GLOSSARY), output=book)
    workbook = openpyxl.load_workbook(book)
    if work == "comment":
        workbook.active["A2"].comment = Comment("Ask the client.", "")
    elif work == "new term":
        coloured = next(cell for cell in workbook.active["A"] if cell.fill.patternType)
        coloured.comment = Comment("Ask the client.", "")
    elif work == "statistics":
        workbook["Statistics"]["H2"] = "0.12 a word"
    elif work == "sheet":
        workbook.create_sheet("Quote")["A1"] = 120
    workbook.save(book)
    if work == "glossary":
        isogloss.glossary(model, output=(book := tmp_path / "glossary.csv"))
    before = book.read_bytes()
    with pytest.raises(IsoglossError, match="choose another output"):
        isogloss.suggest(model, job, output=book)
    assert book.read_bytes() == before


def test_a_folder_of_documents_becomes_one_xliff_file(model, cli, tmp_path):
    (folder := tmp_path / "job").mkdir()
    (folder / "a.html").write_text("<p>Open the <b>histogram</b></p><p>1 &lt; 2 &amp; 3</p>")
    (folder / "logo.png").write_bytes(b"\x89PNG")
    document = docx.Document()
    document.add_paragraph("The brush is 13 pixels wide. Nothing is like this.")
    document.save(folder / "b.docx")
    cli("suggest", model, folder, "-k", 1, "-o", output := tmp_path / "job.xlf")
    xliff_schema().assertValid(tree := etree.parse(output))
    assert tree.xpath("//@original") == ["a.html", "b.docx"]
    found = [
        (unit.source, [match.target for match in unit.getalttrans()])
        for unit in xliff.xlifffile.parsefile(str(output)).units
    ]
    assert found == [
        ("Open the histogram", ["Histogramm öffnen"]),
        ("1 < 2 & 3", []),
        ("The brush is 13 pixels wide.", [SPECIAL[1][1]]),
        ("Nothing is like this.", []),
    ]


UNITS = """<!-- kept --><group id="g">
  <trans-unit id="a" resname="r">
    <source>Press <g id="1">Save</g> to keep it<x id="2"/></source>
    <target/>
    <note>theirs</note>
  </trans-unit></group>
<trans-unit id="done"><source>Quit</source><target state="final">Ende</target></trans-unit>
<trans-unit id="no" translate="no"><source>Quit</source></trans-unit>
<trans-unit id="b"><source>Quit Open the brush</source><seg-source><mrk mtype="seg" mid="1"
>Quit</mrk> <mrk mtype="seg" mid="2">Open the brush</mrk></seg-source></trans-unit>"""


def without_additions(path):
    tree = etree.parse(path, etree.XMLParser(remove_blank_text=True))
    for added in tree.xpath("//*[@*='isogloss']"):
        added.getparent().remove(added)
    return etree.tostring(tree)


def test_an_xliff_source_gains_matches_and_keeps_the_rest(model, write, tmp_path):
    source, output, again = (
        write("job.xlf", as_xliff(UNITS)),
        tmp_path / "1.xlf",
        tmp_path / "2.xlf",
    )
    found = isogloss.suggest(model, source, k=1, output=output)
    assert [suggestion.segment for suggestion in found] == ["a", "b/1", "b/2"]
    xliff_schema().assertValid(tree := etree.parse(output))
    assert without_additions(output) == without_additions(source)
    matches = [(m.get("mid"), m.get("match-quality")) for m in tree.iter("{*}alt-trans")]
    assert matches == [(None, "100"), ("1", "100"), ("2", "100")]
    assert f"<target>{SPECIAL[2][1]}</target>" in output.read_text("utf-8")
    isogloss.suggest(model, output, k=1, output=again)
    assert again.read_bytes() == output.read_bytes()


VERSION_2 = """<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"
trgLang="de"><x:file id="f"><x:unit id="a">
  <x:notes><x:note>theirs</x:note></x:notes>
  <x:segment id="s"><x:source>Press <x:pc id="1">Save</x:pc> to keep it<x:ph id="2"/></x:source>
  </x:segment>
  <x:segment><x:source>Open the histogram</x:source></x:segment>
</x:unit><x:unit id="b"><x:segment><x:source>Copy the gradient</x:source></x:segment></x:unit>
</x:file></x:xliff>"""


def test_xliff_2_gets_translation_candidates(model, write, tmp_path):
    output, again = tmp_path / "1.xlf", tmp_path / "2.xlf"
    isogloss.suggest(model, write("job.xlf", VERSION_2), k=1, output=output)
    xliff_schema("2.0").assertValid(tree := etree.parse(output))
    matches = list(tree.iter("{urn:oasis:names:tc:xliff:matches:2.0}match"))
    segments = [f"#{segment.get('id')}" for segment in tree.iter("{*}segment")]
    assert [match.get("ref") for match in matches] == segments
    assert [etree.QName(tag).localname for tag in matches[0][1]] == ["sc", "ec", "ph"]
    assert [note.text for note in tree.iter("{*}note")][:2] == ["theirs", "histogram → Histogramm"]
    isogloss.suggest(model, output, k=1, output=again)
    xliff_schema("2.0").assertValid(etree.parse(again))
    assert again.read_text("utf-8").split() == output.read_text("utf-8").split()


CATALOGUE = r"""msgid ""
msgstr "Language: de\nContent-Type: text/plain; charset=UTF-8\n"

#. For developers
#: a.c:1
#, c-format
msgctxt "menu"
msgid "Delete %s from the _palette"
msgstr ""

msgid "Quit"
msgstr "Ende"

#~ msgid "Old"
#~ msgstr "Alt"
"""


@pytest.mark.parametrize("name", ["de.po", "job.pot"])
def test_a_catalogue_gains_comments_or_becomes_xliff(model, write, tmp_path, name):
    source = write(name, CATALOGUE)
    isogloss.suggest(model, source, output=(copy := tmp_path / "out.po"))
    lines = copy.read_text("utf-8").splitlines(keepends=True)
    assert "".join(line for line in lines if not line.startswith("# isogloss")) == CATALOGUE
    notes = po.pofile.parsefile(str(copy)).units[1].getnotes("translator")
    assert "palette → Palette" in notes
    assert SPECIAL[0][1] in notes
    isogloss.suggest(model, source, output=(output := tmp_path / "out.xlf"))
    xliff_schema().assertValid(etree.parse(output))
    new, done = xliff.xlifffile.parsefile(str(output)).units
    assert (new.getalttrans()[0].target, done.target) == (SPECIAL[0][1], "Ende")
    assert all(kept in output.read_text("utf-8") for kept in ("menu", "a.c:1", "For developers"))


def test_a_second_run_replaces_its_own_comments_in_a_catalogue(model, write, tmp_path):
    source = write("de.po", CATALOGUE.replace("#: ", "# isogloss: numbers\n#: "))
    first, second, afresh = (tmp_path / f"{name}.po" for name in "abc")
    isogloss.suggest(model, source, output=first)
    for given, output in (first, second), (source, afresh):
        isogloss.suggest(model, given, glossary={"palette": "Farbtafel"}, output=output)
    assert second.read_bytes() == afresh.read_bytes() != first.read_bytes()
    assert b"# isogloss: numbers" in second.read_bytes()


@pytest.mark.parametrize("header", ["id,en", "Key,German", "en,fr"])
def test_a_table_whose_header_lacks_a_language_is_refused(model, write, header):
    with pytest.raises(IsoglossError, match="a column for each of en and de"):
        isogloss.suggest(model, write("job.csv", f"{header}\n7,\n8,Quit\n"))


TMX = '<tmx version="1.4"><header srclang="en"/><body><tu tuid="7">{}</tu></body></tmx>'
TUV = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("job.csv", "id,en,de\n7,Quit,\n8,Open,Öffnen\n"),
        ("job.tmx", TMX.format(TUV.format("en", "Quit") + TUV.format("de", ""))),
        ("job.tmx", TMX.format(TUV.format("en", "Quit"))),
    ],
)
def test_other_memories_with_empty_targets(model, write, name, content):
    (found,) = isogloss.suggest(model, write(name, content))
    assert (found.segment, found.source, found.matches[0].target) == ("7", "Quit", "Beenden")


@pytest.mark.parametrize("version", [1, 2])
def test_released_models(version):
    suggester = Suggester(FIXTURES / f"format-{version}/model", glossary={"fox": "狐"})
    (found,) = suggester.suggest("The teacher drinks green tea!")
    assert found.matches[0].target == "老師喝綠茶。"
    assert translations(found.terms)["green tea"] == "綠茶"
    assert translations(suggester.terms("Two foxes"))["foxes"] == "狐"


@pytest.mark.parametrize("version", [1, 2])
def test_a_sentence_that_may_have_lost_markup_is_no_exact_match(version, tmp_path):
    old = FIXTURES / f"format-{version}/model"
    isogloss.train([("A yak.", "犛牛。")], update=old, output=tmp_path / "new", threads=1)
    for model in old, tmp_path / "new":
        assert Suggester(model).matches("The teacher drinks green tea.")[0].score == 0.99


def test_chinese_terms_are_found_in_either_script():
    suggester = Suggester(FIXTURES / "format-2/model", source="zh", glossary={"紅色": "crimson"})
    found = translations(suggester.terms("红色的狐狸不喝绿茶。"))
    assert (found["红色"], found["绿茶"].lower()) == ("crimson", "green tea")


def test_three_languages_and_a_pair_without_text(write, warnings_of):
    french = {"brush": "pinceau", "gradient": "dégradé", "histogram": "histogramme"}
    paths = []
    for lang, words in (("de", THINGS), ("fr", french)):
        rows = (f"{a} {b}\t{words[a]} {words[b]}\n" for a, b in product(french, repeat=2))
        rows = [*rows, *(f"{word}\t{words[word]}\n" for word in french)]
        paths.append(f"en,{lang}={write(f'{lang}.tsv', ''.join(rows * 4))}")
    space = isogloss.train(paths, dim=8, threads=1)
    with pytest.raises(IsoglossError, match="name two"):
        Suggester(space)
    assert Suggester(space, source="fr", target="en").matches("pinceau")[0].target == "brush"
    (found,) = Suggester(space, source="de", target="fr").suggest("Der Farbverlauf")
    assert (translations(found.terms), found.matches) == ({"Farbverlauf": "dégradé"}, ())
    assert "keeps no sentences in de and fr" in warnings_of()[-1]


def test_threads_get_the_same_answers(model, suggester):
    texts = [f"{verb} the {thing}s." for verb, thing in product(ACTIONS, THINGS)] * 3
    random.Random(0).shuffle(texts)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(Suggester(model).suggest, texts)) == list(
            map(suggester.suggest, texts)
        )


@pytest.mark.parametrize("text", ["", " \n", "…", "%s", "<b></b>", "12", "\0", "\ud800"])
def test_text_without_words(model, text):
    suggester = Suggester(model, glossary={"€": "Euro"})
    assert suggester.terms(text) == []
    assert suggester.matches(text) == []
    suggester.suggest(text).prompt()


def test_refusals_name_the_cause(model, cli, write, tmp_path):
    german = write("de.txt", "Ebenenmaske jetzt öffnen. Pinsel erneut löschen.\n" * 9)
    job, memory = write("job.txt", JOB), write("job.xlf", as_xliff(UNITS))
    shutil.copy(memory, second := tmp_path / "second.xlf")
    for arguments, message in [
        ([german], "give --from de and --to en"),
        ([memory, "--from", "de"], "translates from en"),
        ([write("empty.txt", "")], "no text to translate"),
        ([job, "--from", "en", "--to", "en"], "two languages"),
        ([job, "--glossary", write("a.tsv", "Pinsel\tbrush\n")], "does not go from en to de"),
        ([job, "-o", tmp_path / "a.docx"], "end its name with"),
        ([job, "-o", tmp_path / "a.po"], "only one PO file"),
        ([memory, second, "-o", tmp_path / "a.xlf"], "an output of its own"),
        ([memory, "-o", memory], "it is the input"),
    ]:
        assert message in cli("suggest", model, *arguments, status=2).stderr
