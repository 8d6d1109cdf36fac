"""Runs the stages before training once, for benchmarks that train several times in one process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.harness import WORK, yardstick
from isogloss import Space
from isogloss.core.run import Run, start_run
from isogloss.core.settings import RunSettings
from isogloss.corpus.encoding import encode
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from isogloss.methods.material import Material
from isogloss.methods.settings import LinkSettings
from isogloss.pipeline.links import link_corpus


@contextmanager
def linked_material(path: Path, lang: str) -> Iterator[tuple[Material, Run]]:
    reading = CorpusSettings(pretokenized=True)
    with start_run(RunSettings()) as run:
        corpus = encode(open_sources(path, ("en", lang), reading), reading, run)
        links = link_corpus(corpus, LinkSettings(aligner="fast-align"), None, run)
        yield Material(corpus, links), run


def vector_scores(space: Space, lang: str) -> dict[str, float]:
    folder = WORK / lang / "vectors"
    space.export(folder)
    return yardstick("vectors", lang, folder)
