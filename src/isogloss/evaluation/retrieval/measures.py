"""Scores of rankings, as trec_eval defines them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.evaluation.outcomes import Outcomes
from isogloss.evaluation.score import Score
from isogloss.evaluation.settings import JudgementSettings, RunFileSettings
from isogloss.formats.files import InputFile
from isogloss.formats.trec import (
    Judgements,
    Ranking,
    read_judgements,
    read_run,
    topic_key,
)

MEASURE = "MAP"


class Measured(NamedTuple):
    score: float
    figures: dict[str, float]
    outcomes: Outcomes


def topic_measures(ranking: Ranking, relevant: set[str]) -> dict[str, float]:
    """Each measure of one topic, under the name of its mean."""
    ranks = np.flatnonzero([document in relevant for document, _ in ranking]) + 1
    wanted = max(len(relevant), 1)
    return {
        MEASURE: float(np.sum(np.arange(1, len(ranks) + 1) / ranks) / wanted),
        "MRR": float(1 / ranks[0]) if len(ranks) else 0.0,
        "R-precision": float(np.sum(ranks <= wanted) / wanted),
        "P@10": float(np.sum(ranks <= 10) / 10),
        "recall@10": float(np.sum(ranks <= 10) / wanted),
    }


def measure(rankings: Iterable[tuple[str, Ranking]], judgements: Judgements) -> Measured:
    topics = {name: topic_measures(ranking, judgements[name]) for name, ranking in rankings}
    rows = list(topics.values())
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    precisions = columns.pop(MEASURE)
    outcomes = Outcomes(list(topics), precisions, correct=columns["MRR"] == 1, figures=columns)
    return Measured(outcomes.score, outcomes.means(), outcomes)


def judged_topics(path: str, settings: JudgementSettings) -> Judgements:
    read = read_judgements(InputFile(path, settings.encoding), settings.relevance)
    kept = {topic: found for topic, found in read.items() if len(found) >= settings.min_relevant}
    if len(kept) < len(read):
        log.info("%s: topics with too few relevant documents: %s", path, len(read) - len(kept))
    return kept


def judged_names(names: Mapping[str, object], judgements: Judgements, path: str) -> dict[str, str]:
    """For each judged topic among `names`, its name there."""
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


def run_file_score(run_path: str, judgements_path: str, settings: RunFileSettings) -> Score:
    """Score a TREC run file, whatever made it."""
    judgements = judged_topics(judgements_path, settings)
    run = read_run(InputFile(run_path, settings.encoding))
    found = {topic: run[name] for topic, name in judged_names(run, judgements, run_path).items()}
    rankings = {topic: found.get(topic, []) for topic in judgements} if settings.complete else found
    fate = "score 0" if settings.complete else "are left out"
    return Score(
        task="run",
        measure=MEASURE,
        **measure(rankings.items(), judgements)._asdict(),
        coverage=len(found) / len(judgements),
        scored=len(found),
        total=len(judgements),
        unknown_words=f"topics that the run lacks {fate}",
        source="",
        target="",
        settings=settings.as_dict(),
    )
