"""What a tagger learns from, and with which settings."""

from collections.abc import Sequence

from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.settings import TaggerSettings
from isogloss.transfer.tagging.dictionary import read_tag_dictionary
from isogloss.transfer.tagging.projection import projected_text
from isogloss.transfer.tagging.tagger import TaggedText, TagModel
from isogloss.transfer.treebanks.training import read_dev, tuned
from isogloss.transfer.treebanks.treebank import Treebank

DELTAS = (40, 80, 160)


def prepare_tagging(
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
