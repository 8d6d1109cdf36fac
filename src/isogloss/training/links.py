"""The linking stage: a bitext's links, from an aligner or from a file."""

from dataclasses import replace

import numpy as np

from isogloss.aligners.catalogue import ALIGNERS
from isogloss.aligners.link_files import read_links
from isogloss.aligners.link_formats import link_file
from isogloss.aligners.link_model import link_shards
from isogloss.aligners.links import Links, listed_links, stored_links
from isogloss.aligners.shards import Shards
from isogloss.aligners.symmetrise import symmetrise
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.core.settings import Settings
from isogloss.corpus.encoded import Bitext, Corpus, Places
from isogloss.corpus.settings import CorpusSettings
from isogloss.formats.files import InputFile
from isogloss.lexicon.evidence import Evidence
from isogloss.lexicon.gathering.gather import gather_evidence
from isogloss.methods.inputs import LinkedCorpus, frequent_words
from isogloss.methods.settings import LinkSettings, MethodSettings
from isogloss.run import Run

_SHARD_TOKENS = 400_000
# Most tokens have a link of 12 bytes in one direction, and a third of them in the result.
_DISK_PER_TOKEN = 15


def links_file(settings: Settings, reading: CorpusSettings) -> InputFile | None:
    """The file that `--links` names, checked before any long work."""
    if not isinstance(settings, LinkSettings) or settings.links is None:
        return None
    if not reading.pretokenized:
        raise IsoglossError(
            f"{option('links')} needs {option('pretokenized', True)}: links count the tokens that "
            "their aligner saw"
        )
    return link_file(settings.links, reading.encoding)


def with_links(
    data: LinkedCorpus, settings: Settings, file: InputFile | None, run: Run
) -> LinkedCorpus:
    """The corpus with its links, and what they add up to."""
    assert isinstance(settings, LinkSettings) and isinstance(settings, MethodSettings)
    corpus = data.corpus
    if file and sum(bitext.is_paired for bitext in corpus.bitexts) > 1:
        raise IsoglossError(f"{option('links')} serves a corpus of one language pair only")

    def links_of(bitext: Bitext) -> Links:
        if not bitext.is_paired:
            return listed_links([])._replace(starts=np.zeros(len(bitext) + 1, np.int64))
        if file:
            return stored_links(read_links(file, bitext, settings.links_base), run.scratch)
        return aligned(corpus, bitext, settings, run)

    links = list(map(links_of, corpus.bitexts))
    words = frequent_words(corpus.vocabularies, settings.min_count)
    origin = [settings.aligner, settings.seed, settings.direction]
    evidence = run.cached(
        "link counts",
        None
        if file or not run.cache
        else [corpus.content, corpus.places_digest, *origin, settings.min_count, settings.examples],
        lambda run: gather_evidence(corpus, links, words, run, examples=settings.examples),
    )
    places = (
        own for own, text in zip(corpus.places, corpus.bitexts, strict=False) if text.is_paired
    )
    return LinkedCorpus(corpus, links, [_named(own, next(places, None)) for own in evidence])


def _named(evidence: Evidence, places: Places | None) -> Evidence:
    """The cache has no names. A lone file's is left out, so that its text alone decides."""
    if not (evidence.index and places):
        return evidence
    named = evidence.index.places._replace(files=places.files if len(places.files) > 1 else [""])
    return replace(evidence, index=evidence.index._replace(places=named))


def aligned(corpus: Corpus, bitext: Bitext, settings: LinkSettings, run: Run) -> Links:
    entry = ALIGNERS[settings.aligner]
    own_settings = entry.settings.pick(settings.as_dict())

    def both_directions(run: Run) -> list[Links]:
        run.require_scratch(_DISK_PER_TOKEN * bitext.token_count, "aligning")
        vocabularies = tuple(corpus.vocabularies[lang] for lang in bitext.langs)
        shards = Shards(bitext)
        aligner = entry.load()(shards, vocabularies, own_settings, run)
        return link_shards(aligner, shards, ["forward", "reverse"], run)

    key = run.cache and [corpus.content, bitext.langs, entry.name, own_settings.as_dict()]
    both = run.cached("-".join(bitext.langs) + " links", key, both_directions)
    spans, held = bitext.spans(_SHARD_TOKENS), run.executor.hand_out(both)
    return stored_links(run.executor.map(_combined, spans, held, settings.direction), run.scratch)


def _combined(span: slice, both: list[Links], direction: str) -> Links:
    forward, reverse = both
    return symmetrise(forward.part(span), reverse.part(span), direction).staying()
