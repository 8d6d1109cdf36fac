from functools import partial

import numpy as np
import pytest
from scipy.special import expit

from isogloss.aligners.links import listed_links
from isogloss.core.simd import WIDTHS, host_width, lanes_of
from isogloss.methods import bicin, biskip, concat, interleave, mono, tandem
from isogloss.methods.skipgram.blocks import BAND_TOKENS, batch_of
from isogloss.methods.skipgram.cbow import cbow_update
from isogloss.methods.skipgram.sampling import Sampler
from isogloss.methods.skipgram.update import CELLS, Step, Tables, sigmoid, skip_gram
from tests.methods.skipgram import plain
from tests.toy import sampled, vocabulary

LENGTHS = [(1, 1), (7, 3), (0, 0), (0, 1), (4, 0), (13, 19), (BAND_TOKENS + 9, 61), (2, 5)]


def sampler_of(words):
    return Sampler({lang: vocabulary(lang, map_words(words)) for lang in ("en", "zh")}, 0)


def map_words(count):
    return [f"w{number}" for number in range(count)]


def random_batch(rule, lengths, words, seed, shared=16):
    random = np.random.default_rng(seed)
    first = [random.integers(words, size=m).tolist() for m, _ in lengths]
    second = [random.integers(words, 2 * words, size=n).tolist() for _, n in lengths]
    links = [
        [(random.integers(m), random.integers(n)) for _ in range(min(m, n))] for m, n in lengths
    ]
    pairs = sampled(first, second, listed_links(links), dropped=(3, words + 5))
    return batch_of(rule(pairs)[0], sampler_of(words), random, shared)


def random_tables(rows, dim, width):
    tables = np.zeros((2, rows, -(-dim // width) * width), np.float32)
    tables[:, :, :dim] = np.random.default_rng(dim).normal(0, 0.4, (2, rows, dim))
    return Tables(*tables)


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize(
    ("rule", "dim", "rate", "shared"),
    [
        (bicin.contexts, 37, 0.02, 16),
        (partial(biskip.contexts, direction="forward"), 1, 0.002, 1),
        (concat.contexts, 83, 0.002, 128),
        (tandem.contexts, 16, 0.002, 7),
    ],
)
def test_kernel_matches_plain_numpy(width, rule, dim, rate, shared):
    batch, tables = random_batch(rule, LENGTHS, 70, dim, shared), random_tables(140, dim, width)
    before, expected = np.array(tables), np.array(tables, float)
    step = Step(lanes_of(width), window=3, negative=5, rate=rate)

    skip_gram(batch, tables, step)
    plain.skip_gram(batch, *expected, step)

    assert np.abs(expected - before).max() > 0.01
    np.testing.assert_allclose(tables, expected, atol=1e-4)
    assert not np.array(tables)[:, :, dim:].any()


@pytest.mark.parametrize("shared", [1, 16, 131])
def test_cbow_matches_plain_numpy(shared):
    batch = random_batch(mono.contexts, LENGTHS, 70, 1, shared)
    tables = random_tables(140, 21, host_width())
    before, expected = np.array(tables), np.array(tables, float)
    step = Step(lanes_of(host_width()), window=4, negative=5, rate=0.03)

    cbow_update([batch], tables, step)
    plain.cbow(batch, *expected, step)

    assert np.abs(expected - before).max() > 0.01
    np.testing.assert_allclose(tables, expected, atol=1e-4)


def test_mean_step_is_that_of_ordinary_negative_sampling():
    words, window, negative, rate, draws = 6, 3, 4, 1e-3, 3000
    pair, sampler = ([0, 1, 2, 1, 4], [6, 9, 8, 7, 11]), sampler_of(words)
    tables, random = random_tables(2 * words, 8, host_width()), np.random.default_rng(0)
    inputs, outputs = np.array(tables, float)
    noise = np.arange(words, 0, -1) ** 0.75 / (np.arange(words, 0, -1) ** 0.75).sum()

    # word2vec: each radius is equally likely, and every context word draws its own negatives.
    expected = np.zeros((2, *inputs.shape))
    for radius in range(1, window + 1):
        for own, place, side, other in np.ndindex(2, 5, 2, 5):
            if abs(place - other) <= radius and (own, place) != (side, other):
                word, examples = pair[own][place], [(pair[side][other], 1, 1)]
                examples += [(side * words + n, 0, negative * noise[n]) for n in range(words)]
                for row, label, weight in examples:
                    scale = weight / window * (label - expit(inputs[word] @ outputs[row]))
                    expected[0, word] += scale * outputs[row]
                    expected[1, row] += scale * inputs[word]

    (texts,) = interleave.contexts(sampled([pair[0]], [pair[1]]))
    step, total = Step(lanes_of(host_width()), window, negative, rate), 0
    for _ in range(draws):
        moved = np.array(tables)
        skip_gram(batch_of(texts, sampler, random, 16), Tables(*moved), step)
        total += moved - np.array([inputs, outputs])
    error = np.linalg.norm(total / draws / rate - expected) / np.linalg.norm(expected)
    assert error < 0.02


def test_work_grows_linearly_with_the_length_of_a_text():
    step, words = Step(lanes_of(host_width()), window=5, negative=5, rate=0.01), 50_000

    def cells(length):
        batch = random_batch(bicin.contexts, [(length, length)], words, seed=0)
        tables = random_tables(2 * words, 4, host_width())
        before = tables.inputs.copy()
        tally = skip_gram(batch, tables, step)
        assert all((tables.inputs != before)[side.rows].any(axis=1).all() for side in batch.sides)
        return tally[CELLS]

    assert cells(20_000) < 5 * cells(5_000)


def test_sigmoid_is_close_everywhere():
    scores = np.linspace(-40, 40, 801, dtype=np.float32)
    np.testing.assert_allclose([sigmoid(score) for score in scores], expit(scores), atol=1e-5)
