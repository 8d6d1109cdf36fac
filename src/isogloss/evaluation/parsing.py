"""Dependency parsing across languages (Søgaard et al. 2015, section 3.3)."""

import numpy as np

from isogloss.core.arrays import Bools
from isogloss.core.messages import log
from isogloss.evaluation.score import Score, TaskData
from isogloss.evaluation.treebanks import (
    read_experiment,
    training_key,
    treebank_score,
    with_baseline,
)
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.parsing.parser import ParseModel
from isogloss.transfer.parsing.pipeline import tune_parser
from isogloss.transfer.settings import ParserSettings
from isogloss.transfer.treebanks.tagsets import common_tagset, tag_numbers


def evaluate(space: Space, data: TaskData, settings: ParserSettings, run: Run) -> Score:
    sources, test = read_experiment(space, data, settings)
    if sources[0].tagset != test.tagset:
        log.warning("UD and UDT choose heads and name relations differently, so scores will be low")
    tagset = common_tagset([sources[0].tagset, test.tagset])
    is_word = test.tags(tagset) != tag_numbers(tagset)["PUNCT"]
    settings = tune_parser(space, sources, tagset, settings, run)

    def train_and_test(trial: ParserSettings) -> tuple[Bools, Bools]:
        key = training_key(space, sources, tagset, trial)
        parser = run.learn_once(key, lambda: ParseModel.fit(space, sources, tagset, trial))
        return parser.correct(test)

    (attached, labelled), (plain_attached, plain_labelled) = with_baseline(
        train_and_test, settings, run
    )
    figures = {
        "LAS": labelled,
        "UAS without vectors": plain_attached,
        "LAS without vectors": plain_labelled,
        "UAS without punctuation": np.where(is_word, attached, np.nan),
    }
    return treebank_score(
        space,
        sources,
        test,
        attached,
        task="parsing",
        measure="UAS",
        figures=figures,
        unknown_words="an unknown word gets its tag's mean vector",
        settings=settings.as_dict() | {"tags": tagset},
    )
