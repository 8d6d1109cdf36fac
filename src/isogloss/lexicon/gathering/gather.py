"""Gathers the evidence that a model keeps from a corpus and its links."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.links import Links
from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.core.summation import Summation
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.evidence import Evidence, Terms
from isogloss.lexicon.gathering.entries import PhraseFinder, find_term_links
from isogloss.lexicon.gathering.examples import pick_examples
from isogloss.lexicon.gathering.forms import find_forms, lemma_rows
from isogloss.lexicon.gathering.indexing import index_text, indexed_pairs, spans_before
from isogloss.lexicon.gathering.phrases import LinkedShards, members_of
from isogloss.lexicon.gathering.spelling import spell_phrases
from isogloss.lexicon.gathering.terms import find_terms
from isogloss.run import Run
from isogloss.text.word_forms import learns_families

_SHARD_TOKENS = 400_000
_SHARDS_SEARCHED_FOR_TERMS = 50
_COMMON_COUNT = 100
"""A single link between two terms that are both this common is an aligner's mistake."""


class _LinkCounts(NamedTuple):
    cells: Ints
    counts: Ints
    weights: Floats
    """The summed probabilities."""


def _add_up(parts: Iterable[_LinkCounts]) -> _LinkCounts:
    cells, counts, weights = map(np.concatenate, zip(*parts, strict=True))
    distinct, places = np.unique(cells, return_inverse=True)
    return _LinkCounts(
        distinct,
        np.bincount(places, counts, len(distinct)).astype(np.int64),
        np.bincount(places, weights, len(distinct)).astype(np.float32),
    )


_Totals = tuple[_LinkCounts, list[Ints]]
"""The links of terms, and how often each side's terms occur."""


@dataclass(frozen=True)
class _LinkCounting(Summation[_Totals]):
    shards: LinkedShards
    finders: tuple[PhraseFinder, PhraseFinder]

    def term(self, number: int) -> _Totals:
        links, term_counts = find_term_links(self.shards[number], self.finders)
        single = _LinkCounts(links.cells, np.ones_like(links.cells), links.probabilities)
        return _add_up([single]), term_counts

    def merged(self, first: _Totals, second: _Totals) -> _Totals:
        return _add_up([first[0], second[0]]), list(map(np.add, first[1], second[1]))


def gather_evidence(
    corpus: Corpus,
    links: Sequence[Links],
    vocabularies: dict[str, Vocabulary],
    run: Run,
    *,
    examples: bool,
) -> list[Evidence]:
    """Gather each language pair's evidence about `vocabularies`. The corpus must keep its text."""
    return [
        _gather_bitext(corpus, number, links[number], vocabularies, examples, run)
        for number, bitext in enumerate(corpus.bitexts)
        if bitext.is_paired
    ]


def _gather_bitext(
    corpus: Corpus,
    number: int,
    links: Links,
    vocabularies: dict[str, Vocabulary],
    examples: bool,
    run: Run,
) -> Evidence:
    bitext = corpus.bitexts[number]
    spans = bitext.spans(_SHARD_TOKENS)
    sample = LinkedShards(bitext, links, spans[:: ceil(len(spans) / _SHARDS_SEARCHED_FOR_TERMS)])
    words = [vocabularies[lang] for lang in bitext.langs]
    finders, phrases = [], []
    have_families = [learns_families(side.pipeline) for side in words]
    with run.stage("Finding terms"):
        forms = find_forms(corpus, number, links, run) if examples or any(have_families) else []
        for side, keys in enumerate(find_terms(sample, words, run)):
            size = len(words[side])
            written = spell_phrases(corpus, number, side, sample, PhraseFinder(size, keys), run)
            places = _distinct_phrases(written, words[side])
            lemmas = lemma_rows(forms[side].lemmas, words[side]) if have_families[side] else None
            finders.append(PhraseFinder(size, keys[list(places.values())], lemmas))
            phrases.append({key: str(written[place]) for key, place in places.items()})

    both = finders[0], finders[1]
    evidence = _count_links(LinkedShards(bitext, links, spans), both, phrases, run)
    if not examples:
        return evidence
    pairs = indexed_pairs(bitext, run)
    index, texts = index_text(corpus, number, links, pairs, run, forms)
    indexed = LinkedShards(bitext, links, spans_before(pairs, spans))
    picked = pick_examples(indexed, both, evidence.weights, texts, run)
    return replace(evidence, examples=picked, index=index)


def _distinct_phrases(forms: Sequence[str | None], words: Vocabulary) -> dict[str, int]:
    """Return, by key, the place of each phrase that no word or earlier phrase spells alike."""
    places: dict[str, int] = {}
    for place, form in enumerate(forms):
        if form and words.find(form) is None:
            places.setdefault(words.pipeline.phrase_key(form), place)
    return places


def _count_links(
    shards: LinkedShards,
    finders: tuple[PhraseFinder, PhraseFinder],
    phrases: Sequence[dict[str, str]],
    run: Run,
) -> Evidence:
    """Count the terms and their links. `phrases` give each side's written forms by key."""
    with run.stage("Counting links", len(shards)) as stage:
        totals = run.executor.sum(_LinkCounting, shards, stage, finders)
        links, term_counts = run.executor.fetch(totals)
    first, second = (
        Terms(
            counts,
            list(forms.values()),
            list(forms),
            members_of(finder.keys),
            None if finder.lemmas is None else finder.lemmas[: finder.words],
        )
        for counts, forms, finder in zip(term_counts, phrases, finders, strict=True)
    )
    rows, columns = np.divmod(links.cells, len(second.counts))
    is_rare = np.minimum(first.counts[rows], second.counts[columns]) < _COMMON_COUNT
    kept = (links.counts > 1) | is_rare
    starts = starts_of(np.bincount(rows[kept], minlength=len(first.counts)))
    weights = csr_array(
        (links.weights[kept], columns[kept].astype(np.int32), starts),
        shape=(len(first.counts), len(second.counts)),
    )
    return Evidence(shards.bitext.langs, (first, second), weights, links.counts[kept])
