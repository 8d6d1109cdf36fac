"""Translation memories, by their specifications: which text is paired, and which of it is words."""

import shutil
import subprocess
import tracemalloc
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss import IsoglossError
from isogloss.corpus.pairs import Skipped
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources, stated_languages
from isogloss.text.markup import message_words, without_markup
from isogloss.text.offsets import as_given, offsets
from tests.corpus.test_formats import pairs, rows
from tests.installed import need

SPACES = 'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:mq="MQXliff" xmlns:m="memsource"'


def xliff(*units, head="", target="de"):
    body = "".join(
        unit if unit.startswith("<trans-unit") else f"<trans-unit>{unit}</trans-unit>"
        for unit in units
    )
    file = f'<file source-language="en" target-language="{target}">{head}<body>{body}</body></file>'
    return f'<xliff version="1.2" {SPACES}>{file}</xliff>'


def xliff_2(*units):
    body = "".join(f'<unit id="u{number}">{unit}</unit>' for number, unit in enumerate(units))
    space = "urn:oasis:names:tc:xliff:document:2.0"
    return f'<xliff xmlns="{space}" srcLang="en" trgLang="de"><file>{body}</file></xliff>'


def sides(source, target):
    return f"<source>{source}</source><target>{target}</target>"


def tmx(*units):
    variants = (
        "".join(f'<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>' for lang, text in unit.items())
        for unit in units
    )
    return f"<tmx><body>{''.join(f'<tu>{unit}</tu>' for unit in variants)}</body></tmx>"


def mark(mid, text):
    return f'<mrk mtype="seg" mid="{mid}">{text}</mrk>'


def header(*lines):
    return 'msgid ""\nmsgstr ""\n' + "".join(f'"{line}\\n"\n' for line in lines) + "\n"


TWICE = tmx(*[{"en": "a", "de": "b"}] * 2).replace("<tu>", "<tu {}")


def test_a_single_memory_names_its_languages(write):
    memory = write("a.tmx", tmx({"en-US": "Alone"}, {"en-US": "Dog", "zh-CN": "狗"}))
    settings = CorpusSettings()
    assert stated_languages(memory, settings) == ("en-US", "zh-CN")
    assert stated_languages([memory, memory], settings) is None
    assert stated_languages(f"en,zh={memory}", settings) is None
    assert stated_languages(write("a.tsv", "Dog\t狗"), settings) is None


def test_each_marked_segment_is_a_pair_with_its_id_file_and_state(write):
    marks = f"{mark(1, 'Stop.')} {mark(2, 'Wait here.')}"
    source = f"<source>Stop. Wait here.</source><seg-source>{marks}</seg-source>"
    unit = (
        f'<trans-unit id="7">{source}<target state="final">{mark(1, "Halt.")}</target></trans-unit>'
    )
    first, second = rows(path := write("a.xlf", xliff(unit)), langs="de,en")
    assert (first, second) == (("Halt.", "Stop."), Skipped("untranslated"))
    assert (first.origin[:3], second.origin.id) == ((str(path), "7/1", "final"), "7/2")
    assert pairs(write("a.xlf", xliff(f"{source}<target>Halt. Warte.</target>"))) == [
        ("Stop. Wait here.", "Halt. Warte.")
    ]


def test_tracked_changes_are_accepted_on_either_side(read):
    changed = 'das <mrk mtype="x-sdl-deleted">Fahrzeug</mrk><mrk mtype="x-sdl-added">Auto</mrk>'
    assert read("a.sdlxliff", xliff(sides(changed, changed))) == [("das Auto", "das Auto")]


