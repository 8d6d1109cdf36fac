"""Analogy reasoning in eight patterns of two languages (Yen et al. 2019, section 4.3)."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.corpus.word_list import read_word_list
from isogloss.evaluation import sides
from isogloss.evaluation.analogy import questions as sets
from isogloss.evaluation.analogy.patterns import TOP, AnalogyOutcome, ask, askable
from isogloss.evaluation.outcomes import Outcomes, mean
from isogloss.evaluation.score import Score, TaskData, make_score
from isogloss.evaluation.settings import PATTERNS, AnalogyTaskSettings
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.text.languages import base_language
from isogloss.transfer.inputs import Dataset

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
    outcomes = _outcomes(main)
    return make_score(
        task="analogy",
        measure="acc@1",
        figures=outcomes.means() | _by_pattern(answers) | _by_section(main),
        outcomes=outcomes,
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
    """Read the questions, with their language and the one that they are translated into."""
    by_language = _sections_by_language(space, data, settings.encoding)
    dictionary = None if settings.dictionary is None else Dataset.parse(settings.dictionary)
    if len(by_language) > 2 or (len(by_language) == 2 and dictionary):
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
        return source, target, sets.match_sets(by_language[source], by_language[target])

    ((source, sections),) = by_language.items()
    named = [space[lang].lang for lang in (data.source, data.target) if lang]
    others = [lang for lang in named if lang != source]
    if not others and (dictionary or "C" in (settings.pattern or "")):
        stated = sides.stated_languages(space, dictionary or Dataset())
        others = [lang for lang in stated if lang != source] or [space.direction(source, None)[1]]
    if not others:
        return source, source, sets.number_questions(sections)
    target = others[-1]
    if not dictionary and (base_language(source), base_language(target)) != ("en", "zh"):
        raise IsoglossError(
            f"give a matching {target} set too, or a word list with {option('dictionary', ...)}"
        )
    table = dictionary.open(settings.encoding) if dictionary else CHINESE_TABLE
    pairs, pipeline = read_word_list(table, (source, target)), space[source].vocabulary.pipeline
    return source, target, sets.translate_questions(sections, pairs, pipeline, target)


def _sections_by_language(
    space: Space, data: TaskData, encoding: str | None
) -> dict[str, sets.Sections]:
    by_language: defaultdict[str, sets.Sections] = defaultdict(dict)
    for dataset in data.datasets:
        sections = sets.read_sections(dataset.open(encoding))
        words = (word for section in sections.values() for four in section for word in four)
        known = by_language[sides.language_of(space, data, dataset, words)]
        for name, section in sections.items():
            known.setdefault(name, []).extend(section)
    return by_language


def _outcomes(answers: list[AnalogyOutcome]) -> Outcomes:
    names = [f"{answer.question.section} {answer.question.number}" for answer in answers]
    items = [f"{answer.pattern} {name}" for answer, name in zip(answers, names, strict=True)]
    correct = np.array([answer.is_right for answer in answers])
    figures = {
        "acc@1": correct,
        f"acc@{TOP}": np.array([answer.is_in_top for answer in answers]),
        "b's translation": np.array([answer.is_translation for answer in answers], float),
    }
    # A question's patterns stand or fall together, so they are resampled as one.
    groups = np.unique(names, return_inverse=True)[1]
    return Outcomes(items, correct, correct=correct, groups=groups, figures=figures)


def _by_pattern(answers: dict[str, list[AnalogyOutcome]]) -> dict[str, float]:
    figures: dict[str, float] = {}
    for pattern, some in answers.items():
        if some and len(answers) > 1:
            means = _outcomes(some).means() | {"questions": len(some)}
            figures |= {f"{pattern} {name}": value for name, value in means.items()}
    return figures


def _by_section(answers: list[AnalogyOutcome]) -> dict[str, float]:
    sections = defaultdict(list)
    for answer in answers:
        sections[answer.question.section].append(answer.is_right)
    return {f"acc@1, {name}": mean(np.array(right)) for name, right in sections.items()}
