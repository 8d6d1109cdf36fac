import bz2
import gzip
import json
import lzma
import re
import subprocess
import sys
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest

from isogloss import IsoglossError
from isogloss.corpus.wikipedia import convert, shards

pytestmark = pytest.mark.slow

HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">
<siteinfo><dbname>fiwiki</dbname>
<namespaces><namespace key="14" case="first-letter">Luokka</namespace></namespaces></siteinfo>
"""


def page(number, title, text, namespace=0, extra=""):
    return (
        f"<page>\n<title>{title}</title><ns>{namespace}</ns><id>{number}</id>{extra}\n"
        f"<revision><id>999</id><text>{escape(text)}</text></revision>\n</page>\n"
    )


def xml(*pages):
    return HEADER + "".join(pages) + "</mediawiki>\n"


def cirrus(*documents):
    lines = []
    for number, fields in enumerate(documents, 1):
        document = {"namespace": 0, "title": "T", "text": "x", "wikibase_item": f"Q{number}"}
        lines += [{"index": {"_id": str(number)}}, document | fields]
    return "".join(json.dumps(line) + "\n" for line in lines)


def block(number, title, text):
    address = f"https://fi.wikipedia.org/wiki?curid={number}"
    return f'<doc id="{number}" url="{address}" title="{title}">\n{title}\n\n{text}\n\n</doc>\n'


def json_line(number, title, text):
    address = f"https://fi.wikipedia.org/wiki?curid={number}"
    return json.dumps({"id": str(number), "url": address, "title": title, "text": text}) + "\n"


ARTICLES = [(n, f"Eläin {n}", f"Saukko {n} ui.\nSe syö.") for n in range(1, 31)]
DUMPS = {
    "xml": xml(*(page(*article) for article in ARTICLES)),
    "cirrus": cirrus(*({"title": t, "text": text, "wiki": "fiwiki"} for _, t, text in ARTICLES)),
    "blocks": "".join(block(*article) for article in ARTICLES),
    "json": "".join(json_line(*article) for article in ARTICLES),
}
DOCUMENTS = [
    {"concept": f"Q{n}", "lang": "fi", "title": title, "text": text} for n, title, text in ARTICLES
]
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "unended": lambda text: text.rstrip().encode(),
    "spaced": lambda text: f"\n{text}\n\n".encode(),
    "gz": lambda text: gzip.compress(text.encode()),
    "bz2": lambda text: b"".join(map(bz2.compress, text.encode().splitlines(keepends=True))),
}


@pytest.fixture
def table(page_props):
    return page_props("fiwiki", {number: f"Q{number}" for number in range(1, 31)})


@pytest.fixture
def tiny_shards(monkeypatch):
    for module in (shards, convert):
        monkeypatch.setattr(module, "SHARD_BYTES", 37)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", DUMPS)
def test_every_format_gives_the_same_documents(converted, write, table, tiny_shards, form, saved):
    assert converted(write(f"dump.{saved}", SAVED[saved](DUMPS[form])), table) == DOCUMENTS


@pytest.mark.parametrize("ending", ["xz", "gz", "bz2", "zst"])
def test_output_is_compressed_as_named(converted, write, tiny_shards, tmp_path, ending):
    assert converted(write("dump", DUMPS["cirrus"]), output=f"out.{ending}") == DOCUMENTS
    assert not (tmp_path / f"out.{ending}").read_bytes().startswith(b"{")


def test_languages_are_joined_by_item_and_not_by_page(converted, write, page_props, caplog):
    dumps = [
        write("a.xml", xml(page(1, "Saukko", "ui[[Luokka:Näätäeläimet]]"), page(2, "Kala", "k"))),
        write("svwiki_content-20260101-00000.json", cirrus({"wikibase_item": "Q20"}, {})),
        page_props("fiwiki", {1: "Q20", 2: "Q3"}),
    ]
    found = [(d["concept"], d["lang"], d["text"]) for d in converted(*dumps)]
    assert found == [("Q2", "sv", "x"), ("Q3", "fi", "k"), ("Q20", "fi", "ui"), ("Q20", "sv", "x")]
    assert "3 concepts, 1 of them in all languages" in caplog.text
    assert [d["concept"] for d in converted(*dumps, min_languages=2)] == ["Q20", "Q20"]
    assert "sv: 1 articles written; left out: 1 in too few languages" in caplog.text


def test_xml_pages_that_are_not_articles_are_counted(converted, write, page_props, caplog):
    dump = xml(
        page(1, "Kept", "text"),
        page(2, "Malline:A", "text", namespace=10),
        page(3, "B", "#OHJAUS [[Kept]]", extra='<redirect title="Kept"/>'),
        page(4, "C", "#weiterleitung: [[Kept]]"),
        page(5, "D", "may mean"),
        page(6, "E", "{{stub}}"),
        page(7, "F", "same item"),
        page(8, "G", "no item"),
    )
    table = page_props("fiwiki", {n: f"Q{n % 6}" for n in range(1, 8)}, disambiguations=[5])
    assert [d["title"] for d in converted(write("dump.xml", dump), table)] == ["Kept"]
    assert (
        "fi: 1 articles written; left out: 1 in other namespaces, 2 redirects, 1 disambiguation "
        "pages, 1 without text, 1 without a Wikidata item, 1 repeats of a concept"
    ) in caplog.text


def test_search_documents_that_are_not_articles_are_counted(converted, write, page_props, caplog):
    dump = cirrus(
        {
            "text": "-{zh-tw:資訊;zh-cn:信息}- http://example.org \ud83d",
            "redirect": [{"title": "R"}],
        },
        {"template": ["Template:Disambiguation needed"], "page_type": "primary"},
        {"namespace": 14},
        {"page_type": "redirect"},
        {"template": ["Template:Disambig"]},
        {"title": "水 (消歧义)"},
        {"source_text": "__DISAMBIG__"},
        {"title": "Marked only in the table"},
        {"text": None},
        {"wikibase_item": None},
    )
    found = converted(write("zhwiki.json", dump), page_props("zhwiki", {}, disambiguations=[8]))
    assert [d["text"] for d in found] == ["信息 ?", "x"]
    assert (
        "1 in other namespaces, 1 redirects, 4 disambiguation pages, 1 without text, "
        "1 without a Wikidata item"
    ) in caplog.text


def test_a_table_may_have_any_layout_and_column_order(converted, write, tiny_shards):
    table = (
        b"-- Host: db    Database: fiwiki\nCREATE TABLE `page_props` (\n"
        b"  `pp_propname` blob,\n  `pp_page` int,\n  `pp_value` blob,\n  KEY (`pp_page`)\n);\n"
        b"INSERT INTO `page_props` VALUES\n"
        b"  ('note', 1, 'it\\'s \xff),(\\'wikibase_item\\',3,\\'Q9\\');\\\\'),\n"
        b"  ('wikibase_item', 1, 'Q1');\n"
        b"INSERT INTO `page_props` VALUES ('a',2,'b''c'),('wikibase_item',2,'Q2');\n"
    )
    assert converted(write("dump", DUMPS["xml"]), write("table.sql", table)) == DOCUMENTS[:2]


def test_folders_are_searched_and_companion_files_passed_over(converted, write, table, tmp_path):
    for name, articles in [("AA", ARTICLES[:9]), ("AB", ARTICLES[9:])]:
        (tmp_path / "text" / name).mkdir(parents=True)
        write(f"text/{name}/wiki_00", "".join(block(*article) for article in articles))
    write("text/_SUCCESS", "")
    write("text/AB/wiki_01", "")
    index = write("fiwiki-latest-pages-articles-multistream-index.txt", "600:1:Saukko\n")
    redirects = write("fiwiki-latest-redirect.sql", "INSERT INTO `redirect` VALUES (1,0,'A');\n")
    assert converted(tmp_path / "text", table, index, redirects) == DOCUMENTS


@pytest.mark.parametrize(
    ("label", "name", "lang"),
    [("", "dump", "fi"), ("", "zh_yuewiki-1.json", "yue"), ("pt-BR=", "eswiki-1.json", "pt-BR")],
)
def test_a_label_outranks_the_name_and_the_name_the_content(converted, write, label, name, lang):
    assert converted(f"{label}{write(name, DUMPS['cirrus'])}")[0]["lang"] == lang


BOMB = '<!DOCTYPE m [<!ENTITY e SYSTEM "file:///missing">]>'
BROKEN = {
    "line 1: expected a CirrusSearch dump": "otter\tsaukko\n",
    "dump, line 1: expected a CirrusSearch": BOMB + DUMPS["xml"],
    "line 154: cut short": DUMPS["xml"].removesuffix("</mediawiki>\n"),
    "line 8: cut short": xml(page(1, "A", "a").replace("</page>", "")).rstrip(),
    "line 36: not valid XML: undefined entity": DUMPS["xml"].replace("Saukko 7", "&e;"),
    "line 9: a page needs <ns> and a numeric <id>": DUMPS["xml"].replace("<id>2<", "<id>two<"),
    "line 60: not valid JSON": DUMPS["cirrus"][:-9],
    "line 61: an action has no document": DUMPS["cirrus"] + '{"index": {}}\n',
    "line 61: expected an action": DUMPS["cirrus"] + '{"text": "a"}\n',
    "line 2: title and text must be strings": cirrus({"text": 7}),
    "line 31: not valid JSON": DUMPS["json"] + "[" * 9000,
    "line 31: a document needs a numeric id": DUMPS["json"] + '{"text": "a"}',
    "line 204: this <doc> has no </doc>": DUMPS["blocks"].removesuffix("</doc>\n"),
    "line 1: this <doc> has no </doc>": DUMPS["blocks"].replace("</doc>\n", "", 1),
    "line 9: not valid UTF-8": DUMPS["blocks"].encode().replace(b"\nEl\xc3\xa4in 2", b"\nEl\xe4in"),
    "cut short or damaged": gzip.compress(DUMPS["xml"].encode())[:-20],
    "line 1: expected a row of 4 values": "INSERT INTO `page_props` VALUES (1,'a','b",
    "line 2: cut short": "INSERT INTO `page_props` VALUES\n(1,'a','b',NULL),\n",
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_dump_is_named_and_the_old_output_stays(
    converted, write, table, tiny_shards, tmp_path, cause
):
    old = write("concepts.jsonl", "old")
    with pytest.raises(IsoglossError, match=re.escape(cause)) as failure:
        converted(write("good", DUMPS["json"]), f"fi={write('dump', BROKEN[cause])}", table)
    assert str(tmp_path / "dump") in str(failure.value)
    assert old.read_text() == "old"
    assert not list(tmp_path.glob(".draft*"))


def test_an_endless_record_is_refused(converted, write, table, tiny_shards, monkeypatch):
    monkeypatch.setattr(shards, "MAX_RECORD_BYTES", 1000)
    with pytest.raises(IsoglossError, match="longer than the limit of 1,000 bytes"):
        converted(write("dump", xml(page(1, "A", "a" * 2000))), table)


def test_the_command_writes_what_train_reads(cli, write, tmp_path):
    dumps = [
        write(f"{lang}wiki.json", cirrus(*({"text": f"{lang}{n} {lang}{n}"} for n in range(8))))
        for lang in ("en", "sv")
    ]
    concepts, model = tmp_path / "concepts.jsonl.xz", tmp_path / "model"
    assert "8 of them in all languages" in cli("wikipedia", *dumps, "-o", concepts).stderr
    cli("train", concepts, "-o", model, "--method", "inverted", "--dim", 8, "--min-count", 1)
    assert "sv3" in cli("translate", model, "en3", "--from", "en", "--to", "sv", "-k", 1).stdout


def test_requests_that_cannot_be_met_are_refused(converted, write, table, page_props):
    pages, search = write("pages", DUMPS["xml"]), write("enwiki.json", cirrus({}))
    refusals = {
        "add the page_props.sql.gz of the fi wiki": ([pages], {}),
        "no file holds fi articles": ([search, table], {}),
        "none of the files holds articles": ([table], {}),
        "cannot tell the language": ([write("nameless", cirrus({}))], {}),
        "en and simple are both in en": ([search, write("simplewiki.json", cirrus({}))], {}),
        "no article is left": ([pages, f"fi={page_props('svwiki', {99: 'Q1'})}"], {}),
        "min_languages is 2": ([search], {"min_languages": 2}),
        "it is the input": ([search], {"output": search.name}),
        "not an ordinary file": ([search], {"output": "."}),
        "cannot write": ([search], {"output": "absent/out.jsonl"}),
        "cannot read": (["absent.xml"], {}),
    }
    for cause, (dumps, options) in refusals.items():
        with pytest.raises(IsoglossError, match=cause):
            converted(*dumps, **options)


def test_workers_write_the_same_bytes_and_pass_on_errors(
    converted, write, table, tiny_shards, tmp_path
):
    dump = write("dump", DUMPS["xml"])
    for threads in (1, 2):
        converted(dump, table, output=f"{threads}.xz", threads=threads)
    assert (tmp_path / "1.xz").read_bytes() == (tmp_path / "2.xz").read_bytes()
    assert lzma.decompress((tmp_path / "2.xz").read_bytes()).count(b"\n") == len(DOCUMENTS)
    with pytest.raises(IsoglossError, match="line 60: not valid JSON"):
        converted(write("cut", DUMPS["cirrus"][:-9]), threads=2)


def test_bzip2_is_read_in_parallel_and_damage_is_noticed(converted, write, table, monkeypatch):
    pytest.importorskip("indexed_bzip2")
    monkeypatch.setattr(shards, "_PARALLEL_BZIP2_BYTES", 0)
    monkeypatch.delattr(shards, "_plain_blocks")
    # The padding puts the cut beyond the head, which is read without the parallel reader.
    content = SAVED["bz2"](DUMPS["cirrus"] + " " * 500_000 + "\n\n")
    assert converted(write("dump.bz2", content), threads=2) == DOCUMENTS
    with pytest.raises(IsoglossError, match=r"cut\.bz2 is cut short or damaged$"):
        converted(write("cut.bz2", content[:-20]), threads=2)


def test_berlin_is_one_concept_in_six_real_dumps(converted, samples, page_props):
    dumps, langs = [], ["de", "en", "es", "fr", "sv", "zh"]
    for lang in langs:
        path = samples / f"minidump-{lang}.xml.bz2"
        pages = ElementTree.fromstring(bz2.decompress(path.read_bytes())).iterfind("{*}page")
        berlin = next(p for p in pages if p.findtext("{*}title") in ("Berlin", "Berlín", "柏林"))
        table = page_props(f"{lang}wiki", {berlin.findtext("{*}id"): "Q64"})
        dumps += [f"{lang}={path}", table]
    found = converted(*dumps, min_languages=6)
    assert [(d["concept"], d["lang"]) for d in found] == [("Q64", lang) for lang in langs]
    assert all(d["title"] in d["text"][:200] for d in found)


def test_a_real_multistream_dump_agrees_with_wikiextractor(converted, samples, page_props):
    index = bz2.decompress(
        (samples / "ltgwiki-pages-articles-multistream-index.txt.bz2").read_bytes()
    )
    pages = [int(line.split(b":")[1]) for line in index.splitlines()]
    table = page_props("ltgwiki", {number: f"Q{number}" for number in pages})
    ours, blocks, lines = (
        {d["title"]: d["text"] for d in converted(samples / f"ltgwiki-{name}.bz2", table)}
        for name in ("pages-articles-multistream.xml", "wikiextractor-doc", "wikiextractor-json")
    )
    assert blocks == lines
    assert len(blocks) == 903 - 22
    assert blocks.keys() <= ours.keys()
    assert len(ours) <= 903
    words = [
        {(title, word) for title, text in texts.items() for word in re.findall(r"\w+", text)}
        for texts in (ours, blocks)
    ]
    assert len(words[0] & words[1]) > 0.99 * len(words[1])


def test_a_real_search_dump_and_a_real_table_are_read(converted, samples, write):
    found = converted(
        samples / "simplewiki-cirrussearch-content.json.gz",
        write("rmwiki.xml", xml(page(799, "Turitg", "ina citad"))),
        *samples.glob("rmwiki-*.sql.gz"),
    )
    concepts = {d["title"]: (d["concept"], d["lang"]) for d in found}
    assert len(concepts) == 4
    assert concepts["Turitg"] == ("Q72", "rm")
    assert concepts["Samba Tehsil"] == ("Q2731787", "en")


def test_a_script_needs_no_main_guard_for_several_processes(write, tmp_path):
    record = '{"index": {"_id": "%d"}}\n{"title": "T", "text": "%s", "wikibase_item": "Q%d"}\n'
    dump = write(
        "svwiki_content.json", "".join(record % (n, "ord " * 999, n) for n in range(1, 400))
    )
    call = f"isogloss.wikipedia({str(dump)!r}, output={str(tmp_path / 'w.jsonl')!r}, threads=2)"
    script = write("script.py", f"import isogloss\nprint({call})\n")
    assert subprocess.check_output([sys.executable, script], text=True) == "{'sv': 399}\n"


@pytest.mark.parametrize(
    ("wiki", "lang"),
    [
        ("nrm", "nrf"),
        ("eml", "egl"),
        ("map_bms", "jv-x-bms"),
        ("roa_tara", "nap-x-tara"),
        ("bh", "bho"),
        ("cbk_zam", "cbk"),
    ],
)
def test_a_wiki_with_a_special_name_gets_its_languages_code(converted, write, wiki, lang):
    record = '{"index": {"_id": "1"}}\n{"title": "T", "text": "ord", "wikibase_item": "Q1"}\n'
    assert converted(write(f"{wiki}wiki_content-20260101-00000.json", record))[0]["lang"] == lang


def test_the_current_content_export_is_read_from_its_folder(converted, write, page_props, tmp_path):
    revision = "<revision><id>9</id><origin>9</origin><text bytes='8'>En hund.</text></revision>"
    page = f"<page><title>Hund</title><ns>0</ns><id>7</id>{revision}</page>"
    xml = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{page}</mediawiki>'
    (tmp_path / "bzip2").mkdir()
    write("bzip2/svwiki-2026-01-01-p1p9.xml.bz2", bz2.compress(xml.encode()))
    write("bzip2/SHA256SUMS", "0 svwiki-2026-01-01-p1p9.xml.bz2\n")
    (found,) = converted(tmp_path / "bzip2", page_props("svwiki", {7: "Q144"}))
    assert found == {"concept": "Q144", "lang": "sv", "title": "Hund", "text": "En hund."}
