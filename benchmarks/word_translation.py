"""Word translation on MUSE's whole dictionaries, and the other scores of a model's vectors."""

import functools
from collections import defaultdict
from collections.abc import Collection, Iterable
from statistics import fmean

from benchmarks.corpora import simplified
from benchmarks.harness import data_file, lines_of
from isogloss import Space, evaluate


def reciprocal_ranks(
    space: Space, source: str, target: str, without: Collection[str] = ()
) -> dict[str, float]:
    """Rank by cosine, for each query that is not among `without`."""
    dictionary = data_file(f"dictionaries/{source}-{target}.txt")
    ranks = evaluate("dictionary", space, dictionary, skip_identical=True).as_dict()["outcomes"]
    return {word: rank for word, rank in ranks.items() if word not in without}


@functools.cache
def listed_translations(source: str, target: str) -> dict[str, set[str]]:
    """Read a MUSE dictionary, without the entries that only repeat their word."""
    listed = defaultdict(set)
    for line in lines_of(f"dictionaries/{source}-{target}.txt"):
        word, *others = simplified(line).lower().split()
        if len(others) == 1 and others != [word]:
            listed[word].update(others)
    return dict(listed)


def listing_mrr(rows: Iterable[list[str]], space: Space, target: str) -> float:
    """Score rows of an English word and a translation, best first, on the model's own queries."""
    answers = defaultdict(list)
    for word, translation, *_ in rows:
        answers[word].append(translation)
    known, ranks = set(space[target].keys), []
    for word, listed in listed_translations("en", target).items():
        if word in space["en"].vocabulary.ids and (right := listed & known):
            places = (at for at, answer in enumerate(answers[word][:10], 1) if answer in right)
            ranks.append(1 / next(places, float("inf")))
    return fmean(ranks)


def vector_scores(space: Space, lang: str) -> dict[str, float]:
    ratings, xquad = (
        [data_file(name.format(side)) for side in ("en", lang)]
        for name in (
            "similarity/multilingual-wordpairs/{}-ws353.dataset",
            "retrieval/xquad/xquad.{}.json",
        )
    )
    found = {
        "mrr_forward": fmean(reciprocal_ranks(space, "en", lang).values()),
        "mrr_backward": fmean(reciprocal_ranks(space, lang, "en").values()),
        "relatedness": evaluate("relatedness", space, ratings).figures[f"Spearman, en-{lang}"],
    }
    if xquad[1].exists():
        found["retrieval"] = evaluate("retrieval", space, xquad, guess=False).score
    return found
