from functools import partial
from itertools import product

import numpy as np
import pytest
from scipy.special import expit

from isogloss.aligners.links import listed_links
from isogloss.core.simd import WIDTHS, host_width, lanes_of
from isogloss.methods import bicin, biskip, concat, interleave, mono, tandem
from isogloss.methods.skipgram.blocks import BAND_TOKENS
from isogloss.methods.skipgram.cbow import cbow_update
from isogloss.methods.skipgram.gradient import TERMS
from isogloss.methods.skipgram.noise import text_masses
from isogloss.methods.skipgram.operands import FLOATS, PAIRS
from isogloss.methods.skipgram.sampling import Sampler
from isogloss.methods.skipgram.update import Step, Tables, skip_gram
from tests.methods.skipgram import plain
from tests.toy import noise_of, sampled, vocabulary

pytestmark = pytest.mark.slow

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
    texts = rule(pairs)[0]
    noise = noise_of(texts, sampler_of(words), 3, shared, draw_tokens=40)
    return texts, noise.draw_batch(texts, random)


def random_tables(rows, dim, width):
    tables = np.zeros((2, rows, -(-dim // width) * width), np.float32)
    tables[:, :, :dim] = np.random.default_rng(dim).normal(0, 0.4, (2, rows, dim))
    return Tables(*tables)


@pytest.mark.parametrize(("width", "operands"), list(product(WIDTHS, (FLOATS, PAIRS))))
@pytest.mark.parametrize(
    ("rule", "dim", "rate", "shared"),
    [
        (bicin.contexts, 37, 0.02, 16),
        (partial(biskip.contexts, direction="forward"), 1, 0.002, 1),
        (concat.contexts, 83, 0.002, 33),
        (tandem.contexts, 16, 0.002, 7),
    ],
)
def test_kernel_matches_plain_numpy(width, operands, rule, dim, rate, shared):
    texts, batch = random_batch(rule, LENGTHS, 70, dim, shared)
    tables = random_tables(140, dim, width)
    before, expected = np.array(tables), np.array(tables, float)
    step = Step(lanes_of(width), window=3, negative=5, rate=rate, operands=operands)

    skip_gram(batch, tables, step)
    plain.skip_gram(texts, batch.negatives, *expected, step)

    assert np.abs(expected - before).max() > 0.01
    atol = 0.003 * np.abs(expected - before).max() if operands == PAIRS else 1e-4
    np.testing.assert_allclose(tables, expected, atol=atol)
    assert not np.array(tables)[:, :, dim:].any()


@pytest.mark.parametrize("shared", [1, 16, 131])
def test_cbow_matches_plain_numpy(shared):
    texts, batch = random_batch(mono.contexts, LENGTHS, 70, 1, shared)
    tables = random_tables(140, 21, host_width())
    before, expected = np.array(tables), np.array(tables, float)
    step = Step(lanes_of(host_width()), window=4, negative=5, rate=0.03)

    cbow_update([batch], tables, step)
    plain.cbow(texts, batch.negatives, *expected, step)

    assert np.abs(expected - before).max() > 0.01
    np.testing.assert_allclose(tables, expected, atol=1e-4)


def test_mean_step_is_that_of_ordinary_negative_sampling():
    words, window, negative, rate, draws = 6, 3, 4, 1e-4, 1000
    # Words of the short pair have less context than their counts would suggest.
    pairs = [([0, 1, 2, 1, 4], [6, 9, 8, 7, 11]), ([3, 5], [10, 6])]
    tables, random = random_tables(2 * words, 8, host_width()), np.random.default_rng(0)
    inputs, outputs = np.array(tables, float)
    noise = np.arange(words, 0, -1) ** 0.75 / (np.arange(words, 0, -1) ** 0.75).sum()

    # word2vec: each radius is equally likely, and every context word draws its own negatives.
    expected = np.zeros((2, *inputs.shape))
    for pair, radius in product(pairs, range(1, window + 1)):
        for half, place, side, other in np.ndindex(2, len(pair[0]), 2, len(pair[0])):
            if abs(place - other) <= radius and (half, place) != (side, other):
                word, examples = pair[half][place], [(pair[side][other], 1, 1)]
                examples += [(side * words + n, 0, negative * noise[n]) for n in range(words)]
                for row, label, weight in examples:
                    scale = weight / window * (label - expit(inputs[word] @ outputs[row]))
                    expected[0, word] += scale * outputs[row]
                    expected[1, row] += scale * inputs[word]

    (texts,) = interleave.contexts(sampled(*zip(*pairs, strict=True)))
    drawing = noise_of(texts, sampler_of(words), window, 128)
    step, total = Step(lanes_of(host_width()), window, negative, rate), 0
    for _ in range(draws):
        moved = np.array(tables)
        skip_gram(drawing.draw_batch(texts, random), Tables(*moved), step)
        total += moved - np.array([inputs, outputs])
    for found, wanted in zip(total / draws / rate, expected, strict=True):
        assert np.linalg.norm(found - wanted) < 0.02 * np.linalg.norm(wanted)


def test_a_negative_is_read_but_never_written():
    _, batch = random_batch(bicin.contexts, [(9, 12)], 70, seed=0)
    tables = random_tables(140, 16, host_width())
    before = np.array(tables)
    skip_gram(batch, tables, Step(lanes_of(host_width()), window=3, negative=5, rate=0.02))
    words = set(batch.positives.rows)
    assert set(batch.negatives.contexts.rows.ravel()) - words
    for changed in (np.array(tables) != before).any(axis=2):
        assert set(np.flatnonzero(changed)) == words


def test_work_grows_linearly_with_the_length_of_a_text():
    step, words = Step(lanes_of(host_width()), window=5, negative=5, rate=0.01), 50_000

    def cells(length):
        _, batch = random_batch(bicin.contexts, [(length, length)], words, seed=0)
        tables = random_tables(2 * words, 4, host_width())
        before = tables.inputs.copy()
        tally = skip_gram(batch, tables, step)
        assert (tables.inputs != before)[batch.positives.rows].any(axis=1).all()
        return tally[TERMS]

    assert cells(20_000) < 5 * cells(5_000)


@pytest.mark.parametrize("rule", [bicin.contexts, tandem.contexts, concat.contexts])
def test_counted_masses_are_the_sums_of_all_weights(rule):
    texts, _ = random_batch(rule, LENGTHS, 70, seed=0)
    as_centre, as_context = np.zeros((2, 140)), np.zeros(140)
    for text, centres in plain.blocks_of(texts):
        for half, token, word in centres:
            for side, context, weight in plain.contexts_of(texts, text, half, token, 3):
                as_centre[side, word] += weight
                as_context[context] += weight

    masses = text_masses(texts, 3, 140)

    found = np.bincount(masses.centres, masses.as_centre[texts.first.noise], 140)
    np.testing.assert_allclose(found, as_centre[0], rtol=1e-5)
    found = np.bincount(masses.contexts, masses.as_context, 140)
    np.testing.assert_allclose(found, as_context, rtol=1e-5)


def test_texts_without_a_block_change_nothing():
    _, batch = random_batch(bicin.contexts, [(0, 0), (1, 0)], 70, seed=0)
    tables = random_tables(140, 16, host_width())
    before = np.array(tables)
    tally = skip_gram(batch, tables, Step(lanes_of(host_width()), window=3, negative=5, rate=0.02))
    assert not tally.any() and (tables == before).all()
