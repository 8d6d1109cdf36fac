"""A Dask scheduler and workers on loopback, started with the commands that users run."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@dataclass
class Cluster:
    folder: Path
    stack: ExitStack
    address: str = ""
    processes: list[subprocess.Popen] = field(default_factory=list)
    """The scheduler first."""

    def start(self, *arguments: str) -> None:
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        self.processes.append(process)

    def add_workers(self, count: int, *flags: str, threads: int = 1) -> None:
        """Returns once they have joined."""
        flags = *flags, "--nthreads", str(threads), "--no-nanny", "--memory-limit", "0"
        for _ in range(count):
            self.start("worker", self.address, *flags, "--local-directory", str(self.folder))
        living = sum(process.poll() is None for process in self.processes[1:])
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(living, timeout=120)


@contextmanager
def dask_cluster(workers: int) -> Iterator[Cluster]:
    with TemporaryDirectory() as folder, ExitStack() as stack:
        cluster, record = Cluster(Path(folder), stack), Path(folder, "scheduler.json")
        cluster.start("scheduler", "--port", "0", "--scheduler-file", str(record))
        while not (record.exists() and record.read_text().rstrip().endswith("}")):
            if cluster.processes[0].poll() is not None:
                raise RuntimeError("the scheduler did not start")
            time.sleep(0.1)
        cluster.address = json.loads(record.read_text())["address"]
        cluster.add_workers(workers)
        yield cluster
