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
from isogloss.transfer.parsing.tuning import resolved_settings
from isogloss.transfer.settings import ParserSettings
from isogloss.transfer.treebanks.tagsets import common_tagset, tag_numbers


def evaluate(space: Space, data: TaskData, settings: ParserSettings, run: Run) -> Score:
    sources, test = read_experiment(space, data, settings)
    if sources[0].tagset != test.tagset:
        log.warning("UD and UDT choose heads and name relations differently, so scores will be low")
    tagset = common_tagset([sources[0].tagset, test.tagset])
    words = test.tags(tagset) != tag_numbers(tagset)["PUNCT"]
    settings = resolved_settings(space, sources, tagset, settings, run)

    def marks(trial: ParserSettings) -> tuple[Bools, Bools]:
        key = training_key(space, sources, tagset, trial)
        return run.learn_once(key, lambda: ParseModel.fit(space, sources, tagset, trial)).correct(
            test
        )

    (attached, labelled), (plain_attached, plain_labelled) = with_baseline(marks, settings, run)
    shares = {
        "LAS": labelled,
        "UAS without vectors": plain_attached,
        "LAS without vectors": plain_labelled,
        "UAS without punctuation": np.where(words, attached, np.nan),
    }
    return treebank_score(
        space,
        sources,
        test,
        attached,
        task="parsing",
        measure="UAS",
        figures=shares,
        unknown_words="an unknown word gets its tag's mean vector",
        settings=settings.as_dict() | {"tags": tagset},
    )
