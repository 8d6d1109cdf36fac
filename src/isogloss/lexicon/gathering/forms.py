"""Finds which of a corpus's words are forms of one another, by their links if need be."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.links import Links
from isogloss.core.arrays import Ints
from isogloss.corpus.encoded import Bitext, Corpus
from isogloss.corpus.vocabulary import Vocabulary, numbered, numbering
from isogloss.lexicon.evidence import NO_ROW
from isogloss.lexicon.gathering.phrases import LinkedShard, LinkedShards
from isogloss.run import Run
from isogloss.text.families import MOST_WORDS, Translations
from isogloss.text.word_forms import Forms, forms_of, learns_families

_SHARD_TOKENS = 400_000


def find_forms(corpus: Corpus, number: int, links: Links | None, run: Run) -> list[Forms]:
    """Find the lemmas and stems of each side of one bitext."""
    bitext = corpus.bitexts[number]
    sides = [corpus.vocabularies[lang] for lang in bitext.langs]
    are_learnt = [learns_families(side.pipeline) for side in sides]
    if not (links and any(are_learnt)):
        return list(map(_forms_of, sides))
    weights = _link_weights(bitext, links, (len(sides[0]), len(sides[1])), run)
    by_side, stems = (weights, csr_array(weights.T)), [side.keys for side in sides]
    forms = {}
    # A language with a lemmatiser goes first, so that its words count together as translations.
    for side in np.argsort(are_learnt, kind="stable").tolist():
        translations = _by_family(by_side[side], stems[1 - side]) if are_learnt[side] else ()
        forms[side] = _forms_of(sides[side], translations)
        stems[side] = forms[side].stems
    return [forms[0], forms[1]]


def _forms_of(words: Vocabulary, translations: Sequence[Translations] = ()) -> Forms:
    # Such words have no other forms, and to fold them again would be slow.
    if not words.pipeline.is_spaced:
        return Forms(words.keys, words.keys)
    return forms_of(words.pipeline, words.words, words.counts.tolist(), translations)


def lemma_rows(lemmas: Sequence[str], kept: Vocabulary) -> Ints:
    """Give each of a text's words the row of its lemma among the `kept` ones, or NO_ROW.

    If the lemma is too rare to be kept, the family's commonest word stands for it.
    """
    rows: dict[str, int] = {}
    for row, lemma in enumerate(lemmas[: len(kept)]):
        rows.setdefault(lemma, kept.ids.get(lemma, row))
    return np.array([rows.get(lemma, NO_ROW) for lemma in lemmas], np.int32)


def _link_weights(bitext: Bitext, links: Links, shape: tuple[int, int], run: Run) -> csr_array:
    """Sum the links' probabilities by first and second word."""
    shards = LinkedShards(bitext, links, bitext.spans(_SHARD_TOKENS))
    return sum(shards.map(_shard_weights, run, shape), csr_array(shape, dtype=np.float32))


def _shard_weights(shard: LinkedShard, shape: tuple[int, int]) -> csr_array:
    ends = zip(shard.sides, shard.link_ends(), strict=True)
    first, second = (side.tokens[end] for side, end in ends)
    kept = np.maximum(first, second) < MOST_WORDS
    return csr_array((shard.links.probabilities[kept], (first[kept], second[kept])), shape)


def _by_family(weights: csr_array, stems: Sequence[str]) -> list[Translations]:
    """Give each row's weights, summed over the columns that have one stem."""
    cells = weights[:MOST_WORDS].tocoo()
    families = numbered(numbering(), stems)[cells.col]
    table = csr_array((cells.data, (cells.row, families)), cells.shape)
    columns, sums = table.indices.tolist(), table.data.tolist()
    return [
        dict(zip(columns[start:stop], sums[start:stop], strict=True))
        for start, stop in pairwise(table.indptr.tolist())
    ]
