"""What a model's text shows of its words, cut down to what one delivery needs.

The words that the delivery lacks count only towards the totals of its stems and of the negative
words. Those that count alike are pooled into one, which changes no result, and then the work on a
short delivery hardly grows with the model.
"""

from collections import ChainMap
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csc_array, csr_array

from isogloss.aligners.joint.hmms import JUMP_WORDS
from isogloss.aligners.joint.morphology import Grouping
from isogloss.checking.fidelity import negative_words
from isogloss.checking.fidelity.words import Words
from isogloss.core.arrays import Array, Floats, Ints
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.lexicon import Lexicon
from isogloss.mining.judging import model_links
from isogloss.space.space import Space
from isogloss.text.affixes import affixes_of


class KnownWords(NamedTuple):
    """One language's words, with an element for each in each array."""

    vocabulary: Vocabulary
    occurrences: Array
    """In the text that gave the links."""
    squares: Floats
    """The sum of the squares of a word's link counts. It is not kept up for a pool."""
    listed: Floats
    """Whether it is a negator before any of the delivery is read."""
    marked: Floats
    """Whether an affix or a list shows it to be negative."""


class Background(NamedTuple):
    links: csr_array
    sides: Sequence[KnownWords]
    numbers: Sequence[Ints]
    """By side, the number of each of the delivery's keys."""
    byte_ratio: float
    """The size of the model's text in the target language over that in the source language."""
    knows_negators: bool


class _ModelWords:
    """All the words of one direction of a model, of which there may be none."""

    def __init__(
        self, links: csr_array, vocabularies: Sequence[Vocabulary], space: Space | None
    ) -> None:
        langs = [words.pipeline.lang for words in vocabularies]
        occurrences = [words.counts.copy() for words in vocabularies]
        # A vocabulary also counts the text of other language pairs, which gave none of these links.
        if space and (route := space.lexicon(*langs).direct_route):
            for counts, terms in zip(occurrences, (route.source, route.target), strict=True):
                counts[: terms.word_count] = terms.counts[: terms.word_count]
        has_list = any(affixes_of(lang).negations for lang in langs)
        self._links, self._sides, squares, sizes = links, [], links**2, []
        for words, counts, axis in zip(vocabularies, occurrences, (1, 0), strict=True):
            if has_list or not space:
                listed = negative_words.listed_negators(words.pipeline, words.keys)
            else:
                listed = negative_words.by_third_language(words, space)
            marked = negative_words.marked_negative(words.pipeline, words.keys, words.ids)
            self._sides.append(KnownWords(words, counts, squares.sum(axis=axis), listed, marked))
            sizes.append(1 + counts @ np.array([len(key.encode()) for key in words.keys]))
        self._byte_ratio = float(sizes[1] / sizes[0])
        self._knows_negators = has_list or any(side.listed.any() for side in self._sides)
        self._groupings = list(map(Grouping, vocabularies))
        to_negators = links @ self._sides[1].listed, links.T @ self._sides[0].listed
        self._may_negate = [
            (side.listed > 0) | (total > negative_words.NEGATOR_STRENGTH * side.occurrences)
            for side, total in zip(self._sides, to_negators, strict=True)
        ]

    def background(self, keys: Sequence[Sequence[str]]) -> Background:
        (firsts, rows), (seconds, columns) = map(self._pool, (0, 1), keys)
        pooled = map(_pooled_words, self._sides, (firsts, seconds), (rows, columns), keys)
        sides, numbers = zip(*pooled, strict=True)
        height, width = (len(side.vocabulary) for side in sides)
        cells = np.ones(len(rows), np.float32), rows, np.arange(len(rows) + 1, dtype=np.int32)
        members = csc_array(cells, (height, len(rows))).tocsr()
        cells = self._links.data, columns.take(self._links.indices), self._links.indptr
        links = members @ csr_array(cells, (len(rows), width))
        links.sort_indices()
        return Background(links, sides, numbers, self._byte_ratio, self._knows_negators)

    def _pool(self, side: int, keys: Sequence[str]) -> tuple[Ints, Ints]:
        """Give the first word of each pool, and the pool of each word."""
        grouping, marked = self._groupings[side], self._sides[side].marked
        size = len(grouping.rarity)
        is_used = np.zeros(size, bool)
        is_used[grouping.groups_of(keys)] = True
        words, short, long = grouping.groups.T.astype(np.int64)
        # The commonest words keep their numbers, by which the aligner tells their jumps apart.
        is_apart = is_used[words] | self._may_negate[side] | (words < JUMP_WORDS)
        kinds = 2 * (size * short * is_used[short] + long * is_used[long]) + (marked > 0)
        names = np.where(is_apart, words, size + kinds)
        _, firsts, pools = np.unique(names, return_index=True, return_inverse=True)
        return firsts, pools.astype(np.int32)


def _pooled_words(
    whole: KnownWords, firsts: Ints, pools: Ints, keys: Sequence[str]
) -> tuple[KnownWords, Ints]:
    """Let each pool's first word stand for it, add the new `keys`, and give the keys' numbers."""
    pipeline, all_keys = whole.vocabulary.pipeline, whole.vocabulary.keys
    names = [all_keys[word] for word in firsts.tolist()]
    counts = np.bincount(pools, whole.vocabulary.counts)
    words, numbers = Vocabulary(pipeline, names, names, counts).extended(keys, keys)
    squares, listed, marked = (
        np.pad(values[firsts], (0, len(words) - len(firsts)))
        for values in (whole.squares, whole.listed, whole.marked)
    )
    listed[len(firsts) :] = negative_words.listed_negators(pipeline, words.keys[len(firsts) :])
    known = ChainMap(whole.vocabulary.ids, words.ids)
    marked[numbers] = negative_words.marked_negative(pipeline, keys, known)
    occurrences = np.bincount(pools, whole.occurrences, len(words))
    return KnownWords(words, occurrences, squares, listed, marked), numbers


_BY_LEXICON: WeakKeyDictionary[Lexicon, _ModelWords] = WeakKeyDictionary()


def background_of(words: Words, space: Space | None) -> Background:
    keys = [list(side.keys) for side in words.sides]
    if not space:
        empty = [Vocabulary(pipeline, [], [], np.zeros(0, int)) for pipeline in words.pipelines]
        return _ModelWords(csr_array((0, 0), dtype=np.float32), empty, None).background(keys)
    langs = space.direction(*(pipeline.lang for pipeline in words.pipelines))
    if not (lexicon := space.lexicon(*langs)).direct_route:
        # Vectors then stand in for links, but only among the delivery's words.
        return _ModelWords(*model_links(space, langs, keys)[:2], space).background(keys)
    if lexicon not in _BY_LEXICON:
        _BY_LEXICON[lexicon] = _ModelWords(*model_links(space, langs, ([], []))[:2], space)
    return _BY_LEXICON[lexicon].background(keys)
