"""A memory checked against a glossary, or against itself."""

import functools
from dataclasses import replace

import pytest
from translate.storage import tmx

import isogloss
from isogloss import Glossary, GlossaryEntry, IsoglossError, Term
from tests.terminology.memory import MEMORY

pytestmark = pytest.mark.slow

# For each language pair: a glossary, in which a third item is a forbidden translation, and
# segments. A faulty segment is followed by its problem and, if that is certain, by what is found.
CASES = {
    "derived words": (
        "en,de",
        [("time", "Zeit"), ("save", "speichern")],
        [
            ("The time", "Die Zeitung", "missing", "Zeitung"),
            ("A time limit", "Ein Zeitungsartikel", "missing"),
            ("The time barrier", "Die Zeitbarriere"),
            ("At all times", "Zu allen Zeiten"),
            ("Save settings", "Speicherung der Einstellungen"),
            ("Error on save", "Konnte nicht speichern"),
        ],
    ),
    "a negation of its own": (
        "en,fr",
        [("visible", "visible")],
        [
            ("A visible layer", "Un calque non visible", "missing", "non visible"),
            ("A layer that is not visible", "Un calque non visible"),
            ("No, visible", "Non, visible"),
        ],
    ),
    "inflection and compounds": (
        "en,de",
        [
            ("cell range", "Zellbereich"),
            ("field type", "Feldtyp"),
            ("colour", "Farbe"),
            ("type", "Typ"),
            ("edge", "Rand"),
            ("location", "Lage"),
            ("save", "speichern"),
            ("house", "Haus"),
        ],
        [
            ("Two cell ranges", "In zwei Zellbereichen"),
            ("Cell range name", "Der Quellzellbereichsname"),
            ("A cell range", "Ein Zell-Bereich"),
            ("A cell, range or row", "Anderes"),
            ("The colour picker", "Die Farbauswahl"),
            ("The file type", "Der Dateityp"),
            ("Files that you save", "Die gespeicherten Dateien"),
            ("A cell range", "Ein Bereich der Zelle", "missing"),
            ("Town houses", "Stadthäuser"),
            ("The sub type", "Der Untertyp"),
            ("The field type", "Das Feld", "missing", "Feld"),
            ("The edge", "Der Strand", "missing", "Strand"),
            ("The image location", "Die Bildvorlage", "missing", "Bildvorlage"),
        ],
    ),
    "German prefixes": (
        "en,de",
        [
            ("visible", "sichtbar"),
            ("lock", "sperren"),
            ("install", "installieren"),
            ("linear", "linear"),
            ("load", "laden"),
            ("menu", "Menü"),
        ],
        [
            ("The layer is visible.", "Die Ebene ist unsichtbar.", "missing", "unsichtbar"),
            ("Lock the layer", "Ebene entsperren", "missing", "entsperren"),
            ("Do not lock the layer", "Ebene entsperren", "missing", "entsperren"),
            ("Install the driver", "Treiber deinstallieren", "missing", "deinstallieren"),
            ("A linear curve", "Eine nicht-lineare Kurve", "missing", "nicht-lineare"),
            ("Load the file.", "Laden Sie die Datei hoch.", "missing", "Laden … hoch"),
            ("It is not visible.", "Es ist nicht unsichtbar.", "missing", "unsichtbar"),
            ("It is not visible.", "Es ist unsichtbar."),
            ("Load the file from %s.", "Laden Sie die Datei aus %s."),
            ("The plug-in menu", "Das Plug-in-Menü"),
            ("A non-linear curve", "Eine nichtlineare Kurve"),
            ("Load it from the disk.", "Laden Sie es aus dem Speicher."),
        ],
    ),
    "Russian": (
        "en,ru",
        [("blank cell", "пустая ячейка"), ("transparency", "прозрачность"), ("copy", "копировать")],
        [
            ("No blank cells", "Нет пустых ячеек"),
            ("Copy the text", "Скопировать текст"),
            ("Set the transparency", "Задать непрозрачность", "missing", "непрозрачность"),
        ],
    ),
    "Czech, whose lemmas drop the negation": (
        "en,cs",
        [("visible", "viditelný")],
        [
            ("A visible layer", "Viditelná vrstva"),
            ("A visible layer", "Neviditelná vrstva", "missing", "Neviditelná"),
        ],
    ),
    "Turkish, which negates by a suffix": (
        "en,tr",
        [("valid", "geçerli")],
        [
            ("The file is valid.", "Dosya geçerlidir."),
            ("The file is not valid.", "Dosya geçersiz."),
            ("The file is valid.", "Dosya geçersiz.", "missing", "geçersiz"),
        ],
    ),
    "French": (
        "en,fr",
        [("page style", "style de page"), ("enable", "activer")],
        [
            ("Page styles", "Styles des pages"),
            ("Enable the grid", "Désactiver la grille", "missing", "Désactiver"),
        ],
    ),
    "Spanish, which has no compounds": (
        "en,es",
        [("table", "tabla"), ("account", "cuenta"), ("show", "mostrar"), ("save", "guardar")],
        [
            ("Show the tables", "Muestra las tablas"),
            ("Save it", "Guárdelo"),
            ("The table", "El tablero", "missing"),
            ("The account", "Cincuenta", "missing"),
        ],
    ),
    "Polish prefixes before inflected words": (
        "en,pl",
        [("install", "instalować"), ("visible", "widoczny")],
        [
            ("Install it", "Zainstaluj"),
            ("Install it", "Odinstaluj", "missing"),
            ("It is not visible", "Jest niewidoczna"),
            ("It is visible", "Jest niewidoczna", "missing", "niewidoczna"),
        ],
    ),
    "Swedish particles": (
        "en,sv",
        [("lock", "låsa")],
        [("Lock it", "Lås den"), ("Lock it", "Lås upp den", "missing", "Lås upp")],
    ),
    "Japanese": (
        "en,ja",
        [("cell range", "セル範囲"), ("show", "表示")],
        [
            ("The cell range", "そのセル 範囲です"),
            ("Show the grid", "グリッドを表示"),
            ("Show the grid", "グリッドを非表示", "missing", "非表示"),
        ],
    ),
    "Chinese": (
        "zh,en",
        [("数据库", "database"), ("登录", "log in")],
        [
            ("打开数据库文件", "Open the file", "missing"),
            ("请登录", "Please log in"),
            ("请登录", "Please log out", "missing"),
        ],
    ),
    "Korean particles": (
        "en,ko",
        [("folder", "폴더"), ("value", "값"), ("enable", "활성화"), ("save", "저장하다")],
        [
            ("Open the folder.", "폴더를 여세요."),
            ("Save the value in the folder.", "값을 하위폴더에 저장합니다."),
            ("Close the folder.", "상자를 닫으세요.", "missing"),
            ("Enable the grid", "격자 비활성화", "missing", "비활성화"),
        ],
    ),
    "Korean as the source": (
        "ko,en",
        [("폴더", "folder")],
        [("폴더를 여세요.", "Open the folder."), ("폴더에서 찾기", "Find in directory", "missing")],
    ),
    "separable verbs": (
        "en,de",
        [
            ("download", "herunterladen"),
            ("switch on", "einschalten"),
            ("enter", "eingeben"),
            ("restart", "neu starten"),
        ],
        [
            ("Download the file.", "Laden Sie die Datei herunter."),
            ("Download “a” and open it.", "Lädt „a“ herunter und öffnet es."),
            ("Click to download it.", "Klicken Sie, um es herunterzuladen."),
            ("Restart, say, the program.", "Starten Sie z. B. das Programm neu."),
            ("Enter a name.", "Gib einen Namen ein."),
            ("Enter a name.", "Geben Sie ein Wort an.", "missing"),
            ("Download the picture.", "Laden Sie das Bild. Kommen Sie herunter.", "missing"),
            ("Switch the light on.", "Schalten Sie das Licht aus.", "missing"),
        ],
    ),
    "German as the source": (
        "de,en",
        [("leere Zelle", "blank cell"), ("herunterladen", "download"), ("laden", "load")],
        [
            ("In leeren Zellen", "In empty cells", "missing"),
            ("Laden Sie die Datei herunter.", "Download the file."),
            ("Laden Sie die Datei herunter.", "Fetch the file.", "missing"),
        ],
    ),
    "forbidden terms": (
        "en,nl",
        [
            ("site", "site", "website"),
            ("mail", "e-mail", "email"),
            ("trend line", "trendlijn", "lijn"),
            ("save", "opslaan"),
            ("layer", "laag"),
        ],
        [
            ("Open the site.", "Open de website.", "forbidden", "website"),
            ("Close the sites.", "Sluit de sites."),
            ("Send the mail.", "Stuur de email.", "forbidden", "email"),
            ("Send the mail.", "Stuur de e-mail."),
            ("Draw a trend line.", "Teken een trendlijn."),
            ("Draw a trend line.", "Teken een lijn.", "forbidden", "lijn"),
            ("Click to save it.", "Klik om het op te slaan."),
            ("All layers", "Alle lagen"),
        ],
    ),
    "symbols, capitals and addresses": (
        "en,de",
        [
            ("C++", "C++"),
            (".NET", ".NET"),
            ("Word", "Word"),
            ("ON", "EIN"),
            ("drag & drop", "Ziehen und Ablegen"),
            ("support", "Unterstützung"),
            ("percent", "%"),
            ("€", "€"),
            ("§", "§"),
            ("IT", "IT"),
            ("BASIC macro", "BASIC-Makro"),
            ("example.com", "example.com"),
        ],
        [
            ("Take vitamin C daily.", "Nehmen Sie täglich Ascorbinsäure."),
            ("We teach C++ here.", "Wir unterrichten hier C++."),
            ("It is written in C++.", "Es ist in C# geschrieben.", "missing", "C#"),
            ("The net is torn.", "Das Netz ist gerissen."),
            ("Install .NET first.", "Installieren Sie erst das NET.", "missing"),
            ("Type a word.", "Tippen Sie etwas."),
            ("The book is on the table.", "Das Buch liegt auf dem Tisch."),
            ("Set a switch to ON.", "Stellen Sie ein Relais auf AN.", "missing"),
            ("Use drag & drop.", "Nutzen Sie die Maus.", "missing"),
            ("See https://example.org/support/start.", "Siehe https://example.org/hilfe."),
            ("Write to support@example.org.", "Schreiben Sie uns."),
            ("Add --no-support here.", "Hier --no-support angeben."),
            ("Get support.", "Siehe https://example.org/Unterstützung", "missing"),
            ("Visit support-centre.example.org now.", "Besuchen Sie uns."),
            ("Visit example.com now.", "Besuchen Sie beispiel.de.", "missing"),
            ("Run the Basic macro.", "Starten Sie das Skript.", "missing"),
            ("Ten percent", "Zehn %"),
            ("It costs €5, see § 2.", "Es kostet 5 €, siehe § 2."),
            ("It costs €5, see § 2.", "Es kostet 5 $, siehe § 2.", "missing"),
        ],
    ),
}


