"""Topics, judgements and runs in the formats of TREC, CLEF and NTCIR."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any
from urllib.parse import quote

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import log, option
from isogloss.formats import sgml
from isogloss.formats.collections import ID_KEYS, peek_lines
from isogloss.formats.delimited_text import unquoted
from isogloss.formats.files import InputFile
from isogloss.formats.tables import SENTENCES, cell_at, find_table, text_table

Judgements = dict[str, set[str]]
"""The relevant documents of each judged topic."""
Ranking = list[tuple[str, float]]
"""Documents and their scores, best first."""

_FIELDS = {"title": ("title",), "description": ("desc",), "both": ("title", "desc")}
_TOPIC_TAGS = ("num", "title", "desc", "narr", "conc", "con", "smry", "dom", "fac", "def")
ID_HEADINGS = (*ID_KEYS, "qid", "query_id", "query-id", "topic", "num")
QUERY_HEADINGS = ("query", "title", "text")
_CAPTION = re.compile(r"^(Number|Topic|Description):\s*")
_PADDED_NUMBER = re.compile(r"^(?:10\.2452/|C(?=\d))?0*(?=\d)")
_NTCIR_GRADES = {"S": 3, "A": 2, "B": 1, "C": 0}
_LEAST_GRADE = {"rigid": 2, "relaxed": 1, None: 1}


def topic_key(name: str) -> str:
    """Make one key of the ways in which files write a topic's number: 041, 0041, C041, 41."""
    return _PADDED_NUMBER.sub("", name)


def read_topics(file: InputFile, field: str) -> dict[str, str]:
    """Read each topic's query, from tagged topics or from lines of `id<TAB>title`."""
    first, lines = peek_lines(file)
    if first[:1] not in ("", "<") and field != "title":
        raise IsoglossError(f"{file} holds titles only, so {option('field')} cannot be {field}")
    found = _read_tagged(file, lines, field) if first.startswith("<") else _read_table(file, lines)
    topics = {}
    for number, name, query in found:
        if name in topics:
            raise line_error(file, number, f"topic {name} is listed twice")
        topics[name] = query
    if not topics:
        raise IsoglossError(f"{file} holds no topics")
    return topics


def _read_table(file: InputFile, lines: Iterable[str]) -> Iterator[tuple[int, str, str]]:
    """Yield each topic's line, id and query, from the first two columns or those of a header."""
    found = find_table([text_table(file, lines, SENTENCES)], _find_columns)
    id_column, query_column = found.columns or (0, 1)
    has_more = False
    for number, cells in found.rows:
        name, query = (unquoted(cell_at(cells, at).strip()) for at in (id_column, query_column))
        filled = sum(bool(cell.strip()) for cell in cells)
        if not name or len(cells) < 2 or (filled > 1 and not query):
            raise line_error(file, number, "expected an id, a tab and the text")
        has_more |= filled > 2
        yield number, name, query
    if has_more:
        log.warning("%s: only column %s holds queries; others are ignored", file, query_column + 1)


def _find_columns(cells: list[str]) -> tuple[int, int] | None:
    headings = [unquoted(cell.strip()).lower() for cell in cells]
    if not (ids := [headings.index(name) for name in ID_HEADINGS if name in headings]):
        return None
    queries = [headings.index(name) for name in QUERY_HEADINGS if name in headings]
    # A query may be a word such as `topic`, so a header must start with the id or name both.
    return (ids[0], [*queries, 1][0]) if queries or ids[0] == 0 else None


def _read_tagged(
    file: InputFile, lines: Iterable[str], field: str
) -> Iterator[tuple[int, str, str]]:
    for number, texts in sgml.records(file, lines, ("top", "topic"), _TOPIC_TAGS):
        if missing := [tag for tag in ("num", *_FIELDS[field]) if not texts.get(tag)]:
            raise line_error(file, number, f"this topic has no <{missing[0]}>")
        name, *query = (_CAPTION.sub("", texts[tag]) for tag in ("num", *_FIELDS[field]))
        yield number, name, " ".join(query)


