"""Tagging as a score and as a tool."""

import dataclasses
import functools
from collections.abc import Iterator, Sequence

from isogloss.core.arrays import Bools
from isogloss.core.errors import IsoglossError
from isogloss.core.run import Run
from isogloss.core.settings import StrPath
from isogloss.evaluation.score import Score, TaskData
from isogloss.evaluation.treebanks import treebank_score
from isogloss.space.space import Space
from isogloss.transfer.stored import LanguagePath, part, save_task_model
from isogloss.transfer.tagging.dictionary import read_tag_dictionary
from isogloss.transfer.tagging.projection import projected_text
from isogloss.transfer.tagging.settings import TagApplySettings, TaggerSettings, TaggingSettings
from isogloss.transfer.tagging.tagger import TAGGER, TaggedText, TagModel, load_tagger
from isogloss.transfer.treebanks.new_text import annotated
from isogloss.transfer.treebanks.tagsets import common_tagset
from isogloss.transfer.treebanks.training import (
    read_dev,
    read_experiment,
    read_sources,
    training_key,
    tuned,
    with_baseline,
)
from isogloss.transfer.treebanks.treebank import Treebank

DELTAS = (40, 80, 160)


def _prepare(
    space: Space,
    sources: Sequence[Treebank],
    tagset: str,
    target: str,
    settings: TaggerSettings,
    run: Run,
) -> tuple[TaggedText, TaggerSettings]:
    """What to learn from, and the settings once they are tuned."""
    dev = read_dev(space, settings)
    dictionary = read_tag_dictionary(settings.dev_dictionary, settings.encoding)
    if settings.parallel:
        tagged = projected_text(space, sources, tagset, target, settings, run)
    else:
        tagged = TaggedText.gold(sources, tagset)
    if dev is None:
        return tagged, settings

    def accuracy(trial: TaggerSettings) -> float:
        return float(TagModel.fit(space, tagged, trial).correct(dev, dictionary).mean())

    return tagged, tuned(settings, space, DELTAS, accuracy, run)


def evaluate(space: Space, data: TaskData, settings: TaggingSettings, run: Run) -> Score:
    sources, test = read_experiment(space, data, settings)
    dictionary = read_tag_dictionary(settings.tag_dictionary, settings.encoding)
    if settings.dev and not settings.dev_dictionary and part(space, settings.dev).lang == test.lang:
        settings = dataclasses.replace(settings, dev_dictionary=settings.tag_dictionary)
    tagset = common_tagset(treebank.tagset for treebank in [*sources, test])
    tagged, chosen = _prepare(space, sources, tagset, test.lang, settings, run)

    def marks(trial: TaggerSettings) -> Bools:
        key = training_key(space, sources, tagset, TaggerSettings.pick(trial.as_dict()))
        tagger = run.learn_once(key, lambda: TagModel.fit(space, tagged, trial))
        return tagger.correct(test, dictionary)

    correct, baseline = with_baseline(marks, chosen, run)
    return treebank_score(
        space,
        sources,
        test,
        correct,
        task="tagging",
        measure="accuracy",
        figures={"accuracy without vectors": float(baseline.mean())},
        unknown_words="an unknown word gets its language's mean vector",
        settings=chosen.as_dict() | {"tags": tagset},
    )


def train(
    space: Space,
    parts: Sequence[LanguagePath],
    output: StrPath,
    settings: TaggerSettings,
    run: Run,
    target: str | None = None,
) -> None:
    TAGGER.check_output(output)
    if bool(settings.parallel) != bool(target):
        raise IsoglossError("--parallel and --to go together: the text, and its other language")
    sources = read_sources(parts, settings)
    target = space[target or sources[0].lang].lang
    tagged, settings = _prepare(space, sources, sources[0].tagset, target, settings, run)
    tagger = TagModel.fit(space, tagged, settings)
    save_task_model(TAGGER, output, space, parts, settings, tagger.parts())


def apply(
    space: Space, path: StrPath, text: LanguagePath, settings: TagApplySettings
) -> Iterator[str]:
    """The tagged sentences, as CoNLL-U."""
    tagger = load_tagger(path, space)
    dictionary = read_tag_dictionary(settings.tag_dictionary, settings.encoding)
    return annotated(
        space, text, settings, functools.partial(tagger.annotate, dictionary=dictionary)
    )
