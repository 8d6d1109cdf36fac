import json

import numpy as np
import pytest

import isogloss
from isogloss.core.arrays import unit_rows
from isogloss.search import vector_index

WORDS = [f"w{number}" for number in range(30)]


@pytest.fixture
def notes(space_of, saved, tmp_path, cli):
    """The arguments of a query in a small Chinese folder."""
    space = space_of(
        en=dict(zip(["dog", "cat", "fish"], np.eye(3), strict=True)),
        zh=dict(zip(["狗", "猫", "鱼"], np.eye(3), strict=True)),
    )
    folder = tmp_path / "notes"
    folder.mkdir()
    for name, text in {"a b.txt": "狗，\n貓", "c.txt": "魚", "empty.txt": ""}.items():
        (folder / name).write_text(text, encoding="utf-8")
    result = cli(
        "search", "index", saved(space), folder, "-o", tmp_path / "index", "--weighting", "idf"
    )
    assert "reading the documents as zh" in result.stderr
    assert "match nothing: 1" in result.stderr
    return "search", "query", tmp_path / "model", tmp_path / "index"


def plain_cosines(vectors, counts, query, weighting, whiten):
    zipf = 1 / (np.arange(len(vectors)) + 2.7)
    weights = {
        "none": np.ones(len(vectors)),
        "idf": np.log((len(counts) + 1) / (np.count_nonzero(counts, axis=0) + 0.5)),
        "sif": 1e-3 / (1e-3 + zipf / zipf.sum()),
    }[weighting]
    weighted = vectors * weights[:, None]
    tokens = np.repeat(weighted, counts.sum(axis=0), axis=0)
    _, lengths, axes = np.linalg.svd(tokens, full_matrices=False)
    words = weighted @ axes.T / (lengths**2 / np.mean(lengths**2) + 0.01) ** (whiten / 2)
    return unit_rows(counts @ words) @ unit_rows(query[None] @ words)[0]


@pytest.mark.parametrize(("weighting", "whiten"), [("none", 0), ("idf", 0.5), ("sif", 1)])
def test_a_saved_index_of_many_blocks_equals_brute_force(
    space_of, tmp_path, monkeypatch, weighting, whiten
):
    monkeypatch.setattr(vector_index, "SHARD_CHARACTERS", 200)
    monkeypatch.setattr(vector_index, "BLOCK_DOCUMENTS", 16)
    space, counts = space_of(en=WORDS), np.random.default_rng(0).poisson(0.4, (101, len(WORDS)))
    query, *texts = (" ".join([*np.repeat(WORDS, row), "unknown"]) for row in counts)
    options = {"weighting": weighting, "whiten": whiten, "output": tmp_path}
    hits = isogloss.Index.build(space, dict(enumerate(texts)), **options).search(query, k=7)
    expected = plain_cosines(space["en"].vectors, counts[1:], counts[0], weighting, whiten)
    assert len(list(tmp_path.glob("block-*"))) > 3
    assert [hit.id for hit in hits] == np.argsort(-expected)[:7].tolist()
    assert [hit.score for hit in hits] == pytest.approx(np.sort(expected)[:-8:-1], abs=1e-5)


@pytest.mark.parametrize("weighting", ["idf", "sif"])
def test_a_weighting_discounts_common_words_of_the_other_language(space_of, weighting):
    english = {"the": [2, 0]} | {word: [0, 0] for word in map(str, range(999))} | {"owl": [0, 1]}
    space = space_of(en=english, de={"die": [1, 0], "Eule": [0, 1]})
    documents = {"common": "die", "rare": "Eule"}
    for chosen, best in (("none", "common"), (weighting, "rare")):
        index = isogloss.Index.build(space, documents, lang="de", weighting=chosen, whiten=0)
        assert index.search("the owl", source="en")[0].id == best


def test_a_query_finds_documents_in_another_language(notes, cli):
    result = cli(*notes, "a", "cat", "-k", 1)
    assert result.stdout == "a b.txt\t0.7071\t狗， 貓\n"
    assert "the model lacks them: a" in result.stderr
    assert json.loads(cli(*notes, "鱼", "--json").stdout)[0]["id"] == "c.txt"


def test_topics_give_a_trec_run(notes, cli, write):
    result = cli(*notes, "--topics", write("topics.tsv", "1\tfish\n2\tdog\n"), "-k", 1)
    lines = [line.split()[:4] for line in result.stdout.splitlines()]
    assert lines == [["1", "Q0", "c.txt", "1"], ["2", "Q0", "a%20b.txt", "1"]]


def test_impossible_queries_are_refused(notes, cli, space_of, saved):
    assert "knows no word" in cli(*notes, "bird", status=2).stderr
    assert "give either a query or --topics" in cli(*notes, status=2).stderr
    saved(space_of(en=["dog"], zh=["狗"]))
    assert "made with another model" in cli(*notes, "dog", status=2).stderr


def test_a_failure_leaves_the_old_index_whole(notes, cli, write):
    broken = write("broken.jsonl", '{"text": "狗"}\n{"text"\n')
    assert "line 2" in cli("search", "index", notes[2], broken, "-o", notes[3], status=2).stderr
    assert cli(*notes, "fish").stdout.startswith("c.txt")
