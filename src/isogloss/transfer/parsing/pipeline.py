"""A parser with the tagger that it needs for raw text, and the settings that it is trained with."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.inputs import Dataset
from isogloss.transfer.parsing.parser import ParseModel, choose_combination
from isogloss.transfer.settings import ParserSettings, TaggerSettings
from isogloss.transfer.tagging.dictionary import TagDictionary
from isogloss.transfer.tagging.tagger import TaggedText, TagModel
from isogloss.transfer.treebanks.conll import NONE, TAG
from isogloss.transfer.treebanks.training import dev_dataset, read_sources, tune_vectors
from isogloss.transfer.treebanks.treebank import Treebank, read_treebank

DELTAS = (20, 40, 80, 160)
"""The dimensions that tuning tries."""


class ParsePipeline(NamedTuple):
    parser: ParseModel
    tagger: TagModel

    def annotate(
        self, treebank: Treebank, dictionary: TagDictionary, tagger: TagModel | None = None
    ) -> None:
        """Tag the sentences that lack a tag, or with `tagger` all of them, and then parse."""
        untagged = [
            sentence
            for sentence in treebank.sentences
            if tagger or any(word[TAG] == NONE for word in sentence.words)
        ]
        if untagged:
            (tagger or self.tagger).annotate(replace(treebank, sentences=untagged), dictionary)
        self.parser.annotate(treebank)

    def parts(self) -> dict[str, Any]:
        return self.parser.parts() | self.tagger.parts()

    @classmethod
    def restore(cls, space: Space, parts: Mapping[str, Any]) -> "ParsePipeline":
        return cls(ParseModel.restore(space, parts), TagModel.restore(space, parts))


def train_parser(
    space: Space, datasets: Sequence[Dataset], settings: ParserSettings, run: Run
) -> tuple[ParsePipeline, ParserSettings]:
    """Train a parser and its tagger, and return them with the settings as tuned."""
    sources = read_sources(datasets, settings)
    tagset = sources[0].tagset
    settings = tune_parser(space, sources, tagset, settings, run)
    parser = ParseModel.fit(space, sources, tagset, settings)
    tagging = TaggerSettings(normalize=settings.normalize, seed=settings.seed)
    tagger = TagModel.fit(space, TaggedText.gold(sources, tagset), tagging)
    return ParsePipeline(parser, tagger), settings


def tune_parser(
    space: Space, sources: Sequence[Treebank], tagset: str, settings: ParserSettings, run: Run
) -> ParserSettings:
    """Choose how vectors are combined and, if there is a development set, σ and δ."""
    settings = replace(settings, combine=choose_combination(sources, settings))
    if not (dataset := dev_dataset(space, settings)):
        return settings
    dev = read_treebank(dataset, settings.encoding)

    # A σ that suits the heads can ruin the relations, so the choice goes by both.
    def labelled_attachment(trial: ParserSettings) -> float:
        return float(ParseModel.fit(space, sources, tagset, trial).correct(dev)[1].mean())

    return tune_vectors(settings, space, DELTAS, labelled_attachment, run)