@pytest.mark.parametrize(
    ("attribute", "confirmed", "unconfirmed"),
    [
        (
            "conf",
            "Translated ApprovedTranslation ApprovedSignOff",
            "Draft RejectedTranslation RejectedSignOff",
        ),
        (
            "mq:status",
            "ManuallyConfirmed Reviewer1Confirmed Proofread",
            "PartiallyEdited PreTranslated MachineTranslated AssembledFromFragments Rejected",
        ),
        ("m:confirmed", "1", "0"),
        ("state-qualifier", "exact-match", "mt-suggestion fuzzy-match rejected-grammar"),
    ],
)
def test_only_confirmed_translations_are_read(write, attribute, confirmed, unconfirmed):
    def unit(status):
        said = f'{attribute}="{status}"'
        if attribute == "conf":
            text = f"<seg-source>{mark(1, 'a')}</seg-source><target>{mark(1, status)}</target>"
            return f'{text}<sdl:seg-defs><sdl:seg id="1" {said}/></sdl:seg-defs>'
        return f"<trans-unit {said}><source>a</source><target {said}>{status}</target></trans-unit>"

    found = rows(write("a.xlf", xliff(*map(unit, f"{confirmed} {unconfirmed}".split()))))
    assert found == [("a", status) for status in confirmed.split()] + [Skipped("fuzzy")] * len(
        unconfirmed.split()
    )


def test_no_state_is_the_initial_state_unless_a_file_gives_none(write):
    def states(*said):
        return rows(
            write(
                "a.xlf",
                xliff_2(*(f"<segment {state}>{sides('a', 'b')}</segment>" for state in said)),
            )
        )

    assert states("", 'state="initial"', 'state="final"') == [Skipped("fuzzy")] * 2 + [("a", "b")]
    assert states("", "") == [("a", "b")] * 2


BUSES = {"pt-PT": "autocarro", "pt-BR": "ônibus"}


@pytest.mark.parametrize("ending", ["tmx", "xlf"])
def test_a_variant_that_was_named_is_the_only_one_read(write, ending):
    files = "".join(xliff(sides("bus", text), target=code) for code, text in BUSES.items())
    both = files.replace(f'</xliff><xliff version="1.2" {SPACES}>', "")
    path = write(
        f"a.{ending}",
        both if ending == "xlf" else tmx(*({"en": "bus", k: v} for k, v in BUSES.items())),
    )
    assert rows(path, langs="en,pt-BR") == [Skipped("in other languages"), ("bus", "ônibus")]
    with pytest.raises(IsoglossError, match="has pt-PT, pt-BR; name one"):
        rows(path, langs="en,pt")


@pytest.mark.parametrize(
    ("lang", "right", "other"),
    [
        ("sr-Latn", "sr-Latn", "sr-Cyrl"),
        ("sr-Latn", "sr_latn_RS", "sr-Cyrl-RS"),
        ("zh-TW", "zh-Hant", "zh-Hans"),
        ("zh-tw", "zh-Hant", "zh-Hans"),
        ("PT_br", "pt-BR", "pt-PT"),
        ("he", "iw", "yi"),
        ("in", "id-ID", "ms"),
    ],
)
def test_scripts_are_told_apart_and_withdrawn_codes_stand_for_their_successors(
    write, lang, right, other
):
    path = write("a.tmx", tmx({"en": "a", other: "wrong"}, {"en": "a", right: "right"}))
    assert pairs(path, langs=f"en,{lang}") == [("a", "right")]


def test_variants_in_different_files_are_pointed_out(write, warnings_of):
    paths = [
        write(f"{code}.po", header(f"Language: {code}") + f'msgid "bus"\nmsgstr "{text}"')
        for code, text in BUSES.items()
    ]
    assert len(pairs(*paths, langs="en,pt")) == 2
    assert "has pt-BR where" in warnings_of()[0]


@pytest.mark.parametrize(
    ("inline", "words"),
    [
        ("one<ut>&lt;br/&gt;</ut>two", "one two"),
        ('one<it pos="begin">&lt;p&gt;</it>two', "one two"),
        ('a<bpt i="1">&lt;li&gt;</bpt>one<ept i="1">&lt;/li&gt;</ept>two', "a one two"),
        ('<bpt i="1" type="x-cell"/>one<ept i="1"/>two', "one two"),
        ('<bpt i="1">&lt;b&gt;</bpt>F<ept i="1">&lt;/b&gt;</ept>ile', "File"),
        ('<g id="1" ctype="x-html-li">one</g><g id="2" ctype="bold">t</g>wo', "one two"),
        ('Siehe <ph>&lt;img alt="<sub>rotes Haus</sub>"&gt;</ph>', "Siehe rotes Haus"),
        ("caf<ph>&amp;eacute;</ph>", "café"),
    ],
)
def test_inline_codes(read, inline, words):
    assert read("a.tmx", tmx({"en": "a", "de": inline})) == [("a", words)]
    assert read("a.xlf", xliff(sides("a", inline))) == [("a", words)]


