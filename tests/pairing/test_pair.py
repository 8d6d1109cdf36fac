"""Pairing, on real sentences whose partners are known."""

import json
import random
import subprocess
import sys
from itertools import islice

import docx
import openpyxl
import pytest
from translate.storage import tmx, xliff

import isogloss
from isogloss import pair
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from isogloss.formats.files import InputFile

EN = ["The pump has 2 filters.", "=SUM(A1) is <b>no</b> formula & no tag.", "Open the lid at 5."]
DE = ["Die Pumpe hat 2 Filter.", "=SUM(A1) ist <b>keine</b> Formel & kein Tag.", "Um 5 öffnen."]


@pytest.fixture(scope="module")
def verses(data):
    lines = islice(InputFile(data / "parallel/en-de/bible.tsv.xz").lines(), 24_000, 24_900)
    return [tuple(" ".join(side.split()) for side in line.split("\t")) for line in lines]


@pytest.fixture
def files(tmp_path):
    def write(texts):
        for name, lines in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
        return [tmp_path / name for name in texts]

    return write


@pytest.fixture
def short(files):
    return files({"a.txt": [" ".join(EN)], "b.txt": [" ".join(DE)]})


def side(pairs, number):
    return [own[number] for own in pairs]


def texts(bitext):
    return [(own.first, own.second) for own in bitext]


def share(found, expected):
    return len(set(texts(found)) & set(expected)) / len(set(expected))


def test_documents_aligned_by_people(cli, data, tmp_path):
    folder = data / "documents/text-berg/dev"
    cli("pair", folder / "de", folder / "fr", "--langs", "de,fr", "--presplit", "--beads", tmp_path)
    command = [sys.executable, data.parent / "tools/scores.py", "beads", folder / "gold", tmp_path]
    assert json.loads(subprocess.check_output(command))["f1"] > 0.9


def test_a_preface_a_missing_chapter_and_merged_sentences(files, verses):
    english = side(verses[:600], 0)
    german = side(verses[800:860] + verses[:200] + verses[350:600], 1)
    english[20:24] = [" ".join(english[20:24])]
    found = pair(*files({"a.txt": english, "b.txt": german}), langs="en,de", presplit=True)
    assert share(found, verses[:20] + verses[24:200] + verses[350:600]) > 0.97
    assert (english[20], " ".join(german[80:84])) in texts(found)
    assert 200 <= len(found.unpaired) <= 220


def test_unrelated_documents(files, verses, warnings_of):
    paths = files({"a.txt": side(verses[:300], 0), "b.txt": side(verses[600:], 1)})
    found = pair(*paths, langs="en,de", presplit=True)
    assert sum(not own.is_doubtful for own in found) < 15
    assert "do not seem to translate each other" in warnings_of()[0]


def test_a_model_helps_where_lengths_cannot(files, space_of):
    words = {
        "dog": "Hund",
        "cat": "Mieze",
        "cow": "Rind",
        "hen": "Huhn",
        "pig": "Sau",
        "fox": "Luchs",
    }
    vectors = [[float(at == own) for at in range(6)] for own in range(6)]
    model = space_of(
        en=dict(zip(words, vectors, strict=True)),
        de=dict(zip(words.values(), vectors, strict=True)),
    )
    rows = [(f"{a} {a} {a}.", f"{b[:4]:x<4} {b} {b}.") for a, b in words.items()]
    paths = files({"a.txt": side(rows, 0), "b.txt": side(rows[:2] + rows[3:], 1)})
    with_model, without = (
        pair(*paths, langs="en,de", presplit=True, model=own) for own in (model, None)
    )
    assert texts(with_model) == rows[:2] + rows[3:]
    assert sum(own.confidence for own in with_model) > sum(own.confidence for own in without) + 0.5


def test_no_pair_crosses_a_paragraph(files):
    paths = files(
        {"a.md": ["# Pumps", "", "Open the lid."], "b.md": ["Pumpen: den Deckel öffnen."]}
    )
    assert all(len(own.numbers[0]) == 1 for own in pair(*paths, langs="en,de"))


