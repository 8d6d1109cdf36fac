"""The settings that a parser is trained with."""

import dataclasses
from collections.abc import Sequence

from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.parsing.parser import ParseModel, combination_for
from isogloss.transfer.settings import ParserSettings
from isogloss.transfer.treebanks.training import read_dev, tuned
from isogloss.transfer.treebanks.treebank import Treebank

DELTAS = (20, 40, 80, 160)


def resolved_settings(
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
