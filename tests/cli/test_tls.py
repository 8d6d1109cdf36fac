import socket

import dask
import pytest


@pytest.mark.parametrize(
    ("config", "cause"),
    [({}, "needs a certificate"), ({"ca-file": "gone.pem", "client.cert": "gone.pem"}, "read")],
)
def test_a_tls_cluster_without_a_certificate_is_one_line(cli, write, config, cause):
    config = {f"distributed.comm.tls.{key}": value for key, value in config.items()}
    with socket.socket() as unused, dask.config.set(config):
        unused.bind(("127.0.0.1", 0))
        address = f"tls://127.0.0.1:{unused.getsockname()[1]}"
        result = cli("align", write("a.tsv", "a\tb\n"), "--cluster", address, status=2)
    assert cause in result.stderr and result.stderr.count("\n") == 1
