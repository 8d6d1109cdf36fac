"""Finds a negation that only one side has.

A word is a negator as far as it is linked to those of the other language, so the negators of one
language need to be listed, and those of the other are learnt.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isogloss.checking.fidelity.knowledge import Knowledge, Tally
from isogloss.checking.fidelity.linking import LinkedWords
from isogloss.checking.fidelity.negative_words import NEGATOR_STRENGTH
from isogloss.core.arrays import Floats, owners_of
from isogloss.core.weights import load_weights, weighted_sum
from isogloss.mining.features import Features
from isogloss.vectors.spellings import hash_ngrams

WEIGHTS_FILE = Path(__file__).with_name("negation.json")
_PRIOR_OCCURRENCES = 2
"""What a word's spelling or its place in a list is worth, beside its links."""
_USUALLY_KEPT = 0.7
"""How often a negator faces another, until the delivery shows otherwise."""
_PRIOR_NEGATORS = 5
"""So many of the delivery's negators count as much as that."""
_FLOOR = 0.02
"""It is added to a share before its logarithm is taken."""
_CONTEXT = 1, 2, 3, -1
"""Where the negated words mostly stand."""


class Polarity(NamedTuple):
    """Values from 0 to 1, by word of the delivery."""

    is_negator: Floats
    strength: Floats
    """How often the word is translated by a negator, as `nicht` is."""
    is_marked: Floats
    """Whether an affix or a list shows it to be negative."""
    implied: Floats
    """How far it has a negative sense of any kind, as `unfähig` and `fehlen` have."""
    by_spelling: Floats
    """How often one of its n-grams stands for a negator, as the `amadı` of Turkish verbs does."""
    mirrored: Floats
    """How often the negators of its side face another: mostly in German, seldom in Turkish."""


