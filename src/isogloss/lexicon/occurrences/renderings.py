"""The translations that a phrase's occurrences bear out, each with its forms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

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

    left = [occurrence for occurrence in sample if occurrence.target.places]
    while left and len(renderings) < _MOST_TRIED:
        score, taken = max(_score_translations(left), key=lambda trial: trial[0])
        positions = {occurrence.source.position for occurrence in taken}
        left = [occurrence for occurrence in left if occurrence.source.position not in positions]
        # The bonus for widening helps to choose a translation, but adds no occurrence.
        add(taken, min((score / (1 + _SUPPORT_WEIGHT) + _support(taken)) / 2, len(taken)))
    rare = defaultdict(list)
    for occurrence in left:
        rare[occurrence.target.families].append(occurrence)
    for taken in rare.values():
        add(taken, sum(occurrence.weight for occurrence in taken) / (1 + _SUPPORT_WEIGHT))
    return sorted(renderings, key=lambda rendering: -rendering.confidence)


def _support(occurrences: list[Occurrence]) -> float:
    return sum(occurrence.exclusiveness for occurrence in occurrences)


def _score_translations(
    occurrences: Sequence[Occurrence],
) -> Iterator[tuple[float, list[Occurrence]]]:
    """Score the likeliest translations, and give each the occurrences in which it stands."""
    votes: defaultdict[Families, float] = defaultdict(float)
    widened_vote = _WIDENED_VOTE * (1 - 1 / (len(occurrences) + 2))
    for occurrence in occurrences:
        votes[occurrence.target.families] += occurrence.weight
        for wider in _widen(occurrence.target):
            votes[wider.families] += widened_vote * occurrence.weight
    for families in sorted(votes, key=votes.__getitem__, reverse=True)[:_MOST_TRIED]:
        taken = list(filter(None, (_move_to(families, occurrence) for occurrence in occurrences)))
        yield votes[families] + _SUPPORT_WEIGHT * _support(taken), taken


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
