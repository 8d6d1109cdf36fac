import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import isogloss
from benchmarks.scoring import entities_of, f1
from isogloss.projection.placing import Placer
from tests.toy import toy_pairs

TAGGED = "-DOCSTART- O\n\ne1 O\ne2 B-PER\ne3 I-PER\ne4 B-LOC\n\n# O\ne5 S-ORG\n"
TOKENS = "d4\nd1\nd2\nd3\n\n\n#\nd5\n"
PROJECTED = "d4\tB-LOC\nd1\tO\nd2\tB-PER\nd3\tI-PER\n\n\n#\tO\nd5\tB-ORG\n"


@pytest.fixture
def project(cli, write, toy_aligner):
    def run(source, target, ending="txt", **expected):
        files = write(f"source.{ending}", source), write(f"target.{ending}", target)
        return cli("project", *files, "--langs", "en,de", "--load", toy_aligner, **expected)

    return run


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(" ", "\t").removesuffix("\n"),
    ],
)
def test_tags_go_to_the_targets_own_tokens_and_breaks(project, saved):
    assert project(saved(TAGGED), saved(TOKENS)).stdout == PROJECTED


def test_the_targets_old_tags_are_replaced_and_sentences_are_split(project):
    assert project(TAGGED, PROJECTED.replace("PER", "X")).stdout == PROJECTED
    assert project(TAGGED, "d4 d1 d2 d3\n# d5\n").stdout.split() == PROJECTED.split()


def test_records_keep_their_fields_and_count_characters_of_the_raw_text(project):
    spans = [{"start": 4, "end": 9, "label": "A"}, [7.0, 9.0, "B"], [10, 13, "C"]]
    source = json.dumps({"text": "e1, e2 e3 e50", "spans": spans})
    result = project(source, json.dumps({"id": 7, "text": "😀  d2 d3, d1"}), "jsonl")
    record = json.loads(result.stdout)
    found = [(span["start"], span["end"], span["label"], span["text"]) for span in record["spans"]]
    assert (record["id"], found) == (7, [(3, 8, "A", "d2 d3"), (6, 8, "B", "d3")])
    assert "found no place: 1 ('e50' in text 1)" in result.stderr


@pytest.mark.parametrize(("width", "is_named"), [(1, False), (2, True)])
def test_offsets_in_utf16_are_named_and_read_so_throughout_the_file(project, width, is_named):
    # The second record's offsets fit a word either way, and the third's run past its characters.
    texts = {"😀 e1 e2": 1, "😀😀😀 e1 e2": 3, "e2 😀😀 e1": 2}
    starts = {text: text.index("e1") + emoji * (width - 1) for text, emoji in texts.items()}
    records = [{"text": text, "label": [[start, start + 2, "A"]]} for text, start in starts.items()]
    result = project("\n".join(map(json.dumps, records)), "😀 d2 d1\n" * 3)
    spans = [span for line in result.stdout.splitlines() for span in json.loads(line)["spans"]]
    assert [(span["start"], span["text"]) for span in spans] == [(5, "d1")] * 3
    assert ("UTF-16" in result.stderr) == is_named


def test_an_offset_that_takes_in_spaces_does_not_fit_a_word(project):
    result = project(json.dumps({"text": "😀😀 e1 e e2", "label": [[5, 7, "A"]]}), "d2 d1\n")
    assert [span["text"] for span in json.loads(result.stdout)["spans"]] == ["d1"]


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (TAGGED, "d1\n", "has 2 texts but"),
        ("e1 O\ne2 O\ne3 PERSON\n", "d1\n", "line 1: 'PERSON' is no tag"),
        ('{"text": "e1", "spans": [[0, 9, "A"]]}', "d1", "line 1: the span 0 to 9 is not within"),
        ('{"text": "e1", "spans": [{"from": 0}]}', "d1", "expected a span's start, end and label"),
        ('{"words": ["e1"]}', "d1", 'a record with a "text"'),
        ("", "", "no text has words"),
    ],
)
def test_bad_input_is_named(project, source, target, message):
    assert message in project(source, target, status=2).stderr


def test_python_takes_lists_and_learns_from_a_corpus():
    source = [[("e7", "B-X"), ("e8", "O")]]
    (found,) = isogloss.project(source, [["d8", "d7"]], langs="en,de", corpus=toy_pairs(300))
    assert (found.tags, found.unplaced) == (["O", "B-X"], [])
    assert found.spans[0].confidence > 0.8


def test_a_dictionary_may_be_data_and_a_corpus_s_codes_ignore_case():
    given = {"corpus": {"EN,DE": toy_pairs(300)}, "dictionary": {"e7": "d7"}}
    (found,) = isogloss.project(["<b>e7</b> e8"], ["d8 d7"], langs="en,de", **given)
    assert found.text == "d8 <b>d7</b>"


def test_a_stray_link_does_not_stretch_a_span():
    links = np.eye(6, dtype=np.float32)
    links[1, 5] = 0.6
    placed = Placer(links, "abcdef", "abcdef").place((0, 2), np.ones(6, bool))
    assert placed[:2] == (0, 2)


@given(st.integers(0, 10**6), st.lists(st.tuples(st.integers(0, 7), st.integers(1, 4)), max_size=6))
def test_spans_never_cross(seed, runs):
    links = np.random.default_rng(seed).random((12, 9), np.float32) ** 5
    spans = [(start, start + length) for start, length in runs]
    found = filter(None, Placer(links, "a" * 12, "b" * 9).place_nested(spans, 0))
    for (a, b, _), (c, d, _) in combinations(found, 2):
        assert not (a < c < b < d or c < a < d < b)


def test_entities_reach_real_translations_with_no_other_text(cli, data):
    source, target = (data / f"spans/europarl.{lang}.conll" for lang in ("en", "es"))
    found = cli("project", source, target, "--langs", "en,es").stdout.splitlines()
    assert f1(entities_of(found), entities_of(target.read_text("utf-8").splitlines())) > 0.85
