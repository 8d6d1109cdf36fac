"""Compiles the default method's kernels in another process, while a first run reads its text.

A thread would gain nothing, since tokenising and compiling both hold the interpreter's lock.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from isogloss.core.executor import ThreadExecutor
from isogloss.methods.catalogue import DEFAULT_METHOD
from isogloss.run import Run
from isogloss.training.inputs import OpenCorpus

LEAST_TEXT_BYTES = 10_000_000
"""Less is read so soon that the run would compile the same kernels itself."""

PROGRAM = """
import random, isogloss
random.seed(1)
sentences = [" ".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=8)) for _ in range(200)]
isogloss.train([(text, text) for text in sentences], langs="en,de", threads=2)
"""
"""Training on any text calls the kernels, which leaves their machine code in the cache."""


@contextmanager
def precompiling(method: str, corpus: OpenCorpus, run: Run) -> Iterator[None]:
    """Keep the other process going while the block lasts, if it would save any time."""
    if not _would_save_time(method, corpus, run):
        yield
        return
    # -P keeps the user's folder off the path. If the process fails, the run compiles as it goes.
    with subprocess.Popen(
        [sys.executable, "-P", "-c", PROGRAM],
        env=os.environ | {"ISOGLOSS_CACHE": str(run.scratch / "precompiling")},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            yield
        finally:
            process.kill()


def _would_save_time(method: str, corpus: OpenCorpus, run: Run) -> bool:
    size = sum(file.likely_text_size for source in corpus.parallel for file in source.files)
    has_spare_core = isinstance(run.executor, ThreadExecutor) and run.executor.threads > 1
    if method != DEFAULT_METHOD or size < LEAST_TEXT_BYTES or not has_spare_core:
        return False
    from isogloss.core.jit import has_cached_kernels
    from isogloss.methods import skipgram

    return not has_cached_kernels(skipgram)
