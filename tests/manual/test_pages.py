"""The README, the tutorial and the how-tos, each with the files that its reader is said to have."""

import asyncio
import codecs
import csv
import json
import random
import re
from itertools import product
from unittest.mock import Mock

import pytest
from fastapi.testclient import TestClient
from translate.storage import tmx

from benchmarks.harness import ROOT
from isogloss import Glossary
from isogloss.text.pipeline import TextPipeline
from tests.manual.conftest import BLOCK
from tests.toy import as_tsv

pytestmark = pytest.mark.slow

# fmt: off
WORDS = {
    "teacher": "老师", "doctor": "医生", "friend": "朋友", "school": "学校", "dog": "狗",
    "coffee": "咖啡", "book": "书", "money": "钱", "water": "水", "room": "房间", "time": "时间",
    "today": "今天", "tomorrow": "明天", "yesterday": "昨天", "father": "父亲", "problem": "问题",
    "English": "英语", "French": "法语", "Japan": "日本", "music": "音乐", "know": "知道",
    "buy": "买", "eat": "吃", "drink": "喝", "work": "工作", "why": "为什么", "who": "谁",
    "student": "学生", "world": "世界", "weather": "天气", "train": "火车", "movie": "电影",
    "children": "孩子", "house": "房子", "need": "需要", "like": "喜欢", "name": "名字",
}
# fmt: on


@pytest.fixture(scope="module")
def pairs(demo_pairs):
    """Pairs of one sentence each, in simplified script."""
    simplify = TextPipeline.for_language("zh-CN").in_model_script
    single = (pair for pair in demo_pairs if re.fullmatch(r"[^.?!]+[.?!]", pair[0]))
    return [pair for pair in list(single)[:6000] if simplify(pair[1]) == pair[1]]


def as_tmx(pairs):
    memory = tmx.tmxfile()
    for english, chinese in pairs:
        memory.addtranslation(english, "en-US", chinese, "zh-CN")
    return bytes(memory).decode()


def write_pages(folder, pairs, langs):
    """Write a folder of two web pages for each language."""
    for lang, sentences in zip(langs, zip(*pairs, strict=True), strict=True):
        (folder / lang).mkdir()
        half = len(sentences) // 2
        for name, part in ("one", sentences[:half]), ("two", sentences[half:]):
            page = "".join(f"<p>{sentence}</p>" for sentence in part)
            (folder / lang / f"{name}.html").write_text(page, "utf-8")


def terms(path, langs="en,zh"):
    return {(entry.term, entry.translation) for entry in Glossary.load(path, langs=langs)}


def units(path):
    return [(unit.source, unit.target) for unit in tmx.tmxfile.parsefile(str(path)).units]


def test_every_how_to_has_a_test():
    pages = {f"test_{page.stem}" for page in ROOT.glob("docs/how-to/*.md")}
    assert pages and pages <= globals().keys()


def german_pairs():
    subjects = {"dog": "Hund", "teacher": "Lehrer", "farmer": "Bauer", "king": "König"}
    subjects |= {"baker": "Bäcker", "doctor": "Arzt", "neighbour": "Nachbar"}
    verbs = {"sleeps": "schläft", "waits": "wartet", "plays": "spielt", "eats": "isst"}
    verbs |= {"works": "arbeitet", "sings": "singt"}
    places = {"garden": "Garten", "forest": "Wald", "house": "Haus", "village": "Dorf"}
    places |= {"cellar": "Keller", "snow": "Schnee"}
    pairs = [
        (
            f"The {who} {does} in the {where}.",
            f"Der {subjects[who]} {verbs[does]} im {places[where]}.",
        )
        for who, does, where in product(subjects, verbs, places)
    ]
    return random.Random(0).sample(pairs, 200)


def test_the_readme(follow, tmp_path):
    """Its installation is tested in test_installing.py, and its demo with the tutorial."""
    write_pages(tmp_path, german_pairs(), ("en", "de"))
    follow("README.md", skipping=("pip install", "make ", "isogloss demo"))
    assert ("garden", "Garten") in terms(tmp_path / "glossary.xlsx", "en,de")
    assert len((tmp_path / "links.txt").read_text().splitlines()) > 190


def test_the_demo(demo_run):
    _, printed = demo_run
    assert re.search("computer: [电電][脑腦]", printed)
    assert re.search("朋友: friends?", printed)
    assert "Tatoeba" in printed


