"""What is known of two languages' words before any sentence is paired."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from isogloss.core.arrays import Floats, Ints, unit_rows
from isogloss.core.messages import log
from isogloss.pairing.units import Units, is_unspaced, romanised
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.neighbours import CosineSearch, row_blocks
from isogloss.vectors.spellings import Spellings

_LEAST_LIKENESS = 0.25
_LINK_WEIGHT, _SHARPNESS, _NEIGHBOURS = 0.3, 15.0, 10


class Hints(NamedTuple):
    """Links between the words of two lists, as if they had been counted."""

    first: list[str]
    second: list[str]
    links: csr_array

    def between(self, first: Units, second: Units) -> csr_array:
        return first.of_words(self.first).T @ self.links @ second.of_words(self.second)


Knowledge = Callable[[list[str], list[str]], Hints]
"""From the words of the two sides to what is known of them."""


def hinted_links(
    sides: Sequence[tuple[Units, Units]], words: Sequence[list[list[str]]], known: Knowledge | None
) -> list[csr_array]:
    """Between each kind of units that the `words` of the two sides' sentences were cut into."""
    lists = [list(dict.fromkeys(chain(*side))) for side in words]
    hints = [source(*lists) for source in (_spelt_alike, _transcribed, known) if source]
    return [sum((own.between(*units) for own in hints), _identical(*units)) for units in sides]


def _spelt_alike(first: Iterable[str], second: Iterable[str]) -> Hints:
    """Names, loan words and cognates, in any two alphabets."""
    ones, others = (
        [
            word
            for word in dict.fromkeys(words)
            if len(word) > 3 and word.isalpha() and not is_unspaced(word)
        ]
        for words in (first, second)
    )
    parts = [csr_array((0, len(others)))]
    spellings = Spellings(list(map(romanised, others)))
    for block in row_blocks(len(ones), len(others)):
        likeness = spellings.similarities(list(map(romanised, ones[block])))
        likeness.data = likeness.data * (likeness.data >= _LEAST_LIKENESS)
        likeness.eliminate_zeros()
        parts.append(likeness)
    return Hints(ones, others, vstack(parts, format="csr"))


def _transcribed(first: list[str], second: list[str]) -> Hints:
    """Names in a script without spaces and their usual spelling, such as 清扬 and Qingyang."""
    pairs = [*_spellings(first, second), *(own[::-1] for own in _spellings(second, first))]
    return Hints(
        [own for own, _ in pairs], [own for _, own in pairs], eye_array(len(pairs), format="csr")
    )


def _spellings(runs: list[str], words: list[str]) -> list[tuple[str, str]]:
    spelt = {word for word in words if len(word) > 4 and word.isascii()}
    found = {}
    for run in filter(is_unspaced, runs if spelt else ()):
        syllables = list(map(romanised, run))
        for size in (2, 3):
            for at in range(len(run) - size + 1):
                if (word := "".join(syllables[at : at + size])) in spelt:
                    found[run[at : at + size]] = word
    return list(found.items())


def _identical(first: Units, second: Units) -> csr_array:
    pairs = [
        (own, second.numbers[unit]) for unit, own in first.numbers.items() if unit in second.numbers
    ]
    rows, columns = np.array(pairs, int).reshape(-1, 2).T
    shape = len(first.numbers), len(second.numbers)
    # A word that is far commoner on one side is another word there, or was left untranslated.
    ratios = first.shares[rows] / second.shares[columns]
    return csr_array((np.minimum(ratios, 1 / ratios) ** 0.5, (rows, columns)), shape)


def known_to(space: Space, langs: tuple[str, str], *texts: Iterable[str]) -> Hints:
    """A model's links between the documents' words, and their nearest vectors."""
    sides = [space[lang] for lang in langs]
    rows = [_rows(side, own) for side, own in zip(sides, texts, strict=True)]
    words = [[side.words[row] for row in own] for side, own in zip(sides, rows, strict=True)]
    links = csr_array((len(rows[0]), len(rows[1])))
    if not all(map(len, rows)):
        log.warning("the model knows no word of one side, so it is not used")
        return Hints(words[0], words[1], links)
    vectors = [unit_rows(side.vectors[own]) for side, own in zip(sides, rows, strict=True)]
    links = nearest_links(*vectors) + nearest_links(*vectors[::-1]).T
    if route := space.lexicon(sides[0].lang, sides[1].lang).route:
        linked = route.linked(rows[0])
        counts = route.source.counts[rows[0][linked.queries]], route.target.counts[linked.columns]
        # The model's corpus is of another kind, so its common words must not drown the documents'.
        weights = _LINK_WEIGHT * linked.weights / np.maximum(np.maximum(*counts), 1) ** 0.5
        shape = len(rows[0]), len(route.target.counts)
        links = links + csr_array((weights, (linked.queries, linked.columns)), shape)[:, rows[1]]
    return Hints(words[0], words[1], links)


def _rows(side: Embedding, texts: Iterable[str]) -> Ints:
    vocabulary = side.vocabulary
    keys = vocabulary.pipeline.term_words(" ".join(dict.fromkeys(texts)))
    return np.array(
        [vocabulary.ids[key] for key in dict.fromkeys(keys) if key in vocabulary.ids], int
    )


def nearest_links(vectors: Floats, others: Floats) -> csr_array:
    columns, cosines = CosineSearch(vectors, others).nearest(vectors, _NEIGHBOURS)
    weights = np.exp(_SHARPNESS * (cosines - cosines[:, :1]))
    weights *= np.maximum(cosines, 0) / weights.sum(axis=1, keepdims=True)
    starts = np.arange(len(vectors) + 1) * columns.shape[1]
    return csr_array((weights.ravel(), columns.ravel(), starts), (len(vectors), len(others)))
