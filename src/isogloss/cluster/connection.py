"""Reaching a Dask scheduler, or starting one."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import ModuleType

from isogloss.cluster.coordinator import Coordinator
from isogloss.cluster.executor import DaskExecutor
from isogloss.core.errors import IsoglossError, import_extra, os_errors
from isogloss.core.executor import ThreadExecutor
from isogloss.core.messages import log
from isogloss.core.sizes import shown_size

CONNECT_SECONDS = 3


@contextmanager
def connected(address: str, local: ThreadExecutor) -> Iterator[DaskExecutor]:
    """An executor on the scheduler at `address`; or, for `local`, on a cluster of its own."""
    distributed = import_extra("distributed", "cluster")
    with ExitStack() as stack:
        if address == "local":
            cluster = distributed.LocalCluster(
                n_workers=local.threads,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
            address = stack.enter_context(cluster).scheduler_address
        if address.startswith(("tls://", "ssl://")) and not _has_certificate(distributed):
            raise IsoglossError(
                f"{address} needs a certificate; set distributed.comm.tls.ca-file and "
                "distributed.comm.tls.client.cert in Dask's configuration"
            )
        try:
            client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise IsoglossError(
                f"cannot reach a Dask scheduler at {address}; give the address that "
                "`dask scheduler` prints, such as tcp://HOST:8786, or `local`"
            ) from error
        stack.callback(client.close)
        yield DaskExecutor(node := Coordinator(client), local)
        if node.sent:
            sizes = map(shown_size, (node.sent, node.received))
            log.info("sent %s to the cluster, and received %s", *sizes)


def _has_certificate(distributed: ModuleType) -> bool:
    with os_errors("read", "the TLS certificates in Dask's configuration"):
        return distributed.Security().get_connection_args("client")["ssl_context"] is not None
