"""Generates a corpus of any size from the Chinese one, with a vocabulary that keeps growing."""

from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.corpora import corpus
from benchmarks.harness import WORK

PAIR_TOKENS = 50
RARE = 20
"""Words seen fewer times take new spellings as the text is repeated."""


def _pairs() -> list[list[list[str]]]:
    """Join real pairs, and cut them in proportion to PAIR_TOKENS tokens each."""
    pairs, first, second = [], [], []
    for line in corpus("zh").read_text("utf-8").splitlines():
        for side, text in zip((first, second), line.split(" ||| "), strict=True):
            side += text.split()
        while (total := len(first) + len(second)) >= PAIR_TOKENS:
            cut = min(max(round(len(first) * PAIR_TOKENS / total), 1), PAIR_TOKENS - 1, len(first))
            pairs.append([first[:cut], second[: PAIR_TOKENS - cut]])
            del first[:cut], second[: PAIR_TOKENS - cut]
    return pairs


def large_corpus(size: int) -> Path:
    """Write `size` pairs, by repeating the real ones.

    After n passes, a rare word has had √n spellings: Heaps's law with an exponent of 0.5.
    Each pass also swaps a tenth of the tokens for others, so that new word pairs keep coming.
    """
    if (path := WORK / "scale" / f"pairs-{size}.txt").exists():
        return path
    pairs, random = _pairs(), np.random.default_rng(1)
    counts = Counter(word for pair in pairs for side in pair for word in side)
    sides = [np.array([word for pair in pairs for word in pair[side]], object) for side in (0, 1)]
    lengths = [np.cumsum([len(pair[side]) for pair in pairs])[:-1] for side in (0, 1)]
    rare = [np.array([counts[word] < RARE for word in side]) for side in sides]
    path.parent.mkdir(parents=True, exist_ok=True)
    with (draft := path.with_suffix(".part")).open("w", encoding="utf-8") as file:
        for number, start in enumerate(range(0, size, len(pairs)), 1):
            ending, columns = "_" * (int(number**0.5) - 1), []
            for words, is_rare, cuts in zip(sides, rare, lengths, strict=True):
                words = np.where(is_rare, words + ending, words)
                swapped = np.flatnonzero(random.random(len(words)) < 0.1)
                words[swapped] = words[random.permutation(swapped)]
                columns.append(map(" ".join, np.split(words, cuts)[: size - start]))
            file.writelines(f"{a} ||| {b}\n" for a, b in zip(*columns, strict=True))
    return draft.rename(path)
