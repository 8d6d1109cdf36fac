"""The linking stage: a bitext's links, from an aligner or from a file, and their counts."""

from dataclasses import replace

import numpy as np

from isogloss.aligners.catalogue import ALIGNERS, DEFAULT_ALIGNER
from isogloss.aligners.link_files import read_links
from isogloss.aligners.link_model import map_to_links, train_and_link
from isogloss.aligners.links import Links, listed_links, stored_links
from isogloss.aligners.settings import AlignerSettings
from isogloss.aligners.symmetrise import symmetrise
from isogloss.core.errors import IsoglossError
from isogloss.core.executor import LazyList
from isogloss.core.messages import log, option
from isogloss.core.settings import Settings
from isogloss.corpus.encoded import Bitext, Corpus, Places
from isogloss.corpus.settings import CorpusSettings
from isogloss.formats.links import LinkSource, link_source
from isogloss.lexicon.evidence import Evidence
from isogloss.lexicon.gathering.gather import gather_evidence
from isogloss.methods.inputs import LinkedCorpus, frequent_words
from isogloss.methods.settings import LinkSettings, MethodSettings
from isogloss.run import Run
from isogloss.space.space import Space

_SHARD_TOKENS = 400_000
# Most tokens have a link of 12 bytes in one direction, and a third of them in the result.
_DISK_PER_TOKEN = 15


def open_given_links(settings: Settings, reading: CorpusSettings) -> LinkSource | None:
    """Open the links that the settings give, if any, so that bad ones fail before long work."""
    if not isinstance(settings, LinkSettings) or settings.links is None:
        return None
    if not reading.pretokenized:
        raise IsoglossError(
            f"{option('links')} needs {option('pretokenized', True)}: links count the tokens that "
            "their aligner saw"
        )
    return link_source(settings.links, reading.encoding)


def with_links(
    corpus: Corpus, settings: Settings, file: LinkSource | None, run: Run
) -> LinkedCorpus:
    """Link each bitext of a corpus, or read its links from `file`, and count the links."""
    assert isinstance(settings, LinkSettings) and isinstance(settings, MethodSettings)
    if file and sum(bitext.is_paired for bitext in corpus.bitexts) > 1:
        raise IsoglossError(f"{option('links')} serves a corpus of one language pair only")
    linking = LinkSettings.pick(settings.as_dict())
    aligning = ALIGNERS[settings.aligner].settings.pick(settings.as_dict())

    def link(bitext: Bitext) -> Links:
        if not bitext.is_paired:
            return listed_links([])._replace(starts=np.zeros(len(bitext) + 1, np.int64))
        if file:
            return stored_links(read_links(file, bitext, linking.links_base), run.scratch)
        return link_words(corpus, bitext, run, linking.aligner, linking.direction, aligning)

    links = list(map(link, corpus.bitexts))
    words = frequent_words(corpus.vocabularies, settings.min_count)
    key = None
    if run.cache and not file:
        key = [corpus.content, corpus.places_digest, settings.min_count]
        key += [linking.as_dict(), aligning.as_dict()]
    evidence = run.cached(
        "link counts",
        key,
        lambda run: gather_evidence(corpus, links, words, run, examples=linking.examples),
    )
    places = (
        place
        for place, bitext in zip(corpus.places, corpus.bitexts, strict=False)
        if bitext.is_paired
    )
    named = [_with_file_names(pair, next(places, None)) for pair in evidence]
    return LinkedCorpus(corpus, links, named)


def _with_file_names(evidence: Evidence, places: Places | None) -> Evidence:
    """Restore the names that the cache lacks. A lone file has none, so its text alone decides."""
    if not (evidence.index and places):
        return evidence
    named = evidence.index.places._replace(files=places.files if len(places.files) > 1 else [""])
    return replace(evidence, index=evidence.index._replace(places=named))


def link_words(
    corpus: Corpus,
    bitext: Bitext,
    run: Run,
    aligner: str = DEFAULT_ALIGNER,
    direction: str = "union",
    settings: Settings | None = None,
) -> Links:
    """Link one of a corpus's bitexts, from the cache or by an aligner that is trained on it."""
    entry = ALIGNERS[aligner]
    aligning = settings or entry.settings()
    assert isinstance(aligning, AlignerSettings)

    def link_both_ways(run: Run) -> list[Links]:
        run.require_scratch(_DISK_PER_TOKEN * bitext.token_count, "aligning")
        return train_and_link(corpus, bitext, ["forward", "reverse"], run, entry.load(), aligning)

    key = run.cache and [corpus.content, bitext.langs, aligner, aligning.as_dict()]
    both = run.cached("-".join(bitext.langs) + " links", key, link_both_ways)
    shards = LazyList(
        lambda span: [links.part(span) for links in both], bitext.spans(_SHARD_TOKENS)
    )
    return map_to_links(_symmetrise_shard, shards, [direction], run, None)[0]


def _symmetrise_shard(both: list[Links], directions: list[str]) -> list[Links]:
    forward, reverse = both
    return [symmetrise(forward, reverse, direction) for direction in directions]


def report_kept_sentences(space: Space) -> None:
    """Say so if a model holds its corpus's sentences, before the user hands it to somebody."""
    if any(name.startswith("examples-") for name in space.parts):
        log.info(
            f"the model holds the corpus's sentences; {option('examples', False)} leaves them out"
        )
