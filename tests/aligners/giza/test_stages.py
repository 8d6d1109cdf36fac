"""Each stage against Thot, a separate implementation of the same models."""

import numpy as np
import pytest

from isogloss.aligners.giza import fertility, hmm, ibm1, two_way
from isogloss.aligners.settings import AlignerSettings
from isogloss.aligners.translation_table import FORWARD
from isogloss.core.arrays import owners_of

pytestmark = pytest.mark.slow
thot = pytest.importorskip("thot.alignment")


def trained(peer, iterations):
    peer.variational_bayes = False
    peer.start_training()
    for _ in range(iterations):
        peer.train()
    peer.end_training()
    return peer


def sentences_of(bitext, vocabularies):
    sides = list(zip((bitext.first, bitext.second), vocabularies, strict=True))
    return [
        [[vocabulary.keys[word] for word in side.sentence(pair)] for side, vocabulary in sides]
        for pair in range(len(bitext))
    ]


def peer_model_1(sentences):
    peer = thot.Ibm1AlignmentModel()
    for pair in sentences:
        peer.add_sentence_pair(*pair)
    return trained(peer, ibm1.ITERATIONS)


def agreement(aligner, peer, bitext, sentences):
    """The F-measure of the forward links against the peer's."""
    forward, _ = aligner.align(bitext)
    shared = total = 0
    for number, pair in enumerate(sentences):
        theirs = set(zip(*peer.get_best_alignment(*pair)[1].to_numpy().nonzero(), strict=True))
        ours = set(forward.of_pair(number))
        shared, total = shared + len(ours & theirs), total + len(ours) + len(theirs)
    return 2 * shared / total


def test_model_1_learns_thots_table(split_pairs, sharded, run):
    shards, vocabularies = sharded(split_pairs)
    table = ibm1.train(shards, vocabularies, AlignerSettings(), run).table
    peer = peer_model_1(sentences_of(shards.bitext, vocabularies))
    firsts = np.array([peer.get_src_word_index(key) for key in vocabularies[0].keys])
    seconds = np.array([peer.get_trg_word_index(key) for key in vocabularies[1].keys])
    pairs = firsts[owners_of(table.words.starts)], seconds[table.words.seconds]
    expected = list(map(peer.translation_prob, *pairs))
    np.testing.assert_allclose(table.pairs[:-1, FORWARD], expected, atol=1e-4)


def test_later_stages_find_most_of_thots_links(split_pairs, sharded, run, monkeypatch):
    # Thot does not smooth its translation table.
    monkeypatch.setattr(two_way, "ADDED_COUNT", 0)
    shards, vocabularies = sharded(split_pairs)
    sentences = sentences_of(shards.bitext, vocabularies)
    ours = hmm.train(shards, vocabularies, AlignerSettings(), run)
    peer = thot.HmmAlignmentModel(peer_model_1(sentences))
    peer.hmm_p0, peer.hmm_alignment_smoothing_factor = hmm.NULL_PROBABILITY, hmm.UNIFORM_SHARE
    peer = trained(peer, hmm.ITERATIONS)
    assert agreement(ours, peer, shards.bitext, sentences) > 0.85

    ours = fertility.model_3(ours, vocabularies, shards, run)
    peer = trained(thot.Ibm3AlignmentModel(peer), 3)
    assert agreement(ours, peer, shards.bitext, sentences) > 0.8

    ours = fertility.model_4(ours, shards, run)
    peer = trained(thot.Ibm4AlignmentModel(peer), 3)
    assert agreement(ours, peer, shards.bitext, sentences) > 0.8
