import os
import subprocess
import sys

import psutil
import pytest

import isogloss
from isogloss.core import jit
from isogloss.training import precompiling
from tests.toy import toy_pairs

TRAINING = """
import sys, isogloss
from numba.core import event
with event.install_recorder("numba:compile") as compiling:
    isogloss.train(sys.argv[1], langs="en,de", epochs=1, output=sys.argv[2])
print(sorted({str(step.data["dispatcher"]) for _, step in compiling.buffer}))
"""


@pytest.fixture
def corpus(write):
    return write("pairs.tsv", "".join(f"{a}\t{b}\n" for a, b in toy_pairs(3000)))


@pytest.mark.slow
def test_the_program_leaves_a_real_training_nothing_to_compile(corpus, tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    subprocess.run([sys.executable, "-c", precompiling.PROGRAM], env=environment, check=True)
    training = [sys.executable, "-c", TRAINING, corpus, tmp_path / "model"]
    assert subprocess.check_output(training, env=environment, text=True) == "[]\n"


@pytest.mark.parametrize(
    ("is_cached", "least_bytes", "threads", "processes"),
    [(False, 100, 2, 1), (True, 100, 2, 0), (False, 10**9, 2, 0), (False, 100, 1, 0)],
)
def test_a_process_is_started_only_if_it_saves_time_and_ends_with_the_run(
    corpus, monkeypatch, is_cached, least_bytes, threads, processes
):
    monkeypatch.setattr(jit, "has_cached_kernels", lambda _: is_cached)
    monkeypatch.setattr(precompiling, "LEAST_TEXT_BYTES", least_bytes)
    monkeypatch.setattr(precompiling, "PROGRAM", "import time; time.sleep(600)")
    before, started = set(psutil.Process().children()), []

    def interrupt(_):
        started.extend(set(psutil.Process().children()) - before)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        isogloss.train(corpus, langs="en,de", threads=threads, progress=interrupt)
    assert [process.is_running() for process in started] == [False] * processes
