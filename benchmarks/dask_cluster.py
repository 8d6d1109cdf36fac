"""A Dask scheduler and workers on loopback, started with the commands that users run."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import Client

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@contextmanager
def dask_cluster(workers: int) -> Iterator[tuple[str, list[subprocess.Popen]]]:
    """The scheduler's address, and the processes: the scheduler first."""
    with TemporaryDirectory() as folder, ExitStack() as stack:

        def start(*arguments: str) -> subprocess.Popen:
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        record = Path(folder, "scheduler.json")
        processes = [start("scheduler", "--port", "0", "--scheduler-file", str(record))]
        while not (record.exists() and record.read_text().rstrip().endswith("}")):
            if processes[0].poll() is not None:
                raise RuntimeError("the scheduler did not start")
            time.sleep(0.1)
        address = json.loads(record.read_text())["address"]
        flags = "--nthreads", "1", "--no-nanny", "--memory-limit", "0"
        processes += [start("worker", address, *flags) for _ in range(workers)]
        with Client(address) as client:
            client.wait_for_workers(workers, timeout=120)
        yield address, processes
