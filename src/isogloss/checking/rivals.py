"""Pairs that repeat another, or that translate its source otherwise."""

import hashlib

import numpy as np

from isogloss.core.arrays import Bools, Floats, Ints


def digest_of(text: str) -> int:
    """Of a text, whatever its spaces."""
    joined = " ".join(text.split()).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(joined, digest_size=8).digest(), signed=True)


def _leaders(keys: Ints, are_pairs: Bools, order: Ints) -> Ints:
    """For each row, the first in `order` with its keys. A row that is no pair leads itself."""
    leaders, order = np.arange(len(keys)), order[are_pairs[order]]
    _, firsts, groups = np.unique(keys[order], return_index=True, return_inverse=True, axis=0)
    leaders[order] = order[firsts[groups.ravel()]]
    return leaders


def originals(digests: Ints, are_pairs: Bools) -> Ints:
    """The first row that has the same two texts as each."""
    return _leaders(digests, are_pairs, np.arange(len(digests)))


def best_of_source(digests: Ints, are_pairs: Bools, chances: Floats) -> Ints:
    """The likeliest row that has the same first side as each."""
    return _leaders(digests[:, 0], are_pairs, np.argsort(-chances, kind="stable"))
