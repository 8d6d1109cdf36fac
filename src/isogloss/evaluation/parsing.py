"""Parsing as a score and as a tool."""

import dataclasses
import logging
from collections.abc import Iterator, Sequence

from isogloss.core.arrays import Bools
from isogloss.core.folders import FolderFormat
from isogloss.core.run import Run
from isogloss.core.settings import StrPath
from isogloss.evaluation.score import Score, TaskData
from isogloss.evaluation.treebanks import treebank_score
from isogloss.space.space import Space
from isogloss.transfer.parsing.parser import ParseModel, combination_for
from isogloss.transfer.parsing.settings import ParseApplySettings, ParserSettings
from isogloss.transfer.stored import LanguagePath, save_task_model, stored_task_model
from isogloss.transfer.tagging.dictionary import read_tag_dictionary
from isogloss.transfer.tagging.settings import TagTrainSettings
from isogloss.transfer.tagging.tagger import TaggedText, TagModel, load_tagger
from isogloss.transfer.treebanks.conll import NONE, TAG
from isogloss.transfer.treebanks.new_text import annotated
from isogloss.transfer.treebanks.tagsets import common_tagset, tag_numbers
from isogloss.transfer.treebanks.training import (
    read_dev,
    read_experiment,
    read_sources,
    training_key,
    tuned,
    with_baseline,
)
from isogloss.transfer.treebanks.treebank import Treebank

log = logging.getLogger(__name__)

PARSER = FolderFormat("parser", version=1)
DELTAS = (20, 40, 80, 160)


def _resolved(
    space: Space, sources: Sequence[Treebank], tagset: str, settings: ParserSettings, run: Run
) -> ParserSettings:
    settings = dataclasses.replace(settings, combine=combination_for(sources, settings))
    dev = read_dev(space, settings)
    if dev is None:
        return settings

    # A σ that suits the heads can ruin the relations, so the choice goes by both.
    def labelled_attachment(trial: ParserSettings) -> float:
        return float(ParseModel.fit(space, sources, tagset, trial).correct(dev)[1].mean())

    return tuned(settings, space, DELTAS, labelled_attachment, run)


def evaluate(space: Space, data: TaskData, settings: ParserSettings, run: Run) -> Score:
    sources, test = read_experiment(space, data, settings)
    if sources[0].tagset != test.tagset:
        log.warning("UD and UDT choose heads and name relations differently, so scores will be low")
    tagset = common_tagset([sources[0].tagset, test.tagset])
    words = test.tags(tagset) != tag_numbers(tagset)["PUNCT"]
    settings = _resolved(space, sources, tagset, settings, run)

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
        "UAS without punctuation": attached[words],
    }
    return treebank_score(
        space,
        sources,
        test,
        attached,
        task="parsing",
        measure="UAS",
        figures={name: float(right.mean()) for name, right in shares.items() if len(right)},
        unknown_words="an unknown word gets its tag's mean vector",
        settings=settings.as_dict() | {"tags": tagset},
    )


def train(
    space: Space, parts: Sequence[LanguagePath], output: StrPath, settings: ParserSettings, run: Run
) -> None:
    """Save a parser, with a tagger for raw text trained on the same treebanks."""
    PARSER.check_output(output)
    sources = read_sources(parts, settings)
    tagset = sources[0].tagset
    settings = _resolved(space, sources, tagset, settings, run)
    parser = ParseModel.fit(space, sources, tagset, settings)
    tagging = TagTrainSettings(normalize=settings.normalize, seed=settings.seed)
    tagger = TagModel.fit(space, TaggedText.gold(sources, tagset), tagging)
    save_task_model(PARSER, output, space, parts, settings, parser.parts() | tagger.parts())


def apply(
    space: Space, path: StrPath, text: LanguagePath, settings: ParseApplySettings
) -> Iterator[str]:
    """The parsed sentences, as CoNLL-U. Those that lack a tag are tagged first."""
    with stored_task_model(PARSER, path, space) as parts:
        parser, own_tagger = ParseModel.restore(space, parts), TagModel.restore(space, parts)
    tagger = load_tagger(settings.tagger, space) if settings.tagger else own_tagger
    dictionary = read_tag_dictionary(settings.tag_dictionary, settings.encoding)

    def annotate(batch: Treebank) -> None:
        untagged = [
            sentence
            for sentence in batch.sentences
            if settings.tagger or any(word[TAG] == NONE for word in sentence.words)
        ]
        if untagged:
            tagger.annotate(dataclasses.replace(batch, sentences=untagged), dictionary)
        parser.annotate(batch)

    return annotated(space, text, settings, annotate)
