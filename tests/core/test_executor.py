import threading
from itertools import count, islice

import pytest

from isogloss.core.executor import ThreadExecutor


def test_results_keep_the_shards_order_when_a_later_one_ends_first():
    second_done = threading.Event()

    def work(shard, offset):
        if shard == 0:
            assert second_done.wait(10)
        second_done.set()
        return shard + offset

    assert list(ThreadExecutor(2).map(work, range(9), 10)) == list(range(10, 19))


@pytest.mark.parametrize("threads", [1, 3])
def test_shards_are_read_only_a_little_ahead(threads):
    shards = count()
    assert list(islice(ThreadExecutor(threads).map(abs, shards), 5)) == [0, 1, 2, 3, 4]
    assert next(shards) <= 5 + 2 * threads


@pytest.mark.parametrize("threads", [1, 3])
def test_a_shards_error_reaches_the_caller(threads):
    with pytest.raises(ZeroDivisionError):
        list(ThreadExecutor(threads).map(lambda shard: 1 / shard, [2, 1, 0, 4]))
