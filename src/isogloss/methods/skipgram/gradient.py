"""From a block's scores to the gradient of negative sampling, and the tally of its loss."""

from isogloss.core.simd import Emitter, Matrix, Value

TALLY_SIZE = 5
MISFIT, WEIGHT, TERMS, STEPS, LENGTH = range(TALLY_SIZE)
"""A tally: a lower bound on the weighted loss, the total weight, the terms of the products, the
number of steps, and their total length before clipping."""

_SQUARINGS = 5
_LARGEST_SCORE = 16
"""The sigmoid of any larger one is 1 to the precision of a float."""


def to_gradient(
    emit: Emitter, scores: Matrix, weights: Matrix, by_row: Matrix, by_column: Matrix, tally: Matrix
) -> Value:
    """Turn the scores S into the gradient P - (P + Q)∘σ(S), and return the sum of its squares.

    P are the `weights`, which are set back to zero. The negatives' weights Q are
    `by_row.T @ by_column`, with a term for each half of the text. Rows are worked in whole vectors,
    so both must be zero beyond their ends.
    """
    builder, zero = emit.builder, emit.vector(None)
    misfit, total, squares = (emit.accumulator() for _ in range(3))
    with emit.loop(0, scores.shape[0]) as row:
        factors = [emit.splat(by_row.item(half, row)) for half in range(2)]
        with emit.loop(0, scores.shape[1], emit.width) as column:
            score, pull = (emit.load(matrix.address(row, column)) for matrix in (scores, weights))
            first, second = (emit.load(by_column.address(half, column)) for half in range(2))
            push = emit.multiply_add(factors[0], first, builder.fmul(factors[1], second))
            weight = builder.fadd(pull, push)
            gradient = builder.fsub(pull, builder.fmul(weight, sigmoid(emit, score)))
            emit.store(gradient, scores.address(row, column))
            emit.store(zero, weights.address(row, column))

            is_positive = builder.fcmp_ordered(">", score, zero)
            emit.accumulate(misfit, score, builder.select(is_positive, push, builder.fneg(pull)))
            emit.accumulate(total, weight, emit.vector(1))
            emit.accumulate(squares, gradient, gradient)
    tally.add(MISFIT, emit.total(misfit))
    tally.add(WEIGHT, emit.total(total))
    return emit.total(squares)


def sigmoid(emit: Emitter, score: Value) -> Value:
    """Approximate to 1e-5: exp(x) is exp(x/32) squared 5 times, and that is a short series."""
    builder, one = emit.builder, emit.vector(1)
    x = builder.fmul(emit.clamp(score, _LARGEST_SCORE), emit.vector(-(2.0**-_SQUARINGS)))
    power = emit.vector(1 / 24)
    for coefficient in (1 / 6, 1 / 2, 1, 1):
        power = emit.multiply_add(power, x, emit.vector(coefficient))
    for _ in range(_SQUARINGS):
        power = builder.fmul(power, power)
    return builder.fdiv(one, builder.fadd(one, power))
