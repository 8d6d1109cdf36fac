"""Training, aligning and start-up beside the last release, by turns in one run."""

import io
import subprocess
import tarfile
from collections.abc import Callable

from benchmarks.harness import ROOT, WORK, Cost, isogloss, lines_of, report, written

RELEASE = "5b8913a"
PAIRS = 4000


def released_source() -> str:
    """Unpack the release's source from git, and return its folder."""
    folder = WORK / RELEASE
    if not folder.exists():
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "src"])
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return str(folder / "src")


def compare(name: str, run: Callable[[dict], Cost], repeats: int) -> None:
    """Report the ratio of the best CPU times, which leave out the run that compiles."""
    sources = released_source(), str(ROOT / "src")
    times = [
        [run({"PYTHONPATH": source}).cpu_seconds for source in sources] for _ in range(repeats)
    ]
    old, new = map(min, zip(*times, strict=True))
    report(f"{name}, over {RELEASE}", new / old, at_most=1.03, beside=f"{new:.2f} s, {old:.2f} s")


def main() -> None:
    text = written("release.tsv", lines_of("parallel/en-zh/ted-zhtw.tsv")[:PAIRS])
    corpus, model = (text, "--langs", "en,zh", "--threads", 1), WORK / "models" / "release"
    compare("align", lambda env: isogloss("align", *corpus, env=env), 3)
    # Each keeps a model of its own, since the release cannot open newer formats.
    models = {released_source(): model.with_name(RELEASE), str(ROOT / "src"): model}
    compare(
        "train", lambda env: isogloss("train", *corpus, "-o", models[env["PYTHONPATH"]], env=env), 3
    )
    compare("--help", lambda env: isogloss("--help", env=env), 10)
    compare(
        "translate",
        lambda env: isogloss("translate", model.with_name(RELEASE), "river", env=env),
        10,
    )
