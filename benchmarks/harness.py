"""What benchmarks share: the data, measured commands, and the report."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from isogloss.formats.files import InputFile

ROOT = Path(__file__).parents[1]
_PLACES = ROOT / "data", ROOT.parent / "shared" / "data"
"""Where the data is sought. A folder beside the clone can serve several clones."""
DATA = Path(os.environ.get("ISOGLOSS_DATA") or next(filter(Path.is_dir, _PLACES), _PLACES[0]))
DATA = DATA.resolve()
WORK = Path(os.environ.get("ISOGLOSS_BENCH", ROOT / "build" / "bench")).resolve()
"""Holds the prepared corpora and everything that a benchmark writes."""


def data_file(name: str) -> Path:
    """Find a file of the data folder, in which large files are compressed."""
    return path if (path := DATA / name).exists() else DATA / f"{name}.xz"


def lines_of(name: str) -> list[str]:
    return list(InputFile(data_file(name)).lines())


def rows_of(name: str) -> list[list[str]]:
    return [line.split("\t") for line in lines_of(name)]


def written(name: str, lines: Iterable[str]) -> Path:
    (path := WORK / name).parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
    return path


def first_lines(path: Path, count: int) -> Path:
    shorter = path.with_stem(f"{path.stem}-{count}")
    shorter.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:count]))
    return shorter


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def measure(*command: object, stdout: Path | None = None, env: dict | None = None) -> Cost:
    """Run a command to its end; the cost includes its child processes."""
    with (
        TemporaryDirectory() as folder,
        stdout.open("wb") if stdout else nullcontext(subprocess.DEVNULL) as output,
    ):
        result = Path(folder, "cost.json")
        meter = [sys.executable, "-I", Path(__file__).with_name("meter.py"), result]
        subprocess.run(
            [*meter, *map(str, command)], check=True, stdout=output, env=os.environ | (env or {})
        )
        return Cost(*json.loads(result.read_bytes()))


def isogloss(*arguments: object, stdout: Path | None = None, env: dict | None = None) -> Cost:
    """Run the command, with an empty cache unless `env` names one, so that every stage counts."""
    with TemporaryDirectory() as cache:
        env = {"ISOGLOSS_CACHE": cache} | (env or {})
        return measure(sys.executable, "-m", "isogloss", *arguments, stdout=stdout, env=env)


def run_parts(parts: Sequence[Callable[[], None]], names: Sequence[str]) -> None:
    """Call the functions named, or all of them."""
    by_name = {part.__name__: part for part in parts}
    for name in names or by_name:
        by_name[name]()


def report(
    name: str,
    value: float,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    beside: str = "",
) -> None:
    """Print one figure, with its target if it has one, and what it is compared with."""
    target = ""
    if at_least is not None or at_most is not None:
        met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
        limits = {">=": at_least, "<=": at_most}
        bounds = " ".join(
            f"{sign} {bound:.4g}" for sign, bound in limits.items() if bound is not None
        )
        target = f"{bounds} {'met' if met else 'MISSED'}"
    print(f"  {name:52}{value:10.4g}  {target:24}{beside}".rstrip(), flush=True)
