"""The linking stage: a bitext's links, from an aligner or from a file."""

from isogloss.aligners.aligner import Shards, link_shards
from isogloss.aligners.catalogue import ALIGNERS
from isogloss.aligners.link_files import read_links
from isogloss.aligners.links import Links, stored_links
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
    if file is None:
        return [_aligned(corpus, bitext, settings, run) for bitext in corpus.bitexts]
    if len(corpus.bitexts) > 1:
        raise IsoglossError("--links serves a corpus of one language pair only")
    return [stored_links(read_links(file, corpus.bitexts[0], settings.links_base), run.scratch)]


def _aligned(corpus: Corpus, bitext: Bitext, settings: LinkSettings, run: Run) -> Links:
    entry, shards = ALIGNERS[settings.aligner], Shards(bitext)
    vocabularies = tuple(corpus.vocabularies[lang] for lang in bitext.langs)
    aligner = entry.load()(shards, vocabularies, entry.settings.pick(settings.as_dict()), run)
    return stored_links(link_shards(aligner, shards, settings.direction, run), run.scratch)
