"""3CosMul and 3CosAdd (Levy and Goldberg 2014) for many questions at once."""

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel

NO_WORD = -1
_EPSILON = np.float32(0.001)
"""Keeps 3CosMul from dividing by zero; the paper's value."""
_CANDIDATES_AT_ONCE = 512
"""The cosines of a few hundred question words with so many candidates stay in the CPU's cache."""


def best_answers(
    words: Floats, questions: Ints, candidates: Floats, barred: Ints, *, k: int, formula: str
) -> tuple[Ints, Floats]:
    """Find each question's `k` best candidates and their scores, padded with NO_WORD.

    A question is the rows of a, a* and b in `words`; its row of `barred` lists candidates that
    may not answer it. Both matrices have rows of unit length.
    """
    answers = np.full((len(questions), k), NO_WORD, np.int64)
    scores = np.full((len(questions), k), -np.inf, np.float32)
    multiply = formula == "3cosmul"
    for start in range(0, len(candidates), _CANDIDATES_AT_ONCE):
        cosines = words @ candidates[start : start + _CANDIDATES_AT_ONCE].T
        if multiply:
            cosines = (cosines + 1) / 2
        _keep_best(cosines, start, questions, barred, multiply, answers, scores)
    return answers, scores


@kernel
def _keep_best(
    cosines: Floats,
    first_candidate: int,
    questions: Ints,
    barred: Ints,
    multiply: bool,
    answers: Ints,
    scores: Floats,
) -> None:
    """Merge a block of candidates into each question's best answers."""
    combined = np.empty(cosines.shape[1], np.float32)
    for question in range(len(questions)):
        a = cosines[questions[question, 0]]
        a_star = cosines[questions[question, 1]]
        b = cosines[questions[question, 2]]
        to_beat, contenders = scores[question, -1], 0
        for at in range(len(combined)):
            if multiply:
                combined[at] = b[at] * a_star[at] / (a[at] + _EPSILON)
            else:
                combined[at] = b[at] + a_star[at] - a[at]
            contenders += combined[at] > to_beat
        if not contenders:
            continue
        for at in range(len(combined)):
            candidate = first_candidate + at
            if combined[at] > scores[question, -1] and candidate not in barred[question]:
                _insert(candidate, combined[at], answers[question], scores[question])


@kernel
def _insert(candidate: int, score: float, answers: Ints, scores: Floats) -> None:
    """Put a candidate at its place among sorted answers, and drop the last of them."""
    place = len(scores) - 1
    while place and scores[place - 1] < score:
        answers[place], scores[place] = answers[place - 1], scores[place - 1]
        place -= 1
    answers[place], scores[place] = candidate, score
