"""The kernel's arithmetic written plainly, one token and one context at a time."""

import math

import numpy as np
from scipy.special import expit

from isogloss.methods.skipgram.blocks import BAND_TOKENS
from isogloss.methods.skipgram.rows import MAX_STEP

INPUTS, OUTPUTS = range(2)


def window_weight(distance, window):
    return min(max((window + 1 - abs(distance)) / window, 0), 1)


def contexts_of(texts, text, half, token, window):
    """(side, row, weight) for every context of one token."""
    halves = texts.first, texts.second
    sentences, across = halves[half].sentences, halves[half].windows
    ats = range(across.starts[token], across.starts[token + 1])
    windows = [(half, token - sentences.starts[text], 1, True)] + [
        (1 - half, float(across.centres[at]), float(across.shares[at]), texts.skips_centre)
        for at in ats
    ]
    for target, centre, share, skips_centre in windows:
        for place, row in enumerate(halves[target].sentences.sentence(text)):
            weight = share * window_weight(place - centre, window)
            if weight and not (skips_centre and place == centre):
                yield target, row, weight
    facing = halves[1 - half].sentences.sentence(text)
    for at in ats:
        if across.peaks[at]:
            yield 1 - half, facing[int(across.centres[at])], across.peaks[at]


def blocks_of(texts):
    """For each block, its text and its (side, token, row) centres."""
    sides = texts.first.sentences, texts.second.sentences
    for text, length in enumerate(sides[0].lengths() + sides[1].lengths()):
        bands = math.ceil(length / BAND_TOKENS) if length > 1 else 0
        for band in range(bands):
            centres = []
            for half, side in enumerate(sides):
                tokens = range(side.starts[text], side.starts[text + 1])
                in_band = tokens[len(tokens) * band // bands : len(tokens) * (band + 1) // bands]
                centres += [(half, token, side.tokens[token]) for token in in_band]
            yield text, centres


def add_clipped(table, steps):
    for (*_, row), step in steps.items():
        table[row] += step * min(1, MAX_STEP / max(np.linalg.norm(step), 1e-30))


def gradient(vector, output, label, weight, rate):
    return rate * weight * (label - expit(vector @ output))


def weighted_pairs(texts, negatives, draw, text, tokens, step):
    """(centre, context, weight, the table whose row is a negative) for all that a block learns."""
    for half, token, word in tokens:
        for side, context, weight in contexts_of(texts, text, half, token, step.window):
            yield word, context, weight, None
            weight *= step.negative
            rows, shares = negatives.contexts.rows[draw], negatives.contexts.shares[draw, side]
            for row, share in zip(rows, shares, strict=True):
                yield word, row, weight * share, OUTPUTS
            rows, shares = negatives.centres.rows[draw], negatives.centres.shares[draw, side]
            for row, share in zip(rows, shares * negatives.odds[context], strict=True):
                yield row, context, weight * share, INPUTS


def skip_gram(texts, negatives, inputs, outputs, step):
    """The vectors of negatives are those that the first block of their draw saw."""
    tables, pushers = (inputs, outputs), [None, None]
    for block, (text, tokens) in enumerate(blocks_of(texts)):
        draw = negatives.draws[block]
        is_new = block == 0 or draw != negatives.draws[block - 1]
        if is_new:
            scored = np.array(tables)
        pulls, pushes = np.zeros((2, 2, len(inputs), len(inputs)))
        for *rows, weight, negative in weighted_pairs(texts, negatives, draw, text, tokens, step):
            vectors = [(scored if at == negative else tables)[at][rows[at]] for at in range(2)]
            size = gradient(*vectors, negative is None, weight, step.rate)
            for moved in {INPUTS, OUTPUTS} - {negative}:
                (pulls if negative is None else pushes)[moved, rows[moved], rows[1 - moved]] += size
        for moved in (OUTPUTS, INPUTS) if block % 2 else (INPUTS, OUTPUTS):
            if is_new:
                pushers[moved] = tables[1 - moved].copy()
            steps = pulls[moved] @ tables[1 - moved] + pushes[moved] @ pushers[moved]
            add_clipped(
                tables[moved], {(row,): step_of_row for row, step_of_row in enumerate(steps)}
            )


def cbow(texts, negatives, inputs, outputs, step):
    for block, (text, centres) in enumerate(blocks_of(texts)):
        drawn_rows = negatives.contexts.rows[negatives.draws[block]]
        input_steps, output_steps = {}, {}
        for _, token, word in centres:
            _, rows, weights = zip(*contexts_of(texts, text, 0, token, step.window), strict=True)
            mean, mean_step = np.average(inputs[list(rows)], axis=0, weights=weights), 0
            share = step.negative / len(drawn_rows)
            examples = [((0, token, word), 1, 1)]
            examples += [((1, *drawn), 0, share) for drawn in enumerate(drawn_rows)]
            for key, label, weight in examples:
                scale = gradient(mean, outputs[key[-1]], label, weight, step.rate)
                mean_step += scale * outputs[key[-1]]
                output_steps[key] = output_steps.get(key, 0) + scale * mean
            for row, weight in zip(rows, weights, strict=True):
                input_steps[row,] = input_steps.get((row,), 0) + weight * mean_step
        add_clipped(inputs, input_steps)
        add_clipped(outputs, output_steps)
