from dataclasses import replace

import numpy as np
import pytest

from isogloss.aligners.catalogue import ALIGNERS
from isogloss.aligners.link_model import link_shards
from isogloss.core.executor import ThreadExecutor


@pytest.mark.slow
@pytest.mark.parametrize("name", ALIGNERS)
def test_links_do_not_depend_on_the_thread_count(name, split_pairs, sharded, run, monkeypatch):
    monkeypatch.setattr("isogloss.aligners.shards._SHARD_CELLS", 3000)
    shards, vocabularies = sharded(split_pairs[:700])
    assert len(shards) > 8

    def links_on(threads):
        entry, threaded = ALIGNERS[name], replace(run, executor=ThreadExecutor(threads))
        model = entry.load()(shards, vocabularies, entry.settings(), threaded)
        return link_shards(model, shards, ["union"], threaded)[0]

    one, three = links_on(1), links_on(3)
    assert len(one.first) > 1000
    assert all(map(np.array_equal, one, three))
