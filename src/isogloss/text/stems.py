"""Where a word's stem may be, in a language whose prefixes and endings are learnt from its text.

A word is a prefix, a stem and an ending. Each affix is one that has been seen, two such in a row,
or else a few random letters. A stem is random letters, which follow each other as in other words.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise, product
from operator import mul

SHORTEST_STEM = 3
_LONGEST_WORD = 40

_DISCOUNT_SHARE = 2e-3
"""An affix's count loses 1 and this share of all counts, so that accidents come to nothing."""
_PRIOR_COUNT = 20
"""Added to the sum of the counts, so that a few words prove little."""
_CHAINED_AFFIXES = 100
"""So many of the commonest may stand two in a row."""
_UNSEEN_SHARE = 0.1
"""Of the probability that seen affixes leave over, what goes to random letters."""
_ANOTHER_LETTER = 0.4
"""The chance that an affix of random letters goes on."""
_ALPHABET = 30
"""Each of so many letters is taken to follow every other once more than it does."""
_MOST_SURPRISE = 5e4
"""Long stems are shared more often than their letters explain, as by a word and its compounds."""
_LEAST_CHANCE = 1e-3

Stem = tuple[str, float, float]
"""Its letters, the chance that it is a word's stem, and one over its chance in any other word."""


def is_divisible(key: str) -> bool:
    """Tell whether a word may have affixes, as a number or a very short word cannot."""
    return SHORTEST_STEM <= len(key) <= _LONGEST_WORD and not any(map(str.isdigit, key))


def shared_stem(one: str, other: str) -> str:
    """Find the longest run of letters that two words have in common."""
    best, start = "", 0
    while start + len(best) < len(one):
        if (longer := one[start : start + len(best) + 1]) in other:
            best = longer
        else:
            start += 1
    return best


class _Affixes:
    """The probabilities of a language's prefixes, or of its endings."""

    def __init__(self, counts: Counter[str]) -> None:
        total = counts.total() + _PRIOR_COUNT
        discount = 1 + _DISCOUNT_SHARE * total
        seen = {
            affix: (count - discount) / total
            for affix, count in counts.most_common()
            if count > discount
        }
        unseen = (1 - sum(seen.values())) * (_UNSEEN_SHARE if seen else 1)
        self.by_length = [
            unseen * (1 - _ANOTHER_LETTER) * _ANOTHER_LETTER**size for size in range(_LONGEST_WORD)
        ]
        """The probability of random letters, however they are spelt."""
        self.chances = dict(seen)
        for first, second in product(list(filter(None, seen))[:_CHAINED_AFFIXES], repeat=2):
            chained = seen[first] * seen[second]
            self.chances[first + second] = self.chances.get(first + second, 0) + chained


class Splitter:
    """Weighs the ways to take a word's affixes off."""

    def __init__(self, keys: Sequence[str], prefixes: Counter[str], endings: Counter[str]) -> None:
        text = " " + " ".join(keys)
        self._letters, self._letter_pairs = Counter(text), Counter(pairwise(text))
        self._next_letter = cache(self._chance_of_next)
        self._prefixes, self._endings = _Affixes(prefixes), _Affixes(endings)

    def _chance_of_next(self, pair: tuple[str, str]) -> float:
        return (self._letter_pairs[pair] + 1) / (self._letters[pair[0]] + _ALPHABET)

    def stems(self, key: str) -> list[Stem]:
        """List a word's plausible stems."""
        if not is_divisible(key):
            return []
        letters = map(self._next_letter, pairwise(" " + key))
        # The chance that random letters spell each beginning of the word.
        random = list(accumulate(letters, mul, initial=1.0))
        size, prefixes, endings = len(key), self._prefixes, self._endings
        # How much likelier each affix is than the same letters within a stem.
        before = [
            prefixes.chances.get(key[:start], 0) / random[start] + prefixes.by_length[start]
            for start in range(size - SHORTEST_STEM + 1)
        ]
        after = [
            endings.chances.get(key[stop:], 0) * random[stop] / random[size]
            + endings.by_length[size - stop]
            for stop in range(SHORTEST_STEM, size + 1)
        ]
        total = sum(map(mul, accumulate(before), after))
        least, best_after = _LEAST_CHANCE * total, max(after)
        return [
            (key[start:stop], both / total, min(random[start] / random[stop], _MOST_SURPRISE))
            for start, weight in enumerate(before)
            if weight * best_after > least
            for stop in range(start + SHORTEST_STEM, size + 1)
            if (both := weight * after[stop - SHORTEST_STEM]) > least
        ]
