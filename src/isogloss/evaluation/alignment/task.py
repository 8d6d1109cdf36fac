"""Each linked word picks its Euclidean nearest neighbour in the other sentence.

Søgaard et al. 2015, section 3.4.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from isogloss.core.arrays import Floats, unit_rows
from isogloss.core.errors import IsoglossError
from isogloss.evaluation import sides
from isogloss.evaluation.alignment.gold_text import (
    LinkedPair,
    given_linked_pairs,
    read_linked_pairs,
)
from isogloss.evaluation.outcomes import Outcomes, mean
from isogloss.evaluation.score import Score, TaskData, make_score
from isogloss.evaluation.settings import AlignmentSettings
from isogloss.run import Run
from isogloss.space.languages import likeliest_language
from isogloss.space.space import Space


class _Pick(NamedTuple):
    pair: int
    token: int
    has_sure: bool
    has_known_sure: bool
    """Whether a sure partner is among the candidates."""
    is_sure: bool
    is_possible: bool


def evaluate(space: Space, data: TaskData, settings: AlignmentSettings, run: Run) -> Score:
    sources = [dataset.open(settings.encoding) for dataset in data.datasets]
    if all(dataset.data is None for dataset in data.datasets):
        pairs = read_linked_pairs(sources, settings.gold_base)
    elif len(sources) == 1:
        pairs = given_linked_pairs(sources[0], settings.gold_base)
    else:
        raise IsoglossError("give alignment's data as rows of two texts and their links")
    langs = _languages(space, data, pairs)
    source, target = sides.direction(space, data, langs)
    if [target, source] == langs:
        pairs = [pair.swapped() for pair in pairs]
    spaces = [space, *data.rivals]
    picks = [pick for pair in pairs for pick in _picks(pair, spaces, source, target, settings)]
    if not (sure := [pick for pick in picks if pick.has_sure]):
        raise sides.nothing_to_score(data, "no linked word is in the model", source, target)

    correct = np.array([pick.is_sure for pick in sure])
    figures = {"P@1, all links": mean(np.array([pick.is_possible for pick in picks]))}
    if reachable := [pick.is_sure for pick in sure if pick.has_known_sure]:
        figures["P@1, partner known"] = mean(np.array(reachable))
    total = sum(len({token for token, _ in pair.gold.sure}) for pair in pairs)
    return make_score(
        task="alignment",
        measure="P@1, sure links",
        figures=figures,
        outcomes=Outcomes(
            [f"{pick.pair + 1}:{pick.token + 1}" for pick in sure],
            correct,
            correct=correct,
            groups=np.array([pick.pair for pick in sure]),
        ),
        scored=len(sure),
        total=total,
        unknown_words="words unknown to any compared model neither pick nor are picked",
        source=source,
        target=target,
        settings=settings.as_dict(),
    )


def _languages(space: Space, data: TaskData, pairs: list[LinkedPair]) -> list[str]:
    """Settle the languages of the first and the second sentences."""
    texts = [" ".join(pair.first) for pair in pairs], [" ".join(pair.second) for pair in pairs]
    if len(data.datasets) == 3:
        return [sides.language_of(space, data, data.datasets[at], texts[at]) for at in (0, 1)]
    stated = sides.stated_languages(space, data.datasets[0])
    if len(stated) == 2:
        return stated
    named = data.source and data.target
    candidates = space.direction(data.source, data.target) if named else space.languages
    return [likeliest_language(space, text, candidates) for text in texts]


def _picks(
    pair: LinkedPair, spaces: list[Space], source: str, target: str, settings: AlignmentSettings
) -> Iterator[_Pick]:
    """Let each linked word of the first sentence pick its nearest word of the second."""
    tokens, vectors = _shared_words(pair.first, spaces, source, settings.normalize)
    others, other_vectors = _shared_words(pair.second, spaces, target, settings.normalize)
    linked = {token for token, _ in pair.gold.possible}
    for token, distances in zip(tokens, cdist(vectors, other_vectors), strict=True):
        if token not in linked:
            continue
        nearest = [others[at] for at in np.flatnonzero(distances == distances.min(initial=np.inf))]
        diagonal = (token + 0.5) * len(pair.second) / len(pair.first) - 0.5
        link = token, _closest(nearest, diagonal if settings.ties == "diagonal" else 0)
        partners = {second for first, second in pair.gold.sure if first == token}
        yield _Pick(
            pair.number,
            token,
            has_sure=bool(partners),
            has_known_sure=not partners.isdisjoint(others),
            is_sure=link in pair.gold.sure,
            is_possible=link in pair.gold.possible,
        )


def _closest(places: list[int], aim: float) -> int | None:
    return min(places, key=lambda place: abs(place - aim), default=None)


def _shared_words(
    words: list[str], spaces: list[Space], lang: str, normalize: bool
) -> tuple[list[int], Floats]:
    """Find the places of the words that every space has, and their vectors in the first."""
    found = [[space[lang].vector_of(word) for space in spaces] for word in words]
    places = [at for at, row in enumerate(found) if all(vector is not None for vector in row)]
    matrix = np.array([found[at][0] for at in places]).reshape(len(places), spaces[0].dim)
    return places, unit_rows(matrix) if normalize else matrix