def glossary_of(rows, langs="en,de"):
    entries = [
        GlossaryEntry((Term(term),), (Term(approved), *(Term(t, "deprecated") for t in forbidden)))
        for term, approved, *forbidden in rows
    ]
    return Glossary(entries, langs)


check_terms = functools.partial(isogloss.check, only="terms")


@pytest.mark.parametrize(("langs", "rows", "segments"), CASES.values(), ids=CASES)
def test_only_the_faulty_segments_are_reported(langs, rows, segments):
    pairs = [segment[:2] for segment in segments]
    findings = check_terms(pairs, glossary=glossary_of(rows, langs), threads=1)
    reported = [
        (found.source, found.target, found.problem, found.found)[: len(segments[int(found.id) - 1])]
        for found in findings
    ]
    assert [int(found.id) for found in findings] == [
        line for line, segment in enumerate(segments, 1) if len(segment) > 2
    ]
    assert reported == [segment for segment in segments if len(segment) > 2]


def test_a_missing_term_names_what_stands_in_its_place(model):
    findings = check_terms(model, glossary=glossary_of([("toolbar", "Symbolleiste")]))
    assert findings
    assert {found.found for found in findings} == {"Werkzeugreihe", "Werkzeugreihen"}


def test_words_are_aligned_only_for_a_missing_term(monkeypatch):
    monkeypatch.setattr("isogloss.training.links.link_words", None)
    pairs = [("Add a layer", "Ebene hinzufügen"), ("Delete a layer", "Schicht löschen")]
    (found,) = check_terms(pairs, glossary=glossary_of([("layer", "Ebene", "Schicht")]))
    assert found.problem == "forbidden"


