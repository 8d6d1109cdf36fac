"""Runs the real command, on a free port of this machine."""

import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

TOKEN = "a-secret-of-some-length"
COMMAND = sys.executable, "-m", "isogloss", "serve"


@contextmanager
def served(*arguments, token=""):
    """Gives the server's `url` and, once it has stopped, its `status` and all that it `printed`."""
    with subprocess.Popen(
        [*COMMAND, *map(str, arguments), "--port", "0"],
        env=os.environ | {"ISOGLOSS_TOKEN": token},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as process:
        server = SimpleNamespace(printed="")
        try:
            while not (address := re.search(r"serving on (\S+)/", server.printed)):
                server.printed += (line := process.stdout.readline())
                assert line, server.printed
            server.url = address[1]
            yield server
        finally:
            process.send_signal(signal.SIGINT)
            server.printed += process.stdout.read()
            server.status = process.wait()
