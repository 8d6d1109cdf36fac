"""Passages with all that their scores need and that does not depend on the query."""

from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, Ints, owners_of, runs_at, starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.keyed import KeyedText
from isogloss.search.words import WordDescriber, WordSet
from isogloss.vectors.neighbours import row_blocks

GAP = 3
"""So many blank tokens follow each passage, so that no token is near another passage's."""
BLANK = 0
"""The number of their word, which weighs nothing and matches nothing."""


class PreparedPassages(NamedTuple):
    words: WordSet
    tokens: Ints
    token_weights: Floats
    """A word's weight, shared among its tokens in a sentence."""
    token_factors: Floats
    """A sentence's unit vector is the sum of its tokens' directions times these."""
    sentence_starts: Ints
    """Among the tokens."""
    passage_starts: Ints
    """Among the sentences."""

    @classmethod
    def of(cls, text: KeyedText, sizes: Ints, describer: WordDescriber) -> "PreparedPassages":
        """Prepare passages that have `sizes` sentences each."""
        passage_starts = starts_of(sizes)
        text = _with_gaps(text, passage_starts)
        words, counts = describer.describe(text.keys), text.counts()
        words.directions[BLANK] = words.weights[BLANK] = 0
        tokens, owners = text.sentences.tokens, owners_of(text.sentences.starts)
        repeats = counts[owners, tokens]
        counts.data = np.sqrt(counts.data) * words.lengths[counts.indices]
        blocks = row_blocks(counts.shape[0], 8 * words.directions.shape[1])
        norms = np.concatenate(
            [np.linalg.norm(counts[rows] @ words.directions, axis=1) for rows in blocks]
        )
        factors = words.lengths[tokens] / np.sqrt(repeats) / np.where(norms > 0, norms, 1)[owners]
        weights = words.weights[tokens] / repeats
        return cls(words, tokens, weights, factors, text.sentences.starts, passage_starts)

    def taken(self, passages: Ints) -> "PreparedPassages":
        """Keep some passages, and only their words."""
        sentences, passage_starts = runs_at(self.passage_starts, passages)
        places, sentence_starts = runs_at(self.sentence_starts, sentences)
        tokens = self.tokens[places].astype(int)
        is_used = np.zeros(len(self.words.lengths), bool)
        is_used[tokens] = True
        (used,) = is_used.nonzero()
        numbers = np.empty(len(is_used), int)
        numbers[used] = np.arange(len(used))
        return PreparedPassages(
            self.words.taken(used),
            numbers[tokens],
            self.token_weights[places],
            self.token_factors[places],
            sentence_starts,
            passage_starts,
        )


def _with_gaps(text: KeyedText, passage_starts: Ints) -> KeyedText:
    """Make the last sentence of each passage longer by a gap."""
    tokens, starts = text.sentences
    ends, lengths = passage_starts[1:], text.sentences.lengths()
    lengths[ends - 1] += GAP
    tokens = np.insert(tokens + 1, starts[ends].repeat(GAP), BLANK)
    return KeyedText(["", *text.keys], Sentences(tokens, starts_of(lengths)))
