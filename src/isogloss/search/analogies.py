"""Answers one analogy question, whose words may be of several languages."""

import numpy as np

from isogloss.core.arrays import Floats, unit_rows
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.formats.paths import split_label
from isogloss.lexicon.translation import Translation
from isogloss.search.settings import AnalogySettings
from isogloss.space.space import Space
from isogloss.vectors.analogy_solver import NO_WORD, best_answers


def answer_analogy(
    space: Space,
    question: tuple[str, str, str],
    source: str | None,
    target: str | None,
    settings: AnalogySettings,
) -> list[Translation]:
    """Find b* for the question's a, a* and b."""
    langs, rows, vectors = zip(*(_locate(space, word, source) for word in question), strict=True)
    a_lang, a_star_lang, b_lang = langs
    # b* is to b as a* is to a, in language too.
    side = space[target or (a_star_lang if a_lang == b_lang else b_lang)]
    given = unit_rows(np.array(vectors))
    barred = [row for lang, row in zip(langs, rows, strict=True) if lang == side.lang]
    if settings.exclude_translation and b_lang != side.lang:
        barred.append(np.argmax(side.unit_vectors @ given[2]))
    (answers,), (scores,) = best_answers(
        given,
        np.array([[0, 1, 2]]),
        side.unit_vectors,
        np.array([barred], np.int64),
        k=min(settings.k, len(side)),
        formula=settings.formula,
    )
    if answers[0] == NO_WORD:
        raise IsoglossError(f"the model has no other {side.lang} word to answer with")
    return [
        Translation(side.words[row], float(score), side.lang, guessed=NO_WORD in rows)
        for row, score in zip(answers, scores, strict=True)
        if row != NO_WORD
    ]


def _locate(space: Space, argument: str, source: str | None) -> tuple[str, int, Floats]:
    """Find a word's language, its row or NO_WORD if it is guessed, and its vector."""
    label, word = split_label(argument.strip())
    side = space[label or source or space.language_of(word)]
    if word in side or (guessed := side.vector_of(word)) is None:
        return side.lang, side.index(word), side[word]
    log.warning("the model lacks %r; its vector is a guess", word)
    return side.lang, NO_WORD, guessed