def test_the_tutorial(follow, with_demo_model, pairs, write, tmp_path):
    write("pairs.tsv", as_tsv(pairs))
    _, neighbours, _, _, python, _ = follow("docs/tutorial.md", skipping="isogloss demo")
    assert "day\t" in neighbours.partition("\t")[2]
    assert python == "老师\n"
    assert (tmp_path / "demo.html").stat().st_size


def test_glossary(follow, pairs, write, tmp_path):
    write("memory.tmx", as_tmx(pairs[300:]))
    write("new-job.tmx", as_tmx(pairs[:300]))
    follow("docs/how-to/glossary.md")
    assert ("teacher", "老师") in terms(tmp_path / "glossary.xlsx")


def test_weblate(follow, cli, pairs, write, monkeypatch):
    """The page's request goes to the application that its command would run."""
    write("memory.tmx", as_tmx([*pairs[:300], ("Where is my teacher?", "我的老师在哪里？")]))
    follow("docs/how-to/weblate.md", skipping=("isogloss serve", "curl"))
    blocks = BLOCK.findall((ROOT / "docs/how-to/weblate.md").read_text("utf-8"))
    (_, start, _), (_, request, shown) = blocks[1:]
    monkeypatch.setattr("isogloss.server.web.run_app", run_app := Mock())
    cli(*start.split()[1:], "--port", 0)
    answer = TestClient(run_app.call_args.args[0]).get(request.split("'")[1])
    assert answer.json()[:1] == json.loads(shown)


def test_assistant(follow, cli, pairs, write, monkeypatch):
    write("memory.tmx", as_tmx(pairs[:300]))
    follow("docs/how-to/assistant.md")
    page = (ROOT / "docs/how-to/assistant.md").read_text("utf-8").replace("/path/to/", "")
    (settings,) = json.loads(re.search("```json(.*?)```", page, re.S)[1])["mcpServers"].values()
    servers = []
    monkeypatch.setattr("mcp.server.mcpserver.MCPServer.run", lambda server: servers.append(server))
    cli(*settings["args"])
    answer = asyncio.run(servers[0].call_tool("suggest", {"text": pairs[0][0]}))
    assert pairs[0][1] in answer.content[0].text


def test_job(follow, pairs, write, tmp_path):
    tea = [
        ("She drinks green tea at night.", "她晚上喝绿茶。"),
        ("Green tea is good.", "绿茶很好。"),
    ]
    write("memory.tmx", as_tmx([*pairs[:1000], *tea, ("I like green tea.", "我喜欢绿茶。")]))
    write("job.txt", "\n\n".join(["Buy green tea.", *(english for english, _ in pairs[:50])]))
    follow("docs/how-to/job.md")
    assert ("green tea", "绿茶") in terms(tmp_path / "terms.xlsx")
    assert (tmp_path / "job.xlf").read_text("utf-8").count('match-quality="100"') >= 50


def test_documents(follow, pairs, tmp_path):
    write_pages(tmp_path, pairs[:600], ("en", "zh"))
    follow("docs/how-to/documents.md")
    assert len(set(units(tmp_path / "memory.tmx")) & set(pairs)) > 570
    assert ("problem", "问题") in terms(tmp_path / "glossary.xlsx")


def test_clean(follow, with_demo_model, pairs, write, tmp_path):
    write("memory.tmx", as_tmx(pairs))
    follow("docs/how-to/clean.md")
    kept, rejected = (len(units(tmp_path / f"{name}.tmx")) for name in ("kept", "rejected"))
    assert kept + rejected == len(pairs) < 1.05 * kept
    assert (tmp_path / "kept.tsv").read_text("utf-8").count("\n") == 2


def test_check(follow, with_demo_model, pairs, write, tmp_path):
    write("memory.tmx", as_tmx(pairs[:300]))
    follow("docs/how-to/check.md")
    records = map(json.loads, (tmp_path / "findings.jsonl").read_text("utf-8").splitlines())
    assert [record["problem"] for record in records] == ["numbers", "omitted", "untranslated"]
    assert (tmp_path / "review.html").stat().st_size


def test_mine(follow, with_demo_model, tmp_path):
    assert follow("docs/how-to/mine.md")[0].count("\n") == len(units(tmp_path / "found.tmx")) == 2


def test_search(follow, with_demo_model):
    found = follow("docs/how-to/search.md")
    assert [line.split("\t")[0] for line in found] == ["holiday.txt", "winter.txt"]
    assert "[[雪]]" in found[1]


