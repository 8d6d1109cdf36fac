"""A seed dictionary as pairs of word numbers."""

from collections.abc import Iterable

import numpy as np

from isogloss.core.arrays import Ints
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.methods.inputs import SeedDictionary


def known_pairs(dictionary: SeedDictionary, vocabularies: Iterable[Vocabulary]) -> Ints:
    """Give a row for each distinct pair whose words both have a vector."""
    first, second = vocabularies
    found = [(first.find(word), second.find(other)) for word, other in dictionary.pairs]
    known = [pair for pair in found if None not in pair]
    langs = first.pipeline.lang, second.pipeline.lang
    known_if_swapped = sum(None not in (first.find(b), second.find(a)) for a, b in dictionary.pairs)
    advice = f"a header row `{langs[1]} {langs[0]}` says that {langs[1]} comes first"
    if not known_if_swapped:
        advice = f"check its languages and {option('min_count')}"
    if not known:
        raise IsoglossError(
            f"{dictionary.name}: no pair has a known {langs[0]} word and then a known "
            f"{langs[1]} word; {advice}"
        )
    if known_if_swapped > 2 * len(known):
        log.warning("%s: the columns look swapped; %s", dictionary.name, advice)
    pairs = np.unique(np.array(known), axis=0)
    counts = f"{len(pairs):,}", f"{len(found) - len(pairs):,}"
    log.info("dictionary: %s pairs; %s more repeat one or have a word with no vector", *counts)
    return pairs


def unambiguous(pairs: Ints) -> Ints:
    """Keep the pairs whose words are in no other pair."""
    first, second = (np.bincount(words)[words] == 1 for words in pairs.T)
    kept = pairs[first & second]
    if not len(kept):
        raise IsoglossError("every pair of the dictionary shares a word with another pair")
    log.info("dictionary: %s of those pairs are unambiguous and are used", f"{len(kept):,}")
    return kept
