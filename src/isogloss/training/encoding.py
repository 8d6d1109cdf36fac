"""Reads an open corpus into the form that a method learns from."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.core.settings import FileOrData
from isogloss.corpus.document_sources import DocumentSource, language_list
from isogloss.corpus.documents import (
    LinkedDocuments,
    documents_as_pairs,
    encode_documents,
    pairs_as_documents,
)
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.encoding import encoded_with_text
from isogloss.corpus.monolingual import MonolingualCorpus, encode_texts
from isogloss.corpus.pairs import ParallelSource, Skipped, cache_key_of
from isogloss.corpus.sources import Langs
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.formats.files import content_key
from isogloss.methods.inputs import LinkedCorpus, SeededInput
from isogloss.methods.inverted.settings import InvertedSettings
from isogloss.methods.seeded.settings import SeededSettings
from isogloss.methods.settings import MethodSettings, SkipGramSettings
from isogloss.run import Run
from isogloss.text.languages import language_pair, matching_codes
from isogloss.training.extra_text import read_dictionary, with_extra_text
from isogloss.training.inputs import OpenCorpus


@dataclass(frozen=True)
class EncodedCorpus:
    data: LinkedCorpus | LinkedDocuments | SeededInput
    """The first argument of a method's `learn`."""
    facts: dict[str, Any]
    """What a model records of its corpus."""
    vocabularies: dict[str, Vocabulary]
    """Those of the text; empty for finished vectors."""


def encode_corpus(corpus: OpenCorpus, settings: MethodSettings, run: Run) -> EncodedCorpus:
    """Read the corpus as the method of `settings` takes it."""
    if isinstance(settings, SeededSettings):
        if settings.dictionary is None:
            raise IsoglossError(f"this method needs word pairs: give {option('dictionary', ...)}")
        if corpus.vectors:
            return _seeded_vectors(corpus, settings.dictionary)
        return _seeded_text(corpus, settings.dictionary, run)
    if corpus.documents:
        return _linked_documents(corpus, corpus.documents, settings, run)
    return _parallel_text(corpus, settings, run)


def document_facts(documents: LinkedDocuments) -> dict[str, Any]:
    """Return what a model records of the linked documents that it learnt from."""
    counts = {language.lang: len(language.concepts) for language in documents.groups}
    return {"documents": counts, **text_facts(documents)}


def text_facts(text: Corpus | LinkedDocuments) -> dict[str, Any]:
    return {"tokens": text.token_count, "skipped": text.skipped, "fingerprint": text.fingerprint}


def _parallel_text(corpus: OpenCorpus, settings: MethodSettings, run: Run) -> EncodedCorpus:
    sources = with_extra_text(
        corpus.parallel,
        corpus.monolingual,
        settings.dictionary if isinstance(settings, SkipGramSettings) else None,
        settings.min_count,
        corpus.reading.encoding,
    )
    text = encoded_with_text(sources, corpus.reading, run)
    # Earlier releases kept sentences without their placeholders and tags.
    facts = {"pairs": text.pair_count, **text_facts(text), "keeps_markup": True}
    if isinstance(settings, InvertedSettings):
        documents = pairs_as_documents(run.executor.fetch(text))
        return EncodedCorpus(documents, facts, text.vocabularies)
    return EncodedCorpus(LinkedCorpus(text), facts, text.vocabularies)


def _linked_documents(
    corpus: OpenCorpus, source: DocumentSource, settings: MethodSettings, run: Run
) -> EncodedCorpus:
    langs = language_list(corpus.langs) if corpus.langs else None
    content = content_key(source.files)
    documents = run.cached(
        "documents",
        content and [content, langs, corpus.reading.as_dict()],
        lambda run: encode_documents(source, langs, corpus.reading, run),
    )
    facts = document_facts(documents)
    if isinstance(settings, InvertedSettings):
        return EncodedCorpus(documents, facts, documents.vocabularies)
    pairs = LinkedCorpus(documents_as_pairs(documents, run))
    return EncodedCorpus(pairs, facts, documents.vocabularies)


def _seeded_vectors(corpus: OpenCorpus, word_pairs: FileOrData) -> EncodedCorpus:
    by_language = {embedding.lang: embedding for embedding in corpus.vectors}
    langs = _two_languages(list(by_language), corpus.langs)
    dictionary = read_dictionary(word_pairs, langs, corpus.reading.encoding)
    digest = hashlib.sha256()
    for embedding in corpus.vectors:
        digest.update(embedding.vectors.data)
    data = SeededInput([by_language[lang] for lang in langs], dictionary)
    return EncodedCorpus(data, {"fingerprint": digest.hexdigest()}, {})


def _seeded_text(corpus: OpenCorpus, word_pairs: FileOrData, run: Run) -> EncodedCorpus:
    """Read the monolingual text, and each side of any parallel text as if it were monolingual."""
    sources = corpus.parallel + corpus.monolingual
    found = list(dict.fromkeys(lang for source in sources for lang in source.langs))
    langs = _two_languages(found, corpus.langs)
    dictionary = read_dictionary(word_pairs, langs, corpus.reading.encoding)
    files = [file for source in sources for file in source.files]
    text = run.cached(
        "texts",
        cache_key_of(sources, corpus.reading),
        lambda run: encode_texts(_lines_of(sources), files, corpus.reading, run),
    )
    for lang in langs:
        if not len(text.vocabularies.get(lang, ())):
            raise IsoglossError(f"the {lang} text has no words")
    log.info("read %s tokens", f"{text.token_count:,}")
    text = MonolingualCorpus(
        {lang: text.vocabularies[lang] for lang in langs},
        {lang: text.sentences[lang] for lang in langs},
    )
    facts = {"tokens": text.token_count, "fingerprint": text.fingerprint()}
    return EncodedCorpus(SeededInput(text, dictionary), facts, text.vocabularies)


def _lines_of(sources: Sequence[ParallelSource]) -> Iterator[tuple[str, str]]:
    """Yield the language and the text of each side of each row."""
    skipped: Counter[str] = Counter()
    for source in sources:
        for row in source.rows:
            if isinstance(row, Skipped):
                skipped[row.reason] += 1
            else:
                yield from zip(dict.fromkeys(source.langs), row, strict=False)
    for reason, lines in skipped.items():
        log.warning("lines skipped (%s): %s", reason, f"{lines:,}")


def _two_languages(found: list[str], asked: Langs | None) -> tuple[str, str]:
    langs = matching_codes(found, language_pair(asked)) if asked else found
    if len(found) != 2 or not langs:
        wanted = " and ".join(language_pair(asked)) if asked else "two languages"
        raise IsoglossError(
            f"a dictionary method needs {wanted}, but was given {listed(found) or 'none'}"
        )
    return language_pair(langs)
