"""The benchmarks' own measures, beside scorers that share no code with them."""

import random

import pytest

from benchmarks import corpora, gold_links, scoring
from benchmarks.harness import lines_of, rows_of


@pytest.fixture(scope="module")
def peer(scorer):
    return scorer("scores")


@pytest.mark.parametrize(("lang", "name"), [("zh", "wmt21-22"), ("fr", "europarl")])
def test_tokens(yardstick, lang, name):
    for row in rows_of(f"parallel/en-{lang}/{name}.tsv")[:500]:
        for text, code in zip(row, ("en", lang), strict=True):
            assert corpora.words_of(text, code) == yardstick.tokens(text, code)


def test_links(peer):
    gold = gold_links.xl_wa("es", test=True)
    found = [{(i, j + (i % 4 == 0)) for i, j in own} for own in gold.sure]
    expected = peer.link_scores(
        *([" ".join(f"{i}-{j}" for i, j in own) for own in side] for side in (gold.sure, found))
    )
    assert gold.aer(found) == pytest.approx(expected["aer"])
    assert scoring.group_recall(found, gold.sure) == pytest.approx(expected["group_recall"])


def test_entities(peer, data, write):
    draw, gold = random.Random(0), lines_of("spans/europarl.de.conll")
    found = [own if not own or draw.random() > 0.05 else "x\tI-ORG" for own in gold]
    files = write("found.conll", "\n".join(found)), data / "spans/europarl.de.conll"
    expected = peer.overlap(*map(peer.entities, files))["f1"]
    assert scoring.f1(*map(scoring.entities_of, (found, gold))) == pytest.approx(expected)


def test_beads(peer, data, write, tmp_path):
    gold = data / "documents/text-berg/dev/gold"
    beads = (gold / "0.beads").read_text().splitlines()
    write("0.beads", "\n".join([*beads[::3], "[1, 9]:[]", "[5]:[99]"]))
    found = scoring.strict_f1(scoring.beads_in(tmp_path), scoring.beads_in(gold))
    assert found == pytest.approx(peer.score_beads(gold, tmp_path)["f1"])
