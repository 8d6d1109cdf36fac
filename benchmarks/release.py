"""Reading, training, aligning and start-up beside the last release, by turns in one run."""

import io
import subprocess
import sys
import tarfile
from collections.abc import Callable

from benchmarks.harness import DATA, ROOT, WORK, Cost, isogloss, measure, report

RELEASE = "a87daaa"
TEXT = DATA / "parallel/en-zh/ted-zhtw.tsv.xz"
READ = """
import sys
from isogloss.run import start_run
from isogloss.core.settings import RunSettings
from isogloss.corpus.encoding import encode
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
with start_run(RunSettings(threads=1)) as run:
    encode(open_sources(sys.argv[1:], "en,zh", CorpusSettings()), CorpusSettings(), run)
"""


def released_source() -> str:
    """Unpack the release's source from git, and return its folder."""
    folder = WORK / RELEASE
    if not folder.exists():
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "src"])
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return str(folder / "src")


def compare(name: str, run: Callable[[dict], Cost], repeats: int, at_most: float = 1.03) -> None:
    """Report the ratio of the best CPU times, which leave out the run that compiles."""
    sources = released_source(), str(ROOT / "src")
    times = [
        [run({"PYTHONPATH": source}).cpu_seconds for source in sources] for _ in range(repeats)
    ]
    old, new = map(min, zip(*times, strict=True))
    report(
        f"{name}, over {RELEASE}", new / old, at_most=at_most, beside=f"{new:.2f} s, {old:.2f} s"
    )


def main() -> None:
    corpus, model = (TEXT, "--langs", "en,zh"), WORK / "models" / "release"
    compare("reading", lambda env: measure(sys.executable, "-c", READ, TEXT, env=env), 3, 1.1)
    compare("align", lambda env: isogloss("align", *corpus, env=env), 2)
    # Each keeps a model of its own, since the release cannot open newer formats.
    models = {released_source(): model.with_name(RELEASE), str(ROOT / "src"): model}
    compare(
        "train", lambda env: isogloss("train", *corpus, "-o", models[env["PYTHONPATH"]], env=env), 2
    )
    compare("--help", lambda env: isogloss("--help", env=env), 20)
    compare(
        "translate",
        lambda env: isogloss("translate", model.with_name(RELEASE), "river", env=env),
        20,
    )
