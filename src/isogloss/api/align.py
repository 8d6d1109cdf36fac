"""Word alignment of a corpus, with no vectors."""

import logging
from typing import Any

from isogloss.aligners.catalogue import ALIGNERS, DEFAULT_ALIGNER
from isogloss.aligners.link_model import Shards, link_shards
from isogloss.aligners.settings import DEFAULT_DIRECTION, DIRECTIONS
from isogloss.aligners.stored import ALIGNER_FOLDER, StoredAligner, save_aligner
from isogloss.api.alignment import Alignment
from isogloss.core.errors import IsoglossError, unknown_name
from isogloss.core.progress import Listener
from isogloss.core.run import start_run
from isogloss.core.settings import ScaleSettings, StrPath, check_options
from isogloss.corpus.encoding import encode, require_pairs
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, open_sources
from isogloss.text.languages import UNNAMED
from isogloss.text.pipeline import Tokenizers

log = logging.getLogger(__name__)


def align(
    corpus: CorpusLike,
    *,
    langs: Langs | None = None,
    aligner: str | None = None,
    direction: str | None = None,
    save: StrPath | None = None,
    load: StrPath | None = None,
    tokenizers: Tokenizers | None = None,
    progress: Listener | None = None,
    **options: Any,
) -> Alignment:
    """Link the words of each input line.

    The aligner is trained on `corpus` and kept in the folder `save`, if one is named; or it is
    read from the folder `load`. `options` are the flags of `isogloss align`, with underscores.
    """
    direction = direction or DEFAULT_DIRECTION
    if direction not in DIRECTIONS:
        raise unknown_name("direction", direction, DIRECTIONS)
    if save is not None and load is not None:
        raise IsoglossError("--save and --load exclude each other: --load trains nothing")
    stored = None if load is None else _open(load, aligner, options)
    entry = ALIGNERS[stored.name if stored else aligner or DEFAULT_ALIGNER]
    used = [CorpusSettings, ScaleSettings, *([] if stored else [entry.settings])]
    check_options(options, "--load" if stored else entry.name, used, ALIGNERS.settings())
    settings, reading = entry.settings.pick(options), CorpusSettings.pick(options)

    sources = open_sources(corpus, langs, reading, stored.langs if stored else UNNAMED)
    if len({source.langs for source in sources}) != 1:
        raise IsoglossError("align takes one language pair at a time")
    first, second = sources[0].langs
    if stored and stored.langs != (first, second):
        raise IsoglossError(
            f"{load} aligns {','.join(stored.langs)}, in that order, not {first},{second}"
        )

    with (
        ALIGNER_FOLDER.claimed(save),
        start_run(ScaleSettings.pick(options), progress, tokenizers=tokenizers) as run,
    ):
        if stored:
            pipelines = {known.pipeline.lang: known.pipeline for known in stored.vocabularies}
            encoded = encode(sources, reading, run, pipelines)
            model, vocabularies, bitext = stored.fitted_to(encoded, run)
            shards = Shards(bitext)
        else:
            encoded = encode(sources, reading, run)
            require_pairs(encoded, sources)
            shards = Shards(encoded.bitexts[0])
            vocabularies = encoded.vocabularies[first], encoded.vocabularies[second]
            model = entry.load()(shards, vocabularies, settings, run)
        if save is not None:
            origin = {
                "aligner": entry.name,
                "settings": settings.as_dict(),
                "corpus": encoded.fingerprint,
            }
            save_aligner(save, model, vocabularies, origin)
        (links,) = link_shards(model, shards, [direction], run)
        log.info("found %s links (%s, %s)", f"{len(links.first):,}", entry.name, direction)
        return Alignment(encoded, links, model.table, vocabularies)


def _open(path: StrPath, aligner: str | None, options: dict[str, Any]) -> StoredAligner:
    stored = StoredAligner.open(path)
    if aligner not in (None, stored.name):
        raise IsoglossError(f"{path} holds a {stored.name} aligner, not {aligner}")
    if options.get("word_characters"):
        log.warning("--load does not use --word-characters: text is read as it was in training")
    return stored
