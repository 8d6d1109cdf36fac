"""Scores of rankings, as trec_eval defines them."""

from collections.abc import Iterable, Mapping

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.evaluation.outcomes import Outcomes
from isogloss.evaluation.score import Score, make_score
from isogloss.evaluation.settings import JudgementSettings, RunFileSettings
from isogloss.formats.trec import Judgements, Ranking, read_judgements, read_run, topic_key
from isogloss.transfer.inputs import Dataset

MEASURE = "MAP"


def topic_measures(ranking: Ranking, relevant: set[str]) -> dict[str, float]:
    """Measure one topic. Each measure has the name of its mean."""
    ranks = np.flatnonzero([document in relevant for document, _ in ranking]) + 1
    wanted = max(len(relevant), 1)
    return {
        MEASURE: float(np.sum(np.arange(1, len(ranks) + 1) / ranks) / wanted),
        "MRR": float(1 / ranks[0]) if len(ranks) else 0.0,
        "R-precision": float(np.sum(ranks <= wanted) / wanted),
        "P@10": float(np.sum(ranks <= 10) / 10),
        "recall@10": float(np.sum(ranks <= 10) / wanted),
    }


def ranking_outcomes(rankings: Iterable[tuple[str, Ranking]], judgements: Judgements) -> Outcomes:
    topics = {name: topic_measures(ranking, judgements[name]) for name, ranking in rankings}
    rows = list(topics.values())
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    precisions = columns.pop(MEASURE)
    return Outcomes(list(topics), precisions, correct=columns["MRR"] == 1, figures=columns)


def read_judged_topics(qrels: Dataset, settings: JudgementSettings) -> Judgements:
    """Read the judgements of the topics that have enough relevant documents."""
    read = read_judgements(qrels.open(settings.encoding), settings.relevance)
    kept = {topic: found for topic, found in read.items() if len(found) >= settings.min_relevant}
    if len(kept) < len(read):
        log.info("%s: topics with too few relevant documents: %s", qrels, len(read) - len(kept))
    return kept


def match_topics(names: Mapping[str, object], judgements: Judgements, path: str) -> dict[str, str]:
    """Map each judged topic among `names` to its name there."""
    by_key = {topic_key(name): name for name in names}
    shared = {
        topic: topic if topic in names else by_key[topic_key(topic)]
        for topic in judgements
        if topic_key(topic) in by_key
    }
    if not shared:
        raise IsoglossError(f"{path}: none of its topics has judgements")
    if unjudged := len(names.keys() - set(shared.values())):
        log.info("%s: topics left out because they have no judgements: %s", path, unjudged)
    return shared


def score_rankings(run: Dataset, qrels: Dataset, settings: RunFileSettings) -> Score:
    """Score a TREC run, whatever made it."""
    judgements = read_judged_topics(qrels, settings)
    ranked = read_run(run.open(settings.encoding))
    names = match_topics(ranked, judgements, str(run))
    found = {topic: ranked[name] for topic, name in names.items()}
    rankings = {topic: found.get(topic, []) for topic in judgements} if settings.complete else found
    outcomes = ranking_outcomes(rankings.items(), judgements)
    fate = "score 0" if settings.complete else "are left out"
    return make_score(
        task="run",
        measure=MEASURE,
        figures=outcomes.means(),
        outcomes=outcomes,
        scored=len(found),
        total=len(judgements),
        unknown_words=f"topics that the run lacks {fate}",
        source="",
        target="",
        settings=settings.as_dict(),
    )
