"""Runs the stages before training once, for benchmarks that train several times in one process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from isogloss.core.settings import RunSettings
from isogloss.corpus.settings import CorpusSettings
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.settings import LinkedSkipGramSettings
from isogloss.run import Run, start_run
from isogloss.training.encoding import encode_corpus
from isogloss.training.inputs import open_corpus
from isogloss.training.links import with_links

BICIN = LinkedSkipGramSettings(aligner="fast-align", examples=False)


def linked_corpus_of(
    path: Path, lang: str, settings: LinkedSkipGramSettings, run: Run
) -> LinkedCorpus:
    corpus = open_corpus(path, ("en", lang), CorpusSettings(pretokenized=True))
    return with_links(encode_corpus(corpus, settings, run).data.corpus, settings, None, run)


@contextmanager
def linked_corpus(
    path: Path, lang: str, settings: LinkedSkipGramSettings = BICIN
) -> Iterator[tuple[LinkedCorpus, Run]]:
    with start_run(RunSettings(threads=1), caching=True) as run:
        yield linked_corpus_of(path, lang, settings, run), run
