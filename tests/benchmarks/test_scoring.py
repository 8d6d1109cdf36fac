"""The benchmarks' measures, on cases that are small enough to count."""

import pytest
from nltk.translate.metrics import alignment_error_rate

from benchmarks import corpora, scoring
from benchmarks.gold_links import Gold


def test_peers_get_lower_case_words_without_punctuation():
    assert corpora.words_of("The cat's 2 bowls, please!", "en")[:2] == ["the", "cat's"]
    assert corpora.words_of("我們喜歡電腦。", "zh") == ["我们", "喜欢", "电脑"]


def test_the_error_rate_is_nltks():
    sure, found = {(0, 0), (1, 1), (2, 2)}, {(0, 0), (1, 2), (2, 1), (3, 3)}
    possible = sure | {(1, 2)}
    expected = 100 * alignment_error_rate(sure, found, possible)
    assert Gold("de", [], [sure], [possible]).aer([found]) == pytest.approx(expected)


def test_group_recall_counts_only_links_that_share_a_word():
    gold = [{(0, 0), (1, 1), (1, 2), (1, 3)}, {(0, 0), (1, 0)}]
    assert scoring.group_recall([{(0, 0), (1, 1)}, {(1, 0)}], gold) == 2 / 5


def test_an_entity_ends_at_a_new_type_or_sentence():
    tags = ["B-PER", "I-PER", "I-ORG", "O", "B-LOC", "B-LOC", None, "I-LOC"]
    entities = scoring.entities_of(f"word\t{tag}" if tag else "" for tag in tags)
    assert entities == {(0, 1, "PER"), (2, 2, "ORG"), (4, 4, "LOC"), (5, 5, "LOC"), (7, 7, "LOC")}
    assert scoring.f1(entities, {(0, 1, "PER"), (2, 3, "ORG"), (4, 4, "LOC")}) == 2 * 2 / (5 + 3)


def test_a_bead_with_an_empty_side_counts_for_precision_only(tmp_path):
    for name, beads in (
        ("gold", "[0]:[0]\n[1]:[]\n[2, 3]:[1]"),
        ("found", "[0]:[0]\n[1]:[]\n[2]:[1]"),
    ):
        (tmp_path / name).mkdir()
        (tmp_path / name / "0.beads").write_text(beads)
    found, gold = (scoring.beads_in(tmp_path / name) for name in ("found", "gold"))
    precision, recall = 2 / 3, 1 / 2
    expected = 2 * precision * recall / (precision + recall)
    assert scoring.strict_f1(found, gold) == pytest.approx(expected)
