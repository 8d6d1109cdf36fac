import bz2
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss.corpus.wikipedia.wikitext import plain_text

MARKUP = {
    "'''Otters''' are ''wet''.": "Otters are wet.",
    "l'''Odyssée'' et l''''Énéide'''": "l'Odyssée et l'Énéide",
    "'''A'''lpha '''B'''eta": "Alpha Beta",
    "[[otter]]s and [[Lutra lutra|their kin]]": "otters and their kin",
    "[[Alien: Resurrection]], [[:Category:Otters]]": "Alien: Resurrection, Category:Otters",
    "a[[File:O.jpg|thumb|An [[otter]], [http://example.org seen]]] b": "a b",
    "a[[ kategorie : Otter|O]][[分類:水獺]][[de:Otter]][[Tiedosto:Saukko.JPG|x]]": "a",
    "a{{box|b={{c|{{{1|}}}}}|d=[[e]]\n}} f": "a f",
    "Otter ({{IPA|x}}; {{audio}}) swims": "Otter swims",
    "a {{unclosed b": "a unclosed b",
    "a<ref name=x/> b<REF name='y'>{{cite}} c</ref > d": "a b d",
    "a<ref>never closed": "anever closed",
    "a<!-- {{ <ref> -->b<!-- to the end": "ab",
    "<math>\\frac{{a}}{b}</math>x <gallery>\nA.png|c\n</gallery>": "x",
    "<nowiki>[[a]] {{b}}</nowiki>": "[[a]] {{b}}",
    "H<sub>2</sub>O<br/>ice, 1 < x <y": "H2O ice, 1 < x <y",
    "a\n:{| class=x\n|-\n| b\n{|\n| c\n|}\nd\n|}\ne": "a\ne",
    "a\n{| class=x\n! b\n| c\n{{end}}\nd": "a\nd",
    "== Diet ==\n* fish\n#: crabs\n----\n__NOTOC__": "Diet\nfish\ncrabs",
    "[https://example.org/a?b=c site][//example.org] at http://example.org/x now": "site at now",
    "5&nbsp;km &amp; &#x4E2D; R&copy &lt;b&gt;": "5 km & 中 R&copy <b>",
}
VARIANTS = {
    "-{水獺}-和-{R|zh-cn:甲}-": "水獺和zh-cn:甲",
    "水-{}-獭": "水獭",
    "-{zh-tw:軟體; zh-cn:软件;}-": "软件",
    "-{zh-cn:甲;zh-hans:乙}-": "乙",
    "-{zh-hk:甲;zh-tw:乙}-": "甲",
    "-{A|zh-hant:滑鼠;zh-sg:鼠标}-": "鼠标",
    "甲-{H|zh-cn:乙;zh-tw:丙}--{T|丁}--{-|zh-cn:戊}--{D|zh-cn:己}--{N|zh-cn}-": "甲",
    "-{甲=>zh-tw:乙;甲=>zh-cn:丙}-": "丙",
    "-{zh-hans;zh-hant|甲}-": "甲",
    "-{zh-tw:甲;zh-cn:乙-{丙}-;丁}-": "乙丙;丁",
    "-{zh-tw:[[甲|乙]];zh-cn:[[丙|丁]]{{注|a;b}}}-": "丁",
    "[[甲|-{R|乙}-]]": "乙",
    "1990-{{今年}}年": "1990-年",
}


@pytest.mark.parametrize(("wikitext", "expected"), (MARKUP | VARIANTS).items())
def test_markup_is_removed(wikitext, expected):
    assert plain_text(wikitext) == expected


PIECES = [*"{}[]|'=<>\n ", "{{", "}}", "[[", "]]", "-{", "}-", "{|", "|}", "<ref>", "</ref>", "a"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_broken_markup_spares_the_paragraph_before_it(markup):
    assert plain_text(f"Otters swim.\n{markup}").split("\n")[0] == "Otters swim."


@pytest.mark.parametrize("opening", ["{{", "[[", "-{a", "<ref>", "<ref ", "\n{|", "[//a ", "l'''a"])
def test_a_page_full_of_unclosed_markup_is_read_to_its_end(opening):
    assert plain_text(opening * 100_000 + "\nend").endswith("end")


def wikitexts(dump):
    with bz2.open(dump) as file:
        pages = ElementTree.parse(file).iterfind("{*}page[{*}ns='0']")
    return [page.findtext("{*}revision/{*}text") for page in pages]


@pytest.mark.parametrize("name", ["minidump-en", "minidump-zh", "zhwiki-pages-articles-head"])
def test_real_pages_keep_no_markup(samples, name):
    text = "\n".join(map(plain_text, wikitexts(samples / f"{name}.xml.bz2")))
    assert len(text) > 5000
    assert not re.findall(r"\{\{|\}\}|\[\[|\]\]|-\{|\}-|zh-[a-z]+:|</?ref|''|&\w+;|thumb\|", text)


@pytest.mark.parametrize("lang", ["de", "es", "sv"])
def test_real_pages_have_the_words_that_mwparserfromhell_finds(samples, lang):
    parser = pytest.importorskip("mwparserfromhell")
    wikitext = wikitexts(samples / f"minidump-{lang}.xml.bz2")[0]
    tree = parser.parse(wikitext)
    for tag in tree.filter_tags(matches=lambda tag: tag.tag in ("ref", "table", "gallery")):
        tag.contents = ""
    for link in tree.filter_wikilinks(matches=lambda link: ":" in link.title):
        link.text = ""
    ours, theirs = (
        Counter(re.findall(r"\w+", text)) for text in (plain_text(wikitext), tree.strip_code())
    )
    assert (ours & theirs).total() > 0.98 * (ours | theirs).total()
