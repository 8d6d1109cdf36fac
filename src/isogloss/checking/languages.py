"""How likely each side of a pair is to be in another language than it should."""

from collections.abc import Iterator

import numpy as np
import wordfreq

from isogloss.checking.delivery import Delivery, SegmentFault
from isogloss.checking.rules import Fault
from isogloss.checking.runs import chance_of, plain_words
from isogloss.core.arrays import Array, Bools, Floats, owners_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.text.commonness import UNLISTED_SHARE, commonness
from isogloss.text.identifier import foreignness, identifier_codes
from isogloss.text.languages import code_among

# A text with more stop words and listed words than this is in its language, and is not identified.
_STOP_SHARE = 0.15
_LISTED_SHARE = 0.8
_LISTED_COUNT = 3
"""In a language without a word list, a word counts as listed if the corpus has it so often."""
_FEW_WORDS = 4
"""A shorter text is not identified if all its words are listed."""
_IDENTIFIED_CHARACTERS = 80
_HALF_TRUSTED_CHARACTERS = 20
"""For a text of this length, the identifier's odds count half."""
_OTHER_SCRIPT = 6
"""The identifier is seldom so sure, except of another script. There, length does not matter."""
_EVEN_ODDS = 1.6
"""With these odds, a translation is in another language as often as not."""


class LanguageCheck:
    def __init__(self, words: Vocabulary) -> None:
        self._codes = identifier_codes(words.pipeline.lang)
        shares, self._are_stop = commonness(words.pipeline, words.keys, words.counts)
        self._are_words = np.fromiter(map(str.isalpha, words.keys), bool, len(words))
        has_list = code_among(words.pipeline.lang, wordfreq.available_languages("small"))
        self._are_listed = shares > UNLISTED_SHARE if has_list else words.counts >= _LISTED_COUNT

    def measure(
        self, side: Sentences, texts: list[str], others: list[str], in_doubt: Bools
    ) -> Floats:
        """Give two columns: the odds of another language, and those of another script."""

        def count(kind: Bools) -> Array:
            weights = (kind & self._are_words)[side.tokens]
            return np.bincount(owners_of(side.starts), weights, len(texts))

        total, stop, listed = map(count, (self._are_words, self._are_stop, self._are_listed))
        are_suspect = (stop < _STOP_SHARE * total) | (listed < _LISTED_SHARE * total)
        columns = np.zeros((len(texts), 2), np.float32)
        for row in np.flatnonzero(are_suspect & in_doubt).tolist():
            # What both sides share is mostly names, which belong to no language.
            shared = set(others[row].split())
            words = [word for word in texts[row].split() if word.islower() or word not in shared]
            if listed[row] < total[row] or len(words) >= _FEW_WORDS:
                text = " ".join(words)[:_IDENTIFIED_CHARACTERS]
                odds = foreignness(text, self._codes)
                trust = len(text) / (len(text) + _HALF_TRUSTED_CHARACTERS)
                within = min(odds, _OTHER_SCRIPT)
                columns[row] = trust * within, min(odds - within, _OTHER_SCRIPT)
        return columns


def find(delivery: Delivery) -> Iterator[SegmentFault]:
    """Find the translations that are in another language."""
    lang = delivery.langs[1]
    if not identifier_codes(lang):
        delivery.cannot_check(f"not checked for language: the identifier does not know {lang}")
        return
    sources, targets = ([segment.sides[side] for segment in delivery.segments] for side in (0, 1))
    check = LanguageCheck(delivery.corpus.vocabularies[lang])
    (bitext,) = delivery.corpus.bitexts
    columns = check.measure(bitext.second, targets, sources, np.ones(len(targets), bool))
    for number in np.flatnonzero(columns[:, 0]).tolist():
        # A copy is `untranslated`, or else it is a name or a command.
        source, target = (set(plain_words(texts[number].lower())) for texts in (sources, targets))
        odds = float(columns[number].sum()) * len(target - source) / max(len(target), 1)
        fault = Fault(chance_of(odds, _EVEN_ODDS), *delivery.segments[number].whole)
        yield SegmentFault(number, "language", fault)