def test_the_inline_codes_of_xliff_2(read):
    data = '<originalData><data id="d">&lt;td&gt;</data></originalData>'
    text = sides(
        'one<cp hex="000B"/>two<cp hex="00e9"/>',
        'a<pc id="1" dataRefStart="d">b</pc><pc id="2">c</pc>d',
    )
    assert read("a.xlf", xliff_2(f"{data}<segment>{text}</segment>")) == [("one twoé", "a b cd")]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("{n, plural, one {book} other {books}} left", "x", ("book books left", "x")),
        (
            "{g, select, f {she has {n, plural, offset:1 =0 {none} other {# of {n}}}} other {he}}",
            "x",
            ("she has none of he", "x"),
        ),
        (
            "the {n, selectordinal, one {first} other {next}} file{n, plural, one {} other {s}}",
            "x",
            ("the first next file files", "x"),
        ),
        ("{0,choice,0#no files|1#one file}", "x", ("no files one file", "x")),
        ("100% done", "%100 bitti", ("100 done", "100 bitti")),
        ("%1 of 1", "%1 / 1", ("of 1", "1")),
        ("if x<y and y>z", "a<b ve c>d", ("if x y and y z", "a b ve c d")),
        ("don''t %(name)s %{n} %NAME%", "<yok>", ("don't", "yok")),
    ],
)
def test_the_syntax_of_a_message_is_no_word(read, source, target, expected):
    assert read("a.po", f'msgid "{source}"\nmsgstr "{target}"', "en,tr") == [expected]


ARABIC = "nplurals=6; plural=n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : 4;"
BOOKS = 'msgid "one book"\nmsgid_plural "books"\n' + "".join(
    f'msgstr[{n}] "f{n}"\n' for n in range(3)
)
FORMS = [("one book", "f0"), ("books", "f1"), ("books", "f2")]
CATALOGUES = {
    "singular": (
        header(f"Plural-Forms: {ARABIC}") + BOOKS,
        [("books", "f0"), ("one book", "f1"), ("books", "f2")],
    ),
    "template": (header("Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;") + BOOKS, FORMS),
    "headless": (BOOKS, FORMS),
    "obsolete": (
        '#, fuzzy\n#~ msgid "old"\n#~ msgstr "alt"\n\nmsgid "dog"\nmsgstr "Hund"\n',
        [("dog", "Hund")],
    ),
    "domain": ('domain "app"\nmsgid"dog" msgstr "Hu" "n\\\nd" # a note\n', [("dog", "Hund")]),
    "escapes": ('msgid "door"\nmsgstr "T\\303\\274r\\t\\xc3\\xa4"\n', [("door", "Tür ä")]),
    **{
        charset: (
            (
                header(f"Content-Type: text/plain; charset={charset}")
                + f'msgid "door"\nmsgstr "{text}"\n'
            ).encode(charset),
            [("door", text)],
        )
        for charset, text in (("ISO-8859-1", "grüne Tür"), ("KOI8-R", "дверь"), ("SHIFT_JIS", "表"))
    },
}


@pytest.mark.parametrize("name", CATALOGUES)
def test_what_msgfmt_takes_is_read(write, name, warnings_of):
    text, expected = CATALOGUES[name]
    path = write("a.po", text)
    assert rows(path) == expected
    assert warnings_of() == []
    need("gettext", shutil.which("msgfmt"))
    subprocess.run(["msgfmt", path.name], cwd=path.parent, check=True)


def for_review(path):
    (source,) = open_sources(path, "en,de", CorpusSettings(), for_review=True)
    return list(source.rows)


def test_a_review_reads_drafts_as_they_were_written(write):
    target = '<target state="needs-review-l10n"><ph id="1">%s</ph> <g id="2">Hunde</g></target>'
    (row,) = for_review(write("a.xlf", xliff(f"<source>%s dogs</source>{target}")))
    assert (row, row.origin.is_draft) == (("dogs", "Hunde"), True)
    assert list(map(as_given, row)) == ["%s dogs", "%s <2>Hunde</2>"]
    assert offsets(["Hunde"], row[1]) == [(6, 11)]


