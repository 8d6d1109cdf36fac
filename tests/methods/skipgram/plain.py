"""The kernel's arithmetic written plainly, one token and one context at a time."""

import numpy as np
from scipy.special import expit

from isogloss.methods.skipgram.update import MAX_STEP

INPUTS, OUTPUTS = range(2)


def window_weight(distance, window):
    return min(max((window + 1 - abs(distance)) / window, 0), 1)


def contexts_of(positives, text, half, token, window):
    """(side, row, weight) for every context of one token."""
    side = positives.sides[half]
    windows = [(half, token - side.starts[text], 1, True)] + [
        (1 - half, float(side.centres[at]), float(side.shares[at]), positives.skips_centre)
        for at in range(side.window_starts[token], side.window_starts[token + 1])
    ]
    for target, centre, share, skips_centre in windows:
        rows, starts = positives.sides[target][:2]
        for place, row in enumerate(rows[starts[text] : starts[text + 1]]):
            weight = share * window_weight(place - centre, window)
            if weight and not (skips_centre and place == centre):
                yield target, row, weight
    facing = positives.sides[1 - half]
    for at in range(side.window_starts[token], side.window_starts[token + 1]):
        if side.peaks[at]:
            yield 1 - half, facing.rows[facing.starts[text] + int(side.centres[at])], side.peaks[at]


def blocks_of(positives):
    """For each block, its text and its (side, token) centres."""
    for text, bands in enumerate(positives.bands):
        for band in range(bands):
            centres = []
            for half, side in enumerate(positives.sides):
                tokens = range(side.starts[text], side.starts[text + 1])
                in_band = tokens[len(tokens) * band // bands : len(tokens) * (band + 1) // bands]
                centres += [(half, token) for token in in_band]
            yield text, centres


def add_clipped(table, steps):
    for (*_, row), step in steps.items():
        table[row] += step * min(1, MAX_STEP / max(np.linalg.norm(step), 1e-30))


def gradient(vector, output, label, weight, rate):
    return rate * weight * (label - expit(vector @ output))


def weighted_pairs(batch, block, text, tokens, step):
    """(centre, context, label, weight, tables that move) for all that one block learns from."""
    positives, negatives = batch
    drawn = np.split(negatives.contexts[block], [negatives.split])
    for half, token in tokens:
        word = positives.sides[half].rows[token]
        for side, context, weight in contexts_of(positives, text, half, token, step.window):
            yield word, context, 1, weight, (INPUTS, OUTPUTS)
            weight *= step.negative
            for row in drawn[side]:
                yield word, row, 0, weight / len(drawn[side]), (INPUTS,)
            shares = negatives.shares[block, side] * negatives.odds[context]
            for row, share in zip(negatives.centres[block], shares, strict=True):
                yield row, context, 0, weight * share, (OUTPUTS,)


def skip_gram(batch, inputs, outputs, step):
    tables = inputs, outputs
    for block, (text, tokens) in enumerate(blocks_of(batch.positives)):
        gradients = np.zeros((2, len(inputs), len(inputs)))
        for word, context, label, weight, moved in weighted_pairs(batch, block, text, tokens, step):
            gradients[moved, word, context] += weight * (
                label - expit(inputs[word] @ outputs[context])
            )
        matrices = gradients[INPUTS], gradients[OUTPUTS].T
        for moved in (OUTPUTS, INPUTS) if block % 2 else (INPUTS, OUTPUTS):
            steps = step.rate * matrices[moved] @ tables[1 - moved]
            add_clipped(
                tables[moved], {(row,): step_of_row for row, step_of_row in enumerate(steps)}
            )


def cbow(batch, inputs, outputs, step):
    positives, negatives = batch.positives, batch.negatives.contexts
    side = positives.sides[0]
    for block, (text, centres) in enumerate(blocks_of(positives)):
        input_steps, output_steps = {}, {}
        for _, token in centres:
            _, rows, weights = zip(
                *contexts_of(positives, text, 0, token, step.window), strict=True
            )
            mean, mean_step = np.average(inputs[list(rows)], axis=0, weights=weights), 0
            share = step.negative / negatives.shape[1]
            examples = [((0, token, side.rows[token]), 1, 1)]
            examples += [((1, *drawn), 0, share) for drawn in enumerate(negatives[block])]
            for key, label, weight in examples:
                scale = gradient(mean, outputs[key[-1]], label, weight, step.rate)
                mean_step += scale * outputs[key[-1]]
                output_steps[key] = output_steps.get(key, 0) + scale * mean
            for row, weight in zip(rows, weights, strict=True):
                input_steps[row,] = input_steps.get((row,), 0) + weight * mean_step
        add_clipped(inputs, input_steps)
        add_clipped(outputs, output_steps)
