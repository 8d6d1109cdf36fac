"""Pairing, on real sentences whose partners are known."""

import json
import random
from string import ascii_lowercase

import docx
import numpy as np
import openpyxl
import pytest
from translate.storage import tmx, xliff

import isogloss
from isogloss import pair
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from tests.documents import pdf

pytestmark = pytest.mark.slow

EN = ["The pump has 2 filters.", "=SUM(A1) is <b>no</b> formula & no tag.", "Open the lid at 5."]
DE = ["Die Pumpe hat 2 Filter.", "=SUM(A1) ist <b>keine</b> Formel & kein Tag.", "Um 5 öffnen."]


@pytest.fixture(scope="module")
def real(demo_pairs):
    return demo_pairs[:900]


@pytest.fixture
def short(files):
    return files({"a.txt": [" ".join(EN)], "b.txt": [" ".join(DE)]})


def side(pairs, number):
    return [sides[number] for sides in pairs]


def texts(bitext):
    return [(row.first, row.second) for row in bitext]


def share(found, expected):
    return len(set(texts(found)) & set(expected)) / len(set(expected))


def beads_in(folder):
    return {
        (path.stem, *(tuple(json.loads(numbers)) for numbers in line.split(":")[:2]))
        for path in folder.glob("*.beads")
        for line in path.read_text().splitlines()
    }


def test_documents_aligned_by_people(cli, data, tmp_path):
    folder = data / "documents/text-berg/dev"
    cli("pair", folder / "de", folder / "fr", "--langs", "de,fr", "--presplit", "--beads", tmp_path)
    found, gold = beads_in(tmp_path), beads_in(folder / "gold")
    assert 2 * len(found & gold) / (len(found) + len(gold)) > 0.88


def test_a_preface_a_missing_chapter_and_merged_sentences(real):
    english = side(real[:600], 0)
    chinese = side(real[800:860] + real[:200] + real[350:600], 1)
    english[20:23] = [" ".join(english[20:23])]
    found = pair(english, chinese, langs="en,zh", presplit=True)
    assert share(found, real[:20] + real[23:200] + real[350:600]) > 0.95
    assert (english[20], "".join(chinese[80:83])) in texts(found)
    assert 200 <= len(found.unpaired) <= 220


def test_unrelated_documents(real, warnings_of):
    english, chinese = (
        [" ".join(side(real[start : start + 3], number)) for start in range(first, first + 450, 3)]
        for number, first in enumerate((0, 450))
    )
    found = pair(english, chinese, langs="en,zh", presplit=True)
    assert sum(not row.is_doubtful for row in found) < 15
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
    vectors = np.eye(6)
    model = space_of(
        en=dict(zip(words, vectors, strict=True)),
        de=dict(zip(words.values(), vectors, strict=True)),
    )
    rows = [(f"{a} {a} {a}.", f"{b[:4]:x<4} {b} {b}.") for a, b in words.items()]
    paths = files({"a.txt": side(rows, 0), "b.txt": side(rows[:2] + rows[3:], 1)})
    with_model, without = (
        pair(*paths, langs="en,de", presplit=True, model=given) for given in (model, None)
    )
    assert texts(with_model) == rows[:2] + rows[3:]
    assert sum(row.confidence for row in with_model) > sum(row.confidence for row in without) + 0.5


def test_no_pair_crosses_a_paragraph(files):
    paths = files(
        {"a.md": ["# Pumps", "", "Open the lid."], "b.md": ["Pumpen: den Deckel öffnen."]}
    )
    assert all(len(row.numbers[0]) == 1 for row in pair(*paths, langs="en,de"))


