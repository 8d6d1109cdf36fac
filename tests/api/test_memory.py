import shutil
from collections import Counter

import numpy as np
import pytest

import isogloss
from isogloss import IsoglossError
from isogloss.corpus import batching, encoded
from tests.toy import SCATTERED, accuracy, as_tsv, toy_pairs

pytestmark = pytest.mark.slow

PAIRS = toy_pairs(3000, offsets=SCATTERED)


def with_rare_words(words, repeats):
    """Each pair gets one more word on each side; there are `words` of these, in all."""
    random = np.random.default_rng(0)
    for first, second in PAIRS:
        rare = random.integers(words, size=repeats)
        yield (f"{side} {' '.join(f'r{n}' for n in rare)}" for side in (first, second))


@pytest.mark.parametrize("method", ["tandem", "inverted"])
def test_pruning_the_vocabulary_keeps_the_common_words_exactly(method, caplog, monkeypatch):
    monkeypatch.setattr(batching, "SHARD_CHARACTERS", 10_000)
    options = {"langs": "en,de", "method": method, "dim": 40, "min_count": 5, "threads": 1}
    space = isogloss.train(with_rare_words(10**9, 1), memory="1M", **options)
    counts = Counter(word for english, _ in PAIRS for word in english.split())
    assert dict(zip(space["en"].words, space["en"].counts.tolist(), strict=True)) == counts
    assert "pruned the vocabulary to at most 1,000 words" in caplog.text
    assert accuracy(space) == 1


@pytest.mark.parametrize("aligner", ["joint", "fast-align", "hmm"])
def test_a_pruned_table_is_within_its_limit_and_still_aligns(aligner, caplog):
    options = {"langs": "en,de", "aligner": aligner, "direction": "intersect"}
    alignment = isogloss.align(with_rare_words(400, 5), memory="1M", **options)
    assert "pruned the translation table" in caplog.text
    assert len(list(alignment.table(minimum=0))) <= 1_000_000 // 64
    right = sum(p.first[i][1:] == p.second[j][1:] for p in alignment for i, j in p.links)
    assert right > 0.9 * sum(len(pair.first) for pair in alignment)


def test_blocks_of_lengths_cover_the_corpus(monkeypatch):
    whole = isogloss.align(PAIRS, aligner="fast-align")
    monkeypatch.setattr(encoded, "_BLOCK_SENTENCES", 700)
    in_blocks = isogloss.align(PAIRS, aligner="fast-align")
    assert [pair.links for pair in in_blocks] == [pair.links for pair in whole]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dim": 10_000, "memory": 0.005}, r"needs about 14.4 MB of memory, but memory is 5 MB"),
        ({"memory": "lots"}, "memory must be a size such as 4G"),
        ({"memory": "0"}, "memory must be at least 1M"),
    ],
)
def test_a_run_that_cannot_fit_in_memory_does_not_start(options, message):
    stages = set()
    with pytest.raises(IsoglossError, match=message):
        isogloss.train(PAIRS, langs="en,de", progress=lambda e: stages.add(e.stage), **options)
    assert stages <= {"Reading"}


def test_a_corpus_that_cannot_fit_on_disk_is_not_read(write, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(IsoglossError, match=r"reading this corpus needs about .* of disk"):
        isogloss.train(write("a.tsv", as_tsv(PAIRS)), langs="en,de", progress=pytest.fail)
