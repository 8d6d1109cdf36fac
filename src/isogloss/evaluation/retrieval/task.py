"""Retrieval by the cosine of summed vectors (Yen et al. 2019, section 4.2)."""

from collections.abc import Iterable, Iterator

from isogloss.core.arrays import Floats
from isogloss.evaluation import sides
from isogloss.evaluation.retrieval.collection import read_collection
from isogloss.evaluation.retrieval.measures import MEASURE, ranking_outcomes
from isogloss.evaluation.score import Score, TaskData, make_score
from isogloss.evaluation.settings import RetrievalSettings
from isogloss.formats.output import Output, writing
from isogloss.formats.trec import Ranking, run_lines
from isogloss.run import Run
from isogloss.search.base import IndexJob
from isogloss.search.vector_index import VectorIndex
from isogloss.space.space import Space

_QUERIES_AT_ONCE = 1000


def evaluate(space: Space, data: TaskData, settings: RetrievalSettings, run: Run) -> Score:
    source, target, queries, documents, judgements = read_collection(space, data, settings)
    index = VectorIndex.build_lazily(IndexJob(space, documents, target, settings), run)
    vectors = index.encode(list(queries.values()), source, pretokenized=settings.pretokenized)
    if not (answered := int(vectors.any(axis=1).sum())):
        raise sides.nothing_to_score(data, "no query has a word in the model", source, target)
    rankings: Iterable[tuple[str, Ranking]]
    rankings = zip(queries, _search(index, vectors, settings.depth), strict=True)
    if settings.write_run and not data.is_rival:
        rankings = _write_run(rankings, settings.write_run)
    outcomes = ranking_outcomes(rankings, judgements)
    return make_score(
        task="retrieval",
        measure=MEASURE,
        figures=outcomes.means(),
        outcomes=outcomes,
        scored=answered,
        total=len(queries),
        unknown_words="unknown words are skipped, and a query with no other scores 0",
        source=source,
        target=target,
        settings=settings.as_dict() | {"whiten": settings.whitening_strength, "write_run": None},
    )


def _search(index: VectorIndex, queries: Floats, depth: int) -> Iterator[Ranking]:
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        for hits in index.search(queries[start : start + _QUERIES_AT_ONCE], depth):
            yield [(hit.id, hit.score) for hit in hits]


def _write_run(
    rankings: Iterable[tuple[str, Ranking]], path: Output
) -> Iterator[tuple[str, Ranking]]:
    """Write the rankings as they pass, so that they need not all be held."""
    with writing(path) as file:
        for topic, ranking in rankings:
            file.writelines(run_lines(topic, ranking))
            yield topic, ranking
