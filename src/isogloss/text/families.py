"""Groups the forms of words that no lemmatiser knows, by their spelling and their translations.

Words are taken commonest first. Each joins the family that explains it best, or else founds one.
The affixes by which the members of families differ then serve the next pass.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Self

from isogloss.text.stems import Splitter, Stem, is_divisible, shared_stem

Translations = Mapping[int, float]
"""How often a word was linked to each family of the other language."""

MOST_WORDS = 60_000
"""Rarer words stay alone, which bounds the time."""
_WORDS_FOR_AFFIXES = 2000, 4000, 8000
"""So many of the commonest words are grouped in each pass that only learns the affixes."""
_JOINING_ODDS = 0.15
"""A word joins a family that makes it likelier than chance by this × the number of words."""
_LEAST_WORDS = 1000
"""A small text still has a language's words to choose from."""
_LEAST_STEM_CHANCE = 0.02
"""A family is not found by a less likely stem of a member."""
_SIZE_EXPONENT = 0.5
"""A family's likeness to a word is that of its members, summed and divided by size ** this."""
_LEAST_LIKENESS = 5
"""A stem that adds less to a likeness is passed over, which saves most of the time."""
_STRAY_LINKS = 0.5
"""The chance that a form seen once is not linked to any translation of its family."""
_LEAST_CONFIRMED = 0.015
"""If a smaller share of the common words is mostly translated as a relative is, words do not
inflect. It was 0.004 in Vietnamese, and from 0.04 to 0.3 in seven other languages."""
_COST_OF_LETTER = 2
"""A form is the lemma rather than one that is a letter longer, unless that is so much commoner."""


class Families:
    """Finds the families that a word is spelt like. A family is known by its commonest word."""

    def __init__(self, keys: Sequence[str], splitter: Splitter) -> None:
        self._keys = keys
        self.splitter = splitter
        self._by_stem: defaultdict[str, dict[int, float]] = defaultdict(dict)
        self._sizes: Counter[int] = Counter()

    @classmethod
    def of(cls, keys: Sequence[str], families: Sequence[object]) -> Self:
        """Index words that are grouped already, and come commonest first."""
        keys, founders = keys[:MOST_WORDS], dict[object, int]()
        heads = [founders.setdefault(families[word], word) for word in range(len(keys))]
        found = cls(keys, Splitter(keys, *_count_affixes(keys, heads)))
        for word, head in enumerate(heads):
            found.add(word, found.splitter.stems(keys[word]), head)
        return found

    def add(self, word: int, stems: list[Stem], head: int) -> None:
        """Put a word, which has these stems, into a family."""
        self._sizes[head] += 1
        # What a word shares with its family is as good a sign of its stem as its affixes are.
        shared = shared_stem(self._keys[head], self._keys[word]) if word != head else ""
        for stem, chance, _ in stems:
            weight = (chance + (stem == shared)) / 2 if shared else chance
            if weight > _LEAST_STEM_CHANCE:
                weights = self._by_stem[stem]
                weights[head] = weights.get(head, 0) + weight

    def likenesses(self, stems: list[Stem]) -> dict[int, float]:
        """Tell, by family, how much likelier a word's spelling is there than in a new one."""
        sums: defaultdict[int, float] = defaultdict(float)
        for stem, chance, surprise in stems:
            if stem in self._by_stem and chance * surprise > _LEAST_LIKENESS:
                for head, weight in self._by_stem[stem].items():
                    sums[head] += chance * surprise * weight
        return {head: total / self._sizes[head] ** _SIZE_EXPONENT for head, total in sums.items()}

    def find(self, key: str) -> tuple[int, float] | None:
        """Find an unseen word's family by spelling alone, and the chance that it belongs there."""
        likenesses = self.likenesses(self.splitter.stems(key))
        if not likenesses:
            return None
        head, new = max(likenesses, key=likenesses.__getitem__), _new_family_odds(len(self._keys))
        chance = likenesses[head] / (sum(likenesses.values()) + new)
        return (head, chance) if likenesses[head] > new else None


