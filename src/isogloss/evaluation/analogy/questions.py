"""Sets of analogy questions, and their counterparts in a second language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import permutations
from typing import NamedTuple

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import listed, log, option
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.tables import WORDS, find_table, text_table, word_rows
from isogloss.text.languages import base_language
from isogloss.text.pipeline import TextPipeline

MAX_PAIRS = 1000
"""Of one relation. Every two of them make a question."""
UNINFLECTED = ("zh", "yue", "vi", "th", "lo", "km", "my")

_ON_INFLECTION = re.compile(r"gram\d|plural")

Sections = dict[str, list[tuple[str, ...]]]
"""Questions of four words under their section's name."""


class Question(NamedTuple):
    section: str
    number: int
    words: tuple[str, ...]
    translations: tuple[tuple[str, ...], ...] | None = None
    """Of each of the four words, preferred first; None if it is asked in one language only."""


def read_sections(file: InputFile) -> Sections:
    """`: section` lines over questions of four words, or over pairs that share one relation."""
    lines = list(file.lines())
    headings = {n: line for n, line in enumerate(lines, 1) if line.lstrip().startswith(":")}
    others = ("" if n in headings else line for n, line in enumerate(lines, 1))
    rows = word_rows(find_table([text_table(file, others, WORDS)]))
    if not rows:
        raise IsoglossError(f"{file} holds no analogy questions")
    width, cells_of = 2 if len(rows[0][1]) == 2 else 4, dict(rows)
    sections: Sections = defaultdict(list)
    name = plain_name(file.path).name.partition(".")[0]
    for number in sorted(headings | cells_of):
        if number in headings:
            name = headings[number].strip(":;, \t")
        elif len(cells := cells_of[number]) == width and all(cells):
            sections[name].append(tuple(cells))
        else:
            raise line_error(file, number, f"expected {width} words, found {len(cells)}")
    if width == 4:
        return dict(sections)
    if max(map(len, sections.values())) > MAX_PAIRS:
        raise IsoglossError(f"{file}: a relation has more than the limit of {MAX_PAIRS:,} pairs")
    return {
        name: [pair + other for pair, other in permutations(pairs, 2)]
        for name, pairs in sections.items()
    }


def numbered_questions(sections: Sections) -> list[Question]:
    return [
        Question(name, number, words)
        for name, questions in sections.items()
        for number, words in enumerate(questions, 1)
    ]


def matched(sections: Sections, others: Sections) -> list[Question]:
    """Questions beside those of a translated set, section by section."""
    sizes = [list(map(len, side.values())) for side in (sections, others)]
    if sizes[0] == sizes[1] and sections.keys() != others.keys():
        others = dict(zip(sections, others.values(), strict=True))
    usable = [name for name in sections if len(sections[name]) == len(others.get(name, ()))]
    if not usable:
        raise IsoglossError(
            "the two sets have no section of the same name and size, so they do not match; give "
            f"one set and {option('dictionary')}"
        )
    if unmatched := [name for name in sections | others if name not in usable]:
        log.warning("sections without a match of their size: %s", listed(unmatched))
    return [
        question._replace(
            translations=tuple((word,) for word in others[question.section][question.number - 1])
        )
        if question.section in usable
        else question
        for question in numbered_questions(sections)
    ]


def translated(
    sections: Sections, pairs: Iterable[tuple[str, str]], pipeline: TextPipeline, target: str
) -> list[Question]:
    """Questions beside their words' translations, where the other language can ask them."""
    table: defaultdict[str, list[str]] = defaultdict(list)
    for word, other in pairs:
        table[pipeline.fold(word)].append(other)
    questions = [
        _translate(question, table, pipeline, target) for question in numbered_questions(sections)
    ]
    if alone := sum(question.translations is None for question in questions):
        log.info("questions on inflection that %s lacks, not translated: %s", target, f"{alone:,}")
    return questions


def _translate(
    question: Question, table: Mapping[str, list[str]], pipeline: TextPipeline, target: str
) -> Question:
    if base_language(target) in UNINFLECTED and _ON_INFLECTION.match(question.section):
        return question
    a, a_star, b, b_star = (tuple(table.get(pipeline.fold(word), ())) for word in question.words)
    if (a and a == a_star) or (b and b == b_star):
        return question
    return question._replace(translations=(a, a_star, b, b_star))
