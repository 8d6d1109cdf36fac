"""Parallel text beyond plain tables. Memories are written by translate-toolkit."""

import csv
import gzip
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from translate.storage import po, tmx, xliff

from isogloss import IsoglossError
from isogloss.corpus.pairs import Skipped
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from isogloss.text.markup import message_words

PAIRS = [('Say "yes", please', "Sag „ja“; bitte"), ("a < b & c", "Größe"), ("One, two", "Eins")]


def rows(*paths, langs="en,de", **options):
    sources = open_sources(list(paths), langs, CorpusSettings(**options))
    return [row for source in sources for row in source.rows]


def pairs(*paths, **options):
    return [row for row in rows(*paths, **options) if not isinstance(row, Skipped)]


def as_csv(table, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(table)
    return text.getvalue()


def as_tmx(table):
    store = tmx.tmxfile()
    for english, german in table:
        store.addtranslation(english, "en-US", german, "de-DE")
    return bytes(store)


def as_catalogue(kind, table):
    store = kind()
    store.settargetlanguage("de")
    for number, (english, german) in enumerate(table):
        unit = store.addsourceunit(english)
        unit.target = german
        if kind is po.pofile:
            unit.setcontext(str(number))
    return bytes(store)


def as_zip(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def as_opus(table):
    english, german = ("\n".join(side) + "\n" for side in zip(*table, strict=True))
    others = {"README": "x", "Books.de-en.ids": "1", "__MACOSX/._Books.de-en.de": "x"}
    return as_zip({"Books.de-en.de": german, "Books.de-en.en": english, **others})


WRITERS = {
    "a.csv": lambda table: as_csv([("en", "de"), *table]),
    "excel.csv": lambda table: (
        "\ufeffsep=;\r\n" + as_csv([("Id", "English", "Deutsch"), *((1, *p) for p in table)], ";")
    ),
    "titled.csv": lambda table: (
        "Texts, 2024\n\n" + as_csv([("de", "en"), *(p[::-1] for p in table)], ";")
    ),
    "a.jsonl": lambda table: "".join(json.dumps({"de": b, "en": a}) + "\n" for a, b in table),
    "hub.json": lambda table: "\n".join(
        json.dumps({"id": 1, "translation": {"en": a, "de-DE": b}}) for a, b in table
    ),
    "a.tmx": as_tmx,
    "a.tmx.gz": lambda table: gzip.compress(as_tmx(table)),
    "utf16.tmx": lambda table: as_tmx(table).decode().replace("UTF-8", "UTF-16").encode("utf-16"),
    "a.po": lambda table: as_catalogue(po.pofile, table),
    "a.xlf": lambda table: as_catalogue(xliff.xlifffile, table),
    "opus.zip": as_opus,
    "memory.zip": lambda table: as_zip({"in/a.tmx": as_tmx(table)}),
}
# In a message, two apostrophes stand for one.
WORDS = st.text("ab,;\"'\\#ß河", min_size=1).filter(lambda word: "''" not in word)
SENTENCES = st.lists(WORDS, min_size=1, max_size=4).map(" ".join)


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_pairs_in_either_order(write, name):
    path = write(name, WRITERS[name](PAIRS))
    assert pairs(path) == PAIRS
    assert pairs(path, langs="de,en") == [pair[::-1] for pair in PAIRS]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.tmx", "a.po", "a.xlf", "opus.zip"])
@given(table=st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=5))
def test_what_is_written_is_read(tmp_path_factory, name, table):
    content, path = WRITERS[name](table), tmp_path_factory.getbasetemp() / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    assert pairs(path) == table


@pytest.mark.parametrize("name", WRITERS)
@given(data=st.data())
def test_a_mangled_file_is_read_or_refused_by_name(tmp_path_factory, name, data):
    content = WRITERS[name](PAIRS)
    content = bytearray(content if isinstance(content, bytes) else content.encode())
    start = data.draw(st.integers(0, len(content)))
    content[start : start + data.draw(st.integers(0, 9))] = data.draw(st.binary(max_size=4))
    (path := tmp_path_factory.getbasetemp() / name).write_bytes(content)
    try:
        assert all(isinstance(side, str) for pair in pairs(path) for side in pair)
    except IsoglossError as error:
        assert name in str(error)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("_Open %s", "%1$s Ö_ffnen", ("Open", "Öffnen")),
        ("Save &As {0}", "名前を付けて保存(&A) ${name}", ("Save As", "名前を付けて保存")),
        ("<b>F</b>ile<br/>%(count)05d", "%PRODUCTNAME ~Datei %2", ("File", "Datei")),
        ("set file_id for R&D", "file_id für F&E", ("set file_id for R&D", "file_id für F&E")),
        ("50% of Tom &amp; Jerry", "100%ig", ("50% of Tom & Jerry", "100%ig")),
    ],
)
def test_tags_placeholders_and_shortcuts_are_not_words(source, target, expected):
    assert (message_words(source, target), message_words(target, source)) == expected