def test_drafts_are_checked_and_quoted_as_written(write):
    catalogue = write(
        "de.po",
        'msgid "Add a layer"\nmsgstr "Ebene hinzufügen"\n\n'
        '#, fuzzy, c-format\nmsgid "_Delete the layer %s"\nmsgstr "Schicht %s _löschen"\n',
    )
    (found,) = check_terms(catalogue, glossary=glossary_of([("layer", "Ebene")]))
    assert (found.source, found.target) == ("_Delete the layer %s", "Schicht %s _löschen")


@pytest.mark.parametrize("rows", ["Tabelle\ttable\nPumpWriter\tPumpWriter\n", "Tabelle\ttableau\n"])
def test_a_glossary_in_another_direction_is_refused(model, write, rows):
    with pytest.raises(IsoglossError, match="does not go from en to de"):
        check_terms(model, glossary=write("terms.tsv", rows))


def test_a_glossary_whose_terms_do_not_occur_is_only_remarked_on(model, write, caplog):
    assert not check_terms(model, glossary=write("terms.tsv", "valve\tKlappe\n"))
    assert "no term of the glossary occurs" in caplog.text


def test_check_names_the_file_and_id_and_sets_the_status(cli, write):
    store = tmx.tmxfile()
    store.addtranslation("A trend line", "en", "Eine Trendkurve", "de")
    store.addtranslation("A line", "en", "Eine Kurve", "de")
    store.units[1].xmlelement.set("tuid", "unit-b")
    files = write("a.tsv", "en\tde\n\nA line\tEin Strich\n"), write("b.tmx", bytes(store))
    glossary = write("g.tsv", "line\tLinie\ntrend line\tTrendkurve\n")
    arguments = "--langs", "en,de", "--glossary", glossary, "--only", "terms"
    rows = cli("check", *files, *arguments, status=1).stdout.splitlines()
    assert [row.split("\t")[:6] for row in rows] == [
        ["3", "a.tsv", "missing", "line", "Linie", "Strich"],
        ["unit-b", "b.tmx", "missing", "line", "Linie", "Kurve"],
    ]
    assert cli("check", write("c.tsv", "Lines\tLinien\n"), *arguments).stdout == ""


