"""What was stored in format 1 opens whole, and gives the answers that it gave then."""

import json
from pathlib import Path

import pytest

import isogloss


@pytest.fixture
def folder():
    return Path(__file__).parents[1] / "fixtures/format-1"


def answers(folder):
    space, new = isogloss.load(folder / "model"), ("My teacher likes foxes.", "我的老師喜歡狐狸。")
    (pair,) = isogloss.align([new], load=folder / "aligner")
    best = {
        word: space.translate(word, k=1, examples=True)[0]
        for word in ("Teacher", "老师", "green tea", "foxes")
    }
    return {
        "words": {word: [own.word, own.links, own.guessed] for word, own in best.items()},
        "examples": [list(example) for example in best["Teacher"].examples],
        "links": [[pair.first[i], pair.second[j]] for i, j in pair.links],
        "fingerprint": space.fingerprint,
        "numbers": [
            *pair.probabilities,
            space.translate("river", rank="cosine")[0].score,
            *space.encode(["綠茶很好"], "zh")[0].tolist(),
        ],
    }


def test_a_stored_model_and_aligner_give_the_same_answers(folder):
    found, expected = answers(folder), json.loads((folder / "answers.json").read_bytes())
    assert found.pop("numbers") == pytest.approx(expected.pop("numbers"), abs=1e-4)
    assert found == expected


def test_a_stored_index_and_task_models_give_the_same_answers(folder, cli, write):
    def printed(command, action, stored, *more):
        rows = cli(command, action, folder / "model", folder / stored, *more).stdout.splitlines()
        return [row.split("\t") for row in rows if "\t" in row]

    hits = printed("search", "query", "index", "green tea", "--from", "en")
    assert [hit[0] for hit in hits] == ["tea", "teacher", "fox"]
    assert float(hits[0][1]) == pytest.approx(0.269, abs=1e-3)
    ((_, label, chance),) = printed("classify", "apply", "classifier", write("zh.txt", "她喝綠茶"))
    assert (label, float(chance)) == ("drinks", pytest.approx(0.619, abs=1e-3))
    sentence = write("en.txt", "The teacher buys water.")
    tags = [word[3] for word in printed("tag", "apply", "tagger", sentence)]
    assert tags == ["DET", "NOUN", "VERB", "NOUN", "PUNCT"]
    arcs = [" ".join(word[6:8]) for word in printed("parse", "apply", "parser", sentence)]
    assert arcs == ["2 det", "3 nsubj", "0 root", "3 obj", "3 punct"]
