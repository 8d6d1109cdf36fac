"""Whole commands, as shares of the last release's CPU time, by turns in one run.

`python -m benchmarks.release PART...` runs some of training, compiling, searching, cleaning,
pairing and starting. Searching and starting use the models that training leaves.
"""

import io
import subprocess
import sys
import tarfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpora import corpus, parallel_files
from benchmarks.harness import ROOT, WORK, Cost, first_lines, isogloss, report, run_parts
from benchmarks.pairing import pairing_command
from benchmarks.queries import searches
from benchmarks.sentences import cleaning_command
from benchmarks.word_translation import vector_scores
from isogloss import load

RELEASE = "5b8913a"
FOLDER = WORK / "release"
NO_SLOWER = 1.03
"""Two timings of the same program differ by about this much."""


@dataclass(frozen=True)
class Version:
    name: str
    source: Path

    @property
    def env(self) -> dict[str, str]:
        # An installed package has its bytecode.
        return {"PYTHONPATH": str(self.source), "PYTHONDONTWRITEBYTECODE": ""}

    def model(self, lang: str) -> Path:
        """Each version trains its models, since the release cannot open newer formats."""
        return FOLDER / f"{self.name}-{lang}"

    def run(self, *arguments: object, **env: str) -> Cost:
        return isogloss(*arguments, env=self.env | env)


def versions() -> tuple[Version, Version]:
    """Return the release, unpacked from git, and the working tree."""
    if not (folder := WORK / RELEASE).exists():
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "src"])
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return Version(RELEASE, folder / "src"), Version("tree", ROOT / "src")


def compare(name: str, work: Callable[[Version], Cost], at_most: float, repeats: int = 2) -> None:
    """Compare the quickest run of each version, which leaves out one that compiles."""
    costs = [[work(version) for version in versions()] for _ in range(repeats)]
    old, new = (min(runs, key=lambda cost: cost.cpu_seconds) for runs in zip(*costs, strict=True))
    beside = "; ".join(f"{c.cpu_seconds:.2f} s, {c.peak_megabytes:.0f} MB" for c in (new, old))
    report(name, new.cpu_seconds / old.cpu_seconds, at_most=at_most, beside=beside)


def training() -> None:
    flags = "--langs", "en,zh", "--pretokenized", "--min-count", 5, "--threads", 1

    def train(version: Version) -> Cost:
        # The first run compiles the kernels.
        version.run("train", first_lines(corpus("zh"), 300), *flags, "-o", version.model("zh"))
        return version.run("train", corpus("zh"), *flags, "-o", version.model("zh"))

    compare("train on the zh corpus", train, 0.45, repeats=1)
    old, new = (vector_scores(load(version.model("zh")), "zh") for version in versions())
    for name, score in new.items():
        report(f"  {name}", score, beside=f"the release has {old[name]:.4f}")


def compiling() -> None:
    def first_less_second(version: Version) -> Cost:
        version.run("--help")
        with TemporaryDirectory() as kernels:
            first, second = (
                version.run("demo", "-o", version.model("demo"), NUMBA_CACHE_DIR=kernels)
                for _ in range(2)
            )
        report(f"  {version.name}: the first demo, seconds", first.seconds)
        report(f"  {version.name}: the second demo, seconds", second.seconds)
        return replace(first, cpu_seconds=first.cpu_seconds - second.cpu_seconds)

    compare("the first demo less the second", first_less_second, 0.35, repeats=1)


def searching() -> None:
    ways = {version: searches(version.model("zh"), version.env) for version in versions()}
    for way in ways[versions()[0]]:
        compare(f"queries, {way}", lambda version, way=way: ways[version][way](version.env), 0.25)


def cleaning() -> None:
    # `clean` uses a model's links, and not its vectors.
    flags = "--langs", "en,fr", "--epochs", 1, "--no-sentences"
    for version in versions():
        if not version.model("fr").exists():
            version.run("train", *parallel_files("fr"), *flags, "-o", version.model("fr"))
    compare("clean", lambda version: version.run(*cleaning_command(version.model("fr"))), 0.4)


def pairing() -> None:
    compare("pair on MAC", lambda version: version.run(*pairing_command("mac")), 0.7)


def starting() -> None:
    def translate(version: Version) -> Cost:
        return version.run("translate", version.model("zh"), "river")

    compare("--help", lambda version: version.run("--help"), NO_SLOWER, repeats=10)
    compare("translate", translate, NO_SLOWER, repeats=5)


def main(*names: str) -> None:
    run_parts((training, compiling, searching, cleaning, pairing, starting), names)


if __name__ == "__main__":
    main(*sys.argv[1:])