def test_the_command_reports_rivals_without_a_glossary(cli, memory):
    assert "Werkzeugreihe" in cli("check", memory, "--langs", "en,de", status=1).stdout


def test_beside_other_problems_a_common_rival_is_listed_five_times(memory):
    findings = isogloss.check(memory, langs="en,de", only="terms,numbers")
    total = len(check_terms(memory, langs="en,de"))
    assert [f"in {total} segments" in found.message for found in findings] == [True] * 5


def test_without_a_glossary_only_real_rivals_count(memory):
    findings = check_terms(memory, langs="en,de")
    assert {(found.term, found.expected, found.found) for found in findings} == {
        ("toolbar", "Symbolleiste", "Werkzeugreihe")
    }
    lines = {str(line) for line, pair in enumerate(MEMORY, 1) if "Werkzeugreihe" in pair[1]}
    assert {found.id for found in findings} <= lines
    assert len(findings) > 0.9 * len(lines)


def test_a_rival_is_unlikely_if_the_usual_translation_mostly_stands_beside_it():
    def chances(pairs):
        findings = isogloss.check(pairs, langs="en,de", only="inconsistent", threads=1)
        return {found.confidence for found in findings if found.found == "Werkzeugreihe"}

    def add_usual(source, target):
        return f"{source} Open the toolbar.", f"{target} Öffne die Symbolleiste."

    together = [add_usual(*pair) if "Werkzeug" in pair[1] else pair for pair in MEMORY]
    assert max(chances(together)) < 0.5 <= min(chances(MEMORY))


def test_a_glossary_of_the_other_direction_counts_only_where_it_was_reviewed(model, cli, write):
    memory = write(
        "new.tsv", "Öffne die Folie.\tOpen the page.\nÖffne die Fußnote.\tOpen the remark.\n"
    )
    glossary, path = isogloss.glossary(model), memory.with_name("glossary.xlsx")
    glossary.save(path)
    result = cli("check", memory, "--langs", "de,en", "--glossary", path)
    assert "extracted in the other direction" in result.stderr
    glossary[:] = [replace(e, status="approved") if e.term == "slide" else e for e in glossary]
    glossary.save(path)
    result = cli("check", memory, "--langs", "de,en", "--glossary", path, status=1)
    assert "slide" in result.stdout and "footnote" not in result.stdout
