import logging
import os
import time

import numpy as np
import psutil
import pytest
from scipy.sparse import csr_array

from isogloss.core.mapped import ArrayFile, release_pages
from isogloss.corpus.encoded import Sentences
from isogloss.store.cache import Cache
from isogloss.store.records import from_json


def numbers(root, key, built, limit=10**9):
    def build(folder):
        built.append(key)
        logging.getLogger("isogloss.stage").warning("odd input")
        file = ArrayFile(folder, np.int32)
        file.append(np.arange(1000))
        return file.mapped()

    cache = Cache(root, limit)
    result = cache.result("numbers", key, build)
    cache.close()
    return result.tolist()


def test_a_result_is_built_once_and_its_warnings_come_again(tmp_path, caplog):
    built = []
    assert [numbers(tmp_path, key, built) for key in "aba"] == [list(range(1000))] * 3
    assert built == ["a", "b"]
    assert caplog.messages.count("odd input") == 3


def test_records_come_back_as_they_were(tmp_path):
    table = csr_array(np.eye(2, 3, dtype=np.float32))
    value = {"a": [Sentences(np.zeros((0, 2)), np.eye(2).T)], "b": (None, ["\ud800"], table)}
    Cache(tmp_path, 10**9).result("tree", 1, lambda _: value)
    found = Cache(tmp_path, 10**9).result("tree", 1, pytest.fail)
    assert repr(found) == repr(value)
    assert (found["b"][2] != table).nnz == 0


def test_a_record_can_name_only_the_packages_own_records(tmp_path):
    for module, name in (("os", "system"), ("isogloss.store.cache", "Cache")):
        with pytest.raises(ValueError, match="not a record"):
            from_json({"record": [module, name, {}]}, tmp_path)


@pytest.mark.parametrize("pattern", ["*.bin", "record.json"])
def test_a_damaged_entry_is_built_again(tmp_path, pattern):
    built = []
    numbers(tmp_path, "a", built)
    (path,) = tmp_path.glob(f"*/{pattern}")
    path.write_bytes(path.read_bytes()[:40])
    assert numbers(tmp_path, "a", built) == list(range(1000))
    assert built == ["a", "a"]


def test_the_least_recently_used_entry_goes_first(tmp_path):
    built = []
    for key in "abacab":
        numbers(tmp_path, key, built, limit=9000)
        time.sleep(0.02)
    assert built == list("abcb")


def test_only_what_dead_runs_left_is_swept(tmp_path):
    live = Cache(tmp_path, 0)
    folders = [live.new_folder(), tmp_path / "my-notes", tmp_path / f"{'0' * 32}-dead"]
    for folder in folders:
        folder.mkdir(exist_ok=True)
        os.utime(folder, (0, 0))
    Cache(tmp_path, 0).close()
    assert [folder.exists() for folder in folders] == [True, True, False]


def test_released_pages_leave_memory_and_keep_their_values(tmp_path):
    file = ArrayFile(tmp_path, np.int64)
    file.append(np.ones(5_000_000))
    array = file.mapped()
    assert array.sum() == len(array)
    before = psutil.Process().memory_info().rss
    release_pages()
    assert psutil.Process().memory_info().rss < before - 0.9 * array.nbytes
    assert array.sum() == len(array)
