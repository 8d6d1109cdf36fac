"""Answering one analogy question."""

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.corpus.sources import split_label
from isogloss.space.embedding import unit_rows
from isogloss.space.space import Space, Translation
from isogloss.tasks.analogy.solver import NO_WORD, best_answers
from isogloss.tasks.settings import QuestionSettings


def complete(
    space: Space,
    words: tuple[str, str, str],
    settings: QuestionSettings,
    *,
    source: str | None = None,
    target: str | None = None,
) -> list[Translation]:
    """The best words b* for a, a* and b. A word may name its language: `zh=北京`."""
    langs, rows = zip(*(_locate(space, word, source) for word in words), strict=True)
    # b* is to b as a* is to a, in language too.
    answers = space[target or (langs[1] if langs[0] == langs[2] else langs[2])]
    barred = [row for lang, row in zip(langs, rows, strict=True) if lang == answers.lang]
    if settings.exclude_translation and langs[2] != answers.lang:
        nearest, _ = space.nearest(
            np.array(rows[2:]), source=langs[2], target=answers.lang, k=1, rank="cosine"
        )
        barred.append(nearest.item())
    given = [space[lang].vectors[row] for lang, row in zip(langs, rows, strict=True)]
    (found,), (scores,) = best_answers(
        unit_rows(np.array(given)),
        np.array([[0, 1, 2]]),
        answers.unit_vectors,
        np.array([barred], np.int64),
        k=min(settings.k, len(answers)),
        formula=settings.formula,
    )
    if found[0] == NO_WORD:
        raise IsoglossError(f"the model has no other {answers.lang} word to answer with")
    return [
        Translation(answers.words[row], float(score), answers.lang)
        for row, score in zip(found, scores, strict=True)
        if row != NO_WORD
    ]


def _locate(space: Space, argument: str, source: str | None) -> tuple[str, int]:
    label, word = split_label(argument.strip())
    side = space[label or source or space.language_of(word)]
    return side.lang, side.index(word)
