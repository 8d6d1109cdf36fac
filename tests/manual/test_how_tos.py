import csv
import json
import re

from translate.storage import tmx

from benchmarks.harness import ROOT, lines_of, rows_of
from isogloss import Glossary
from tests.toy import as_tsv


def test_every_how_to_has_a_test():
    pages = {f"test_{page.stem}" for page in ROOT.glob("docs/how-to/*.md")}
    assert pages and pages <= globals().keys()


def terms(path):
    return {(entry.term, entry.translation) for entry in Glossary.load(path, langs="en,de")}


def units(path):
    return [(unit.source, unit.target) for unit in tmx.tmxfile.parsefile(str(path)).units]


def test_glossary(follow, tmp_path):
    follow("docs/how-to/glossary.md")
    assert ("dog", "Hund") in terms(tmp_path / "glossary.xlsx")


def test_documents(follow, captions, tmp_path):
    follow("docs/how-to/documents.md")
    assert len(set(units(tmp_path / "memory.tmx")) & set(map(tuple, captions))) > 570
    assert ("dog", "Hund") in terms(tmp_path / "glossary.xlsx")


def test_clean(follow, tmp_path):
    follow("docs/how-to/clean.md")
    kept, rejected = (len(units(tmp_path / f"{name}.tmx")) for name in ("kept", "rejected"))
    assert kept + rejected == 2200 < 1.05 * kept
    assert (tmp_path / "kept.tsv").read_text("utf-8").count("\n") == 2


def test_mine(follow, tmp_path):
    assert follow("docs/how-to/mine.md")[0].count("\n") == len(units(tmp_path / "found.tmx")) == 2


def test_search(follow):
    found = follow("docs/how-to/search.md")
    assert [line.split("\t")[0] for line in found] == ["holiday.txt", "winter.txt"]
    assert "[[Schnee]]" in found[1]


def test_project(follow, write, tmp_path):
    memory = (tmp_path / "memory.tmx").read_text("utf-8")
    write("memory.tmx", memory.replace(" dog ", " <hi>dog</hi> "))
    _, record, *_ = follow("docs/how-to/project.md")
    assert json.loads(record)["spans"][0]["text"] == "brauner Hund"
    tagged = (tmp_path / "tagged.tmx").read_text("utf-8")
    assert re.sub("</?hi>", "", tagged) == memory
    assert tagged.count("<hi>Hund</hi>") > 0.8 * memory.count(" dog ") > 0


def test_classifier(follow):
    _, scored = follow("docs/how-to/classifier.md")
    assert float(re.search(r"F1\s+([\d.]+)", scored)[1]) > 0.7


def test_alignments(follow, tmp_path):
    _, piped, _ = follow("docs/how-to/alignments.md")
    assert (tmp_path / "corpus.links").read_text().startswith((tmp_path / "new.links").read_text())
    assert "1-1:" in piped
    assert (tmp_path / "links.svg").stat().st_size


def test_bible(follow, write, tmp_path):
    verses = rows_of("parallel/en-sv/bible.tsv")[-2000:]
    for side, lang in enumerate(("en", "sv")):
        numbered = [(f"NT {n}", verse[side]) for n, verse in enumerate(verses)]
        write(f"bible.{lang}", as_tsv(numbered[side:]))
    write("english.conllu", "\n".join(lines_of("treebanks/ud/en_ewt-ud-dev.conllu")) + "\n")
    follow("docs/how-to/bible.md")
    with (tmp_path / "dictionary.csv").open(encoding="utf-8-sig", newline="") as file:
        assert ["ängel", "angel"] in [row[:2] for row in csv.reader(file)]
    assert (tmp_path / "parsed.conllu").read_text("utf-8").count("\troot\t") == 1


def test_articles(follow, write, tmp_path):
    for article in map(json.loads, lines_of("concepts/ntrex-news.jsonl")):
        (tmp_path / "articles" / article["lang"]).mkdir(parents=True, exist_ok=True)
        write("articles/{lang}/{concept}.txt".format_map(article), article["text"])
    assert follow("docs/how-to/articles.md")[-1].count("\n") == 3


def test_compare(follow, tmp_path):
    follow("docs/how-to/compare.md")
    assert "bicin wins, significantly" in (tmp_path / "results/report.html").read_text("utf-8")
