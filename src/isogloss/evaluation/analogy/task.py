"""Analogy reasoning in eight patterns of two languages (Yen et al. 2019, section 4.3)."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.corpus.word_list import read_word_list
from isogloss.evaluation import sides
from isogloss.evaluation.analogy import questions as sets
from isogloss.evaluation.analogy.patterns import TOP, Answer, ask, askable
from isogloss.evaluation.outcomes import Outcomes
from isogloss.evaluation.score import Score, TaskData
from isogloss.evaluation.settings import PATTERNS, AnalogyTaskSettings
from isogloss.formats.files import InputFile
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.text.languages import base_language

CHINESE_TABLE = Path(__file__).with_name("en-zh.tsv")
"""Translates the semantic sections of the Google set."""


def evaluate(space: Space, data: TaskData, settings: AnalogyTaskSettings, run: Run) -> Score:
    source, target, questions = _questions(space, data, settings)
    patterns = (
        [settings.pattern] if settings.pattern else PATTERNS if source != target else ["EEEE"]
    )
    if source == target and patterns != ["EEEE"]:
        raise IsoglossError(
            f"{option('pattern', settings.pattern)} needs a second set or {option('dictionary')}"
        )
    embeddings, answers = {"E": space[source], "C": space[target]}, {}
    with run.stage("analogies", len(patterns)) as stage:
        for pattern in patterns:
            answers[pattern] = ask(questions, pattern, embeddings, settings, run)
            stage.advance()

    main_patterns = [pattern for pattern in patterns if len(set(pattern)) == 2] or patterns
    main = [answer for pattern in main_patterns for answer in answers[pattern]]
    if not main:
        raise sides.nothing_to_score(
            data, "no question has all its words in the model", source, target
        )
    total = sum(len(askable(questions, pattern)) for pattern in main_patterns)
    return Score(
        task="analogy",
        measure="acc@1",
        score=_share([answer.is_right for answer in main]),
        figures=_figures(main, answers),
        outcomes=_outcomes(main),
        coverage=len(main) / total,
        scored=len(main),
        total=total,
        unknown_words="questions with an unknown word are left out",
        source=source,
        target=target,
        settings=settings.as_dict(),
    )


def _questions(
    space: Space, data: TaskData, settings: AnalogyTaskSettings
) -> tuple[str, str, list[sets.Question]]:
    """The questions' own language, the other one (or the same), and the questions."""
    by_language = _sections_by_language(space, data, settings.encoding)
    if len(by_language) > 2 or (len(by_language) == 2 and settings.dictionary):
        raise IsoglossError(
            f"analogy takes sets in two languages, or in one with {option('dictionary', ...)}"
        )
    if len(by_language) == 2:
        source, target = sides.direction(space, data, list(by_language))
        if {source, target} != set(by_language):
            raise IsoglossError(
                f"the sets are in {' and '.join(by_language)}; check {option('source')} and "
                f"{option('target')}"
            )
        return source, target, sets.matched(by_language[source], by_language[target])

    ((source, sections),) = by_language.items()
    named = [space[lang].lang for lang in (data.source, data.target) if lang]
    others = [lang for lang in named if lang != source]
    if not others and (settings.dictionary or "C" in (settings.pattern or "")):
        stated = sides.stated_languages(space, settings.dictionary or "")
        others = [lang for lang in stated if lang != source] or [space.direction(source, None)[1]]
    if not others:
        return source, source, sets.numbered_questions(sections)
    target = others[-1]
    if not settings.dictionary and (base_language(source), base_language(target)) != ("en", "zh"):
        raise IsoglossError(
            f"give a matching {target} set too, or a word list with {option('dictionary', ...)}"
        )
    table = (
        InputFile(settings.dictionary, settings.encoding)
        if settings.dictionary
        else InputFile(CHINESE_TABLE)
    )
    pairs, pipeline = read_word_list(table, (source, target)), space[source].vocabulary.pipeline
    return source, target, sets.translated(sections, pairs, pipeline, target)


def _sections_by_language(
    space: Space, data: TaskData, encoding: str | None
) -> dict[str, sets.Sections]:
    by_language: defaultdict[str, sets.Sections] = defaultdict(dict)
    for argument in data.paths:
        sections = sets.read_sections(InputFile(sides.path_of(argument), encoding))
        words = (word for section in sections.values() for four in section for word in four)
        known = by_language[sides.language_of(space, data, argument, words)]
        for name, section in sections.items():
            known.setdefault(name, []).extend(section)
    return by_language


def _outcomes(answers: list[Answer]) -> Outcomes:
    # A question's patterns stand or fall together, so they are resampled as one.
    names = [f"{answer.question.section} {answer.question.number}" for answer in answers]
    items = [f"{answer.pattern} {name}" for answer, name in zip(answers, names, strict=True)]
    correct = np.array([answer.is_right for answer in answers])
    figures = {
        "acc@1": correct,
        f"acc@{TOP}": np.array([answer.is_in_top for answer in answers]),
        "b's translation": np.array([answer.is_translation for answer in answers], float),
    }
    groups = np.unique(names, return_inverse=True)[1]
    return Outcomes(items, correct, correct=correct, groups=groups, figures=figures)


def _figures(main: list[Answer], by_pattern: dict[str, list[Answer]]) -> dict[str, float]:
    figures = _accuracies(main)
    for pattern, answers in by_pattern.items():
        if answers and len(by_pattern) > 1:
            own = _accuracies(answers) | {"questions": len(answers)}
            figures |= {f"{pattern} {name}": value for name, value in own.items()}
    by_section = defaultdict(list)
    for answer in main:
        by_section[answer.question.section].append(answer.is_right)
    return figures | {f"acc@1, {name}": _share(marks) for name, marks in by_section.items()}


def _accuracies(answers: list[Answer]) -> dict[str, float]:
    marks = {
        "acc@1": [answer.is_right for answer in answers],
        f"acc@{TOP}": [answer.is_in_top for answer in answers],
        "b's translation": [a.is_translation for a in answers if a.is_translation is not None],
    }
    return {name: _share(values) for name, values in marks.items() if values}


def _share(marks: list[bool]) -> float:
    return sum(marks) / len(marks)
