"""Vectors for a model that is given more text, without training on its old text again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, owners_of, unit_rows
from isogloss.corpus.encoded import Bitext
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.evidence import NO_ROW, Evidence
from isogloss.methods.tandem import pull
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding
from isogloss.vectors.sentence_vectors import SentenceVectors

CONTEXT_WEIGHT = 0.7
"""Of a new word's sentences, beside its spelling."""
HALF_WEIGHT_SHARE = 1e-3
"""In a sentence's vector, a word weighs this / (this + its share of the tokens)."""
_RAREST_WORDS = 1000
"""A new word's vector is as long as the median of these."""


class _Start(NamedTuple):
    """One language's words before they move."""

    directions: Floats
    lengths: Floats
    novelty: Floats
    """The share of each word's uses that are in the new text."""


def updated_vectors(
    space: Space,
    vocabularies: dict[str, Vocabulary],
    batch: Bitext,
    numbers: Mapping[str, Ints],
    evidence: list[Evidence],
) -> list[Embedding]:
    """Start each new word from its spelling and sentences, and draw words to their translations.

    A word moves by the share of its uses that are new. `numbers` are those of the batch's words.
    """
    guessing = space.guessing(True)
    starts = {lang: _start(guessing[lang], words) for lang, words in vocabularies.items()}
    _add_contexts(starts, vocabularies, batch, numbers)
    drawn = {lang: start.directions.copy() for lang, start in starts.items()}
    pull(drawn, vocabularies, evidence)
    return [
        Embedding(
            vocabularies[lang],
            unit_rows(directions + novelty * (drawn[lang] - directions)) * lengths,
        )
        for lang, (directions, lengths, novelty) in starts.items()
    ]


def updated_sentence_vectors(
    trained: SentenceVectors,
    space: Space,
    vocabularies: dict[str, Vocabulary],
    evidence: list[Evidence],
) -> SentenceVectors:
    """Start each new word from its spelling, and draw it to its translations. Old words stay."""
    rows = {lang: space[lang].vocabulary.rows_of(vocabularies[lang].keys) for lang in space}
    tables = {lang: trained.words[lang][rows[lang]].astype(np.float32) for lang in space}
    new = {lang: np.flatnonzero(rows[lang] == NO_ROW) for lang in space}
    for lang, table in tables.items():
        words = vocabularies[lang]
        table[new[lang]] = trained.encoder(words).guess([words.keys[row] for row in new[lang]])
    drawn = {lang: table.copy() for lang, table in tables.items()}
    pull(drawn, vocabularies, evidence)
    for lang, table in tables.items():
        lengths = np.linalg.norm(table[new[lang]], axis=1, keepdims=True)
        table[new[lang]] = unit_rows(drawn[lang][new[lang]]) * lengths
    return replace(trained, words=tables)


def _start(old: Embedding, words: Vocabulary) -> _Start:
    rows = old.vocabulary.rows_of(words.keys)
    vectors, is_new = old.vectors[rows], rows == NO_ROW
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    lengths[is_new] = np.median(np.linalg.norm(old.vectors[-_RAREST_WORDS:], axis=1))
    vectors[is_new] = old.guess_terms([words.words[row] for row in np.flatnonzero(is_new)])
    novelty = np.where(is_new, 1, 1 - old.counts[rows] / np.maximum(words.counts, 1))
    return _Start(unit_rows(vectors), lengths, novelty.astype(np.float32)[:, None])


def _add_contexts(
    starts: dict[str, _Start],
    vocabularies: dict[str, Vocabulary],
    batch: Bitext,
    numbers: Mapping[str, Ints],
) -> None:
    """Add to each new word the vectors of the pairs that it is in."""
    bags, sums = {}, []
    for lang, text in zip(batch.langs, (batch.first, batch.second), strict=True):
        rows, counts = numbers[lang][text.tokens], vocabularies[lang].counts
        cells = owners_of(text.starts)[rows >= 0], rows[rows >= 0]
        bags[lang] = csr_array(
            (np.ones(len(cells[0]), np.float32), cells), (len(batch), len(counts))
        )
        weights = HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + counts / counts.sum())
        sums.append(bags[lang] @ (starts[lang].directions * weights.astype(np.float32)[:, None]))
    pairs = unit_rows(np.add(*sums))
    for lang, bag in bags.items():
        directions, new = starts[lang].directions, np.flatnonzero(starts[lang].novelty == 1)
        contexts = unit_rows(bag[:, new].T @ pairs)
        directions[new] = unit_rows(directions[new] + CONTEXT_WEIGHT * contexts)
