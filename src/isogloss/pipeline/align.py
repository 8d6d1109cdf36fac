"""Word alignment of a corpus, with no vectors."""

from typing import Any

from isogloss.aligners.catalogue import ALIGNERS, DEFAULT_ALIGNER
from isogloss.aligners.links import Link
from isogloss.core.errors import IsoglossError
from isogloss.core.progress import Listener
from isogloss.core.run import start_run
from isogloss.core.settings import RunSettings, check_options
from isogloss.corpus.encoding import encode, require_pairs
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, open_sources
from isogloss.methods.settings import LinkedSkipGramSettings
from isogloss.pipeline.links import link_corpus
from isogloss.text.languages import UNNAMED


def align(
    corpus: CorpusLike,
    *,
    langs: Langs | None = None,
    aligner: str | None = None,
    direction: str | None = None,
    progress: Listener | None = None,
    **options: Any,
) -> list[list[Link]]:
    """For each input line, its links as (first, second) token positions counted from 0."""
    entry = ALIGNERS[aligner or DEFAULT_ALIGNER]
    used = [entry.settings, CorpusSettings, RunSettings]
    check_options(options, entry.name, used, ALIGNERS.settings())
    linking = LinkedSkipGramSettings.pick(options | {"aligner": aligner, "direction": direction})
    reading = CorpusSettings.pick(options)
    sources = open_sources(corpus, langs, reading, UNNAMED)
    if len({source.langs for source in sources}) > 1:
        raise IsoglossError("align takes one language pair at a time")
    with start_run(RunSettings.pick(options), progress) as run:
        encoded = encode(sources, reading, run)
        require_pairs(encoded, sources)
        (links,) = link_corpus(encoded, linking, None, run)
        return [links.of_pair(pair) for pair in range(links.pair_count)]