class Negators:
    """What is known of both languages' negation before any link is counted."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._listed = [side.listed for side in knowledge.background.sides]
        self._marked = [side.marked for side in knowledge.background.sides]
        owners, hashes = hash_ngrams([key for side in knowledge.words.sides for key in side.keys])
        is_target = owners >= len(knowledge.words.sides[0].keys)
        self._ngrams = owners, 2 * np.unique(hashes, return_inverse=True)[1] + is_target

    def polarity(self, tally: Tally) -> Polarity:
        """Learn the other negators, and the words with a negative sense, from some links."""
        learnt = _through_links(tally, self._listed, self._listed)
        negators = [
            np.maximum(listed, (strength >= NEGATOR_STRENGTH) * (1 - marked))
            for listed, marked, strength in zip(self._listed, self._marked, learnt, strict=True)
        ]
        negative, by_word = list(map(np.maximum, negators, self._marked)), self._knowledge.by_word
        implied = by_word(_through_links(tally, negative, negative))
        has_negator, faces_negator = self._negated_texts(by_word(negators))
        return Polarity(
            is_negator=by_word(negators),
            strength=by_word(self._strengths(tally, negators)),
            is_marked=by_word(self._marked),
            implied=np.maximum(implied, by_word(negative) / 2),
            by_spelling=self._by_spelling(faces_negator * (1 - has_negator)),
            mirrored=self._mirrored(by_word(negators), faces_negator),
        )

    def _strengths(self, tally: Tally, negators: Sequence[Floats]) -> list[Floats]:
        """Give a listed negator at least the usual strength: half of `can't` links to a verb."""
        strengths = _through_links(tally, negators, self._listed)
        for side, strength in enumerate(strengths):
            counts = negators[side] * tally.occurrences[side]
            usual = counts @ strength / max(counts.sum(), 1)
            np.maximum(strength, usual * self._listed[side], out=strength)
        return strengths

    def _negated_texts(self, is_negator: Floats) -> tuple[Floats, Floats]:
        """Tell for each token whether its own side has a negator, and whether the other has."""
        tokens, starts = self._knowledge.words.sentences
        texts, count = owners_of(starts), len(starts) - 1
        is_negated = np.sign(np.bincount(texts, is_negator[tokens], count)).astype(float)
        return is_negated[texts], np.roll(is_negated, count // 2)[texts]

    def _by_spelling(self, faces_negator: Floats) -> Floats:
        tokens, (owners, ngrams) = self._knowledge.words.sentences.tokens, self._ngrams
        facing = np.bincount(ngrams, np.bincount(tokens, faces_negator)[owners])
        occurrences = np.bincount(ngrams, np.bincount(tokens)[owners])
        # One occurrence is the very one that is being judged.
        shares = (facing - 1) / (occurrences + _PRIOR_OCCURRENCES)
        highest = np.zeros(tokens.max() + 1)
        np.maximum.at(highest, owners, shares[ngrams])
        return highest

    def _mirrored(self, is_negator: Floats, faces_negator: Floats) -> Floats:
        words = self._knowledge.words
        sides = np.repeat((0, 1), [len(side.keys) for side in words.sides])
        tokens = words.sentences.tokens
        facing = np.bincount(sides[tokens], is_negator[tokens] * faces_negator, 2)
        counts = np.bincount(sides[tokens], is_negator[tokens], 2)
        return ((facing + _PRIOR_NEGATORS * _USUALLY_KEPT) / (counts + _PRIOR_NEGATORS))[sides]


def _through_links(
    tally: Tally, values: Sequence[Floats], priors: Sequence[Floats]
) -> list[Floats]:
    """Give each word the mean value of the words that it is linked to, by side."""
    sums = tally.links @ values[1], tally.links.T @ values[0]
    return [
        ((total + _PRIOR_OCCURRENCES * prior) / (count + _PRIOR_OCCURRENCES)).clip(0, 1)
        for total, prior, count in zip(sums, priors, tally.occurrences, strict=True)
    ]


def negation_features(linked: LinkedWords, polarity: Polarity) -> Features:
    """Describe each token as a negator that the other side may lack."""
    is_negator, strength, is_marked, implied, by_spelling, mirrored = (
        values[linked.words] for values in polarity
    )
    loose, counts = 1 - linked.features["agreed"].clip(0, 1), linked.text_sums(is_negator)
    # The `un` of `unmöglich` is spent if that word translates `impossible`.
    unspent = implied * (1 - 2 * (linked.links @ is_marked)).clip(0)
    return {
        "strength": np.log(strength + _FLOOR),
        "mirrored": np.log((mirrored + _FLOOR) / (1 - mirrored + _FLOOR)),
        "commonness": linked.features["commonness"],
        "is_source": linked.features["is_source"],
        "surplus": (linked.of_same_side(counts) - linked.of_other_side(counts)).clip(-1, 1),
        "other_spelling": linked.of_other_side(linked.text_maxima(by_spelling)) ** 2,
        "other_loose_negative": linked.of_other_side(linked.text_maxima(loose * implied)),
        "partner_negates": (linked.links @ np.maximum(strength, implied)).clip(0, 1),
        "context_loose": _mean_in_context(linked, linked.features["reliability"] * loose),
        "context_negated": _mean_in_context(linked, linked.links @ unspent),
    }


def _mean_in_context(linked: LinkedWords, values: Floats) -> Floats:
    first, stop = linked.of_same_side(linked.starts[:-1]), linked.of_same_side(linked.starts[1:])
    places = np.arange(len(values))[:, None] + _CONTEXT
    return np.asarray(values[places.clip(first[:, None], stop[:, None] - 1)].mean(axis=1))


def score_negators(linked: LinkedWords, polarity: Polarity) -> Floats:
    """Give each token's log odds of being a negation that the other side lacks."""
    weights = load_weights(WEIGHTS_FILE)["negation"]
    log_odds = weighted_sum(weights, negation_features(linked, polarity))
    return np.where(polarity.is_negator[linked.words], log_odds, -np.inf)
