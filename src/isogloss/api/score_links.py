"""Scoring word links against gold links."""

import os
from collections.abc import Iterable, Mapping
from itertools import islice

from isogloss.aligners.gold import (
    Gold,
    GoldPair,
    LinkScore,
    checked_score,
    read_gold,
    read_predicted,
)
from isogloss.aligners.links import Link
from isogloss.api.alignment import AlignedPair
from isogloss.api.public import public
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.core.settings import StrPath
from isogloss.formats.links import link_file, link_sets

PairLinks = Iterable[AlignedPair | Iterable[Link]]


@public()
def score_links(
    predicted: StrPath | PairLinks,
    gold: StrPath | PairLinks,
    *,
    links_base: int | None = None,
    gold_base: int | None = None,
    swap: bool = False,
    encoding: str | None = None,
) -> LinkScore:
    """Measure the alignment error rate, precision and recall of the pairs that `gold` covers.

    Either argument is a file of links, an Alignment, or a list of (i, j) for each pair. The two
    bases tell whether a file counts tokens from 0 or 1. With `swap`, `gold` names the languages in
    the other order.
    """
    for name, base in ((option("links_base"), links_base), (option("gold_base"), gold_base)):
        if base not in (None, 0, 1):
            raise IsoglossError(f"{name} must be 0 or 1, not {base}")
    if isinstance(gold, str | os.PathLike):
        right = read_gold(link_file(gold, encoding), gold_base)
    else:
        right = {number: GoldPair(sure, sure, None) for number, sure in enumerate(link_sets(gold))}
        if not any(pair.sure for pair in right.values()):
            raise IsoglossError("the gold pairs have no links")

    def predicted_for(gold: Gold) -> Mapping[int, Iterable[Link]]:
        if isinstance(predicted, str | os.PathLike):
            return read_predicted(link_file(predicted, encoding), gold, links_base)
        size = max(gold) + 1
        if len(found := list(islice(link_sets(predicted), size))) < size:
            raise IsoglossError(f"{len(found)} pairs are predicted, but the gold set has {size}")
        return dict(enumerate(found))

    return checked_score(predicted_for, right, swap=swap)
