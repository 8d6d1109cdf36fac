"""The linking stage: a bitext's links, from an aligner or from a file."""

import numpy as np

from isogloss.aligners.aligner import Shards, link_shards
from isogloss.aligners.catalogue import ALIGNERS
from isogloss.aligners.link_files import read_links
from isogloss.aligners.links import Links, listed_links, stored_links
from isogloss.core.errors import IsoglossError
from isogloss.core.run import Run
from isogloss.corpus.encoded import Bitext, Corpus
from isogloss.methods.settings import LinkSettings
from isogloss.text.files import InputFile


def links_file(settings: LinkSettings, *, pretokenized: bool) -> InputFile | None:
    """The file that `--links` names, checked before any long work."""
    if settings.links is None:
        return None
    if not pretokenized:
        raise IsoglossError(
            "--links needs --pretokenized: links count the tokens that their aligner saw"
        )
    return InputFile(settings.links)


def link_corpus(
    corpus: Corpus, settings: LinkSettings, file: InputFile | None, run: Run
) -> list[Links]:
    if file and sum(bitext.is_paired for bitext in corpus.bitexts) > 1:
        raise IsoglossError("--links serves a corpus of one language pair only")

    def links_of(bitext: Bitext) -> Links:
        if not bitext.is_paired:
            return listed_links([])._replace(starts=np.zeros(len(bitext) + 1, np.int64))
        if file:
            return stored_links(read_links(file, bitext, settings.links_base), run.scratch)
        return _aligned(corpus, bitext, settings, run)

    return list(map(links_of, corpus.bitexts))


def _aligned(corpus: Corpus, bitext: Bitext, settings: LinkSettings, run: Run) -> Links:
    entry, shards = ALIGNERS[settings.aligner], Shards(bitext)
    vocabularies = tuple(corpus.vocabularies[lang] for lang in bitext.langs)
    aligner = entry.load()(shards, vocabularies, entry.settings.pick(settings.as_dict()), run)
    return stored_links(link_shards(aligner, shards, settings.direction, run), run.scratch)
