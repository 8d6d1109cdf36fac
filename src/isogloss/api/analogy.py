"""Answering one analogy question."""

from typing import Unpack

import numpy as np

from isogloss.api.options import AnalogyOptions
from isogloss.api.public import public
from isogloss.core.arrays import Floats, unit_rows
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.core.settings import StrPath
from isogloss.formats.paths import split_label
from isogloss.lexicon.translation import Translation
from isogloss.search.settings import AnalogySettings
from isogloss.space.space import Space, opened
from isogloss.vectors.analogy_solver import NO_WORD, best_answers


@public(AnalogySettings)
def analogy(
    model: Space | StrPath,
    a: str,
    a_star: str,
    b: str,
    *,
    source: str | None = None,
    target: str | None = None,
    **options: Unpack[AnalogyOptions],
) -> list[Translation]:
    """`a` is to `a_star` as `b` is to what? The best answers in the language `target`.

    Each word is taken in the language where it is commonest, unless `source` or a label such as
    `de=Gift` names one.
    """
    words, settings = (a, a_star, b), AnalogySettings.pick(options)
    space = opened(model).guessing(settings.guess)
    langs, rows, vectors = zip(*(_locate(space, word, source) for word in words), strict=True)
    # b* is to b as a* is to a, in language too.
    answers = space[target or (langs[1] if langs[0] == langs[2] else langs[2])]
    given = unit_rows(np.array(vectors))
    barred = [row for lang, row in zip(langs, rows, strict=True) if lang == answers.lang]
    if settings.exclude_translation and langs[2] != answers.lang:
        barred.append(np.argmax(answers.unit_vectors @ given[2]))
    (found,), (scores,) = best_answers(
        given,
        np.array([[0, 1, 2]]),
        answers.unit_vectors,
        np.array([barred], np.int64),
        k=min(settings.k, len(answers)),
        formula=settings.formula,
    )
    if found[0] == NO_WORD:
        raise IsoglossError(f"the model has no other {answers.lang} word to answer with")
    return Results(
        Translation(answers.words[row], float(score), answers.lang, guessed=NO_WORD in rows)
        for row, score in zip(found, scores, strict=True)
        if row != NO_WORD
    )


def _locate(space: Space, argument: str, source: str | None) -> tuple[str, int, Floats]:
    """A word's language, its row or NO_WORD if it is guessed, and its vector."""
    label, word = split_label(argument.strip())
    side = space[label or source or space.language_of(word)]
    if word in side or (guessed := side.vector_of(word)) is None:
        return side.lang, side.index(word), side[word]
    log.warning("the model lacks %r; its vector is a guess", word)
    return side.lang, NO_WORD, guessed
