"""Training: read, link if the method needs it, learn, and save."""

import logging
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.progress import Listener
from isogloss.core.run import start_run
from isogloss.core.settings import RunSettings, Settings, StrPath, check_options
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.encoding import encode, require_pairs
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, open_sources
from isogloss.methods.catalogue import DEFAULT_METHOD, METHODS
from isogloss.methods.material import Material, frequent_words
from isogloss.methods.settings import LinkSettings, MethodSettings
from isogloss.pipeline.links import link_corpus, links_file
from isogloss.space.space import Space
from isogloss.space.storage import MODEL

log = logging.getLogger(__name__)


def train(
    corpus: CorpusLike,
    *,
    langs: Langs | None = None,
    method: str | None = None,
    output: StrPath | None = None,
    progress: Listener | None = None,
    **options: Any,
) -> Space:
    """Learn a Space from parallel text, and save it if `output` names a folder.

    `corpus` is a path, a list of paths, an iterable of sentence pairs, or a mapping from
    language pairs to any of those. `options` are the flags of `isogloss train`.
    """
    entry = METHODS[method or DEFAULT_METHOD]
    used = [entry.settings, CorpusSettings, RunSettings]
    check_options(options, entry.name, used, METHODS.settings())
    settings, reading = entry.settings.pick(options), CorpusSettings.pick(options)
    if options.get("links") and options.get("aligner"):
        raise IsoglossError("give --aligner or --links, not both")
    if output is not None:
        MODEL.check_output(output)
    sources = open_sources(corpus, langs, reading)
    linking = settings if isinstance(settings, LinkSettings) else None
    given_links = links_file(linking, pretokenized=reading.pretokenized) if linking else None

    with start_run(RunSettings.pick(options), progress) as run:
        encoded = encode(sources, reading, run)
        require_pairs(encoded, sources)
        if isinstance(settings, MethodSettings):
            _report_vocabularies(encoded, settings.min_count)
        links = link_corpus(encoded, linking, given_links, run) if linking else None
        space: Space = entry.load()(Material(encoded, links), settings, run)

    space.origin = _origin(entry.name, settings, reading, encoded)
    if output is not None:
        space.save(output)
    return space


def _report_vocabularies(corpus: Corpus, min_count: int) -> None:
    for lang, kept in frequent_words(corpus.vocabularies, min_count).items():
        rare = len(corpus.vocabularies[lang]) - len(kept)
        log.info(
            "%s: %s words; %s more are seen under %s times and get no vector",
            lang,
            f"{len(kept):,}",
            f"{rare:,}",
            min_count,
        )


def _origin(method: str, settings: Settings, reading: Settings, corpus: Corpus) -> dict[str, Any]:
    resolved = settings.as_dict() | reading.as_dict()
    if resolved.get("links"):
        resolved["aligner"] = None
    return {
        "method": method,
        "settings": resolved,
        "corpus": {
            "pairs": corpus.pair_count,
            "tokens": corpus.token_count,
            "skipped": corpus.skipped,
            "fingerprint": corpus.fingerprint,
        },
    }
