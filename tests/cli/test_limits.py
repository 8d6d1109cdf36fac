"""Small files that unpack to gigabytes are refused within a cap on memory and processor time."""

import gzip
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

resource = pytest.importorskip("resource")

ALIGN = "align", "{}", "--langs", "en,de", "--threads", "1"


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


@pytest.mark.parametrize(
    ("name", "head", "repeated", "command", "message"),
    [
        ("a.tsv.gz", b"a\t", b"b", ALIGN, "longer than the limit"),
        ("a.csv.gz", b'a,"', b"b" * 999 + b"\n", ALIGN, "larger than field limit"),
        ("a.tmx.gz", b"<tmx><tu>", b"a", ALIGN, "over the limit"),
        ("a.tmx.gz", b"<tmx><tu>", b"<a/>", ALIGN, "over the limit"),
        ("a.tmx.gz", b"<tmx a='", b"a", ALIGN, "over the limit"),
        ("a.xlf.gz", b"<xliff>", b"<a>", ALIGN, "nested over the limit"),
        ("a.jsonl.gz", b"", b"[", ALIGN, "longer than the limit"),
        ("a.bin.gz", b"1 999999999 \n", b"a", ("import", "en={}", "-o", "{}.out"), "up to 100,000"),
    ],
)
def test_refusal(write, name, head, repeated, command, message):
    megabyte = gzip.compress(repeated * (1_000_000 // len(repeated)))
    path = write(name, gzip.compress(head) + megabyte * 3000)
    result = subprocess.run(
        [sys.executable, "-m", "isogloss", *(part.format(path) for part in command)],
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        preexec_fn=capped,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert message in result.stderr
