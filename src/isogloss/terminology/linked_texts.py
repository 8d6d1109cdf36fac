"""The linked text that terminology works on: that of a model, or of a corpus, aligned for it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, option
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.pairs import ParallelSource, key_of
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, open_sources
from isogloss.formats.paths import paths_in, split_label
from isogloss.lexicon.occurrences.linked_text import LinkedText, TextIndex
from isogloss.run import Run, start_run
from isogloss.space.space import Space, load
from isogloss.store.folders import MANIFEST
from isogloss.text.languages import language_pair, serving_codes
from isogloss.text.pipeline import TextPipeline
from isogloss.training.documents import paired_if_documents


def linked_text_of(
    given: CorpusLike | Space,
    langs: Langs | None,
    direction: tuple[str | None, str | None],
    options: Mapping[str, Any],
    listener: Listener | None,
    *,
    pair: bool,
    needs_links: bool = True,
) -> LinkedText:
    paths = paths_in(given) or []
    if isinstance(given, Space) or (len(paths) == 1 and (Path(paths[0]) / MANIFEST).exists()):
        space = given if isinstance(given, Space) else load(paths[0])
        chosen = language_pair(langs) if langs and not any(direction) else direction
        if text := space.lexicon(*space.direction(*chosen)).linked_text:
            return text
        raise IsoglossError(
            "the model holds no linked text of these languages; give the corpus itself, or train "
            f"again by a method that links words, without {option('examples', False)}"
        )
    reading = CorpusSettings.pick(options)
    if not langs and all(direction):
        langs = [own for own in direction if own]
    is_pair = pair or _are_folders(paths)
    corpus = paired_if_documents(given, langs, reading, listener, is_asked=is_pair)
    sources = open_sources(corpus, langs, reading)
    if len({frozenset(own.langs) for own in sources}) != 1:
        raise IsoglossError("give the text of one language pair at a time")
    with start_run(RunSettings.pick(options), listener, caching=True) as run:
        key = key_of(sources, reading)
        key = key and [key, list(map(str, sources)), needs_links]
        pipelines, index, texts = run.cached(
            "linked text", key, lambda own: _indexed(sources, reading, needs_links, own)
        )
    text = index.with_text([TextPipeline(**own) for own in pipelines], texts)
    own = [text.source.pipeline.lang, text.target.pipeline.lang]
    for lang in filter(None, direction):
        if not serving_codes(own, lang):
            raise IsoglossError(f"the corpus has no language {lang!r}; it has {listed(own)}")
    source, target = (serving_codes(own, lang) if lang else [] for lang in direction)
    return text.reversed() if source == own[1:] or target == own[:1] else text


def _are_folders(paths: Sequence[str]) -> bool:
    return len(paths) == 2 and all(Path(split_label(own)[1]).is_dir() for own in paths)


def _indexed(
    sources: list[ParallelSource], reading: CorpusSettings, needs_links: bool, run: Run
) -> tuple[list[dict[str, Any]], TextIndex, tuple[Sentences, Sentences]]:
    # Imported here, so that an answer from the cache or from a model loads no compiler.
    from isogloss.corpus.encoding import encoded_with_text
    from isogloss.lexicon.gathering.indexing import index_text
    from isogloss.methods.settings import TandemSettings
    from isogloss.training.links import aligned

    corpus = encoded_with_text(sources, reading, run)
    (bitext,) = corpus.bitexts
    links = aligned(corpus, bitext, TandemSettings(), run) if needs_links else None
    pipelines = [corpus.vocabularies[lang].pipeline.as_dict() for lang in bitext.langs]
    return pipelines, *index_text(corpus, 0, links, len(bitext), run)
