"""Finds each segment's likeliest omission, addition and changed negation."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from isogloss.aligners.settings import MAX_ALIGNED_TOKENS
from isogloss.checking.delivery import Delivery, SegmentFault
from isogloss.checking.fidelity.knowledge import Fold, Knowledge, learn
from isogloss.checking.fidelity.linking import link_passages
from isogloss.checking.fidelity.negation import Negators, score_negators
from isogloss.checking.fidelity.network import score_words
from isogloss.checking.fidelity.words import Words
from isogloss.checking.rules import Fault
from isogloss.core.arrays import Bools, Floats, Ints
from isogloss.core.messages import option
from isogloss.text.offsets import as_given

SURPLUS = "omitted", "added"
"""What it is called if the source has words that the other side lacks, and if the target has."""
_LEAST_DOUBT = -3.5
"""In log odds. So likely a fault may come from a wrong boundary between two segments."""
_UNPAIRED = 4.0
"""The log odds that a document's unpaired sentence is a fault, unless a neighbour explains it."""
_WORDS_FOR_SYMBOLS = 3.5
"""About so many words may be translated by none, as `%s out of %s` is by `%s/%s`."""
_KNOWN = 0.25
"""The least `known` of a word that counts as evidence."""
_CLAUSE_WORDS = 4
"""Fewer known words than this may well be one word of the other side, so each allows only its
share of the chance."""
_GARBLED_IF_SHORT = 0.03
"""A translation that leaves something out has at least this chance of making something up too."""
_LEAST_KNOWN_SHARE = 0.6
"""If less of the text is known, most faults go unseen."""


class Suspicion(NamedTuple):
    log_odds: float
    run: slice
    """The text's tokens that are at fault."""


Suspicions = dict[tuple[int, str], Suspicion]
"""By the number of a text among the delivery's `Words`, and the problem."""


def find(delivery: Delivery) -> Iterator[SegmentFault]:
    words = Words.of(delivery)
    if not len(words.surface):
        return
    knowledge = learn(words, delivery.space, delivery.run)
    negators, suspicions = Negators(knowledge), _unpaired(delivery, words)
    is_known = np.zeros(len(words.surface), bool)
    with delivery.run.stage("Comparing words", words.segment_count) as stage:
        for fold, segments in knowledge.folds(np.arange(words.segment_count)):
            suspicions.update(_examine(segments, segments, knowledge, fold, negators))
            places = words.places_of(segments)
            is_known[places] = fold.features["known"][words.sentences.tokens[places]] >= _KNOWN
            stage.advance(len(segments))

    doubtful, neighbours = _doubtful_boundaries(delivery, words, suspicions, is_known)
    for fold, rows in knowledge.folds(doubtful):
        for key, found in _examine(doubtful[rows], neighbours[rows], knowledge, fold, negators):
            if key in suspicions and found.log_odds < suspicions[key].log_odds:
                suspicions[key] = suspicions[key]._replace(log_odds=found.log_odds)
    _report_unchecked(delivery, words, is_known, knowledge.background.knows_negators)
    faults = [_as_fault(*key, found, words, is_known) for key, found in suspicions.items()]
    yield from _with_garbling(faults)


def _with_garbling(faults: list[SegmentFault]) -> Iterator[SegmentFault]:
    """Raise the chance of an addition in each segment that may have an omission."""
    omitted = {found.segment: found.fault.chance for found in faults if found.problem == "omitted"}
    for found in faults:
        chance = found.fault.chance
        if found.problem == "added":
            chance += (1 - chance) * _GARBLED_IF_SHORT * omitted.get(found.segment, 0)
        yield found._replace(fault=found.fault._replace(chance=chance))


def _unpaired(delivery: Delivery, words: Words) -> Suspicions:
    """Suspect the texts that face no word."""
    suspicions = {}
    for (number, segment), side in product(enumerate(delivery.segments), (0, 1)):
        texts = words.texts_of(number)
        count, other = len(words.written[texts[side]]), len(words.written[texts[1 - side]])
        # A memory's empty target is not yet translated, which is another problem.
        if count and not other and (segment.pair or as_given(segment.target)):
            log_odds = _UNPAIRED if segment.pair else min(count - _WORDS_FOR_SYMBOLS, _UNPAIRED)
            suspicions[texts[side], SURPLUS[side]] = Suspicion(log_odds, slice(0, count))
    return suspicions


