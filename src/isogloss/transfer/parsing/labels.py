"""Labelling a tree's arcs: the tagger's perceptron, with each arc as a sequence of length 1."""

import numpy as np

from isogloss.core.arrays import Ints, owners_of
from isogloss.transfer.parsing.arcs import EDGE_TAG, ROOT_TAG, TAG_COUNT, Graphs, arc_vectors
from isogloss.transfer.tagging.perceptron import NO_FEATURE, Sequences
from isogloss.transfer.treebanks.vectors import WordVectors

ROOT_LABEL = "root"

_CHILDREN = 5
"""So many distinct tags of a word's dependents are seen."""
_LONGEST_ARC = 5
"""Longer arcs count as this long."""
# The template of each column of contexts: a word's dependents share one, and so do its siblings.
_TEMPLATES = np.repeat(np.arange(9), [1] * 7 + [_CHILDREN] * 2)
FEATURE_COUNT = (int(_TEMPLATES[-1]) + 1) * TAG_COUNT**3


def arc_items(graphs: Graphs, heads: Ints, label_count: int) -> Sequences:
    """Make an item of each arc. A feature joins the tags of its ends with one more fact."""
    words, tags, starts = np.arange(len(heads)), graphs.tags, graphs.starts
    attached = heads > 0
    parents = np.where(attached, starts[owners_of(starts)] + heads - 1, words)
    head_tags = np.where(attached, tags[parents], ROOT_TAG)
    before, after = np.roll(tags, 1), np.roll(tags, -1)
    before[starts[:-1]] = after[starts[1:] - 1] = EDGE_TAG
    children = _children_tags(tags[attached], parents[attached], len(words))
    contexts = np.column_stack(
        [
            np.zeros_like(words),
            words < parents,
            np.clip(words - parents, -_LONGEST_ARC, _LONGEST_ARC) + _LONGEST_ARC,
            before,
            after,
            head_tags[parents],
            (children >= 0).sum(axis=1),
            children,
            children[parents],
        ]
    )
    ends = (head_tags * TAG_COUNT + tags) * TAG_COUNT
    offsets = _TEMPLATES * TAG_COUNT**3
    features = np.where(contexts >= 0, offsets + ends[:, None] + contexts, NO_FEATURE)
    # Label 0 is the root's, and no other arc may have it.
    allowed = (np.arange(label_count) > 0) == attached[:, None]
    vectors = WordVectors(arc_vectors(graphs, heads), words.astype(np.int32))
    return Sequences(np.arange(len(words) + 1), features.astype(np.int32), vectors, allowed)


def _children_tags(tags: Ints, parents: Ints, word_count: int) -> Ints:
    """List the first few distinct tags of each word's dependents, padded with -1."""
    present = np.zeros((word_count, TAG_COUNT), bool)
    present[parents, tags] = True
    order = np.argsort(~present, axis=1, kind="stable")[:, :_CHILDREN]
    return np.where(np.take_along_axis(present, order, axis=1), order, -1)
