"""Encoded linked documents, and their conversion from and to parallel text."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from isogloss.core.arrays import Ints, starts_of
from isogloss.core.errors import IsoglossError
from isogloss.core.mapped import ArrayFile, release_pages
from isogloss.core.messages import listed, log
from isogloss.corpus.document_sources import DocumentSource
from isogloss.corpus.encoded import Bitext, Corpus, Sentences
from isogloss.corpus.monolingual import corpus_of_words, encode_texts, unpaired
from isogloss.corpus.vocabulary import Vocabulary, numbering
from isogloss.run import Run
from isogloss.text.settings import TextSettings


@dataclass(frozen=True)
class DocumentGroup:
    """Documents of one language; document n describes concept `concepts[n]`."""

    lang: str
    texts: Sentences
    concepts: Ints


@dataclass(frozen=True)
class LinkedDocuments:
    vocabularies: dict[str, Vocabulary]
    """Every word of each language, however rare."""
    groups: list[DocumentGroup]
    concept_count: int
    names: list[str] | None
    """The concepts' names; None where each is a pair of parallel text."""
    skipped: dict[str, int]
    fingerprint: str

    @property
    def token_count(self) -> int:
        return sum(len(group.texts.tokens) for group in self.groups)

    def languages_per_concept(self) -> Ints:
        described = [group.concepts[group.texts.lengths() > 0] for group in self.groups]
        return np.bincount(np.concatenate(described), minlength=self.concept_count)


def encode_documents(
    source: DocumentSource,
    langs: list[str] | None,
    settings: TextSettings,
    run: Run,
    without: Collection[str] = (),
) -> LinkedDocuments:
    """Encode the documents in `langs`, or else in every language but those of `without`."""
    numbers = numbering()
    # Dictionaries serve as sets that keep their order.
    concepts: defaultdict[str, dict[int, None]] = defaultdict(dict)
    unchosen: Counter[str] = Counter()
    spellings = {lang.lower(): lang for lang in (*without, *(langs or ()))}

    def chosen_texts() -> Iterator[tuple[str, str]]:
        for concept, text, _, code, place in source.documents:
            lang = spellings.setdefault(code.lower(), code)
            if lang in without or (langs and lang not in langs):
                unchosen[lang] += 1
                continue
            if numbers[concept] in concepts[lang]:
                raise IsoglossError(f"{place}: a second {lang} document for concept {concept!r}")
            concepts[lang][numbers[concept]] = None
            yield lang, text

    texts = encode_texts(chosen_texts(), source.files, settings, run)
    if not concepts and not (langs and unchosen):
        others = f" but in {listed(unchosen)}" if unchosen else ""
        raise IsoglossError(f"{source.name} holds no documents{others}")
    for lang in langs or ():
        if lang not in concepts:
            found = listed([*concepts, *unchosen])
            raise IsoglossError(f"{source.name}: no document is in {lang}; there are {found}")

    groups = [
        DocumentGroup(lang, texts.sentences[lang], np.fromiter(concepts[lang], np.int32))
        for lang in langs or concepts
    ]
    empty = sum(int(np.count_nonzero(group.texts.lengths() == 0)) for group in groups)
    skipped = +Counter({"in other languages": unchosen.total(), "no words": empty})
    counts = listed(f"{len(group.concepts):,} {group.lang}" for group in groups)
    log.info("read %s documents, %s tokens", counts, f"{texts.token_count:,}")
    for reason, documents in skipped.items():
        log.info("documents skipped (%s): %s", reason, f"{documents:,}")
    digest = hashlib.sha256(texts.fingerprint().encode())
    for group in groups:
        digest.update(group.concepts.data)
    vocabularies = {group.lang: texts.vocabularies[group.lang] for group in groups}
    names = list(numbers)
    return LinkedDocuments(
        vocabularies, groups, len(names), names, dict(skipped), digest.hexdigest()
    )


def pairs_as_documents(corpus: Corpus) -> LinkedDocuments:
    """Make each input line a concept, with a document in two languages."""
    starts = starts_of(list(map(len, corpus.bitexts)))
    groups = [
        DocumentGroup(lang, side, np.arange(start, start + len(bitext), dtype=np.int32))
        for bitext, start in zip(corpus.bitexts, starts, strict=False)
        for lang, side in zip(bitext.langs, (bitext.first, bitext.second), strict=True)
    ]
    return LinkedDocuments(
        corpus.vocabularies, groups, int(starts[-1]), None, corpus.skipped, corpus.fingerprint
    )


def documents_as_pairs(documents: LinkedDocuments, run: Run) -> Corpus:
    """Pair each concept's document in its first language with each of its other documents.

    The only document on a concept stays as monolingual text.
    """
    by_concept = {group.lang: _document_numbers(group, documents) for group in documents.groups}
    first_language = np.argmax([numbers >= 0 for numbers in by_concept.values()], axis=0)
    bitexts = []
    for (place, first), (_, second) in combinations(enumerate(documents.groups), 2):
        paired = (
            (first_language == place)
            & (by_concept[first.lang] >= 0)
            & (by_concept[second.lang] >= 0)
        )
        if paired.any():
            sides = (
                _copy_texts(side.texts, by_concept[side.lang][paired], run)
                for side in (first, second)
            )
            bitexts.append(Bitext((first.lang, second.lang), *sides))
    for lang in documents.vocabularies:
        if not any(lang in bitext.langs for bitext in bitexts):
            raise IsoglossError(f"no {lang} document shares its concept with another language")
    lone = documents.languages_per_concept() == 1
    for group in documents.groups:
        if len(numbers := by_concept[group.lang][lone & (by_concept[group.lang] >= 0)]):
            bitexts.append(unpaired(group.lang, _copy_texts(group.texts, numbers, run)))
    return corpus_of_words(documents.vocabularies, bitexts, documents.fingerprint)


def _document_numbers(group: DocumentGroup, documents: LinkedDocuments) -> Ints:
    """Find for each concept the number of its document; -1 where that is missing or empty."""
    numbers = np.full(documents.concept_count, -1)
    filled = np.flatnonzero(group.texts.lengths())
    numbers[group.concepts[filled]] = filled
    return numbers


def _copy_texts(texts: Sentences, numbers: Ints, run: Run) -> Sentences:
    tokens = ArrayFile(run.scratch, np.int32)
    for batch in np.array_split(numbers, len(numbers) // 1000 + 1):
        tokens.append(np.concatenate([texts.sentence(number) for number in batch]))
        release_pages()
    return Sentences(tokens.mapped(), starts_of(texts.lengths()[numbers]))
