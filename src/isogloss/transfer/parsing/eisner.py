"""The best projective tree with one root, by Eisner's (1996) algorithm."""

import numpy as np

from isogloss.core.arrays import Floats, Ints
from isogloss.core.jit import kernel


@kernel
def _best_split(left: Floats, right: Floats) -> tuple[float, int]:
    """Find the largest of `left + right`, and its place."""
    top, chosen = left[0] + right[0], 0
    for split in range(1, len(left)):
        if left[split] + right[split] > top:
            top, chosen = left[split] + right[split], split
    return top, chosen


@kernel
def best_tree(scores: Floats) -> Ints:
    """Find each word's head, given `scores[head, dependent]` with the root at 0."""
    size = len(scores)
    # A span [head, end] is complete once `end` can take no more dependents. In an incomplete
    # span, `end` is a dependent of `head`. `by_end` is `complete` transposed, for contiguous reads.
    complete, by_end = np.zeros((size, size), np.float32), np.zeros((size, size), np.float32)
    incomplete = np.zeros((size, size), np.float32)
    last_child, split_point = np.zeros((size, size), np.int64), np.zeros((size, size), np.int64)
    for width in range(1, size - 1):
        for left in range(1, size - width):
            right = left + width
            top, split = _best_split(
                complete[left, left:right], complete[right, left + 1 : right + 1]
            )
            split_point[left, right] = left + split
            incomplete[left, right] = top + scores[left, right]
            incomplete[right, left] = top + scores[right, left]
            for head, end, low in ((left, right, left + 1), (right, left, left)):
                top, split = _best_split(
                    incomplete[head, low : low + width], by_end[end, low : low + width]
                )
                complete[head, end] = by_end[end, head] = top
                last_child[head, end] = low + split

    whole = np.empty(size - 1, np.float32)
    for word in range(1, size):
        whole[word - 1] = complete[word, 1] + complete[word, size - 1]
    root = 1 + _best_split(whole, scores[0, 1:])[1]
    return _read_heads(root, last_child, split_point)


@kernel
def _read_heads(root: int, last_child: Ints, split_point: Ints) -> Ints:
    """Follow the back-pointers down from the root."""
    heads = np.zeros(len(split_point) - 1, np.int32)
    spans = [(root, 1), (root, len(heads))]
    while spans:
        head, end = spans.pop()
        if head != end:
            child = last_child[head, end]
            heads[child - 1] = head
            left, right = min(head, child), max(head, child)
            spans.append((left, split_point[left, right]))
            spans.append((right, split_point[left, right] + 1))
            spans.append((child, end))
    return heads