def read_judgements(source: InputFile | Any, relevance: str | None) -> Judgements:
    """Read a qrels file, or a mapping from each topic to its documents' grades."""
    is_file = isinstance(source, InputFile)
    judgements: Judgements = {}
    grades = _grades(source, relevance) if is_file else _given_values(source, listed=1)
    for topic, document, grade in grades:
        relevant = judgements.setdefault(topic, set())
        if grade >= _LEAST_GRADE[relevance]:
            relevant.add(document)
    if not any(judgements.values()):
        cause = f"{source if is_file else 'the mapping'} marks no document as relevant"
        if relevance == "rigid":
            cause += f" under {option('relevance', 'rigid')}, which needs grades"
        raise IsoglossError(cause)
    return judgements


def _grades(file: InputFile, relevance: str | None) -> Iterator[tuple[str, str, float]]:
    """Read TREC's `topic 0 document grade`, or NTCIR's `topic letter document 0|1`."""
    for number, cells in _rows(file):
        if len(cells) < 4 or not re.fullmatch(r"-?\d{1,9}", cells[3]):
            raise line_error(file, number, "expected `topic 0 document grade`")
        topic, letter, document, marked = cells[:4]
        yield topic, document, _NTCIR_GRADES.get(letter, int(marked)) if relevance else int(marked)


def _given_values(topics: Any, *, listed: float | None = None) -> Iterator[tuple[str, str, float]]:
    """Flatten `{topic: {document: number}}`. Documents that are only listed get `listed`."""
    wanted = "expected a mapping from each topic to its documents and their numbers"
    if not isinstance(topics, Mapping):
        raise IsoglossError(f"{wanted}, not {topics!r:.80}")
    for topic, documents in topics.items():
        if isinstance(documents, list | tuple | set):
            documents = dict.fromkeys(documents, listed)
        if not isinstance(documents, Mapping) or not all(map(_is_number, documents.values())):
            raise IsoglossError(f"{wanted}, but topic {topic} has {documents!r:.80}")
        yield from ((str(topic), str(name), float(value)) for name, value in documents.items())


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not math.isnan(value)


def read_run(source: InputFile | Any) -> dict[str, Ranking]:
    """Read a run file, or a mapping from each topic to its documents' scores."""
    rankings = defaultdict(list)
    rows = _scores(source) if isinstance(source, InputFile) else _given_values(source)
    for topic, document, score in rows:
        rankings[topic].append((document, score))
    return {topic: in_rank_order(ranking) for topic, ranking in rankings.items()}


def _scores(file: InputFile) -> Iterator[tuple[str, str, float]]:
    seen = defaultdict[str, set[str]](set)
    for number, cells in _rows(file):
        try:
            topic, document, score = cells[0], cells[2], float(cells[4])
        except (IndexError, ValueError):
            score = math.nan
        if math.isnan(score):
            raise line_error(file, number, "expected `topic Q0 document rank score name`")
        if document in seen[topic]:
            raise line_error(file, number, f"topic {topic} lists {document} twice")
        seen[topic].add(document)
        yield topic, document, score


def in_rank_order(scored: Iterable[tuple[str, float]]) -> Ranking:
    """Order a ranking as trec_eval does: by score, and equal scores by id, both falling."""
    return sorted(scored, key=lambda found: (found[1], found[0]), reverse=True)


def run_lines(topic: str, ranking: Ranking) -> Iterator[str]:
    for rank, (document, score) in enumerate(ranking, 1):
        # Nine digits tell any two 32-bit floats apart, so that the order survives.
        yield f"{_spaceless(topic)} Q0 {_spaceless(document)} {rank} {score:.9g} isogloss\n"


def _spaceless(name: str) -> str:
    return re.sub(r"\s", lambda space: quote(space[0]), name)


def _rows(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(file.lines(), 1):
        if (cells := line.split()) and not cells[0].startswith("#"):
            yield number, cells
