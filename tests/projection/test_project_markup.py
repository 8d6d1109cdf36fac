import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import isogloss

TMX = """<?xml version="1.0" encoding="{encoding}"?>
<tmx version="1.4"><header srclang="en"/><body>
<tu tuid="é"><prop type="x">kept</prop><tuv xml:lang="de"><seg>{target}</seg></tuv>
<tuv xml:lang="en-GB"><seg>e1 <bpt i="1">&lt;b></bpt>e2<ept i="1">&lt;/b></ept></seg></tuv></tu>
<tu><tuv xml:lang="en"><seg><hi>e3</hi></seg></tuv><tuv xml:lang="de"><seg>d3<ph/></seg></tuv></tu>
</body></tmx>
"""
XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en" target-language="de" original="a" datatype="html"><body>
<trans-unit id="1"><source><g id="1">e1</g> e2<x id="2"/></source><target>{}</target>
<alt-trans><target>d1 d2</target></alt-trans></trans-unit>
<trans-unit id="2"><source><g id="1">e4</g></source><target/></trans-unit></body></file></xliff>
"""
XLIFF_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en"
trgLang="de"><file id="f"><unit id="1"><segment><source><sc id="1"/>e1<ec startRef="1"/> e2</source>
<target>{}</target></segment></unit></file></xliff>
"""


@pytest.fixture(scope="module")
def tagged(toy_aligner):
    aligner = isogloss.Aligner.load(toy_aligner)

    def project(source, target):
        return isogloss.project([source], [target], langs="en,de", load=aligner, threads=1)[0].text

    return project


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<b>e1</b> e2 <i>e3 e4</i>.", "<i>d3 d4</i>  d2 <b>d1</b>."),
        ('<a href="a>b">e1 <B>e2</B></a> e3', 'd3 <a href="a>b"><B>d2</B> d1</a>'),
        ("e1 e2<br>e3 &amp; <b>e4</b>", "d1 d2<br> d3 &amp; <b>d4</b>"),
        ("<p>e1 e2</p>", "<p>d2 d9 d1!</p>"),
        ("<img src=x>e1 <!-- e9 -->e2", "<img src=x>d1 <!-- e9 -->d2"),
        ("e1 < e2 <0>e3</0>", "<0>d3</0> d1 < d2"),
    ],
)
def test_tags_follow_their_words(tagged, source, expected):
    assert tagged(source, re.sub(r'<[\w/!](?:"[^"]*"|[^>])*>', "", expected)) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("e1 H<sub>2</sub>O e2.", "d2 d1 H<sub>2</sub>O."),
        ("CO<sub>2</sub>", "d1 CO<sub>2</sub>-d2"),
        ("C<i>6</i>H<i>12</i>O<i>6</i> e1", "d1 C<i>6</i>H<i>12</i>O<i>6</i>"),
        ("<b>e1 H<i>2</i>O</b> e2", "d2 <b>H<i>2</i>O d1</b>"),
        ("e1 km<sup>2</sup> e2 m<sup>3</sup>", "m<sup>³</sup> d2 KM<sup>2</sup> d1"),
        ("x<sub>1</sub> e1 x<sup>1</sup>", "x<sub>1</sub> d1 x<sup>1</sup>"),
        ("e1 <u>C</u>afé", "<u>C</u>af&#233; d1"),
        ("e1 e2 e3 CO<x/>2<y/>", "CO<x/>2<y/> d3 d2 d1"),
        ("e1 1<sup>st</sup> e2", "d1 1<sup>er</sup> d2"),
        ("<u>e</u>1 e2", "d2 <u>d1</u>"),
    ],
)
def test_tags_keep_their_place_in_a_word_that_both_sides_have(tagged, source, expected):
    assert tagged(source, re.sub("<[^>]*>", "", expected)) == expected


WORD = st.integers(0, 9).map("e{} ".format) | st.sampled_from(["d", "1"])
SEGMENT = st.recursive(
    WORD | st.just("<x/>"),
    lambda inner: st.tuples(st.sampled_from("abc"), st.lists(inner, max_size=3).map("".join)).map(
        lambda element: "<{0}>{1}</{0}>".format(*element)
    ),
    max_leaves=8,
)


@given(st.lists(SEGMENT, max_size=3), st.lists(st.sampled_from(["d1", " d2 ", "&lt;", " ", "。"])))
def test_every_tag_is_put_back_well_nested_and_no_character_changes(tagged, parts, pieces):
    def parents(segment):
        tree = ElementTree.fromstring(f"<s>{segment}</s>")
        return sorted((node.tag, child.tag) for node in tree.iter() for child in node)

    source, target = "".join(parts) + "e1", "d3 " + "".join(pieces)
    found = tagged(source, target)
    assert re.sub("<[^>]*>", "", found) == target
    assert parents(found) == parents(source)


@pytest.fixture
def rewritten(cli, write, toy_aligner, tmp_path):
    def run(name, content, langs="en,de", **expected):
        command = "project", write(name, content), "--langs", langs, "--load", toy_aligner
        if (printed := cli(*command, **expected)).exit_code:
            return printed.stderr
        cli(*command, "-o", output := tmp_path / f"new-{name}")
        assert output.read_bytes() == printed.stdout_bytes
        return printed.stdout_bytes

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_only_a_memorys_untagged_translations_change(rewritten, encoding):
    def memory(target):
        return TMX.format(encoding=encoding, target=target).replace("\n", "\r\n").encode(encoding)

    expected = memory('<bpt i="1">&lt;b></bpt>d2<ept i="1">&lt;/b></ept> &amp; d1')
    assert rewritten("a.tmx", memory("d2 &amp; d1")) == expected


@pytest.mark.parametrize(
    ("file", "expected"),
    [(XLIFF_1, 'd2 <g id="1">d1</g><x id="2"/>'), (XLIFF_2, 'd2 <sc id="1"/>d1<ec startRef="1"/>')],
)
def test_both_versions_of_xliff(rewritten, file, expected):
    assert rewritten("a.xlf", file.format("d2 d1")).decode() == file.format(expected)
    assert "translates from en" in rewritten("a.xlf", file.format("d2 d1"), "de,en", status=2)
