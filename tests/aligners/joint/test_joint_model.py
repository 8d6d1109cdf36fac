import pytest

import isogloss
from isogloss.aligners.joint import model
from isogloss.aligners.settings import AlignerSettings
from isogloss.formats.files import InputFile
from tests.toy import in_any_order, toy_pairs


def test_it_makes_far_fewer_errors_than_fast_align_on_spanish_gold(data):
    gold_text = (data / "alignment/xl-wa/en-es.test.tsv").read_text(encoding="utf-8")
    gold = [line.split("\t") for line in gold_text.splitlines()]
    more = InputFile(data / "alignment/xl-wa/en-es.train.tsv.xz").lines()
    pairs = [row[:2] for row in gold] + [line.split("\t")[:2] for line in more]
    sure = {(n, link) for n, row in enumerate(gold) for link in row[2].split()}

    def error_rate(aligner):
        alignment = isogloss.align(pairs, aligner=aligner, pretokenized=True)[: len(gold)]
        found = {(n, f"{i}-{j}") for n, pair in enumerate(alignment) for i, j in pair.links}
        return 1 - 2 * len(found & sure) / (len(found) + len(sure))

    assert error_rate("joint") < 0.7 * error_rate("fast-align")


def test_unknown_words_are_linked_by_stem_and_by_spelling(tmp_path):
    words = {"house": "Gebäude", "garden": "Hof", "river": "Strom", "forest": "Wald"}
    pairs = [(f"{a} {b}", f"{words[b]} {words[a]}") for a in words for b in words if a != b]
    pairs += [(f"{a} {b}", f"{words[a]} {words[b]}") for a in words for b in words if a != b]
    isogloss.align(pairs * 3, aligner="joint", save=tmp_path)
    new = [("houses Tokyo", "Gebäuden Tokio"), ("houses Tokyo", "Tokio Gebäuden")]
    assert [pair.links for pair in isogloss.align(new, load=tmp_path)] == [
        [(0, 0), (1, 1)],
        [(0, 1), (1, 0)],
    ]


@pytest.mark.parametrize(("shards", "most_passes"), [(1, 5), (12, 4), (100, 2.9), (999, 2.4)])
def test_a_larger_corpus_is_passed_over_less_often(shards, most_passes):
    samples = model.samples_by_pass(shards)
    assert samples[-1] == list(range(shards))
    assert all(sample == sorted({*sample, shards - 1}) for sample in samples)
    assert sum(map(len, samples)) <= most_passes * shards


def test_passes_over_samples_find_the_links_of_passes_over_all(sharded, run, monkeypatch):
    monkeypatch.setattr("isogloss.aligners.shards._SHARD_CELLS", 1000)
    shards, vocabularies = sharded(in_any_order(toy_pairs(3000)))
    assert len(shards) > 64

    def links():
        found = model.train(shards, vocabularies, AlignerSettings(), run).link(
            shards.bitext, "union"
        )
        return {(pair, link) for pair in range(found.pair_count) for link in found.of_pair(pair)}

    sampled = links()
    monkeypatch.setattr(model, "SAMPLE_SIZES", (len(shards),) * 2)
    whole = links()
    assert len(sampled & whole) > 0.97 * len(sampled | whole)


def test_a_stored_aligner_links_its_text_as_training_did(split_pairs, tmp_path):
    options = {"langs": "en,zh", "pretokenized": True}
    trained = isogloss.align(split_pairs, save=tmp_path, **options)
    aligner = isogloss.Aligner.load(tmp_path)
    for number in range(0, len(split_pairs), 150):
        assert aligner.align([split_pairs[number]], pretokenized=True)[0] == trained[number]
