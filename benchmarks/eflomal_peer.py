"""eflomal with its default settings: the aligner to beat."""

import hashlib
import json
import os
from importlib.metadata import version
from pathlib import Path

import eflomal


def align(corpus: Path, *, reuse: bool) -> tuple[Path, Path, float]:
    """Return files of forward and reverse links, and the CPU seconds that they took.

    They are kept beside the corpus. With `reuse`, those of an earlier run on the same text stand.
    """
    digest = hashlib.sha256(corpus.read_bytes()).hexdigest()[:12]
    folder = corpus.parent / f"eflomal-{version('eflomal')}-{digest}"
    forward, reverse, record = folder / "forward.txt", folder / "reverse.txt", folder / "time.json"
    if not (reuse and record.exists()):
        folder.mkdir(exist_ok=True)
        record.unlink(missing_ok=True)
        with corpus.open(encoding="utf-8") as lines:
            first, second = zip(*(line.split(" ||| ") for line in lines), strict=True)
        # One thread, so that no time spent waiting at OpenMP's barriers counts against it.
        os.environ["OMP_NUM_THREADS"] = "1"
        start = sum(os.times()[:4])
        eflomal.Aligner().align(first, second, str(forward), str(reverse))
        record.write_text(json.dumps({"cpu_seconds": sum(os.times()[:4]) - start}))
    return forward, reverse, json.loads(record.read_text())["cpu_seconds"]
