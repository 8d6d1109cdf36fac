"""Asking a set of questions in one pattern of languages."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from isogloss.core.arrays import Floats, unit_rows
from isogloss.core.executor import batches
from isogloss.evaluation.analogy.questions import Question
from isogloss.run import Run
from isogloss.search.settings import SolverSettings
from isogloss.vectors.analogy_solver import NO_WORD, best_answers
from isogloss.vectors.embedding import Embedding

TOP = 5

_SHARD_QUESTIONS = 5000


class AnalogyOutcome(NamedTuple):
    pattern: str
    question: Question
    is_right: bool
    is_in_top: bool
    is_translation: bool | None
    """Whether the first answer is only b's translation; None if b is in the answer's language."""


class _QuestionRows(NamedTuple):
    """A question as rows of the model."""

    question: Question
    given: list[int]
    barred: list[int]
    right: list[int]
    translations_of_b: list[int]


class _WordRows:
    """Numbers words: those of the model, and after them those that it guesses."""

    def __init__(self, embedding: Embedding) -> None:
        self.embedding, self.row = embedding, functools.cache(self._row)
        self._guessed: list[Floats] = []

    def _row(self, word: str) -> int | None:
        if word in self.embedding or (vector := self.embedding.vector_of(word)) is None:
            return self.embedding.vocabulary.find(word)
        self._guessed.append(vector)
        return len(self.embedding) + len(self._guessed) - 1

    def unit_vectors(self) -> Floats:
        known = self.embedding.unit_vectors
        return np.vstack([known, unit_rows(np.array(self._guessed))]) if self._guessed else known


def askable(questions: list[Question], pattern: str) -> list[Question]:
    return [question for question in questions if "C" not in pattern or question.translations]


def ask(
    questions: list[Question],
    pattern: str,
    embeddings: Mapping[str, Embedding],
    settings: SolverSettings,
    run: Run,
) -> list[AnalogyOutcome]:
    """Answer the questions whose four words the model has. `embeddings` are keyed by letter."""
    word_rows = {letter: _WordRows(side) for letter, side in embeddings.items()}
    posed = [
        rows
        for question in askable(questions, pattern)
        if (rows := _find_rows(question, pattern, word_rows, settings.exclude_translation))
    ]
    shards = batches(posed, _SHARD_QUESTIONS)
    matrices = [word_rows[letter].unit_vectors() for letter in pattern[:3]]
    matrices.append(embeddings[pattern[3]].unit_vectors)
    answered = run.executor.map(_answer_shard, shards, pattern, matrices, settings.formula)
    return [answer for shard in answered for answer in shard]


def _find_rows(
    question: Question,
    pattern: str,
    word_rows: Mapping[str, _WordRows],
    exclude_translation: bool,
) -> _QuestionRows | None:
    """Find a question's words in the languages of the pattern, or None if one is unknown."""

    def rows(place: int, letter: str) -> list[int]:
        translations = question.translations[place] if question.translations else ()
        words = (question.words[place],) if letter == "E" else translations
        return [row for row in map(word_rows[letter].row, words) if row is not None]

    *known, right = (rows(place, letter) for place, letter in enumerate(pattern))
    # A guessed word can be asked about, but is not among the answers.
    answers = len(word_rows[pattern[3]].embedding)
    right = [row for row in right if row < answers]
    if not (all(known) and right):
        return None
    given = [alternatives[0] for alternatives in known]
    barred = [row for row, letter in zip(given, pattern[:3], strict=True) if letter == pattern[3]]
    of_b = [row for row in rows(2, pattern[3]) if row not in right and pattern[2] != pattern[3]]
    if exclude_translation:
        barred += of_b
    barred = [row for row in barred if row < answers]
    return _QuestionRows(question, given, barred, right, of_b)


def _answer_shard(
    shard: list[_QuestionRows], pattern: str, matrices: list[Floats], formula: str
) -> list[AnalogyOutcome]:
    """Solve a shard of questions, with each of their distinct words' vectors held once."""
    given = np.array([posed.given for posed in shard])
    vectors: list[Floats] = []
    places = np.empty_like(given)
    for letter in dict.fromkeys(pattern[:3]):
        columns = [column for column in range(3) if pattern[column] == letter]
        distinct, numbers = np.unique(given[:, columns], return_inverse=True)
        places[:, columns] = numbers.reshape(len(shard), -1) + len(vectors)
        vectors.extend(matrices[columns[0]][distinct])
    barred = np.full((len(shard), max(len(posed.barred) for posed in shard)), NO_WORD)
    for row, posed in zip(barred, shard, strict=True):
        row[: len(posed.barred)] = posed.barred
    found, _ = best_answers(np.array(vectors), places, matrices[3], barred, k=TOP, formula=formula)
    return [
        AnalogyOutcome(
            pattern,
            posed.question,
            is_right=best[0] in posed.right,
            is_in_top=any(row in posed.right for row in best),
            is_translation=best[0] in posed.translations_of_b if pattern[2] != pattern[3] else None,
        )
        for posed, best in zip(shard, found.tolist(), strict=True)
    ]