def test_subtitles_are_paired_by_their_times(files):
    chance = random.Random(0)
    starts = sorted(chance.sample(range(0, 3000, 4), 60))

    def cues(times, letters):
        for number, time in enumerate(times, 1):
            start, end = (f"00:{own // 60:02}:{own % 60:02},000" for own in (time, time + 2))
            text = "".join(chance.choices(letters, k=5 + time // 4 % 3 * 8)).title()
            yield f"{number}\n{start} --> {end}\n{text}.\n"

    kept = [number for number in range(60) if number % 9 != 4]
    paths = files(
        {"a.srt": cues(starts, "abcdefg"), "b.srt": cues([starts[n] + 7 for n in kept], "stuvwxy")}
    )
    assert [own.numbers for own in pair(*paths, langs="en,de")] == [
        ((n,), (at,)) for at, n in enumerate(kept)
    ]


@pytest.mark.parametrize(
    ("first", "second", "folders"),
    [
        ("en/{}.txt", "de/{}.txt", ("en", "de")),
        ("s/{}.en.txt", "s/{}.de.md", ("s", "s")),
        ("s/{}.txt", "s/{}_de-DE.txt", ("s", "s")),
        ("s/{}.txt", "s/de/{}.txt", ("s", "s/de")),
        ("s/en/x/{}.txt", "s/de/x/{}.txt", ("s", "s")),
        ("a/English {}.txt", "b/Deutsch {}.txt", ("a", "b")),
    ],
)
def test_documents_are_matched_by_name(files, tmp_path, first, second, folders):
    for name in "pump", "lid":
        files({first.format(name): EN, second.format(name): DE})
    found = pair(*(tmp_path / own for own in folders), langs="en,de")
    assert len(found) == 6
    assert all(("pump" in own.documents[0]) == ("pump" in own.documents[1]) for own in found)
    assert found.unmatched == ([], [])


def test_and_otherwise_by_content(files, verses, tmp_path, warnings_of):
    parts = [verses[at : at + 60] for at in range(0, 720, 120)]
    files({f"a/{'uvwxyz'[n]}.txt": side(parts[n], 0) for n in (0, 1, 2, 3, 4)})
    files({f"b/{9 - n}.txt": side(parts[n], 1) for n in (0, 1, 2, 3, 5)} | {"b/logo.png": []})
    found = pair(tmp_path / "a", tmp_path / "b", langs="en,de", presplit=True)
    assert share(found, [own for part in parts[:4] for own in part]) > 0.97
    assert found.unmatched == (["y.txt"], ["4.txt"])
    assert [own.split(": ")[1] for own in warnings_of()] == ["y.txt", "4.txt"]


@pytest.mark.parametrize(("ending", "peer"), [("tmx", tmx.tmxfile), ("xliff", xliff.xlifffile)])
def test_translate_toolkit_reads_the_memory(cli, short, tmp_path, ending, peer):
    cli("pair", *short, "--langs", "en,de", "-o", output := tmp_path / f"out.{ending}")
    units = peer.parsefile(str(output)).units
    assert [(own.source, own.target) for own in units] == list(zip(EN, DE, strict=True))


@pytest.mark.parametrize("ending", ["tsv", "xlsx", "tmx", "xlf", "tsv.gz"])
def test_output_reads_back_as_a_corpus(short, tmp_path, ending):
    pair(*short, langs="en,de", output=(output := tmp_path / f"out.{ending}"))
    (source,) = open_sources(output, "de,en", CorpusSettings())
    rows = [tuple(row) for row in source.rows if isinstance(row, tuple)]
    assert (rows[0], rows[2], len(rows)) == ((DE[0], EN[0]), (DE[2], EN[2]), 3)


def test_a_corrected_sheet(files, tmp_path, read):
    paths = files({"a.txt": [*EN, "Then wait for the green lamp to shine."], "b.txt": DE})
    pair(*paths, langs="en,de", output=(output := tmp_path / "out.xlsx"))
    sheet = (book := openpyxl.load_workbook(output)).active
    assert (sheet["A3"].value, sheet["A3"].data_type, sheet["B5"].value) == (EN[1], "s", None)
    sheet["B5"], sheet["K2"], sheet["B4"] = "Dann warten.", "checked", 5
    sheet.delete_rows(3)
    sheet.insert_rows(1)
    book.create_sheet("Notes")["A1"] = "Done"
    book.save(output)
    german = [own for _, own in read("corrected.xlsx", output.read_bytes()) if own]
    assert german == ["Die Pumpe hat 2 Filter", "5", "Dann warten"]


def test_every_sentence_is_accounted_for(cli, files, tmp_path):
    paths = files(
        {"a.txt": [EN[0], "", *EN[1:], "Then wait for the green lamp to shine."], "b.txt": DE}
    )
    outputs = "--unpaired", tmp_path / "left.tsv", "--beads", tmp_path / "beads"
    result = cli("pair", *paths, "--langs", "en,de", "--presplit", *outputs)
    assert result.stdout.splitlines()[2].split("\t")[3:] == ["a.txt", "b.txt", "line 3", "line 2"]
    assert "unpaired sentences: 1 in en, 0 in de" in result.stderr
    assert (tmp_path / "beads/a.beads").read_text() == "[0]:[0]\n[2]:[1]\n[3]:[2]\n[4]:[]\n"
    assert (tmp_path / "left.tsv").read_text().splitlines()[1].startswith("Then wait")
    assert len(pair(*paths, langs="en,de", min_confidence=1).unpaired) == 7


def test_the_review_page(files, tmp_path, visit):
    paths = files({"a.txt": [*EN, "Then wait for the green lamp to shine."], "b.txt": DE})
    pair(*paths, langs="en,de", page=tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.get_by_text(EN[1]).is_visible()
    page.get_by_label("Show only").check()
    assert not page.get_by_text(EN[1]).is_visible()
    assert "unpaired" in page.locator("tr", has_text="green lamp").inner_text()


def test_training_from_documents(cli, files, verses, tmp_path):
    for number, lang in enumerate(("en", "de")):
        document = docx.Document()
        for text in side(verses, number):
            document.add_paragraph(text)
        document.save(tmp_path / f"{lang}.docx")
    cli(
        "train",
        tmp_path / "en.docx",
        tmp_path / "de.docx",
        "--langs",
        "en,de",
        "-o",
        tmp_path / "m",
    )
    files({"en/a.txt": side(verses, 0), "de/a.txt": side(verses[9:], 1)})
    folders = [tmp_path / "en", tmp_path / "de"]
    for space in (
        isogloss.load(tmp_path / "m"),
        isogloss.train(folders, langs="en,de", pair=True),
        isogloss.train(pair(*folders, langs="en,de")),
    ):
        assert space.translate("disciples", source="en")[0].word == "Jünger"


@pytest.mark.parametrize("lines", [["One."], ["…"], ["1", "2"], ["word " * 3000], ["水"]], ids=len)
def test_odd_documents(files, lines):
    found = pair(*files({"a.txt": lines, "b.txt": DE}), langs="en,de", presplit=True)
    rows = [*found, *found.unpaired]
    assert sorted(n for own in rows for n in own.numbers[0]) == list(range(len(lines)))
    assert all(0 <= own.confidence <= 1 for own in rows)


def test_mistakes(cli, short, files, tmp_path):
    def error(*arguments):
        return cli("pair", *arguments, "--langs", "en,de", status=2).stderr

    assert "has no text" in error(short[0], *files({"empty.txt": [" "]}))
    assert "two folders or two files" in error(short[0], tmp_path)
    assert "for both languages" in error(short[0], short[0])
    assert "names must show the language" in error(tmp_path, tmp_path)
    assert "end its name with" in error(*short, "-o", tmp_path / "out.docx")
    pages = files({"a.html": EN, "b.html": DE})
    assert "a.html" in error(*pages, "--page", pages[0])
    assert pages[0].read_text().startswith(EN[0])


@pytest.mark.parametrize("lang", ["de", "gsw"])
def test_documents_in_the_wrong_order_are_refused(cli, short, lang):
    error = cli("pair", *short[::-1], "--langs", f"en,{lang}", status=2).stderr
    assert f"b.txt seems to be in {lang}" in error
    assert f"--langs {lang},en" in error


def test_the_texts_themselves_stand_for_files_and_folders(short):
    expected = list(zip(EN, DE, strict=True))
    assert texts(pair([" ".join(EN)], short[1], langs="en,de")) == expected
    found = pair({"a": " ".join(EN), "b": []}, {"a": DE}, langs="en,de")
    assert (texts(found), found.unmatched) == (expected, (["b"], []))
    with pytest.raises(isogloss.IsoglossError, match="both sides as mappings"):
        pair({"a": EN}, DE, langs="en,de")
