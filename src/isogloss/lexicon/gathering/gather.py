"""From a corpus and its links to the evidence that its model keeps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.aligners.links import Links
from isogloss.core.arrays import Floats, Ints, starts_of
from isogloss.core.summation import Summation
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.lexicon.evidence import Evidence, Terms
from isogloss.lexicon.gathering.entries import PhraseFinder, sightings
from isogloss.lexicon.gathering.examples import pick_examples
from isogloss.lexicon.gathering.indexing import index_text, indexed_pairs, spans_before
from isogloss.lexicon.gathering.phrases import LinkedShards, members_of
from isogloss.lexicon.gathering.spelling import written_phrases
from isogloss.lexicon.gathering.terms import find_terms
from isogloss.run import Run

_SHARD_TOKENS = 400_000
_SHARDS_SEARCHED_FOR_TERMS = 50
# One link between two terms that are both this common is an aligner's slip.
_COMMON = 100


class _Tally(NamedTuple):
    cells: Ints
    counts: Ints
    weights: Floats

    @classmethod
    def merged(cls, parts: Iterable["_Tally"]) -> "_Tally":
        cells, counts, weights = map(np.concatenate, zip(*parts, strict=True))
        distinct, places = np.unique(cells, return_inverse=True)
        counts, weights = (np.bincount(places, own, len(distinct)) for own in (counts, weights))
        return cls(distinct, counts.astype(np.int64), weights.astype(np.float32))


def gather_evidence(
    corpus: Corpus,
    links: Sequence[Links],
    vocabularies: dict[str, Vocabulary],
    run: Run,
    *,
    examples: bool,
) -> list[Evidence]:
    """For each language pair, over the words of `vocabularies`. The corpus must keep its text."""
    return [
        _of_bitext(corpus, number, links[number], vocabularies, examples, run)
        for number, bitext in enumerate(corpus.bitexts)
        if bitext.is_paired
    ]


def _of_bitext(
    corpus: Corpus,
    number: int,
    links: Links,
    vocabularies: dict[str, Vocabulary],
    examples: bool,
    run: Run,
) -> Evidence:
    bitext = corpus.bitexts[number]
    spans = bitext.spans(_SHARD_TOKENS)
    sampled = spans[:: -(-len(spans) // _SHARDS_SEARCHED_FOR_TERMS)]
    shards, sample = LinkedShards(bitext, links, spans), LinkedShards(bitext, links, sampled)
    words = [vocabularies[lang] for lang in bitext.langs]
    finders, forms = [], []
    with run.stage("Finding terms"):
        for side, keys in enumerate(find_terms(sample, words, run)):
            finder = PhraseFinder(len(words[side]), keys)
            usable = _usable(
                written_phrases(corpus, number, side, sample, finder, run), words[side]
            )
            finders.append(
                PhraseFinder(finder.words, keys[[place for place, _ in usable.values()]])
            )
            forms.append({key: form for key, (_, form) in usable.items()})

    both = finders[0], finders[1]
    with run.stage("Counting links", len(shards)) as stage:
        counted = run.executor.sum(
            _Counting, len(shards), stage, run.executor.hand_out(shards), both
        )
        tally, occurrences = run.executor.fetch(counted)
    first, second = (
        Terms(counts, list(own.values()), list(own), members_of(finder.keys))
        for counts, own, finder in zip(occurrences, forms, finders, strict=True)
    )
    rows, columns = np.divmod(tally.cells, len(second.counts))
    kept = (tally.counts > 1) | (np.minimum(first.counts[rows], second.counts[columns]) < _COMMON)
    starts = starts_of(np.bincount(rows[kept], minlength=len(first.counts)))
    weights = csr_array(
        (tally.weights[kept], columns[kept].astype(np.int32), starts),
        shape=(len(first.counts), len(second.counts)),
    )
    evidence = Evidence(bitext.langs, (first, second), weights, tally.counts[kept])
    if not examples:
        return evidence
    pairs = indexed_pairs(bitext, run)
    index, texts = index_text(corpus, number, links, pairs, run)
    shards = LinkedShards(bitext, links, spans_before(pairs, spans))
    return replace(evidence, examples=pick_examples(shards, both, weights, texts, run), index=index)


def _usable(forms: Sequence[str | None], words: Vocabulary) -> dict[str, tuple[int, str]]:
    """By key, the place and form of each phrase that no word or earlier phrase spells alike."""
    usable: dict[str, tuple[int, str]] = {}
    for place, form in enumerate(forms):
        if form and words.find(form) is None:
            usable.setdefault(words.pipeline.phrase_key(form), (place, form))
    return usable


_Counted = tuple[_Tally, list[Ints]]
"""The links of terms, and how often each side's terms occur."""


@dataclass(frozen=True)
class _Counting(Summation[_Counted]):
    shards: LinkedShards
    finders: tuple[PhraseFinder, PhraseFinder]

    def term(self, number: int) -> _Counted:
        seen, occurrences = sightings(self.shards[number], self.finders)
        return _Tally.merged(
            [_Tally(seen.cells, np.ones_like(seen.cells), seen.weights)]
        ), occurrences

    def merged(self, first: _Counted, second: _Counted) -> _Counted:
        return _Tally.merged([first[0], second[0]]), list(map(np.add, first[1], second[1]))
