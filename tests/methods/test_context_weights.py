"""Each method's weights, as the kernel lays them out, against Yen et al. (2019), 3.4 and 3.5."""

from functools import partial

import numpy as np
import pytest

from isogloss.aligners.links import listed_links
from isogloss.methods import bicin, biskip, concat, interleave, mono, shuffle
from isogloss.methods.skipgram.layout import SIZE, empty_layout, restart, weigh_windows
from isogloss.methods.skipgram.sampling import Sampler
from tests.toy import noise_of, sampled, vocabulary

# One pair of six English and three Chinese words, each a row of its own.
ENGLISH, CHINESE = "abcdef", "XYZ"
NAMES = ENGLISH + CHINESE
SAMPLER = Sampler({"en": vocabulary("en", ENGLISH), "zh": vocabulary("zh", CHINESE)}, 0)
NEGATIVE, SHARED_NEGATIVES = 4, 16


def blocks(rule, window, links="", dropped="", seed=0):
    positions = [(ENGLISH.index(link[0]), CHINESE.index(link[1])) for link in links.split()]
    dropped_rows = [NAMES.index(word) for word in dropped]
    pairs = sampled([range(6)], [range(6, 9)], listed_links([positions]), dropped_rows, seed)
    for texts in rule(pairs):
        batch = noise_of(texts, SAMPLER, window, SHARED_NEGATIVES).draw_batch(texts, pairs.random)
        size = len(NAMES)
        centres, contexts, matrix = layout = empty_layout(size, SHARED_NEGATIVES + size, size)
        restart(contexts, batch.negatives.contexts, 0, NEGATIVE, True)
        weigh_windows(batch.positives, batch.positives.rows, 0, window, layout)
        names = [NAMES[row] for row in contexts.rows[: contexts.marks[SIZE]]]
        for place, row in enumerate(centres.rows[: centres.marks[SIZE]]):
            values = matrix[place] - centres.masses[:, place] @ contexts.shares
            yield NAMES[row], list(zip(names, values.tolist(), strict=False))


def weights(*arguments, **options):
    return {
        centre: {word: round(weight, 4) for word, weight in row if weight > 0}
        for centre, row in blocks(*arguments, **options)
    }


def ones(words):
    return dict.fromkeys(words, 1)


def test_mono_stays_in_its_sentence_and_weighs_by_distance():
    found = weights(mono.contexts, window=4)
    assert found["a"] == {"b": 1, "c": 0.75, "d": 0.5, "e": 0.25}
    assert found["Y"] == ones("XZ")


def test_concat_windows_cross_the_join():
    assert weights(concat.contexts, window=2)["f"] == {"d": 0.5, "e": 1, "X": 1, "Y": 0.5}
    found = weights(concat.reversed_contexts, window=2)
    assert found["a"] == {"Y": 0.5, "Z": 1, "b": 1, "c": 0.5}
    assert found["f"] == {"d": 0.5, "e": 1}


def test_shuffle_makes_any_two_words_neighbours_equally_often():
    runs = [weights(shuffle.contexts, window=1, seed=seed) for seed in range(400)]
    assert all(sorted(map(len, run.values())) == [1, 1] + [2] * 7 for run in runs)
    for word in NAMES[1:]:
        assert np.mean([word in run["a"] for run in runs]) == pytest.approx(2 / 9, abs=0.07)


def test_interleaving_centres_on_i_over_k():
    found = weights(interleave.contexts, window=1)
    # k is 2: the second and sixth English words face the first and third Chinese words.
    assert found["b"] == ones("ac" + "XY")
    assert found["f"] == ones("e" + "YZ")
    assert found["c"] == ones("bd" + "XY") | {"Z": 0.5}
    # From the shorter side the centre is i × k.
    assert found["Y"] == ones("XZ" + "cde")


def test_bicin_follows_links_and_interleaves_the_rest():
    found = weights(bicin.contexts, window=1, links="bZ")
    interleaved = weights(interleave.contexts, window=1)
    assert found == interleaved | {"b": ones("ac" + "YZ"), "Z": ones("Y" + "abc")}


def test_a_word_with_two_links_shares_one_window():
    found = weights(bicin.contexts, window=1, links="aY cY")
    assert found["Y"] == ones("XZ") | {"a": 0.5, "b": 1, "c": 0.5, "d": 0.5}


def test_a_link_to_a_subsampled_word_keeps_its_place():
    found = weights(bicin.contexts, window=1, links="cX", dropped="c")
    assert found["X"] == ones("Y" + "bd") | {"a": 0.5, "e": 0.5}
    assert "c" not in found


def test_biskip_leaves_out_the_linked_word_and_borrows_on_the_source_side():
    found = weights(partial(biskip.contexts, direction="forward"), window=1, links="aX cZ")
    assert found["a"] == ones("b" + "Y")
    assert found["b"] == ones("ac" + "XZ"), "between two links: their mean, Y"
    assert found["d"] == ones("ce" + "Y"), "beside one link: that link, Z"
    assert found["e"] == ones("df"), "no neighbour has a link"
    assert found["Y"] == ones("XZ" + "ac"), "the borrowed link trains both ways"


def test_biskip_in_reverse_borrows_for_the_second_language():
    found = weights(partial(biskip.contexts, direction="reverse"), window=1, links="aX fZ")
    assert found["Y"] == ones("XZ" + "bd"), "the floored mean of a and f is c"
    assert found["b"] == ones("ac")


def test_links_are_not_borrowed_from_another_sentence():
    unaligned, targets = biskip.neighbour_links(np.array([0, 2, 4]), np.array([1]), np.array([5]))
    assert (unaligned.tolist(), targets.tolist()) == ([0], [5])


def test_negatives_come_from_the_predicted_language_in_proportion_to_its_weight():
    for _, row in blocks(interleave.contexts, window=2):
        for language in (ENGLISH, CHINESE):
            weights = np.array([weight for word, weight in row if word in language])
            assert (weights < 0).sum() == SHARED_NEGATIVES / 2
            assert -weights[weights < 0].sum() == pytest.approx(
                NEGATIVE * weights[weights > 0].sum()
            )


@pytest.mark.parametrize("rule", [concat.contexts, shuffle.contexts])
def test_merged_sentences_draw_negatives_from_both_languages(rule):
    rows = (row for seed in range(20) for _, row in blocks(rule, window=1, seed=seed))
    assert {word for row in rows for word, weight in row if weight < 0} == set(NAMES)
