"""Speed, word translation and sentence pairing, on Tatoeba's sentences from the demo's package."""

import random
import time
from collections.abc import Iterator, Sequence
from importlib import metadata

import numpy as np
from nltk.translate import gale_church
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import isogloss
from benchmarks import gensim_peer
from benchmarks.corpora import words_of
from benchmarks.harness import WORK, report, written
from benchmarks.scoring import beads_in, strict_f1
from isogloss.api.demo import demo_pairs
from isogloss.core.arrays import unit_rows

DICTIONARY = metadata.distribution("hsg").locate_file("assets/cedict_ts.u8")
SAME_SETTINGS = {"dim": 300, "window": 10, "epochs": 5, "threads": 1}
HELD_OUT = 1000
DEFAULT = "the default method"
# The sentences of each side that a bead keeps apart; with 1, its pairs are joined into one.
BEADS = {(1, 1): 80, (2, 1): 7, (1, 2): 7, (1, 0): 3, (0, 1): 3}
Pairs = Sequence[tuple[str, str]]


def _train_timed(pairs: object, **options: object) -> tuple[isogloss.Space, float]:
    started = time.process_time()
    space = isogloss.train(pairs, langs="en,zh", min_count=5, pretokenized=True, **options)
    return space, time.process_time() - started


def translation(pairs: Pairs, held_out: Pairs) -> None:
    """Train beside gensim on the same tokens. Only our times include reading and aligning."""
    tokens, unseen = (
        [[words_of(*side) for side in zip(pair, ("en", "zh"), strict=True)] for pair in some]
        for some in (pairs, held_out)
    )
    tokens = list(filter(all, tokens))
    path = written("quick/pairs.txt", (" ||| ".join(map(" ".join, pair)) for pair in tokens))
    started = time.process_time()
    peer, _ = gensim_peer.train(path, "shuffle", **SAME_SETTINGS)
    peer_seconds = time.process_time() - started
    spaces = {"gensim": (gensim_peer.as_space(peer, path.parent), peer_seconds)}
    for name, options in (
        ("shuffle, gensim's method", {"method": "shuffle", **SAME_SETTINGS}),
        (DEFAULT, {"threads": 1}),
    ):
        # The first run compiles the kernels.
        _train_timed(tokens[:3000], **options | {"epochs": 1})
        spaces[name] = _train_timed(tokens, **options)
    for name, (space, seconds) in spaces.items():
        report(f"{name}: CPU seconds", seconds)
        report("  times as fast as gensim", peer_seconds / seconds)
        score = isogloss.evaluate("dictionary", space, DICTIONARY, source="en", target="zh")
        report("  word translation, MRR", score.score, beside=f"{score.scored:,} CC-CEDICT words")
        first, second = (
            unit_rows(space.encode(side, lang, sentences=name == DEFAULT))
            for side, lang in zip(zip(*unseen, strict=True), ("en", "zh"), strict=True)
        )
        are_right = (first @ second.T).argmax(axis=1) == range(len(unseen))
        report("  unseen sentences that find their translation", are_right.mean())


def _documents(pairs: Pairs) -> tuple[tuple[list[str], list[str]], set[tuple]]:
    """Make two documents with some sentences joined and some missing, and their true beads."""
    draw, left, sides, beads = random.Random(1), list(pairs), ([], []), set()
    while len(left) > 1:
        (shape,) = draw.choices(list(BEADS), list(BEADS.values()))
        taken = zip(*(left.pop() for _ in range(max(shape))), strict=True)
        numbers = []
        for side, count, texts in zip(sides, shape, taken, strict=True):
            numbers.append(tuple(range(len(side), len(side) + count)))
            side += [" ".join(texts)] if count == 1 else texts[:count]
        beads.add(("text", *numbers))
    return sides, beads


def _by_length(first: list[str], second: list[str]) -> Iterator[tuple]:
    """Pair by Gale and Church's method, with the English lengths scaled to the Chinese."""
    scale = sum(map(len, second)) / sum(map(len, first))
    links = gale_church.align_blocks(
        [len(sentence) * scale for sentence in first], list(map(len, second))
    )
    rows, columns, size = *np.transpose(links), len(first) + len(second)
    graph = coo_array((rows + 1, (rows, len(first) + columns)), (size, size))
    _, beads = connected_components(graph)
    for bead in set(beads):
        yield (
            "text",
            *(tuple(np.flatnonzero(side == bead)) for side in np.split(beads, [len(first)])),
        )


def pairing(pairs: Pairs) -> None:
    sides, gold = _documents(pairs)
    files = written("quick/en/text.txt", sides[0]), written("quick/zh/text.txt", sides[1])
    isogloss.pair(*files, langs="en,zh", presplit=True, beads=(folder := WORK / "quick/beads"))
    ours, peer = (strict_f1(found, gold) for found in (beads_in(folder), set(_by_length(*sides))))
    report("sentence pairing with no model, F1", ours, beside=f"NLTK's Gale-Church: {peer:.3f}")


def main() -> None:
    # Each sentence occurs once, so that no held-out one is trained on.
    pairs = list({zh: (en, zh) for en, zh in dict(demo_pairs()).items()}.values())
    random.Random(1).shuffle(pairs)
    translation(pairs[HELD_OUT:], pairs[:HELD_OUT])
    pairing(pairs[:HELD_OUT])