class _FamilyLinks:
    """The links of each family so far."""

    def __init__(self, links: Sequence[Translations], counts: Sequence[int]) -> None:
        self._links, self._counts = links, counts
        totals: defaultdict[int, float] = defaultdict(lambda: 1)
        for word_links in links:
            for other, count in word_links.items():
                totals[other] += count
        total = max(sum(totals.values()), _LEAST_WORDS)
        self._shares = {other: count / total for other, count in totals.items()}
        self._family_links: dict[int, dict[int, float]] = {}
        self._family_counts: dict[int, int] = {}

    def add(self, word: int, head: int) -> None:
        if not self._shares:
            return
        if word == head:
            self._family_links[head], self._family_counts[head] = {}, 0
        links = self._family_links[head]
        for other, count in self._links[word].items():
            links[other] = links.get(other, 0) + count
        self._family_counts[head] += self._counts[word]

    def likeness(self, word: int, head: int) -> float:
        """Tell how much likelier a word's links are in a family than by chance."""
        if not self._shares:
            return 1
        ours, theirs = self._links[word], self._family_links[head]
        count, family_count = self._counts[word], self._family_counts[head]
        shared = ours.keys() & theirs.keys()
        overlap = sum(ours[other] * theirs[other] / self._shares[other] for other in shared)
        return overlap / count / (family_count + 1) + _STRAY_LINKS / count


def learn_lemmas(
    keys: Sequence[str], counts: Sequence[int], links: Sequence[Translations]
) -> list[str]:
    """Give each word the lemma of its family. Words come commonest first; links may be empty."""
    linked = _FamilyLinks(links, counts)
    heads: list[int] = []
    for size in (*_WORDS_FOR_AFFIXES, MOST_WORDS):
        heads = _group(keys[:size], Splitter(keys[:size], *_count_affixes(keys, heads)), linked)
    if any(links) and _share_confirmed(heads[: _WORDS_FOR_AFFIXES[1]], links) < _LEAST_CONFIRMED:
        return list(keys)

    def merit(word: int) -> tuple[bool, float]:
        # A form that is seen once may be a slip, or have joined by chance.
        return counts[word] > 1, counts[word] / _COST_OF_LETTER ** len(keys[word])

    lemmas: dict[int, int] = {}
    for word, head in enumerate(heads):
        lemmas[head] = max(lemmas[head], word, key=merit) if word != head else word
    return [*(keys[lemmas[head]] for head in heads), *keys[len(heads) :]]


def _group(keys: Sequence[str], splitter: Splitter, linked: _FamilyLinks) -> list[int]:
    """Find for each word the commonest word of its family."""
    families, heads = Families(keys, splitter), []
    for word, key in enumerate(keys):
        stems = splitter.stems(key)
        best, best_odds = word, _new_family_odds(len(keys))
        for head, likeness in families.likenesses(stems).items():
            if (odds := likeness * linked.likeness(word, head)) > best_odds:
                best, best_odds = head, odds
        families.add(word, stems, best)
        linked.add(word, best)
        heads.append(best)
    return heads


def _share_confirmed(heads: Sequence[int], links: Sequence[Translations]) -> float:
    """Measure how many words have the main translation of a commoner word of their family."""
    main = [max(found, key=found.__getitem__, default=None) for found in links[: len(heads)]]
    linked = (word for word, head in enumerate(heads) if word != head and links[word])
    return sum(main[word] == main[heads[word]] for word in linked) / len(heads)


def _new_family_odds(words: int) -> float:
    return _JOINING_ODDS * max(words, _LEAST_WORDS)


def _count_affixes(keys: Sequence[str], heads: Sequence[int]) -> tuple[Counter[str], Counter[str]]:
    """Count the prefixes and the endings of the words that have relatives."""
    prefixes: dict[int, str] = {}
    endings: dict[int, str] = {}
    for word, head in enumerate(heads):
        if word != head and is_divisible(stem := shared_stem(keys[head], keys[word])):
            for member in (word,) if head in prefixes else (word, head):
                prefixes[member], _, endings[member] = keys[member].partition(stem)
    return Counter(prefixes.values()), Counter(endings.values())
