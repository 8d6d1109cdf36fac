"""What is known of two languages' words before any sentence is paired."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from isogloss.core.arrays import Floats, unit_rows
from isogloss.core.messages import log
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.pairing.units import Units, is_unspaced, romanise
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import CosineSearch, row_blocks
from isogloss.vectors.spellings import Spellings

_MIN_COGNATE_LETTERS = 4
_MIN_COGNATE_SIMILARITY = 0.25
_MIN_NAME_LETTERS = 5
_NAME_CHARACTERS = 2, 3
_MODEL_LINK_WEIGHT = 0.3
_NEIGHBOURS = 10
_SHARPNESS = 15.0
"""A word's neighbours share its link by the softmax of _SHARPNESS * cosine."""


class Hints(NamedTuple):
    """Links between the words of two lists, as if they had been counted."""

    first: list[str]
    second: list[str]
    links: csr_array

    def between(self, first: Units, second: Units) -> csr_array:
        return first.shares_of(self.first).T @ self.links @ second.shares_of(self.second)


Knowledge = Callable[[list[str], list[str]], Hints]
"""From the words of the two sides to what is known of them."""


def hinted_links(
    units: Sequence[tuple[Units, Units]], words: Sequence[list[list[str]]], known: Knowledge | None
) -> list[csr_array]:
    """Return the links for each kind of `units` that the two sides' `words` were cut into."""
    vocabularies = [list(dict.fromkeys(chain(*side))) for side in words]
    hints = [link(*vocabularies) for link in (_link_cognates, _link_names, known) if link]
    return [
        sum((hint.between(*sides) for hint in hints), _link_identical(*sides)) for sides in units
    ]


def _link_cognates(first: list[str], second: list[str]) -> Hints:
    """Link names, loan words and cognates by their spelling, in any two alphabets."""
    first, second = (list(filter(_may_be_cognate, words)) for words in (first, second))
    parts = [csr_array((0, len(second)))]
    spellings = Spellings(list(map(romanise, second)))
    for block in row_blocks(len(first), len(second)):
        similarities = spellings.similarities(list(map(romanise, first[block])))
        similarities.data[similarities.data < _MIN_COGNATE_SIMILARITY] = 0
        similarities.eliminate_zeros()
        parts.append(similarities)
    return Hints(first, second, vstack(parts, format="csr"))


def _may_be_cognate(word: str) -> bool:
    return len(word) >= _MIN_COGNATE_LETTERS and word.isalpha() and not is_unspaced(word)


def _link_names(first: list[str], second: list[str]) -> Hints:
    """Link names in a script without spaces to their usual spelling, such as 清扬 to Qingyang."""
    forward, reverse = _find_transcriptions(first, second), _find_transcriptions(second, first)
    links = eye_array(len(forward) + len(reverse), format="csr")
    return Hints([*forward, *reverse.values()], [*forward.values(), *reverse], links)


def _find_transcriptions(runs: list[str], words: list[str]) -> dict[str, str]:
    names = {word for word in words if len(word) >= _MIN_NAME_LETTERS and word.isascii()}
    text = "\n".join(filter(is_unspaced, runs if names else ()))
    syllables, transcriptions = list(map(romanise, text)), {}
    for size in _NAME_CHARACTERS:
        spellings = map("".join, zip(*(syllables[start:] for start in range(size)), strict=False))
        for start, name in enumerate(spellings):
            if name in names:
                transcriptions[text[start : start + size]] = name
    return transcriptions


def _link_identical(first: Units, second: Units) -> csr_array:
    shared = [unit for unit in first.numbers if unit in second.numbers]
    rows, columns = (
        np.array([side.numbers[unit] for unit in shared], int) for side in (first, second)
    )
    # A word that is far commoner on one side is another word there, or was left untranslated.
    ratios = first.shares[rows] / second.shares[columns]
    shape = len(first.numbers), len(second.numbers)
    return csr_array((np.minimum(ratios, 1 / ratios) ** 0.5, (rows, columns)), shape)


def known_to(space: Space, langs: tuple[str, str], *vocabularies: Iterable[str]) -> Hints:
    """Link the documents' words by a model's lexicon, and by their nearest vectors in it."""
    source, target = (space[lang] for lang in langs)
    keys = list(map(_distinct_keys, (source, target), vocabularies))
    numbers = map(Vocabulary.rows_of, (source.vocabulary, target.vocabulary), keys)
    rows, columns = (found[found >= 0] for found in numbers)
    words = [source.words[row] for row in rows], [target.words[row] for row in columns]
    if not (len(rows) and len(columns)):
        log.warning("the model knows no word of one side, so it is not used")
        return Hints(*words, csr_array((len(rows), len(columns))))
    vectors = [source.vectors[rows], target.vectors[columns]]
    for side, lang in enumerate(langs):
        # Such a model lacks many of the documents' words, which its sentence vectors can guess.
        if (encoder := space.sentence_encoder(lang)).has_small_corpus:
            known = [key for key in keys[side] if key in encoder.vocabulary.ids]
            unknown = [key for key in keys[side] if key not in encoder.vocabulary.ids]
            vectors[side] = encoder.word_vectors(known + unknown)
            words[side].extend(unknown)
    first, second = map(unit_rows, vectors)
    links = nearest_links(first, second) + nearest_links(second, first).T
    if route := space.lexicon(source.lang, target.lang).route:
        linked = route.linked(rows)
        counts = route.source.counts[rows[linked.queries]], route.target.counts[linked.columns]
        # The model's corpus is of another kind, so its common words must not drown the documents'.
        weights = _MODEL_LINK_WEIGHT * linked.weights / np.maximum(np.maximum(*counts), 1) ** 0.5
        shape = len(rows), len(route.target.counts)
        counted = csr_array((weights, (linked.queries, linked.columns)), shape)[:, columns]
        counted.resize(links.shape)
        links = links + counted
    return Hints(*words, links)


def _distinct_keys(embedding: Embedding, words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(embedding.vocabulary.pipeline.term_words(" ".join(words))))


def nearest_links(vectors: Floats, candidates: Floats) -> csr_array:
    """Link each vector to its nearest candidates, with weights that sum to at most 1."""
    columns, cosines = CosineSearch(vectors, candidates).nearest(vectors, _NEIGHBOURS)
    weights = np.exp(_SHARPNESS * (cosines - cosines[:, :1]))
    weights *= np.maximum(cosines, 0) / weights.sum(axis=1, keepdims=True)
    starts = np.arange(len(vectors) + 1) * columns.shape[1]
    return csr_array((weights.ravel(), columns.ravel(), starts), (len(vectors), len(candidates)))
