"""From what a user gives `train` to the data that a method learns from."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.mapped import brought_here
from isogloss.core.messages import log, option
from isogloss.core.settings import Settings
from isogloss.corpus.document_sources import (
    DocumentSource,
    given_documents,
    is_record,
    language_list,
    stored_documents,
)
from isogloss.corpus.documents import (
    LinkedDocuments,
    documents_as_pairs,
    encode_documents,
    pairs_as_documents,
)
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.encoding import encoded_with_text
from isogloss.corpus.record_pairs import rows_of
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import Langs, open_sources
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.formats.files import content_key
from isogloss.formats.paths import paths_in
from isogloss.methods.inputs import LinkedCorpus, SeededInput, frequent_words
from isogloss.methods.inverted.settings import InvertedSettings
from isogloss.methods.seeded.settings import SeededSettings
from isogloss.methods.settings import MethodSettings, SkipGramSettings
from isogloss.run import Run
from isogloss.training.extra_text import Mono, with_extra_text
from isogloss.training.seeded import (
    MonolingualText,
    given_vectors,
    holds_vectors,
    read_dictionary,
    two_languages,
)


@dataclass(frozen=True)
class Inputs:
    corpus: Any
    """A DocumentSource, or else whatever the user gave."""
    langs: Langs | None
    mono: Mono | None
    reading: CorpusSettings
    options: Mapping[str, Any]


@dataclass(frozen=True)
class Prepared:
    data: LinkedCorpus | LinkedDocuments | SeededInput
    facts: dict[str, Any]
    """What a model records of its corpus."""
    settings: Settings
    """With the defaults that depend on the corpus."""
    vocabularies: dict[str, Vocabulary]
    """Those of the text; empty for finished vectors."""


def recognised(corpus: Any, encoding: str | None) -> Any:
    """Linked documents as a DocumentSource, and any other corpus as it is."""
    if holds_vectors(corpus) or hasattr(corpus, "as_corpus"):
        return corpus
    if paths_in(corpus) is not None:
        return stored_documents(corpus, encoding) or corpus
    if isinstance(corpus, Mapping) or not isinstance(corpus, Iterable):
        return corpus
    items: Iterator[Any] = iter(rows_of(corpus))
    head = list(islice(items, 1))
    items = chain(head, items)
    return given_documents(items) if any(map(is_record, head)) else items


def prepare(inputs: Inputs, settings: Settings, run: Run) -> Prepared:
    if isinstance(settings, SeededSettings):
        return _seeded(inputs, settings, run)
    if isinstance(inputs.corpus, DocumentSource):
        return _documents(inputs, settings, run)
    return _parallel(inputs, settings, run)


def document_facts(documents: LinkedDocuments) -> dict[str, Any]:
    return {
        "documents": {shelf.lang: len(shelf.concepts) for shelf in documents.shelves},
        **_facts(documents),
    }


def _parallel(inputs: Inputs, settings: Settings, run: Run) -> Prepared:
    assert isinstance(settings, MethodSettings)
    reading = inputs.reading
    sources = open_sources(inputs.corpus, inputs.langs, reading)
    if isinstance(settings, SkipGramSettings):
        extra = inputs.mono, settings.dictionary, settings.min_count
        sources = with_extra_text(sources, *extra, reading.encoding)
    corpus = encoded_with_text(sources, reading, run)
    adapted = settings.adapted(corpus.token_count).items()
    settings = replace(settings, **{n: v for n, v in adapted if inputs.options.get(n) is None})
    facts = {"pairs": corpus.pair_count, **_facts(corpus)}
    if isinstance(settings, InvertedSettings):
        return Prepared(
            pairs_as_documents(brought_here(corpus, run.scratch)),
            facts,
            settings,
            corpus.vocabularies,
        )
    _report_words(corpus.vocabularies, settings)
    return Prepared(LinkedCorpus(corpus), facts, settings, corpus.vocabularies)


def _documents(inputs: Inputs, settings: Settings, run: Run) -> Prepared:
    langs, source = language_list(inputs.langs) if inputs.langs else None, inputs.corpus
    content = content_key(source.files)
    documents = run.cached(
        "documents",
        content and [content, langs, inputs.reading.as_dict()],
        lambda run: encode_documents(source, langs, inputs.reading, run),
    )
    facts, words = document_facts(documents), documents.vocabularies
    if isinstance(settings, InvertedSettings):
        return Prepared(documents, facts, settings, words)
    _report_words(words, settings)
    return Prepared(LinkedCorpus(documents_as_pairs(documents, run)), facts, settings, words)


def _seeded(inputs: Inputs, settings: SeededSettings, run: Run) -> Prepared:
    corpus, reading = inputs.corpus, inputs.reading
    if settings.dictionary is None:
        raise IsoglossError(f"this method needs word pairs: give {option('dictionary', ...)}")
    if holds_vectors(corpus):
        sides = given_vectors(corpus, reading.encoding)
        by_language = {side.lang: side for side in sides}
        langs = two_languages(list(by_language), inputs.langs)
        dictionary = read_dictionary(settings.dictionary, langs, reading.encoding)
        digest = hashlib.sha256()
        for side in sides:
            digest.update(side.vectors.data)
        data = SeededInput([by_language[lang] for lang in langs], dictionary)
        return Prepared(data, {"fingerprint": digest.hexdigest()}, settings, {})
    parallel = [] if corpus is None else open_sources(corpus, inputs.langs, reading)
    text = MonolingualText(inputs.mono or (), parallel, reading)
    langs = two_languages(text.languages, inputs.langs)
    dictionary = read_dictionary(settings.dictionary, langs, reading.encoding)
    texts = text.encode(langs, run)
    _report_words(texts.vocabularies, settings)
    facts = {"tokens": texts.token_count, "fingerprint": texts.fingerprint()}
    return Prepared(SeededInput(texts, dictionary), facts, settings, texts.vocabularies)


def _facts(corpus: Corpus | LinkedDocuments) -> dict[str, Any]:
    return {
        "tokens": corpus.token_count,
        "skipped": corpus.skipped,
        "fingerprint": corpus.fingerprint,
    }


def _report_words(vocabularies: dict[str, Vocabulary], settings: Settings) -> None:
    assert isinstance(settings, MethodSettings)
    frequent = frequent_words(vocabularies, settings.min_count)
    for lang, kept in frequent.items():
        log.info(
            "%s: %s words; %s more are seen under %s times and get no vector",
            lang,
            f"{len(kept):,}",
            f"{len(vocabularies[lang]) - len(kept):,}",
            settings.min_count,
        )
