"""Dictionary induction (Yen et al. 2019, section 4.1), averaged over source words as in MUSE."""

from collections import defaultdict

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.core.run import Run
from isogloss.corpus.word_list import read_word_list
from isogloss.space.space import Space
from isogloss.tasks.outcomes import Outcomes
from isogloss.tasks.score import Score, TaskData
from isogloss.tasks.settings import DictionarySettings
from isogloss.text.files import InputFile, plain_name

CUTOFFS = (1, 5, 10)


def evaluate(space: Space, data: TaskData, settings: DictionarySettings, run: Run) -> Score:
    source, target = _direction(space, data)
    source_words, target_words = space[source].vocabulary, space[target].vocabulary
    translations: defaultdict[str, set[int]] = defaultdict(set)
    for path in data.paths:
        for word, other in read_word_list(InputFile(path, settings.encoding), (source, target)):
            key, other_key = source_words.pipeline.fold(word), target_words.pipeline.fold(other)
            if settings.skip_identical and other_key == target_words.pipeline.fold(word):
                continue
            known = translations[key]
            if key in source_words.ids and other_key in target_words.ids:
                known.add(target_words.ids[other_key])

    gold = {source_words.ids[key]: known for key, known in translations.items() if known}
    if not gold:
        raise IsoglossError(
            f"{', '.join(data.paths)}: no entry has both words in the model "
            f"when read from {source} to {target}; check --from and --to"
        )
    found, _ = space.nearest(
        np.array(list(gold)), source=source, target=target, k=CUTOFFS[-1], rank=settings.rank
    )
    ranks = np.array(list(map(_first_hit, found.tolist(), gold.values())))
    return Score(
        task="dictionary",
        measure=f"MRR@{CUTOFFS[-1]}",
        score=float(np.mean(1 / ranks)),
        figures={f"P@{cutoff}": float(np.mean(ranks <= cutoff)) for cutoff in CUTOFFS},
        outcomes=Outcomes([source_words.keys[row] for row in gold], 1 / ranks, correct=ranks == 1),
        coverage=len(gold) / len(translations),
        scored=len(gold),
        total=len(translations),
        unknown_words="entries with an unknown word are left out",
        source=source,
        target=target,
        settings=settings.as_dict(),
    )


def _first_hit(candidates: list[int], right: set[int]) -> float:
    return next((rank for rank, row in enumerate(candidates, 1) if row in right), np.inf)


def _direction(space: Space, data: TaskData) -> tuple[str, str]:
    """The languages as named, or else as in a file name such as zh-en.txt."""
    named = plain_name(data.paths[0]).name.split(".")[0].split("-")
    if not (data.source or data.target) and len(named) == 2 and set(named) <= set(space.languages):
        return named[0], named[1]
    return space.direction(data.source, data.target)