def test_subtitles_are_paired_by_their_times(files):
    chance = random.Random(0)
    starts = sorted(chance.sample(range(0, 3000, 4), 60))

    def cues(times, letters):
        for number, time in enumerate(times, 1):
            start, end = (
                f"00:{second // 60:02}:{second % 60:02},000" for second in (time, time + 2)
            )
            text = "".join(chance.choices(letters, k=5 + time // 4 % 3 * 8)).title()
            yield f"{number}\n{start} --> {end}\n{text}.\n"

    kept = [number for number in range(60) if number % 9 != 4]
    paths = files(
        {"a.srt": cues(starts, "abcdefg"), "b.srt": cues([starts[n] + 7 for n in kept], "stuvwxy")}
    )
    assert [row.numbers for row in pair(*paths, langs="en,de")] == [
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
    found = pair(*(tmp_path / folder for folder in folders), langs="en,de")
    assert len(found) == 6
    assert all(("pump" in row.documents[0]) == ("pump" in row.documents[1]) for row in found)
    assert found.unmatched == ([], [])


def test_documents_are_otherwise_matched_by_content(files, real, tmp_path, warnings_of):
    parts = [real[start : start + 150] for start in range(0, 900, 150)]
    files({f"a/{'uvwxyz'[n]}.txt": side(parts[n], 0) for n in (0, 1, 2, 3, 4)})
    files({f"b/{9 - n}.txt": side(parts[n], 1) for n in (0, 1, 2, 3, 5)} | {"b/logo.png": []})
    found = pair(tmp_path / "a", tmp_path / "b", langs="en,zh", presplit=True)
    assert share(found, [sides for part in parts[:4] for sides in part]) > 0.97
    assert found.unmatched == (["y.txt"], ["4.txt"])
    assert [warning.split(": ")[1] for warning in warnings_of()] == ["y.txt", "4.txt"]


@pytest.mark.parametrize(("ending", "peer"), [("tmx", tmx.tmxfile), ("xliff", xliff.xlifffile)])
def test_translate_toolkit_reads_the_memory(cli, short, tmp_path, ending, peer):
    cli("pair", *short, "--langs", "en,de", "-o", output := tmp_path / f"out.{ending}")
    units = peer.parsefile(str(output)).units
    assert [(unit.source, unit.target) for unit in units] == list(zip(EN, DE, strict=True))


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
    german = [words for _, words in read("corrected.xlsx", output.read_bytes()) if words]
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


def test_training_from_documents(cli, files, real, tmp_path):
    paths = [tmp_path / "en.docx", tmp_path / "zh.docx"]
    for number, path in enumerate(paths):
        document = docx.Document()
        for text in side(real, number):
            document.add_paragraph(text)
        document.save(path)
    cli("train", *paths, "--langs", "en,zh", "--dim", 32, "--threads", 1, "-o", tmp_path / "model")
    files({"en/a.txt": side(real, 0), "zh/a.txt": side(real[9:], 1)})
    folders, small = [tmp_path / "en", tmp_path / "zh"], {"dim": 32, "threads": 1}
    for space in (
        isogloss.load(tmp_path / "model"),
        isogloss.train(folders, langs="en,zh", pair=True, **small),
        isogloss.train(pair(*folders, langs="en,zh"), **small),
    ):
        assert space.translate("today", source="en")[0].word == "今天"


@pytest.mark.parametrize("lines", [["One."], ["…"], ["1", "2"], ["word " * 3000], ["水"]], ids=len)
def test_odd_documents(files, lines):
    found = pair(*files({"a.txt": lines, "b.txt": DE}), langs="en,de", presplit=True)
    rows = [*found, *found.unpaired]
    assert sorted(n for row in rows for n in row.numbers[0]) == list(range(len(lines)))
    assert all(0 <= row.confidence <= 1 for row in rows)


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


@pytest.mark.parametrize(
    ("encodings", "given"),
    [
        (("utf-8", "utf-16"), "utf-16"),
        (("utf-16", "cp1252"), "utf-16, cp1252"),
        (("utf-8", "cp1252"), ",cp1252"),
    ],
)
def test_each_side_has_its_encoding(write, encodings, given):
    first = write("a.txt", " ".join(EN).encode(encodings[0]))
    second = write("b.txt", " ".join(DE).encode(encodings[1]))
    found = pair(first, second, langs="en,de", encoding=given)
    assert texts(found) == list(zip(EN, DE, strict=True))


def test_untranslated_prose_is_left_out_and_counted(cli, files, tmp_path):
    same = ["Debian GNU/Linux 12", "apt-get install -y --fix-missing", "<code>go to the top</code>"]
    copies = ["Booting the Installer", "Large disks need several partitions."]
    english = [
        *EN,
        "Marvell Kirkwood, Qualcomm Snapdragon and Orion",
        *same,
        *copies,
        'Read all about it in <a href="a">Section 6, “Pumps”</a>.',
    ]
    german = [
        *DE,
        "Marvell Kirkwood, Qualcomm Snapdragon und Orion",
        *same,
        *copies,
        'Read all about it in <a href="a">Abschnitt 6, „Pumpen“</a>.',
    ]
    paths = files({"a.html": ["<p>" + "<p>".join(english)], "b.html": ["<p>" + "<p>".join(german)]})
    result = cli("pair", *paths, "--langs", "en,de", "--unpaired", tmp_path / "left.tsv")
    assert "left out as untranslated: 3" in result.stderr
    assert "go to the top" in result.stdout.splitlines()[-1]
    assert (tmp_path / "left.tsv").read_text().splitlines()[1].startswith("\t".join(copies[:1] * 2))
    checked = cli("check", *paths, "--langs", "en,de", status=1)
    assert "; untranslated: 3" in checked.stderr and "left out" not in checked.stderr


def test_a_name_is_not_untranslated_prose():
    found = pair([*EN, "Bank of America"], [*DE, "Bank of America"], langs="en,de")
    assert (len(found), found.untranslated) == (4, [])


@pytest.mark.parametrize(
    ("copy", "langs"), [("Close the door.", "en,de"), ("请先关闭电源，然后打开盖子。", "zh,de")]
)
def test_a_short_or_unspaced_sentence_is_prose(copy, langs):
    found = pair(["RAID 5", copy], ["RAID 5", copy], langs=langs)
    assert [row.first for row in found.untranslated] == [copy]


def test_two_variants_of_a_language_may_share_a_sentence():
    found = pair([*EN, "Check the color."], [*EN, "Check the colour."], langs="en-US,en-GB")
    assert (len(found), found.untranslated) == (4, [])


def test_a_passage_that_floats_in_a_pdf_is_paired(write):
    chance = random.Random(0)
    sentences = [chance.sample(range(150), chance.randint(5, 10)) for _ in range(220)]
    words = {
        side: ["".join(chance.choices(ascii_lowercase, k=5)) for _ in range(150)] for side in "ed"
    }

    def text(letter, number):
        return " ".join(words[letter][word] for word in sentences[number]).capitalize() + "."

    def document(letter, order):
        pages = (
            "".join(
                f"BT /F 11 Tf 50 {760 - 30 * row} Td ({text(letter, number)}) Tj ET\n"
                for row, number in enumerate(order[start : start + 20])
            )
            for start in range(0, len(order), 20)
        )
        return write(f"{letter}.pdf", pdf(*pages))

    # Each side also has ten sentences that the other lacks.
    first = document("e", [*range(200, 210), *range(200)])
    second = document(
        "d", [*range(80), *range(90, 130), *range(80, 90), *range(130, 200), *range(210, 220)]
    )
    found = pair(first, second, langs="en,de")
    assert texts(found) == [(text("e", number), text("d", number)) for number in range(200)]
    assert len(found.unpaired) == 20
