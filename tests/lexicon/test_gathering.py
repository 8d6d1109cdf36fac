"""The evidence of a small random corpus, against plain counting."""

from collections import Counter

import numpy as np
import pytest

from isogloss.aligners.links import listed_links
from isogloss.corpus.encoding import encode
from isogloss.corpus.pairs import ParallelSource
from isogloss.lexicon.gathering import gather as gathering
from isogloss.lexicon.gathering import spelling
from isogloss.text.settings import TextSettings

TERM = ["Flux", "Capacitor"]


@pytest.fixture
def gathered(run, monkeypatch):
    monkeypatch.setattr(gathering, "_SHARD_TOKENS", 300)
    random, pairs, links = np.random.default_rng(0), [], []
    for line in range(200):
        english, german = ([f"{mark}{n}" for n in random.integers(30, size=4)] for mark in "ed")
        linked = [(i, j) for i in range(4) for j in range(4) if random.random() < 0.2]
        if line % 10 == 0:
            english, german, linked = english + TERM, [*german, "Fluxer"], [*linked, (4, 4), (5, 4)]
        pairs.append((english, german))
        links.append(linked)
    rows = [(" ".join(english), " ".join(german)) for english, german in pairs]
    corpus = encode([ParallelSource(("en", "de"), rows)], TextSettings(), run, keep=str)
    (evidence,) = gathering.gather_evidence(
        corpus, [listed_links(links)], corpus.vocabularies, run, examples=True
    )
    first, second = (
        words.words + terms.phrases
        for words, terms in zip(corpus.vocabularies.values(), evidence.terms, strict=True)
    )
    cells = evidence.weights.tocoo()
    entries = [(first[row], second[column]) for row, column in zip(*cells.coords, strict=True)]
    return pairs, links, evidence, entries


def test_links_and_a_phrase_are_counted_as_by_hand(gathered):
    pairs, links, evidence, entries = gathered
    expected = Counter(
        (english[i], german[j])
        for (english, german), linked in zip(pairs, links, strict=True)
        for i, j in linked
    )
    expected["Flux Capacitor", "Fluxer"] = 20
    assert dict(zip(entries, evidence.counts.tolist(), strict=True)) == expected
    assert evidence.terms[0].counts[-1] == 20


def test_examples_are_pairs_of_the_corpus_that_hold_both_terms(gathered):
    pairs, _, evidence, entries = gathered
    shown = [(entry, pair) for n, entry in enumerate(entries) for pair in evidence.examples.of(n)]
    assert len(shown) > 100
    for (term, translation), (english, german) in shown:
        assert (english.split(), german.split()) in pairs
        assert f" {term} " in f" {english} "
        assert translation in german.split()


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("les États, les États-Unis", "États-Unis"),
        ("États  Unis", "États Unis"),
        ("États. Unis", None),
    ],
)
def test_a_phrase_is_spelt_as_in_the_text(text, written):
    assert spelling._as_written(["États", "Unis"], text) == written
