"""Vectors for a model that is given more text, without training on its old text again."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, Ints, owners_of, unit_rows
from isogloss.corpus.encoded import Bitext
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.evidence import NO_ROW, Evidence
from isogloss.methods.tandem import pull
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding

CONTEXT, DRIFT = 0.7, 1.0
"""How much a new word's sentences count beside its spelling, and how far an old word may move."""


def updated_vectors(
    space: Space,
    vocabularies: dict[str, Vocabulary],
    batch: Bitext,
    numbers: Mapping[str, Ints],
    evidence: list[Evidence],
) -> list[Embedding]:
    """A new word starts from its spelling and its sentences. Then each word is drawn to its
    translations, by the share of its uses that are new. `numbers` are those of the batch's words.
    """
    guessing, sides, lengths, novelty = space.guessing(True), {}, {}, {}
    for lang, words in vocabularies.items():
        old, rows = space[lang], space[lang].vocabulary.rows_of(words.keys)
        sides[lang], is_new = old.vectors[rows], rows == NO_ROW
        lengths[lang] = np.linalg.norm(sides[lang], axis=1, keepdims=True)
        lengths[lang][is_new] = np.median(np.linalg.norm(old.vectors[-1000:], axis=1))
        sides[lang][is_new] = guessing[lang].guess_terms(
            [words.words[at] for at in np.flatnonzero(is_new)]
        )
        unit_rows(sides[lang], out=sides[lang])
        novelty[lang] = np.where(
            is_new, 1, 1 - old.counts[rows] / np.maximum(words.counts, 1)
        ).astype(np.float32)[:, None]

    bags = {}
    for lang, text in zip(batch.langs, (batch.first, batch.second), strict=True):
        rows = numbers[lang][text.tokens]
        cells = owners_of(text.starts)[rows >= 0], rows[rows >= 0]
        bags[lang] = csr_array(
            (np.ones(len(cells[0]), np.float32), cells), (len(batch), len(sides[lang]))
        )
    first, second = (
        bag @ (sides[lang] * _rarities(vocabularies[lang])) for lang, bag in bags.items()
    )
    topics = unit_rows(first + second)
    for lang, bag in bags.items():
        new = np.flatnonzero(novelty[lang][:, 0] == 1)
        sides[lang][new] = unit_rows(sides[lang][new] + CONTEXT * unit_rows(bag[:, new].T @ topics))

    drawn = {lang: side.copy() for lang, side in sides.items()}
    pull(drawn, vocabularies, evidence)
    return [
        Embedding(
            words,
            unit_rows(sides[lang] + DRIFT * novelty[lang] * (drawn[lang] - sides[lang]))
            * lengths[lang],
        )
        for lang, words in vocabularies.items()
    ]


def _rarities(words: Vocabulary) -> Floats:
    return (1 / (1 + 1e3 * words.counts / words.counts.sum())).astype(np.float32)[:, None]
