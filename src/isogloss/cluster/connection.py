"""Reaching a Dask scheduler, or starting one."""

import logging
import math
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError, import_extra, os_errors
from isogloss.core.executor import Executor, ThreadExecutor
from isogloss.core.settings import DaskClient

CONNECT_SECONDS = 3
SECONDS_FOR_FIRST_WORKER = 60


@contextmanager
def connect(cluster: str | DaskClient, local: ThreadExecutor, scratch: Path) -> Iterator[Executor]:
    """Make an executor for a client, for the scheduler at an address, or for a `local` cluster."""
    distributed = import_extra("distributed", "cluster")
    from isogloss.cluster.executor import DaskExecutor
    from isogloss.cluster.tasks import Tasks

    with ExitStack() as stack:
        if cluster == "local":
            cluster = stack.enter_context(_start_cluster(local.threads)).scheduler_address
        if isinstance(cluster, str):
            client = stack.enter_context(closing(_open_client(cluster)))
            tasks = Tasks(client, SECONDS_FOR_FIRST_WORKER)
        elif isinstance(cluster, distributed.Client) and not cluster.asynchronous:
            # Its workers may wait in a batch queue for hours.
            tasks = Tasks(cluster, math.inf)
        else:
            raise IsoglossError("the cluster's client must be a synchronous distributed.Client")
        with closing(tasks):
            yield DaskExecutor(tasks, local, scratch)


def _start_cluster(workers: int) -> Any:
    import dask
    from distributed import LocalCluster

    # A worker should spill text at its share of the memory, but not stop for its tables.
    limits = {f"distributed.worker.memory.{action}": False for action in ("pause", "terminate")}
    with dask.config.set(limits):
        return LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            silence_logs=logging.CRITICAL,
        )


def _open_client(address: str) -> Any:
    from distributed import Client, Security

    if address.startswith(("tls://", "ssl://")):
        with os_errors("read", "the TLS certificates in Dask's configuration"):
            context = Security().get_connection_args("client")["ssl_context"]
        if context is None:
            raise IsoglossError(
                f"{address} needs a certificate; set distributed.comm.tls.ca-file and "
                "distributed.comm.tls.client.cert in Dask's configuration"
            )
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise IsoglossError(
            f"cannot reach a Dask scheduler at {address}; give the address that "
            "`dask scheduler` prints, such as tcp://HOST:8786, or `local`"
        ) from error