def _doubtful_boundaries(
    delivery: Delivery, words: Words, suspicions: Suspicions, is_known: Bools
) -> Ints:
    """List suspect segments, and neighbours in which pairing may have left what they lack."""
    suspect = {text for (text, _), found in suspicions.items() if found.log_odds > _LEAST_DOUBT}
    boundaries = set()
    for text in suspect:
        side, segment = divmod(text, words.segment_count)
        # Of words that are mostly unknown, links can tell less than pairing did.
        if is_known[slice(*words.sentences.starts[text : text + 2])].mean() < 0.5:
            continue
        for neighbour in delivery.neighbours(segment):
            if words.texts_of(neighbour)[1 - side] in suspect or not words.is_paired(segment):
                boundaries.add((segment, neighbour))
    return np.array(sorted(boundaries), int).reshape(-1, 2).T


def _examine(
    segments: Ints, neighbours: Ints, knowledge: Knowledge, fold: Fold, negators: Negators
) -> Iterator[tuple[tuple[int, str], Suspicion]]:
    """Examine each segment in a passage that reaches to its neighbour, which may be itself."""
    words, polarity = knowledge.words, negators.polarity(fold.tally)
    passages = np.sort(np.column_stack([segments, neighbours])) + np.arange(2)
    remaining = iter(segments.tolist())
    for linked in link_passages(passages, knowledge, fold):
        scores, negations = score_words(linked), score_negators(linked, polarity)
        for starts, segment in zip(linked.paired_starts(), remaining, strict=False):
            for side, (text, start) in enumerate(
                zip(words.texts_of(segment), starts, strict=False)
            ):
                first = start + words.sentences.starts[text] - linked.places[start]
                tokens = slice(first, first + len(words.written[text]))
                yield from _suspect(text, side, scores[tokens], negations[tokens], words)


def _suspect(
    text: int, side: int, scores: Floats, negations: Floats, words: Words
) -> Iterator[tuple[tuple[int, str], Suspicion]]:
    """Sum up the scores of one text's tokens."""
    if not len(scores):
        return
    log_odds = float(np.logaddexp.reduce(scores[:, 0]))
    yield (text, SURPLUS[side]), Suspicion(log_odds, best_run(scores[:, 1]))
    place, other = int(negations.argmax()), words.written[text - words.segment_count]
    # A negator may be copied, as the value `never` of an option is.
    if np.isfinite(negations[place]) and words.written[text][place] not in other:
        yield (text, "negation"), Suspicion(float(negations[place]), slice(place, place + 1))


def best_run(scores: Floats) -> slice:
    """Find the run of at least one token that has the highest sum."""
    totals = np.append(0, np.cumsum(scores))
    stop = 1 + int(np.argmax(totals[1:] - np.minimum.accumulate(totals[:-1])))
    return slice(int(np.argmin(totals[:stop])), stop)


def _as_fault(
    text: int, problem: str, found: Suspicion, words: Words, is_known: Bools
) -> SegmentFault:
    side, segment = divmod(text, words.segment_count)
    chance = float(expit(found.log_odds))
    first = words.sentences.starts[text]
    if words.is_paired(segment) and problem in SURPLUS:
        known = is_known[first:][found.run].sum()
        highest = np.clip(known / _CLAUSE_WORDS, 1 / _CLAUSE_WORDS, 1)
        chance /= 1 + chance * (1 / highest - 1)
    spans = [words.span(text, found.run)]
    fault = Fault(chance, second=spans) if side else Fault(chance, first=spans)
    return SegmentFault(segment, problem, fault)


def _report_unchecked(
    delivery: Delivery, words: Words, is_known: Bools, knows_negators: bool
) -> None:
    lengths = words.sentences.lengths().reshape(2, -1)
    compared = words.places_of(np.flatnonzero(lengths.all(axis=0)))
    if len(compared) and (known_share := is_known[compared].mean()) < _LEAST_KNOWN_SHARE:
        remedy = "a model of more text of this kind" if delivery.space else option("model", ...)
        delivery.cannot_check(
            f"the translations of {1 - known_share:.0%} of the words are not known, so omissions, "
            f"additions and negations could not be checked there; give {remedy}"
        )
    if "negation" in delivery.problems and not knows_negators:
        delivery.cannot_check(
            f"negation was not checked: no negator of {' or '.join(delivery.langs)} is known; "
            "give a model that also links one of them with English"
        )
    if too_long := np.count_nonzero(lengths.max(axis=0) > MAX_ALIGNED_TOKENS):
        delivery.cannot_check(
            f"segments of over {MAX_ALIGNED_TOKENS:,} words, which were not checked for omissions, "
            f"additions or negations: {too_long:,}"
        )