def test_each_plural_form_is_described(write):
    path = write("a.po", header(f"Plural-Forms: {ARABIC}") + "#, fuzzy, c-format\n" + BOOKS)
    assert rows(path) == [Skipped("fuzzy")]
    origins = [row.origin for row in for_review(path)]
    assert [origin.other_source for origin in origins] == ["one book", "books", "one book"]
    assert all(origin.is_for_one_number and origin.flags == ("c-format",) for origin in origins)
    path = write("b.po", BOOKS)
    assert [row.origin.is_for_one_number for row in rows(path)][:2] == [True, False]


@pytest.mark.parametrize(
    ("name", "text", "keys"),
    [
        ("a.po", 'msgctxt "x" msgid "a" msgstr "b" msgctxt "y" msgid "a" msgstr "b"', 2),
        ("a.xlf", xliff(sides("a", "b"), sides("a", "b")), 2),
        ("a.tmx", TWICE.format('tuid="1">', 'tuid="2">'), 0),
        ("a.tmx", TWICE.format('tuid="menu">', '><prop type="x-Context">7</prop>'), 2),
    ],
)
def test_what_a_program_looks_up_has_a_key(write, name, text, keys):
    assert len({row.origin.key for row in rows(write(name, text))} - {""}) == keys


@pytest.mark.parametrize("kind", [pd.DataFrame, dict])
def test_columns_of_three_languages_are_two_corpora(kind):
    columns = kind({"en": ["dog"], "de": ["Hund"], "fr": ["chien"]})
    sources = open_sources(columns, None, CorpusSettings())
    assert {source.langs: list(source.rows) for source in sources} == {
        ("en", "de"): [("dog", "Hund")],
        ("en", "fr"): [("dog", "chien")],
    }


def test_a_language_is_one_in_either_case():
    corpus = {"en,de": [("a", "b")], "EN,fr": [("a", "c")]}
    assert {source.langs[0] for source in open_sources(corpus, None, CorpusSettings())} == {"en"}


def test_a_named_encoding_overrules_the_header(write, warnings_of):
    path = write(
        "a.po", header("Content-Type: text/plain; charset=ISO-8859-1") + 'msgid "a"\nmsgstr "Tür"'
    )
    assert (rows(path, encoding="utf-8"), warnings_of()) == ([("a", "Tür")], [])
    assert rows(path) != [("a", "Tür")] and "looks like UTF-8" in warnings_of()[0]


def test_an_embedded_original_is_passed_over_in_bounded_memory(write):
    head = f"<header><skl><internal-file>{'QUJD' * 4_300_000}</internal-file></skl></header>"
    path = write("a.xlf", xliff(sides("dog", "Hund"), head=head))
    rows(write("b.xlf", xliff(sides("dog", "Hund"))))
    tracemalloc.start()
    assert rows(path) == [("dog", "Hund")]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000_000


SYNTAX = [
    *"{}<>/%&;#'\"=$_|,\\\n a1é",
    "{n, plural,",
    "{0,choice,",
    "other {",
    "<b>",
    "&amp;",
    "&#",
    "msgid",
    "msgstr",
    "[0]",
    "#~",
    "#, fuzzy",
]
soups = st.lists(st.sampled_from(SYNTAX), max_size=20).map("".join)


@given(soups, soups)
def test_any_message_keeps_its_words_in_order(text, other):
    for plain in (message_words(text, other), without_markup(text, other)):
        assert as_given(plain) == text
        assert all(0 <= start < end <= len(text) for start, end in offsets(plain.split(), plain))


@pytest.mark.parametrize("name", ["a.po", "a.tmx", "a.xlf", "a.csv", "a.tsv", "a.jsonl", "a.zip"])
@given(
    st.binary(max_size=40) | soups.map(str.encode),
    st.sampled_from([b"", b'msgid ""\nmsgstr "', b"<tmx>", b"\xff\xfe"]),
)
def test_any_bytes_raise_nothing_but_the_one_error(tmp_path_factory, name, data, opening):
    (path := tmp_path_factory.getbasetemp() / name).write_bytes(opening + data)
    with suppress(IsoglossError):
        assert all(isinstance(side, str) for pair in pairs(path) for side in pair)
