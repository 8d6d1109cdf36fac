"""The score of a task that judges each word of a treebank."""

from collections.abc import Sequence
from typing import Any

from isogloss.core.arrays import Bools, owners_of
from isogloss.evaluation.outcomes import Outcomes
from isogloss.evaluation.score import Score
from isogloss.space.space import Space
from isogloss.transfer.stored import languages_of
from isogloss.transfer.treebanks.treebank import Treebank
from isogloss.transfer.treebanks.vectors import known_words


def treebank_score(
    space: Space, sources: Sequence[Treebank], test: Treebank, correct: Bools, **facts: Any
) -> Score:
    """Items are named SENTENCE:WORD, both counted from 1, and resampled by sentence."""
    items = [
        f"{number}:{word}"
        for number, sentence in enumerate(test.sentences, 1)
        for word in range(1, len(sentence.words) + 1)
    ]
    known = known_words(space, test)
    return Score(
        score=float(correct.mean()),
        outcomes=Outcomes(
            items, correct.astype(int), correct=correct, groups=owners_of(test.starts)
        ),
        coverage=known / len(test),
        scored=known,
        total=len(test),
        source=languages_of(sources),
        target=test.lang,
        **facts,
    )
