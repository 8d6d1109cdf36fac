"""Spearman's correlation of cosines with ratings (Yen et al. 2019, section 4.4)."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, unit_rows
from isogloss.core.errors import IsoglossError
from isogloss.evaluation import sides
from isogloss.evaluation.outcomes import Outcomes
from isogloss.evaluation.relatedness.pairs import RatedPair, read_matching, read_pairs
from isogloss.evaluation.score import Score, TaskData, make_score
from isogloss.evaluation.settings import RelatednessSettings
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding

_FEWEST_PAIRS = 3
"""Two pairs always correlate perfectly."""


class PairSet(NamedTuple):
    langs: tuple[str, str]
    """Those of each pair's first and second word."""
    pairs: Mapping[str, RatedPair]


def pearson(values: Floats) -> float:
    """Correlate two columns. The result is NaN if either is constant."""
    if not np.ptp(values, axis=0).all():
        return math.nan
    first, second = (values - values.mean(axis=0)).T
    return float(first @ second / math.sqrt((first @ first) * (second @ second)))


def spearman(values: Floats) -> float:
    return pearson(np.column_stack([_ranks(column) for column in values.T]))


def _ranks(values: Floats) -> Floats:
    """Rank values. Equal ones share the mean of their ranks."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[places]


def evaluate(space: Space, data: TaskData, settings: RelatednessSettings, run: Run) -> Score:
    if len(data.datasets) > 2:
        raise IsoglossError("relatedness takes one set of rated pairs, or two that match")
    read = _one_set if len(data.datasets) == 1 else _bilingual_set
    main, parts = read(space, data, settings.encoding)
    outcomes = _outcomes(space, main, settings)
    if math.isnan(_correlation(outcomes)):
        cause = f"fewer than {_FEWEST_PAIRS} pairs are in the model, or all score alike,"
        raise sides.nothing_to_score(data, cause, *main.langs)
    figures = {"Pearson": pearson(outcomes.values)}
    for name, part in parts.items():
        if not math.isnan(figure := _correlation(_outcomes(space, part, settings))):
            figures[f"Spearman, {name}"] = figure
    return make_score(
        task="relatedness",
        measure="Spearman",
        figures=figures,
        outcomes=outcomes,
        scored=len(outcomes),
        total=len(main.pairs),
        unknown_words="pairs with an unknown word are left out",
        source=main.langs[0],
        target=main.langs[1],
        settings=settings.as_dict(),
    )


def _one_set(
    space: Space, data: TaskData, encoding: str | None
) -> tuple[PairSet, dict[str, PairSet]]:
    (dataset,) = data.datasets
    pairs = read_pairs(dataset.open(encoding))
    stated = sides.stated_languages(space, dataset)
    if len(stated) == 2 or (data.source and data.target):
        source, target = sides.direction(space, data, stated)
        # A cosine has no direction, so the file's order of columns decides.
        columns = (target, source) if stated == [target, source] else (source, target)
        return PairSet(columns, pairs), {}
    lang = sides.language_of(space, data, dataset, (pair.first for pair in pairs.values()))
    return PairSet((lang, lang), pairs), {}


def _bilingual_set(
    space: Space, data: TaskData, encoding: str | None
) -> tuple[PairSet, dict[str, PairSet]]:
    """Take each pair twice, with either word translated, and also give the four parts of that.

    As in the paper, the ratings are those of the source language.
    """
    (source, target), datasets = sides.matching_sets(space, data)
    matched = read_matching(*datasets, encoding)
    original, translated, forward, backward = {}, {}, {}, {}
    for name, (pair, other) in matched.items():
        original[name], translated[name] = pair, other
        forward[f"{name}a"] = RatedPair(pair.first, other.second, pair.rating)
        backward[f"{name}b"] = RatedPair(pair.second, other.first, pair.rating)
    distinct: dict[tuple[str, str], tuple[str, RatedPair]] = {}
    for name, pair in (forward | backward).items():
        distinct.setdefault((pair.first, pair.second), (name, pair))
    return PairSet((source, target), dict(distinct.values())), {
        f"{source}-{target}": PairSet((source, target), forward),
        f"{target}-{source}": PairSet((source, target), backward),
        source: PairSet((source, source), original),
        target: PairSet((target, target), translated),
    }


def _outcomes(space: Space, rated: PairSet, settings: RelatednessSettings) -> Outcomes:
    """List the cosine and the rating of each pair that the model covers."""
    embeddings, rows = [space[lang] for lang in rated.langs], {}
    for name, pair in rated.pairs.items():
        first = _vector(embeddings[0], pair.first, settings.phrases)
        second = _vector(embeddings[1], pair.second, settings.phrases)
        if first is not None and second is not None:
            first, second = unit_rows(np.array([first, second], np.float64))
            # Rounded, so that pairs of a word with itself tie.
            rows[name] = round(float(first @ second), 12), pair.rating
    return Outcomes(list(rows), np.array(list(rows.values())), spearman)


def _vector(embedding: Embedding, term: str, phrases: bool) -> Floats | None:
    vocabulary = embedding.vocabulary
    words = vocabulary.pipeline.tokenize(term) if phrases and term not in embedding else [term]
    vectors = [vector for vector in map(embedding.vector_of, words) if vector is not None]
    return np.mean(vectors, axis=0) if words and len(vectors) == len(words) else None


def _correlation(outcomes: Outcomes) -> float:
    return spearman(outcomes.values) if len(outcomes) >= _FEWEST_PAIRS else math.nan