def test_po_pairs_plurals_and_counts_what_it_skips(write):
    text = r"""msgid ""
msgstr ""
"PO-Revision-Date: last Tuesday\n"
"Language: ru\n"
"Plural-Forms: nplurals=3; plural=(n==1 ? 0 : n<5 ? 1 : 2);\n"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d файл"
msgstr[1] "%d файла"
msgstr[2] "%d файлов"

#, fuzzy, c-format
msgid "Open"
msgstr "Закрыть"

msgid "New"
msgstr ""

#~ msgid "Old"
#~ msgstr "Старый"
"""
    forms = [("file", "файл"), ("files", "файла"), ("files", "файлов")]
    assert rows(write("a.po", text), langs="en,ru") == [
        *forms,
        Skipped("fuzzy"),
        Skipped("untranslated"),
    ]
    with pytest.raises(IsoglossError, match="translates into ru, but the languages are en,de"):
        rows(write("a.po", text))


def test_inline_codes_are_dropped_and_their_text_kept(write):
    segment = "<seg>A <bpt>{\\b </bpt>bold<ept>}</ept><ph>&lt;br&gt;</ph><hi>word</hi></seg>"
    unit = f'<tu><tuv xml:lang="EN">{segment}</tuv><tuv lang="de"><seg>Wort</seg></tuv></tu>'
    memory = f'<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><body>{unit}<tu/></body></tmx>'
    assert rows(write("a.tmx", memory)) == [("A bold word", "Wort"), Skipped("untranslated")]
    with pytest.raises(IsoglossError, match="no unit has both en and fr; name two of EN, de"):
        rows(write("a.tmx", memory), langs="en,fr")


def test_xliff_2_and_its_states(write):
    text = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="de" trgLang="en"><file>
    <unit><segment state="final"><source>Ein <pc>Hund</pc></source>
    <target>A<ph/>dog</target></segment>
    <segment state="initial"><source>a</source><target>b</target></segment></unit>
    <unit translate="no"><segment><source>a</source><target>a</target></segment></unit>
    </file></xliff>"""
    assert rows(write("a.xlf", text)) == [
        ("A dog", "Ein Hund"),
        Skipped("fuzzy"),
        Skipped("not to be translated"),
    ]


@pytest.mark.parametrize("ending", ["txt", "tsv"])
def test_verses_are_joined_by_id_whatever_their_order(write, ending, caplog):
    english = write(f"a.{ending}", "# KJV\nGen 1:1\tone\nGen 1:2\ttwo\nGen 1:3\tthree\n")
    german = write(f"b.{ending}", "Gen 1:3\tdrei\r\nGen 1:1\teins\r\nGen 9:9\tneun\r\n")
    assert pairs(english, german) == [("one", "eins"), ("three", "drei")]
    assert "the other file lacks): 1" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\ta\n1\tb\n", "line 2: the id '1' comes a second time"),
        ("1\ta\tnote\n", "line 1: more columns"),
        ("1;a\n", "has an id and a tab on its lines, but"),
        ("2\ta\n", "has none of the ids"),
    ],
)
def test_verses_that_do_not_match_are_refused(write, text, message):
    with pytest.raises(IsoglossError, match=message):
        pairs(write("a.en", "1\tone\n"), write("a.de", text))


def test_an_opus_archive_names_its_own_languages(write):
    (source,) = open_sources(write("opus.zip", as_opus(PAIRS)), None, CorpusSettings())
    assert source.langs == ("de", "en")


def test_repeats_can_be_dropped_across_files(write):
    paths = write("a.tsv", "a b\tc\nd\te\n"), write("b.csv", "a  b,c\nd,f\n")
    assert pairs(*paths, drop_repeats=True) == [("a b", "c"), ("d", "e"), ("d", "f")]


BOMB = '<!DOCTYPE tmx [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><tmx>&b;</tmx>'


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tmx", lambda: BOMB, "declares XML entities"),
        ("a.xlf", lambda: "<html/>", "begins with <html>, not <xliff>"),
        ("a.zip", lambda: as_zip({"a.en": "a" * 10**8, "a.de": "b"}), "longer than the limit"),
        ("a.zip", lambda: as_zip({"a.en": "a", "a.fr": "b"}), r"one file \*.en and \*.de"),
        ("a.zip", lambda: as_opus(PAIRS)[:-30], "cut short"),
        ("a.jsonl", lambda: "[" * 10**6, "too deeply nested"),
        ("a.jsonl", lambda: '{"left": "a", "right": "b"}', "line 1: .*pick two with columns="),
        ("a.csv", lambda: 'a,b\n"c,d\ne,f\n', "line 2: badly quoted"),
        ("a.csv", lambda: "a,b\nc,d\nYes, sir,Jawohl\n", "line 3: 3 columns"),
        ("a.po", lambda: 'msgid "a"\nmsgstr "b"\nwhat\n', "line 3: not a line of a PO file"),
        ("a.po", lambda: 'msgid "a"\nmsgstr "Hund\n', "line 2: a string lacks its closing"),
        ("a.xlsx", lambda: "PK", "is damaged or is not XLSX"),
    ],
)
def test_broken_and_oversized_files_are_refused_by_name(write, name, content, message):
    with pytest.raises(IsoglossError, match=message):
        rows(write(name, content()))
