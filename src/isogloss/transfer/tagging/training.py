"""What a tagger learns from, and with which settings."""

from collections.abc import Sequence

from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.inputs import Dataset
from isogloss.transfer.settings import TaggerSettings
from isogloss.transfer.tagging.dictionary import read_tag_dictionary
from isogloss.transfer.tagging.projection import project_tags
from isogloss.transfer.tagging.tagger import TaggedText, TagModel
from isogloss.transfer.treebanks.training import dev_dataset, read_sources, tune_vectors
from isogloss.transfer.treebanks.treebank import Treebank, read_treebank

DELTAS = (40, 80, 160)
"""The dimensions that tuning tries."""


def train_tagger(
    space: Space,
    datasets: Sequence[Dataset],
    settings: TaggerSettings,
    run: Run,
    target: str | None = None,
) -> tuple[TagModel, TaggerSettings]:
    """Train a tagger, and return it with the settings as tuned. `target` goes with `parallel`."""
    sources = read_sources(datasets, settings)
    target = space[target or sources[0].lang].lang
    tagged, settings = prepare_tagging(space, sources, sources[0].tagset, target, settings, run)
    return TagModel.fit(space, tagged, settings), settings


def prepare_tagging(
    space: Space,
    sources: Sequence[Treebank],
    tagset: str,
    target: str,
    settings: TaggerSettings,
    run: Run,
) -> tuple[TaggedText, TaggerSettings]:
    """Make the text to learn from and, if there is a development set, choose σ and δ."""
    dataset = dev_dataset(space, settings)
    dev = read_treebank(dataset, settings.encoding) if dataset else None
    dictionary = read_tag_dictionary(settings.dev_dictionary, settings.encoding)
    if settings.parallel is None:
        tagged = TaggedText.gold(sources, tagset)
    else:
        tagged = project_tags(space, sources, tagset, target, settings, run)
    if dev is None:
        return tagged, settings

    def accuracy(trial: TaggerSettings) -> float:
        return float(TagModel.fit(space, tagged, trial).correct(dev, dictionary).mean())

    return tagged, tune_vectors(settings, space, DELTAS, accuracy, run)
