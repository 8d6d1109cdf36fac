"""The linked text that terminology works on: that of a model, or of a corpus, aligned for it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, option
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings
from isogloss.corpus.encoded import Bitext, Corpus, Sentences
from isogloss.corpus.pairs import ParallelSource, cache_key_of
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, open_sources
from isogloss.formats.paths import paths_in, split_label
from isogloss.lexicon.occurrences.linked_text import LinkedText, TextIndex
from isogloss.run import Run, start_run
from isogloss.space.space import Space, load
from isogloss.store.folders import MANIFEST
from isogloss.text.languages import language_pair, serving_codes
from isogloss.text.offsets import as_given, deserialised, serialised
from isogloss.text.pipeline import TextPipeline
from isogloss.training.documents import paired_if_documents

Direction = tuple[str | None, str | None]
"""The source and the target language, if they are named."""
_Written = Sequence[Sentences | None]
"""Each side's sentences with their markup, if those are kept."""


@contextmanager
def opened_text(
    given: CorpusLike | Space,
    langs: Langs | None,
    direction: Direction,
    options: Mapping[str, Any],
    listener: Listener | None,
    *,
    pair: bool,
    for_review: bool = False,
) -> Iterator[Callable[..., LinkedText]]:
    """Open a model's text, a corpus or two documents, and give a function that indexes it.

    That function aligns the words, unless it is given `links=False`. With `for_review`, a corpus's
    drafts are read too, and its sentences are kept as written.
    """
    paths = paths_in(given) or []
    if len(paths) == 1 and (Path(paths[0]) / MANIFEST).exists():
        given = load(paths[0])
    if isinstance(given, Space):
        named = language_pair(langs) if langs and not any(direction) else direction
        text = _text_of_model(given, named)
        yield lambda links=True: text
        return
    if not langs and all(direction):
        langs = list(filter(None, direction))
    reading = CorpusSettings.pick(options)
    are_folders = len(paths) == 2 and all(Path(split_label(path)[1]).is_dir() for path in paths)
    corpus = paired_if_documents(given, langs, reading, listener, is_asked=pair or are_folders)
    sources = open_sources(corpus, langs, reading, for_review=for_review)
    if len({frozenset(source.langs) for source in sources}) != 1:
        raise IsoglossError("give the text of one language pair at a time")
    indexer, key = _Indexer(sources, reading, for_review), cache_key_of(sources, reading)
    with start_run(RunSettings.pick(options), listener, caching=True) as run:

        @cache
        def index(links: bool = True) -> LinkedText:
            pipelines, index, texts, written = run.cached(
                "linked text" if links else "indexed text",
                key and [key, list(map(str, sources)), for_review],
                lambda run: indexer.index(run, links),
            )
            text = index.with_text([TextPipeline(**fields) for fields in pipelines], texts, written)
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


@dataclass
class _Indexer:
    """Reads a corpus once, which a pipe needs, however often it is indexed.

    Its imports are late, so that an answer from the cache or from a model loads no compiler.
    """

    sources: list[ParallelSource]
    reading: CorpusSettings
    for_review: bool
    _encoded: tuple[Corpus, _Written] | None = None

    def index(
        self, run: Run, with_links: bool
    ) -> tuple[list[dict[str, Any]], TextIndex, Sequence[Sentences], _Written]:
        """Return the arguments of a linked text, in a form that the cache can hold."""
        from isogloss.lexicon.gathering.indexing import index_text
        from isogloss.training.links import link_words

        corpus, written = self._encoded = self._encoded or self._encode(run)
        (bitext,) = corpus.bitexts
        links = link_words(corpus, bitext, run) if with_links else None
        pipelines = [corpus.vocabularies[lang].pipeline.as_dict() for lang in bitext.langs]
        return pipelines, *index_text(corpus, 0, links, len(bitext), run), written

    def _encode(self, run: Run) -> tuple[Corpus, _Written]:
        from isogloss.corpus.encoding import encode, encoded_with_text, require_pairs, with_names

        if not self.for_review:
            return encoded_with_text(self.sources, self.reading, run), (None, None)
        corpus = with_names(encode(self.sources, self.reading, run, keep=serialised), self.sources)
        require_pairs(corpus, self.sources)
        (raw,) = corpus.raw
        plain, written = zip(*map(_plain_and_written, (raw.first, raw.second)), strict=True)
        return replace(corpus, raw=[Bitext(raw.langs, *plain)]), written


def _plain_and_written(stored: Sentences) -> tuple[Sentences, Sentences]:
    """Read serialised sentences both without their markup and with it."""

    def sentences() -> Iterator[str]:
        return (deserialised(stored.text(number)) for number in range(len(stored.starts) - 1))

    return Sentences.of_texts(sentences()), Sentences.of_texts(map(as_given, sentences()))
