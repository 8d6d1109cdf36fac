"""Dictionary induction (Yen et al. 2019, section 4.1), averaged over source words as in MUSE."""

from collections import defaultdict
from itertools import compress, pairwise

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.corpus.word_list import read_word_list
from isogloss.evaluation import sides
from isogloss.evaluation.outcomes import Outcomes, mean
from isogloss.evaluation.score import Score, TaskData, make_score
from isogloss.evaluation.settings import DictionaryTaskSettings
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.transfer.inputs import Dataset

CUTOFFS = (1, 5, 10)
MEASURE = f"MRR@{CUTOFFS[-1]}"
FREQUENCY_BANDS = (0, 1_000, 5_000, 20_000)
"""Each band begins after this many of the commonest words."""


def evaluate(space: Space, data: TaskData, settings: DictionaryTaskSettings, run: Run) -> Score:
    source, target = sides.direction(space, data, sides.stated_languages(space, data.datasets[0]))
    translations = _known_translations(space, data, (source, target), settings)
    lexicon = space.lexicon(source, target)
    asked = [key for key, rows in translations.items() if rows]
    queries = lexicon.queries(asked)
    # A phrase of the model's is not one of its words, on which the papers score.
    usable = queries.answerable & (space.guesses | (queries.rows < len(space[source])))
    gold = {key: translations[key] for key in compress(asked, usable)}
    if not gold:
        raise sides.nothing_to_score(data, "no entry has both words in the model", source, target)
    queries = queries.only(usable)
    found = lexicon.best(queries, CUTOFFS[-1], settings.rank).columns
    if settings.rank == "combined":
        # That rank answers with the lemmas of any learnt families.
        lemmas_of = lexicon.target.terms.lemmas_of
        gold = {key: set(lemmas_of(np.array(list(rows))).tolist()) for key, rows in gold.items()}
    hits = np.array(
        [
            [row in right for row in candidates]
            for candidates, right in zip(found.tolist(), gold.values(), strict=True)
        ]
    )
    reciprocals = hits / np.arange(1, hits.shape[1] + 1)
    best = reciprocals.max(axis=1)
    precisions = {f"P@{cutoff}": best >= 1 / cutoff for cutoff in CUTOFFS}
    outcomes = Outcomes(list(gold), best, correct=hits[:, 0], figures=precisions)
    return make_score(
        task="dictionary",
        measure=MEASURE,
        figures={
            **outcomes.means(),
            f"{MEASURE} by entry": float(reciprocals.sum() / sum(map(len, gold.values()))),
            **_by_frequency(queries.rows, best, len(space[source])),
        },
        outcomes=outcomes,
        scored=len(gold),
        total=len(translations),
        unknown_words="entries with an unknown word are left out",
        source=source,
        target=target,
        settings=settings.as_dict(),
    )


def _known_translations(
    space: Space, data: TaskData, langs: tuple[str, str], settings: DictionaryTaskSettings
) -> dict[str, set[int]]:
    """Map each source key to the rows of those of its translations that the model has."""
    source, target = (space[lang].vocabulary for lang in langs)
    translations: defaultdict[str, set[int]] = defaultdict(set)
    for dataset in data.datasets:
        for word, other in _read_pairs(space, dataset, langs, settings.encoding):
            key, other_key = source.pipeline.fold(word), target.pipeline.fold(other)
            if settings.skip_identical and (
                key == source.pipeline.fold(other) or other_key == target.pipeline.fold(word)
            ):
                continue
            known = translations[key]
            if other_key in target.ids:
                known.add(target.ids[other_key])
    return translations


def _read_pairs(
    space: Space, dataset: Dataset, langs: tuple[str, str], encoding: str | None
) -> list[tuple[str, str]]:
    """Read a word list, and turn it round if its label or name states the other direction."""
    source, backward = dataset.open(encoding), (langs[1], langs[0])
    if tuple(sides.stated_languages(space, dataset)) == backward != langs:
        return [(word, other) for other, word in read_word_list(source, backward)]
    return read_word_list(source, langs)


def _by_frequency(rows: Ints, reciprocals: Floats, words: int) -> dict[str, float]:
    """Score each band of rows. Imported words have no counts, but they keep their order."""
    figures: dict[str, float] = {}
    for start, stop in pairwise([*FREQUENCY_BANDS, words]):
        if (inside := (start <= rows) & (rows < stop)).any():
            band = f"words {start + 1}-{stop}" if stop in FREQUENCY_BANDS else f"words {start + 1}+"
            figures[f"{MEASURE}, {band}"] = mean(reciprocals[inside])
            figures[f"queries, {band}"] = int(inside.sum())
    if (guessed := rows < 0).any():
        figures[f"{MEASURE}, guessed words"] = mean(reciprocals[guessed])
        figures["queries, guessed words"] = int(guessed.sum())
    return figures
