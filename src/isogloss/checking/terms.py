"""Terms that depart from the glossary or, without one, from their usual translation."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence

from isogloss.checking.catalogue import TERM_PROBLEMS
from isogloss.checking.delivery import Delivery, SegmentFault
from isogloss.checking.rules import Fault
from isogloss.checking.runs import spans_of
from isogloss.lexicon.gathering.indexing import index_text
from isogloss.lexicon.occurrences.linked_text import IndexedSide, LinkedText, Mention
from isogloss.terminology.checking import check_glossary, find_inconsistencies
from isogloss.text.offsets import Span, offsets

_FEWEST_PAIRS = 4
"""A usual translation and its rival need two uses each."""
_MOST_OF_RIVAL = 5
"""A rival in more segments is one decision, whose findings would bury those of other kinds."""


def find(delivery: Delivery) -> Iterator[SegmentFault]:
    index = functools.cache(functools.partial(_index, delivery))
    pairs = len(delivery.segments) if delivery.text else delivery.corpus.pair_count
    if delivery.glossary is not None:
        if not pairs:
            return
        text = index(with_links=False)
        departures = check_glossary(text, delivery.glossary, lambda: index(with_links=True))
    elif "inconsistent" in delivery.problems and pairs >= _FEWEST_PAIRS:
        text = index(with_links=True)
        departures = find_inconsistencies(text, delivery.run.listener)
    else:
        cause = "the text is too short to show how they are usually translated"
        if "inconsistent" not in delivery.problems:
            cause = "no translation is approved or forbidden"
        delivery.cannot_check(f"not checked for terms: without a glossary, {cause}")
        return
    likely = [departure for departure in departures if departure.chance >= delivery.threshold]
    totals, listed = Counter(departure.wordings for departure in likely), Counter[object]()
    has_others = not TERM_PROBLEMS.issuperset(delivery.problems)
    for number, problem, wordings, places, chance in likely:
        listed[wordings] += 1
        is_cut = has_others and problem == "inconsistent" and totals[wordings] > _MOST_OF_RIVAL
        if is_cut and listed[wordings] > _MOST_OF_RIVAL:
            continue
        sides = zip(text.sides, delivery.segments[number].sides, places, strict=True)
        first, second = (_spans(side, number, written, marked) for side, written, marked in sides)
        remark = (
            f"in {totals[wordings]:,} segments, of which the first are listed" if is_cut else ""
        )
        yield SegmentFault(number, problem, Fault(chance, first, second, *wordings, remark))


def _index(delivery: Delivery, *, with_links: bool) -> LinkedText:
    from isogloss.training.links import link_words

    if delivery.text:
        return delivery.text
    corpus, run = delivery.corpus, delivery.run
    (bitext,) = corpus.bitexts
    links = link_words(corpus, bitext, run) if with_links else None
    index, texts = index_text(corpus, 0, links, len(bitext), run)
    return index.with_text(delivery.pipelines, texts)


def _spans(side: IndexedSide, segment: int, written: str, places: Sequence[int]) -> list[Span]:
    """Find each run of these tokens in the text as it was given."""
    sentence = side.sentence(segment)
    tokens = (Mention(sentence, range(at, at + 1)) for at in range(len(sentence.words)))
    return spans_of(places, offsets(list(map(side.written, tokens)), written))
