"""Test collections: queries, documents and judgements, from whichever files hold them."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import listed
from isogloss.evaluation import sides
from isogloss.evaluation.retrieval.measures import judged_names, judged_topics
from isogloss.evaluation.score import TaskData
from isogloss.evaluation.settings import RetrievalSettings
from isogloss.formats.collections import Document, peeked, read_documents
from isogloss.formats.files import InputFile
from isogloss.formats.trec import Judgements, read_topics
from isogloss.space.space import Space


class TestCollection(NamedTuple):
    source: str
    """The language of the queries."""
    target: str
    queries: dict[str, str]
    documents: Iterable[Document]
    judgements: Judgements


class _Squad(NamedTuple):
    questions: dict[str, str]
    paragraphs: list[Document]
    homes: Judgements


def read_collection(space: Space, data: TaskData, settings: RetrievalSettings) -> TestCollection:
    first, _ = peeked(InputFile(sides.path_of(data.paths[0]), settings.encoding))
    if first.startswith("{") and len(data.paths) <= 2:
        return _squad_collection(space, data, settings.encoding)
    if first.startswith("<") or "\t" in first:
        if len(data.paths) > 2:
            return _judged_collection(space, data, settings)
    elif len(data.paths) in (2, 3):
        return _parallel_collection(space, data, settings.encoding)
    raise IsoglossError(
        "retrieval takes TOPICS QRELS DOCUMENTS..., or one or two SQuAD files, "
        "or two line-aligned texts and perhaps each line's document id"
    )


def _judged_collection(space: Space, data: TaskData, settings: RetrievalSettings) -> TestCollection:
    topics_path, judgements_path, *paths = map(sides.path_of, data.paths)
    source, target = space.direction(
        data.source or sides.stated_language(space, data.paths[0]),
        data.target or sides.stated_language(space, data.paths[2]),
    )
    topics = read_topics(InputFile(topics_path, settings.encoding), settings.field)
    judgements = judged_topics(judgements_path, settings)
    names = judged_names(topics, judgements, topics_path)
    queries = {topic: topics[name] for topic, name in names.items()}
    return TestCollection(
        source, target, queries, read_documents(paths, settings.encoding), judgements
    )


def _squad_collection(space: Space, data: TaskData, encoding: str | None) -> TestCollection:
    """Each question of the first file seeks its paragraph in the last."""
    if len(data.paths) == 1:
        asked = searched = _read_squad(InputFile(sides.path_of(data.paths[0]), encoding))
        source = target = sides.language_of(space, data, data.paths[0], asked.questions.values())
        if data.source and data.target and space[data.source] is not space[data.target]:
            raise IsoglossError("across languages, give the questions' file and the paragraphs'")
    else:
        (source, target), paths = sides.matching_files(space, data)
        asked, searched = (_read_squad(InputFile(path, encoding)) for path in paths)
    if lost := [name for name in asked.questions if name not in searched.homes]:
        raise IsoglossError(f"{listed(data.paths)}: only one has the question {lost[0]!r}")
    return TestCollection(source, target, asked.questions, searched.paragraphs, searched.homes)


def _read_squad(file: InputFile) -> _Squad:
    squad = _Squad({}, [], {})
    try:
        for place, article in enumerate(json.loads("\n".join(file.lines()))["data"]):
            for number, paragraph in enumerate(article["paragraphs"]):
                squad.paragraphs.append(Document(f"{place}-{number}", paragraph["context"].strip()))
                for question in paragraph["qas"]:
                    squad.questions[str(question["id"])] = question["question"].strip()
                    squad.homes[str(question["id"])] = {squad.paragraphs[-1].id}
    except json.JSONDecodeError as error:
        raise line_error(file, error.lineno, f"not valid JSON: {error.msg}") from None
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise IsoglossError(f"{file} is not in SQuAD's format: {cause}") from None
    if not squad.questions:
        raise IsoglossError(f"{file} holds no questions")
    return squad


def _parallel_collection(space: Space, data: TaskData, encoding: str | None) -> TestCollection:
    """Each line seeks its translation; given ids, a document's first line seeks the rest of it."""
    (source, target), paths = sides.matching_files(space, data)
    files = [InputFile(path, encoding) for path in (*paths, *data.paths[2:])]
    asked, searched, *ids = columns = [list(file.lines()) for file in files]
    if len(set(map(len, columns))) > 1:
        sizes = (f"{file} has {len(lines):,}" for file, lines in zip(files, columns, strict=True))
        raise IsoglossError(f"the files differ in their number of lines: {listed(sizes)}")
    members = defaultdict(list)
    for row, name in enumerate(ids[0] if ids else map(str, range(1, len(asked) + 1))):
        members[name.strip()].append(row)
    queries = {name: asked[rows[0]] for name, rows in members.items()}
    documents = [
        Document(name, "\n".join(searched[row] for row in rows[1:] or rows))
        for name, rows in members.items()
    ]
    return TestCollection(source, target, queries, documents, {name: {name} for name in members})
