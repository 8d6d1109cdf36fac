"""The linked text that terminology works on: that of a model, or of a corpus, aligned for it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, option
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.pairs import ParallelSource, cache_key_of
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

Direction = tuple[str | None, str | None]
"""The source and the target language, if they are named."""


@contextmanager
def opened_text(
    given: CorpusLike | Space,
    langs: Langs | None,
    direction: Direction,
    options: Mapping[str, Any],
    listener: Listener | None,
    *,
    pair: bool,
) -> Iterator[Callable[[], LinkedText]]:
    """Open a model's text, a corpus or two documents, and give a function that indexes it."""
    paths = paths_in(given) or []
    if len(paths) == 1 and (Path(paths[0]) / MANIFEST).exists():
        given = load(paths[0])
    if isinstance(given, Space):
        named = language_pair(langs) if langs and not any(direction) else direction
        text = _text_of_model(given, named)
        yield lambda: text
        return
    if not langs and all(direction):
        langs = list(filter(None, direction))
    reading = CorpusSettings.pick(options)
    are_folders = len(paths) == 2 and all(Path(split_label(path)[1]).is_dir() for path in paths)
    corpus = paired_if_documents(given, langs, reading, listener, is_asked=pair or are_folders)
    sources = open_sources(corpus, langs, reading)
    if len({frozenset(source.langs) for source in sources}) != 1:
        raise IsoglossError("give the text of one language pair at a time")
    key = cache_key_of(sources, reading)
    with start_run(RunSettings.pick(options), listener, caching=True) as run:

        def index() -> LinkedText:
            pipelines, index, texts = run.cached(
                "linked text",
                key and [key, list(map(str, sources))],
                partial(_align_and_index, sources, reading),
            )
            text = index.with_text([TextPipeline(**fields) for fields in pipelines], texts)
            return _orient(text, direction)

        yield index


def _text_of_model(space: Space, direction: Direction) -> LinkedText:
    if text := space.lexicon(*space.direction(*direction)).linked_text:
        return text
    raise IsoglossError(
        "the model holds no linked text of these languages; give the corpus itself, or train "
        f"again by a method that links words, without {option('examples', False)}"
    )


def _orient(text: LinkedText, direction: Direction) -> LinkedText:
    """Turn a text round if its second language is the source, or its first the target."""
    langs = list(text.langs)
    for lang in filter(None, direction):
        if not serving_codes(langs, lang):
            raise IsoglossError(f"the corpus has no language {lang!r}; it has {listed(langs)}")
    source, target = (serving_codes(langs, lang) if lang else [] for lang in direction)
    return text.reversed() if source == langs[1:] or target == langs[:1] else text


def _align_and_index(
    sources: list[ParallelSource], reading: CorpusSettings, run: Run
) -> tuple[list[dict[str, Any]], TextIndex, Sequence[Sentences]]:
    """Return the arguments of a linked text, in a form that the cache can hold."""
    # Imported here, so that an answer from the cache or from a model loads no compiler.
    from isogloss.corpus.encoding import encoded_with_text
    from isogloss.lexicon.gathering.indexing import index_text
    from isogloss.training.links import link_words

    corpus = encoded_with_text(sources, reading, run)
    (bitext,) = corpus.bitexts
    links = link_words(corpus, bitext, run)
    pipelines = [corpus.vocabularies[lang].pipeline.as_dict() for lang in bitext.langs]
    return pipelines, *index_text(corpus, 0, links, len(bitext), run)
