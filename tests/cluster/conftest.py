import time

import pytest

import isogloss
from benchmarks.dask_cluster import dask_cluster
from tests.toy import SCATTERED, toy_pairs

PAIRS = toy_pairs(offsets=SCATTERED)
OPTIONS = {"langs": "en,de", "dim": 40, "epochs": 3, "parts": 4}
UNLINKED = {"method": "interleave"}


@pytest.fixture(scope="module")
def cluster():
    """Its workers differ in size."""
    with dask_cluster(workers=1) as started:
        started.add_workers(1, threads=2)
        yield started


@pytest.fixture(autouse=True)
def many_shards_and_no_cache(monkeypatch, tmp_path):
    monkeypatch.setattr("isogloss.aligners.shards._SHARD_CELLS", 4000)
    monkeypatch.setattr("isogloss.lexicon.gathering.gather._SHARD_TOKENS", 2000)
    monkeypatch.setattr("isogloss.corpus.batching.SHARD_CHARACTERS", 9000)
    monkeypatch.setenv("ISOGLOSS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ISOGLOSS_CACHE_SIZE", "0")


def comes_true(test):
    for _ in range(600):
        if test():
            return True
        time.sleep(0.05)
    return False


def alone(corpus=PAIRS, **options):
    return isogloss.train(corpus, deterministic=True, **OPTIONS | options).fingerprint
