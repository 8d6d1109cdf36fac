"""The translations that a phrase's occurrences bear out, each with its forms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from isogloss.lexicon.occurrences.linked_text import BREAK, LinkedText, Mention, TokenRuns
from isogloss.lexicon.occurrences.linked_words import Occurrence, find_occurrences

MOST_OCCURRENCES = 3000
"""Of a commoner phrase, an even sample is read."""

# A translation's score is `votes + _SUPPORT_WEIGHT * support`. Its votes are the weights of the
# occurrences that are linked to just its words. Its support counts all those in which it stands.
_SUPPORT_WEIGHT = 0.5
_WIDENED_VOTE = 1.3
"""An unlinked neighbour joins a translation if it is there in over 1/1.3 of the occurrences."""
_UNSEEN_USES = 0.3
"""Added to the count of occurrences, so that a few of them give less confidence than many."""
_MOST_TRIED = 6
"""So many translations are scored in a round, in so many rounds. The others count by votes."""

_EXAMPLE_WORDS = 11
_MOST_EXAMPLES = 5

Families = tuple[int, ...]


class Rendering(NamedTuple):
    """One translation of a phrase, in all its forms."""

    occurrences: list[Occurrence]
    uses: int
    """Its occurrences in the whole text, estimated if only a sample was read."""
    confidence: float
    """About the share of the phrase's occurrences that have it. It is always below 1."""

    @property
    def mentions(self) -> list[Mention]:
        return [occurrence.target for occurrence in self.occurrences]

    @property
    def runs(self) -> TokenRuns:
        """Where its mentions stand in the whole text."""
        offsets = np.array([mention.sentence.start for mention in self.mentions])
        places = np.array(
            [(mention.places.start, mention.places.stop) for mention in self.mentions]
        )
        return TokenRuns(*(places.T + offsets))

    def examples(self, text: LinkedText) -> list[tuple[str, str]]:
        """Choose distinct pairs that show it clearly, and are whole sentences but not long."""

        def rank(occurrence: Occurrence) -> tuple[float, int]:
            return -occurrence.weight, abs(len(occurrence.source.sentence.words) - _EXAMPLE_WORDS)

        best = sorted(self.occurrences, key=rank)[:_MOST_EXAMPLES]
        return list(dict.fromkeys(text.pair(occurrence.source.segment) for occurrence in best))


def rank_renderings(
    text: LinkedText, runs: TokenRuns, most: int = MOST_OCCURRENCES
) -> list[Rendering]:
    """Group a phrase's linked occurrences by their translation, the likeliest first."""
    sample = list(find_occurrences(text, runs.sample(most)))
    scale = len(runs.starts) / max(len(sample), 1)
    renderings: list[Rendering] = []

    def add(occurrences: list[Occurrence], evidence: float) -> None:
        confidence = evidence / (len(sample) + _UNSEEN_USES)
        renderings.append(Rendering(occurrences, round(scale * len(occurrences)), confidence))

    pool = _Pool(sample)
    while pool.left and len(renderings) < _MOST_TRIED:
        score, taken = pool.take_best()
        # The bonus for widening helps to choose a translation, but adds no occurrence.
        add(taken, min((score / (1 + _SUPPORT_WEIGHT) + _support(taken)) / 2, len(taken)))
    rare = defaultdict(list)
    for occurrence in pool.left.values():
        rare[occurrence.target.families].append(occurrence)
    for taken in rare.values():
        add(taken, sum(occurrence.weight for occurrence in taken) / (1 + _SUPPORT_WEIGHT))
    return sorted(renderings, key=lambda rendering: -rendering.confidence)


def _support(occurrences: Iterable[Occurrence]) -> float:
    return sum(occurrence.exclusiveness for occurrence in occurrences)


class _Pool:
    """The linked occurrences that no translation has taken yet, by their numbers in the sample."""

    def __init__(self, sample: Sequence[Occurrence]) -> None:
        self.left = {n: found for n, found in enumerate(sample) if found.target.places}
        self._families = {n: found.target.families for n, found in self.left.items()}
        self._widened = {
            n: [wider.families for wider in _widen(found.target)] for n, found in self.left.items()
        }
        self._matches: dict[Families, dict[int, Occurrence]] = {}

    def take_best(self) -> tuple[float, list[Occurrence]]:
        """Remove the occurrences of the best translation, and return its score and them."""
        votes = self._count_votes()
        trials = []
        for families in sorted(votes, key=votes.__getitem__, reverse=True)[:_MOST_TRIED]:
            matches = self._match(families)
            trials.append((votes[families] + _SUPPORT_WEIGHT * _support(matches.values()), matches))
        score, taken = max(trials, key=lambda trial: trial[0])
        self.left = {n: found for n, found in self.left.items() if n not in taken}
        return score, list(taken.values())

    def _count_votes(self) -> dict[Families, float]:
        votes: defaultdict[Families, float] = defaultdict(float)
        widened_vote = _WIDENED_VOTE * (1 - 1 / (len(self.left) + 2))
        for n, occurrence in self.left.items():
            votes[self._families[n]] += occurrence.weight
            for families in self._widened[n]:
                votes[families] += widened_vote * occurrence.weight
        return votes

    def _match(self, families: Families) -> dict[int, Occurrence]:
        """Give a translation the occurrences in which it stands. Each is tried only once."""
        if families not in self._matches:
            lacks_all = set(families).isdisjoint
            self._matches[families] = {
                n: moved
                for n, occurrence in self.left.items()
                if not lacks_all(self._families[n]) and (moved := _move_to(families, occurrence))
            }
        return {n: moved for n, moved in self._matches[families].items() if n in self.left}


def _widen(mention: Mention) -> Iterator[Mention]:
    """Extend a mention to an unlinked content word on either side, across one stop word at most."""
    sentence, places = mention
    for step, edge in ((-1, places[0]), (1, places[-1])):
        for place in (edge + step, edge + 2 * step):
            if sentence.gaps[max(place, place - step)] == BREAK:
                break
            if sentence.is_unlinked_content(place):
                wider = range(min(place, places.start), max(place + 1, places.stop))
                yield Mention(sentence, wider)
            if not sentence.is_stop[place]:
                break


def _move_to(families: Families, occurrence: Occurrence) -> Occurrence | None:
    """Give an occurrence this translation, if that overlaps the words to which it is linked."""
    if occurrence.target.families == families:
        return occurrence
    (sentence, linked), size = occurrence.target, len(families)
    for start in range(max(linked.start - size + 1, 0), linked.stop):
        stop = start + size
        if tuple(sentence.families[start:stop]) != families:
            continue
        # A part of a translation that is linked as a whole is not that translation.
        may_move = occurrence.weight < 1 or (start <= linked.start and stop >= linked.stop)
        if may_move and BREAK not in sentence.gaps[start + 1 : stop]:
            return occurrence._replace(
                target=Mention(sentence, range(start, stop)),
                exclusiveness=1 if size < len(linked) else occurrence.exclusiveness,
            )
    return None
