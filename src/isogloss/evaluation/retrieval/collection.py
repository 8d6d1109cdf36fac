"""Test collections: queries, documents and judgements, from whichever files or data hold them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import listed
from isogloss.corpus.record_pairs import strings
from isogloss.evaluation import sides
from isogloss.evaluation.retrieval.measures import match_topics, read_judged_topics
from isogloss.evaluation.score import TaskData
from isogloss.evaluation.settings import RetrievalSettings
from isogloss.formats.collections import Document, peek_lines, read_documents
from isogloss.formats.files import InputFile
from isogloss.formats.trec import Judgements, read_topics
from isogloss.space.space import Space
from isogloss.transfer.inputs import Dataset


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
    judgements: Judgements
    """The one paragraph that each question is about."""


def read_collection(space: Space, data: TaskData, settings: RetrievalSettings) -> TestCollection:
    """Tell the kind of collection by its first dataset, and read it."""
    first, count = data.datasets[0].open(settings.encoding), len(data.datasets)
    if isinstance(first, InputFile):
        line, _ = peek_lines(first)
        is_squad, has_topics = line.startswith("{"), line.startswith("<") or "\t" in line
    else:
        is_squad = has_topics = isinstance(first, Mapping)
    if is_squad and count <= 2:
        return _squad_collection(space, data, settings.encoding)
    if has_topics and count > 2:
        return _judged_collection(space, data, settings)
    if not has_topics and count in (2, 3):
        return _parallel_collection(space, data, settings.encoding)
    raise IsoglossError(
        "retrieval takes TOPICS QRELS DOCUMENTS..., or one or two SQuAD files, "
        "or two line-aligned texts and perhaps each line's document id"
    )


def _judged_collection(space: Space, data: TaskData, settings: RetrievalSettings) -> TestCollection:
    topic_set, qrels, *document_sets = data.datasets
    source, target = space.direction(
        data.source or sides.stated_language(space, topic_set),
        data.target or sides.stated_language(space, document_sets[0]),
    )
    if topic_set.data is None:
        topics = read_topics(topic_set.open(settings.encoding), settings.field)
    else:
        topics = _texts_by_id(topic_set.data, source)
    judgements = read_judged_topics(qrels, settings)
    names = match_topics(topics, judgements, str(topic_set))
    queries = {topic: topics[name] for topic, name in names.items()}
    documents = _documents(document_sets, target, settings.encoding)
    return TestCollection(source, target, queries, documents, judgements)


def _documents(datasets: Sequence[Dataset], lang: str, encoding: str | None) -> Iterable[Document]:
    if all(dataset.data is None for dataset in datasets):
        return read_documents([dataset.path for dataset in datasets], encoding)
    if len(datasets) > 1:
        raise IsoglossError("give the documents as paths, or as one mapping from id to text")
    return [Document(*entry) for entry in _texts_by_id(datasets[0].data, lang).items()]


def _texts_by_id(texts: Any, lang: str) -> dict[str, str]:
    if not isinstance(texts, Mapping):
        raise IsoglossError(f"expected a mapping from id to {lang} text, not {texts!r:.80}")
    return dict(zip(map(str, texts), strings(texts.values(), lang), strict=True))


def _squad_collection(space: Space, data: TaskData, encoding: str | None) -> TestCollection:
    """Let each question of the first set seek its paragraph in the last."""
    if len(data.datasets) == 1:
        (dataset,) = data.datasets
        asked = searched = _read_squad(dataset, encoding)
        source = target = sides.language_of(space, data, dataset, asked.questions.values())
        if data.source and data.target and space[data.source] is not space[data.target]:
            raise IsoglossError("across languages, give the questions' file and the paragraphs'")
    else:
        (source, target), datasets = sides.matching_sets(space, data)
        asked, searched = (_read_squad(dataset, encoding) for dataset in datasets)
    if lost := [name for name in asked.questions if name not in searched.judgements]:
        raise IsoglossError(f"{data}: only one has the question {lost[0]!r}")
    return TestCollection(source, target, asked.questions, searched.paragraphs, searched.judgements)


def _read_squad(dataset: Dataset, encoding: str | None) -> _Squad:
    squad, source = _Squad({}, [], {}), dataset.open(encoding)
    try:
        content = json.loads("\n".join(source.lines())) if dataset.data is None else source
        for place, article in enumerate(content["data"]):
            for number, paragraph in enumerate(article["paragraphs"]):
                squad.paragraphs.append(Document(f"{place}-{number}", paragraph["context"].strip()))
                for question in paragraph["qas"]:
                    squad.questions[str(question["id"])] = question["question"].strip()
                    squad.judgements[str(question["id"])] = {squad.paragraphs[-1].id}
    except json.JSONDecodeError as error:
        raise line_error(source, error.lineno, f"not valid JSON: {error.msg}") from None
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise IsoglossError(f"{dataset} is not in SQuAD's format: {cause}") from None
    if not squad.questions:
        raise IsoglossError(f"{dataset} holds no questions")
    return squad


def _parallel_collection(space: Space, data: TaskData, encoding: str | None) -> TestCollection:
    """Let each line seek its translation, or with ids, each document's first line the rest."""
    (source, target), texts = sides.matching_sets(space, data)
    datasets = [*texts, *data.datasets[2:]]
    first, second, *ids = columns = [list(dataset.lines(encoding)) for dataset in datasets]
    asked, searched = list(strings(first, source)), list(strings(second, target))
    sizes = list(map(len, columns))
    if len(set(sizes)) > 1:
        counts = (f"{name} has {size:,}" for name, size in zip(datasets, sizes, strict=True))
        raise IsoglossError(f"the files differ in their number of lines: {listed(counts)}")
    rows_by_id = defaultdict(list)
    for row, name in enumerate(ids[0] if ids else range(1, len(asked) + 1)):
        rows_by_id[str(name).strip()].append(row)
    queries = {name: asked[rows[0]] for name, rows in rows_by_id.items()}
    documents = [
        Document(name, "\n".join(searched[row] for row in rows[1:] or rows))
        for name, rows in rows_by_id.items()
    ]
    return TestCollection(source, target, queries, documents, {name: {name} for name in queries})
