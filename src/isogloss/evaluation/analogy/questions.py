"""Sets of analogy questions, and their counterparts in a second language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import listed, log, option
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.tables import (
    WORDS,
    NumberedRow,
    find_table,
    read_tables,
    text_table,
    word_rows,
)
from isogloss.text.languages import base_language
from isogloss.text.pipeline import TextPipeline
from isogloss.transfer.inputs import GIVEN

MAX_PAIRS = 1000
"""Of one relation. Every two of them make a question."""
UNINFLECTED = ("zh", "yue", "vi", "th", "lo", "km", "my")
"""Languages in which questions on plurals, tenses and the like cannot be asked."""

_ON_INFLECTION = re.compile(r"gram\d|plural")

Sections = dict[str, list[tuple[str, ...]]]
"""Questions of four words under their section's name."""


class Question(NamedTuple):
    section: str
    number: int
    words: tuple[str, ...]
    translations: tuple[tuple[str, ...], ...] | None = None
    """Of each of the four words, preferred first; None if it is asked in one language only."""


def read_sections(source: InputFile | Any) -> Sections:
    """Read questions of four words, or pairs that share one relation, section by section."""
    is_file = isinstance(source, InputFile)
    place = str(source) if is_file else GIVEN
    rows = list(_file_rows(source) if is_file else _given_rows(source))
    if not rows:
        raise IsoglossError(f"{place} holds no analogy questions")
    _, (_, first_cells) = rows[0]
    width = 2 if len(first_cells) == 2 else 4
    sections: Sections = defaultdict(list)
    for name, (number, cells) in rows:
        if len(cells) != width or not all(cells):
            raise line_error(place, number, f"expected {width} words, found {len(cells)}")
        sections[name].append(tuple(cells))
    if width == 4:
        return dict(sections)
    if max(map(len, sections.values())) > MAX_PAIRS:
        raise IsoglossError(f"{place}: a relation has more than the limit of {MAX_PAIRS:,} pairs")
    return {
        name: [pair + other for pair, other in permutations(pairs, 2)]
        for name, pairs in sections.items()
    }


def _file_rows(file: InputFile) -> Iterator[tuple[str, NumberedRow]]:
    """Yield each row with its section: that of the last `: name` line, or else the file's name."""
    lines = dict(enumerate(file.lines(), 1))
    headings = {number: line for number, line in lines.items() if line.lstrip().startswith(":")}
    others = ("" if number in headings else line for number, line in lines.items())
    rows = dict(word_rows(find_table([text_table(file, others, WORDS)])))
    name = plain_name(file.path).name.partition(".")[0]
    for number in lines:
        if number in headings:
            name = headings[number].strip(":;, \t")
        elif number in rows:
            yield name, (number, rows[number])


def _given_rows(data: Any) -> Iterator[tuple[str, NumberedRow]]:
    """Yield the rows of a mapping from sections to rows, or those of one section."""
    for name, rows in (data if isinstance(data, Mapping) else {"questions": data}).items():
        yield from ((str(name), row) for row in word_rows(find_table(read_tables(rows))))


def number_questions(sections: Sections) -> list[Question]:
    return [
        Question(name, number, words)
        for name, questions in sections.items()
        for number, words in enumerate(questions, 1)
    ]


def match_sets(sections: Sections, others: Sections) -> list[Question]:
    """Put questions beside those of a translated set, section by section."""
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
        for question in number_questions(sections)
    ]


def translate_questions(
    sections: Sections, pairs: Iterable[tuple[str, str]], pipeline: TextPipeline, target: str
) -> list[Question]:
    """Put questions beside their words' translations, where the other language can ask them."""
    table: defaultdict[str, list[str]] = defaultdict(list)
    for word, other in pairs:
        table[pipeline.fold(word)].append(other)
    questions = [
        _translate(question, table, pipeline, target) for question in number_questions(sections)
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
