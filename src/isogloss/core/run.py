"""What every stage of one run shares: the executor, scratch space and the progress listener."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits

from isogloss.core.executor import Executor, ThreadExecutor, available_cores
from isogloss.core.progress import Listener, Stage
from isogloss.core.settings import RunSettings


@dataclass(frozen=True)
class Run:
    executor: Executor
    scratch: Path
    listener: Listener | None = None

    def stage(self, name: str, total: float | None = None) -> Stage:
        return Stage(name, total, self.listener)


@contextmanager
def start_run(settings: RunSettings, listener: Listener | None = None) -> Iterator[Run]:
    threads = settings.threads or available_cores()
    # Windows cannot delete an array that is still mapped.
    scratch = tempfile.TemporaryDirectory(prefix="isogloss-", ignore_cleanup_errors=True)
    with scratch, threadpool_limits(threads):
        yield Run(ThreadExecutor(threads), Path(scratch.name), listener)
