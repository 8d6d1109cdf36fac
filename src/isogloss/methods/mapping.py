"""Two monolingual spaces, brought together by linear maps that are fitted to a seed dictionary."""

import numpy as np
from scipy import linalg
from threadpoolctl import threadpool_limits

from isogloss.core.arrays import Floats, Ints, unit_rows
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.corpus.monolingual import MonolingualCorpus
from isogloss.methods import mono
from isogloss.methods.inputs import LinkedCorpus, SeededInput, frequent_words
from isogloss.methods.seeded.seeds import known_pairs
from isogloss.methods.seeded.settings import MappingSettings
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.vectors.embedding import Embedding

# Faruqui and Dyer keep this share of the directions, the best correlated.
_CANONICAL_SHARE = 0.8
_NOISE = 1e-6


def learn(data: SeededInput, settings: MappingSettings, run: Run) -> Space:
    source = data.source
    if isinstance(source, MonolingualCorpus):
        words = frequent_words(source.vocabularies, settings.min_count).values()
        pairs = known_pairs(data.dictionary, words)
        space = mono.learn(LinkedCorpus(source.as_corpus()), settings, run)
        source = [space[lang] for lang in space.languages]
    else:
        pairs = known_pairs(data.dictionary, (side.vocabulary for side in source))
    first, second = (side.vectors for side in source)
    if len(pairs) < (dim := first.shape[1]):
        log.warning("%s word pairs are too few to fix a map of %s dimensions", len(pairs), dim)
    # LAPACK rounds differently on several threads.
    with threadpool_limits(1):
        mapped = FITS[settings.fit](first, second, pairs)
    return Space(map(Embedding, (side.vocabulary for side in source), mapped))


def least_squares(first: Floats, second: Floats, pairs: Ints) -> tuple[Floats, Floats]:
    """Mikolov et al. (2013): any linear map from the first space, as it is, into the second."""
    matrix = linalg.lstsq(*_seed_rows(first, second, pairs), cond=_NOISE)[0]
    return first @ matrix.astype(np.float32), second


def procrustes(first: Floats, second: Floats, pairs: Ints) -> tuple[Floats, Floats]:
    """The best rotation of the first space, after both are centred and scaled to unit length."""
    if first.shape[1] != second.shape[1]:
        raise IsoglossError(
            f"a rotation cannot join {first.shape[1]} dimensions to {second.shape[1]}; use "
            f"{option('fit', 'least-squares')} or cca"
        )
    first, second = (unit_rows(_centred(unit_rows(side))) for side in (first, second))
    rotation = linalg.orthogonal_procrustes(*_seed_rows(first, second, pairs))[0]
    return first @ rotation.astype(np.float32), second


def cca(first: Floats, second: Floats, pairs: Ints) -> tuple[Floats, Floats]:
    """Faruqui and Dyer (2014): both spaces on the directions in which the pairs correlate."""
    first, second = (
        side - side[rows].mean(axis=0)
        for side, rows in zip(map(unit_rows, (first, second)), pairs.T, strict=True)
    )
    (left, to_left), (right, to_right) = map(_whitened, _seed_rows(first, second, pairs))
    left_turn, correlations, right_turn = linalg.svd(left.T @ right, full_matrices=False)
    kept = slice(round(_CANONICAL_SHARE * len(correlations)))
    return (
        first @ (to_left @ left_turn[:, kept]).astype(np.float32),
        second @ (to_right @ right_turn[kept].T).astype(np.float32),
    )


FITS = {"procrustes": procrustes, "least-squares": least_squares, "cca": cca}


def _seed_rows(first: Floats, second: Floats, pairs: Ints) -> tuple[Floats, Floats]:
    return first[pairs[:, 0]].astype(np.float64), second[pairs[:, 1]].astype(np.float64)


def _centred(vectors: Floats) -> Floats:
    return vectors - vectors.mean(axis=0)


def _whitened(rows: Floats) -> tuple[Floats, Floats]:
    """The rows in uncorrelated coordinates of equal variance, and the map that takes them there."""
    coordinates, values, directions = linalg.svd(rows, full_matrices=False)
    real = values > max(values[0], 1) * _NOISE
    if not real.any():
        raise IsoglossError(
            f"{option('fit', 'cca')} needs pairs of at least two different words a side"
        )
    return coordinates[:, real], directions[real].T / values[real]
