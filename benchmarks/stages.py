"""Runs the stages before training once, for benchmarks that train several times in one process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from isogloss.core.settings import RunSettings
from isogloss.corpus.settings import CorpusSettings
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.settings import LinkedSkipGramSettings
from isogloss.run import Run, start_run
from isogloss.training.inputs import Inputs, prepare
from isogloss.training.links import with_links

BICIN = LinkedSkipGramSettings(aligner="fast-align", examples=False)


def linked_corpus_of(
    path: Path, lang: str, settings: LinkedSkipGramSettings, run: Run
) -> LinkedCorpus:
    inputs = Inputs(path, ("en", lang), None, CorpusSettings(pretokenized=True), {"min_count": 5})
    return with_links(prepare(inputs, settings, run).data, settings, None, run)


@contextmanager
def linked_corpus(
    path: Path, lang: str, settings: LinkedSkipGramSettings = BICIN
) -> Iterator[tuple[LinkedCorpus, Run]]:
    with start_run(RunSettings(threads=1), caching=True) as run:
        yield linked_corpus_of(path, lang, settings, run), run
