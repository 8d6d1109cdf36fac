"""Turns the text that a model keeps back into a corpus, with its own tokens, files and ids."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from isogloss.core.arrays import Ints
from isogloss.corpus.counting import PRUNED
from isogloss.corpus.encoded import Corpus, Places, Sentences
from isogloss.corpus.encoding import encode
from isogloss.corpus.pairs import ParallelSource
from isogloss.lexicon.gathering.indexing import index_text
from isogloss.lexicon.gathering.joining import joined_places
from isogloss.lexicon.occurrences.linked_text import SIZE_BITS, IndexedSide, LinkedText
from isogloss.run import Run
from isogloss.text.pipeline import TokenList
from isogloss.text.settings import TextSettings


def joined_corpus(
    stored: Sequence[LinkedText], batch: Corpus, settings: TextSettings, run: Run
) -> Corpus:
    """Encode the stored texts, with the batch after the one of its language pair."""
    (bitext,) = batch.bitexts
    pipelines = {side.pipeline.lang: side.pipeline for text in stored for side in text.sides}
    index, sentences = index_text(batch, 0, None, len(bitext), run)
    texts = [*stored, index.with_text([pipelines[lang] for lang in bitext.langs], sentences)]
    sources = []
    places: dict[tuple[str, str], list[Places]] = {}
    for text in texts:
        # Lines that were skipped stay out, so that they are not reported again.
        pairs = np.flatnonzero(np.diff(text.source.arrays.starts))
        rows = zip(_tokenised(text.source, pairs), _tokenised(text.target, pairs), strict=True)
        sources.append(ParallelSource(text.langs, rows))
        places.setdefault(text.langs, []).append(_places_of(text.places, pairs))
    corpus = encode(sources, settings, run, pipelines, keep=str)
    return replace(corpus, places=list(map(joined_places, places.values())))


def _tokenised(side: IndexedSide, segments: Ints) -> Iterator[TokenList]:
    """Yield sentences with the tokens that they had, since their tokeniser may not be at hand."""
    arrays, keys, fold = side.arrays, side.keys, cache(side.pipeline.fold)
    for segment in segments.tolist():
        span = slice(*arrays.starts[segment : segment + 2])
        text, offsets = side.text.text(segment), arrays.offsets[span].tolist()
        sizes, words = (arrays.marks[span] % (1 << SIZE_BITS)).tolist(), arrays.words[span].tolist()
        sentence = TokenList(text)
        sentence.tokens = []
        for offset, size, word in zip(offsets, sizes, words, strict=True):
            written, key = text[offset : offset + size], keys[word]
            if key != PRUNED:
                # A token that a user's tokeniser changed has no place in the text.
                sentence.tokens.append(written if fold(written) == key else key)
        yield sentence


def _places_of(places: Places, pairs: Ints) -> Places:
    """Keep some pairs, each with its markup, and its id or its old line number."""
    ids = Sentences.of_texts(
        Places.record_of(places.of(pair)[0], places.with_markup(pair)) for pair in pairs.tolist()
    )
    return Places(places.files, np.searchsorted(pairs, places.starts), ids)
