"""A Dask scheduler and workers on this machine, started with the commands that users run."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client

LOOPBACK = "127.0.0.1"
NO_DASHBOARD = "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"


@dataclass
class Cluster:
    folder: Path
    stack: ExitStack
    address: str = ""
    processes: list[subprocess.Popen] = field(default_factory=list)
    """The scheduler first."""

    def start(self, *arguments: str, host: str, prefix: Sequence[str] = ()) -> None:
        command = [*prefix, sys.executable, "-m", "dask", *arguments, "--host", host, *NO_DASHBOARD]
        silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, cwd=self.folder, **silent)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        self.processes.append(process)

    def add_workers(
        self,
        count: int,
        *flags: str,
        threads: int = 1,
        host: str = LOOPBACK,
        prefix: Sequence[str] = (),
    ) -> None:
        """Start workers, each by the command `prefix` if there is one, and wait until they join."""
        flags = *flags, "--nthreads", str(threads), "--no-nanny", "--memory-limit", "0"
        flags = *flags, "--local-directory", str(self.folder)
        for _ in range(count):
            self.start("worker", self.address, *flags, host=host, prefix=prefix)
        if living := sum(process.poll() is None for process in self.processes[1:]):
            with Client(self.address, set_as_default=False) as client:
                client.wait_for_workers(living, timeout=120)

    def kill(self, *numbers: int) -> None:
        """Kill the scheduler, which is number 0, or workers."""
        for number in numbers:
            self.processes[number].kill()
            self.processes[number].wait()


@contextmanager
def dask_cluster(workers: int, host: str = LOOPBACK) -> Iterator[Cluster]:
    with TemporaryDirectory() as folder, ExitStack() as stack:
        cluster, record = Cluster(Path(folder), stack), Path(folder, "scheduler.json")
        cluster.start("scheduler", "--port", "0", "--scheduler-file", str(record), host=host)
        while not (record.exists() and record.read_text().rstrip().endswith("}")):
            if cluster.processes[0].poll() is not None:
                raise RuntimeError("the scheduler did not start")
            time.sleep(0.1)
        cluster.address = json.loads(record.read_text())["address"]
        cluster.add_workers(workers)
        yield cluster
