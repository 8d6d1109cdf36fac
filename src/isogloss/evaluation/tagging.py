"""Part-of-speech tagging across languages (Søgaard et al. 2015, section 3.2)."""

import dataclasses

from isogloss.core.arrays import Bools
from isogloss.evaluation.score import Score, TaskData
from isogloss.evaluation.settings import TaggingSettings
from isogloss.evaluation.treebanks import (
    read_experiment,
    training_key,
    treebank_score,
    with_baseline,
)
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.settings import TaggerSettings
from isogloss.transfer.tagging.dictionary import read_tag_dictionary
from isogloss.transfer.tagging.tagger import TagModel
from isogloss.transfer.tagging.training import prepare_tagging
from isogloss.transfer.treebanks.tagsets import common_tagset
from isogloss.transfer.treebanks.training import dev_dataset


def evaluate(space: Space, data: TaskData, settings: TaggingSettings, run: Run) -> Score:
    sources, test = read_experiment(space, data, settings)
    dictionary = read_tag_dictionary(settings.tag_dictionary, settings.encoding)
    dev = dev_dataset(space, settings)
    if dev and dev.lang == test.lang and settings.dev_dictionary is None:
        settings = dataclasses.replace(settings, dev_dictionary=settings.tag_dictionary)
    tagset = common_tagset(treebank.tagset for treebank in [*sources, test])
    tagged, chosen = prepare_tagging(space, sources, tagset, test.lang, settings, run)

    def train_and_test(trial: TaggerSettings) -> Bools:
        # Without the tag dictionary, which serves only in testing.
        key = training_key(space, sources, tagset, TaggerSettings.pick(trial.as_dict()))
        tagger = run.learn_once(key, lambda: TagModel.fit(space, tagged, trial))
        return tagger.correct(test, dictionary)

    correct, baseline = with_baseline(train_and_test, chosen, run)
    return treebank_score(
        space,
        sources,
        test,
        correct,
        task="tagging",
        measure="accuracy",
        figures={"accuracy without vectors": baseline},
        unknown_words="an unknown word gets its language's mean vector",
        settings=chosen.as_dict() | {"tags": tagset},
    )