def test_project(follow, pairs, write, tmp_path):
    write("pairs.tsv", as_tsv(pairs))
    memory = as_tmx(pairs)
    write("memory.tmx", memory.replace(" school", " <hi>school</hi>"))
    _, record, *_ = follow("docs/how-to/project.md")
    assert json.loads(record)["spans"][0]["text"] == "我的朋友"
    tagged = (tmp_path / "tagged.tmx").read_text("utf-8")
    assert re.sub("</?hi>", "", tagged) == memory
    translated = sum(" school" in english and "学校" in chinese for english, chinese in pairs)
    assert tagged.count("<hi>学校</hi>") > 0.8 * translated > 0


def test_classifier(follow, with_demo_model, demo_pairs, tmp_path):
    topics = {
        "food": r"\b(eat|ate|drink|tea|coffee|bread|dinner|lunch|rice|cook)\b",
        "weather": r"\b(rain|raining|snow|weather|wind|sunny|cloudy|storm)\b",
    }
    for side, name in enumerate(("english.csv", "chinese.csv")):
        with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
            table = csv.writer(file)
            table.writerow(["text", "label"])
            for topic, words in topics.items():
                texts = [pair[side] for pair in demo_pairs if re.search(words, pair[0])]
                table.writerows((text, topic) for text in texts[side:300:2])
    _, scored = follow("docs/how-to/classifier.md")
    assert float(re.search(r"F1\s+([\d.]+)", scored)[1]) > 0.8


def test_alignments(follow, pairs, write, tmp_path):
    for side, lang in enumerate(("en", "zh")):
        tokenize = TextPipeline.for_language(lang).tokenize
        lines = [" ".join(tokenize(pair[side])) + "\n" for pair in pairs]
        write(f"corpus.{lang}", "".join(lines))
        write(f"new.{lang}", "".join(lines[:9]))
    _, piped, _ = follow("docs/how-to/alignments.md")
    assert (tmp_path / "corpus.links").read_text().startswith((tmp_path / "new.links").read_text())
    assert [link.partition(":")[0] for link in piped.split()] == ["0-0", "1-1", "2-2"]
    assert (tmp_path / "links.svg").stat().st_size


def english_treebank():
    """Make trees of the form "She reads a book."."""
    pronouns, verbs = ("I", "We", "They", "You"), ("read", "have", "buy", "like", "need", "want")
    nouns = "book", "dog", "car", "house", "friend", "job", "room", "letter"
    tags, heads = ("PRON", "VERB", "DET", "NOUN", "PUNCT"), (2, 0, 4, 2, 2)
    relations = "nsubj", "root", "det", "obj", "punct"
    lines = []
    for words in product(pronouns, verbs, ("a", "the"), nouns, "."):
        for number, (word, tag, head, relation) in enumerate(
            zip(words, tags, heads, relations, strict=True), 1
        ):
            lines.append(f"{number}\t{word}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n")
        lines.append("\n")
    return "".join(lines)


def test_bible(follow, pairs, write, tmp_path):
    for side, lang in enumerate(("en", "zh")):
        verses = [(f"NT {number}", pair[side]) for number, pair in enumerate(pairs)]
        write(f"bible.{lang}", as_tsv(verses[side:]))
    write("english.conllu", english_treebank())
    follow("docs/how-to/bible.md")
    with (tmp_path / "dictionary.csv").open(encoding="utf-8-sig", newline="") as file:
        assert ["朋友", "friend"] in [row[:2] for row in csv.reader(file)]
    assert (tmp_path / "parsed.conllu").read_text("utf-8").count("\troot\t") == 1


def test_articles(follow, pairs, write, tmp_path):
    """An article is ten sentences. The third language is English in a cipher."""
    rows = [(english, chinese, codecs.encode(english, "rot13")) for english, chinese in pairs]
    for lang, sentences in zip(("en", "zh", "fr"), zip(*rows, strict=True), strict=True):
        (tmp_path / "articles" / lang).mkdir(parents=True)
        for start in range(0, len(sentences), 10):
            write(f"articles/{lang}/{start}.txt", "\n".join(sentences[start : start + 10]))
    _, folded_in, concepts = follow("docs/how-to/articles.md")
    assert codecs.decode(folded_in.split("\t")[1], "rot13") == "teacher"
    assert concepts.count("\n") == 3


def test_compare(follow, pairs, write, tmp_path):
    write("pairs.tsv", as_tsv(pairs))
    write("test.en-zh.txt", as_tsv(WORDS.items()))
    follow("docs/how-to/compare.md")
    assert "tandem wins, significantly" in (tmp_path / "results/report.html").read_text("utf-8")
