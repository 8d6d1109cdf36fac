"""Fits the networks that link groups, and rewrites their file in the package.

They learn from XL-WA's dev pairs, Hansards and the Swedish dev pairs. The network that works with
no encoder also learns from model-labelled links: the other's, on Chinese and German news.
"""

import random
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.numpy
import torch

from benchmarks.gold_links import Gold, hansards, swedish, xl_wa
from benchmarks.harness import WORK, rows_of
from isogloss import Aligner
from isogloss.aligners.encoder import Encoder
from isogloss.aligners.joint import groups
from isogloss.aligners.joint.habits import LEANING
from isogloss.aligners.joint.model import Joint
from isogloss.aligners.settings import GROUPS
from isogloss.core.settings import RunSettings
from isogloss.corpus.encoded import Bitext
from isogloss.corpus.encoding import encode
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from isogloss.projection.tokens import Tokens
from isogloss.run import start_run
from isogloss.text.pipeline import TextPipeline

ENCODERS = "google-bert/bert-base-multilingual-cased", "sentence-transformers/LaBSE"
ENCODED_PAIRS, LABELLED_PAIRS = 300, 1000
HIDDEN, STEPS, BATCH, RATE, DECAY = (96, 48), 4000, 1024, 0.01, 0.5


class Lesson(NamedTuple):
    gold: Gold
    weight: float
    """Of each pair. Only XL-WA links every small word, as users expect."""
    is_unseen: bool = False
    """Whether the aligner is trained without the gold pairs, as one that is loaded was."""


def lessons() -> Iterator[Lesson]:
    """With other text the aligner errs in other places, so the same links teach more."""
    for lang, weight in (("es", 0.4), ("bg", 0.8)):
        yield Lesson(gold := xl_wa(lang), 2.5 * weight)
        yield Lesson(gold, weight, is_unseen=True)
        yield Lesson(enciphered(gold), weight)
        dev, rest = gold.pairs[: len(gold.sure)], gold.pairs[len(gold.sure) :]
        for count in (250, 550):
            sample = random.Random(count).sample(rest, count)
            yield Lesson(gold._replace(pairs=dev + sample), weight)
    yield Lesson(xl_wa("es", "europarl"), 1)
    yield Lesson(hansards(), 0.2)
    yield Lesson(hansards("europarl", "tatoeba"), 0.4)
    yield Lesson(swedish("europarl"), 0.2)
    yield Lesson(enciphered(swedish()), 0.1)


def enciphered(gold: Gold) -> Gold:
    """As if the two languages had no words that look alike."""

    def shifted(word: str) -> str:
        return "".join(chr(ord(own) ^ 4) if own.isalpha() else own for own in word.lower())

    return gold._replace(pairs=[(first, list(map(shifted, own))) for first, own in gold.pairs])


def news(lang: str, text: str) -> Gold:
    """With no links yet."""
    pipelines = TextPipeline.for_language("en"), TextPipeline.for_language(lang)

    def split(row: list[str]) -> tuple:
        return tuple(own.words for own in map(Tokens.of, row, pipelines, (False, False)))

    rows = random.Random(1).sample(rows_of(f"parallel/en-{lang}/wmt21-22.tsv"), LABELLED_PAIRS)
    rows += rows_of(f"parallel/en-{lang}/{text}.tsv")[:30_000]
    return Gold(lang, list(map(split, rows)), *[[set()] * LABELLED_PAIRS] * 2)


def without_marks(gold: Gold) -> Gold:
    """As the aligner sees raw text."""
    kept = [
        [[at for at, word in enumerate(side) if any(map(str.isalnum, word))] for side in pair]
        for pair in gold.pairs
    ]
    pairs = [
        tuple([side[at] for at in places] for side, places in zip(*own, strict=True))
        for own in zip(gold.pairs, kept, strict=True)
    ]
    links = [
        {(rows.index(i), columns.index(j)) for i, j in own if i in rows and j in columns}
        for own, (rows, columns) in zip(gold.sure, kept, strict=False)
    ]
    return Gold(gold.lang, pairs, links, links)


def trained(gold: Gold, is_unseen: bool = False) -> tuple[Joint, Bitext]:
    """The aligner of the text, or of all but its gold pairs, and those in its numbering."""
    langs, size, reading = ("en", gold.lang), len(gold.sure), CorpusSettings()
    aligner = Aligner.train(gold.pairs[size * is_unseen :], langs=langs, threads=1)._trained
    with start_run(RunSettings(threads=1)) as run:
        corpus = encode(open_sources(gold.pairs[:size], langs, reading), reading, run)
        joint, _, bitext = aligner.fitted_to(corpus, run)
    return joint, bitext.taken(np.arange(size))


def cosines(gold: Gold, name: str, count: int = ENCODED_PAIRS) -> np.ndarray:
    """They are kept by language, so an enciphered text gets those of its original."""
    if not (path := WORK / "cosines" / f"{gold.lang}-{Path(name).name}.npy").exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        pairs = gold.pairs[: min(len(gold.sure), count)]
        np.save(path, Encoder(name).cosines(*zip(*pairs, strict=True), 1))
    return np.load(path)


def turned(grid: groups.Grid, swaps: bool, mirrors: bool) -> groups.Grid:
    """As if the two languages had changed places, or both were written backwards."""
    step, rows = -1 if mirrors else 1, np.diff(grid.first_starts)

    def cells(plane: np.ndarray) -> np.ndarray:
        pairs = map(
            np.reshape, np.split(plane, grid.cell_starts[1:-1]), [(own, -1) for own in rows]
        )
        return np.concatenate([(own.T if swaps else own).ravel()[::step] for own in pairs])

    def habits(table: np.ndarray, starts: np.ndarray) -> np.ndarray:
        table = np.vstack([table[start:stop][::step] for start, stop in pairwise(starts)])
        table[:, LEANING] *= step
        return table

    sides = [(grid.first_starts, grid.first_habits), (grid.second_starts, grid.second_habits)]
    sides = sides[:: -1 if swaps else 1]
    # The planes come in twos, one for each direction, and then perhaps one for both.
    order = [min(at ^ swaps, len(grid.planes) - 1) for at in range(len(grid.planes))]
    planes = tuple(cells(grid.planes[at]) for at in order)
    tables = (habits(table, starts) for starts, table in sides)
    return groups.Grid(sides[0][0], sides[1][0], grid.cell_starts, planes, *tables)


def examples(grid: groups.Grid, gold: Gold, weight: float) -> Iterator[tuple[np.ndarray, ...]]:
    """Features, labels and weights. A link that is only possible counts for little."""
    lengths = np.column_stack([np.diff(grid.first_starts), np.diff(grid.second_starts)])
    for swaps, mirrors in product((False, True), repeat=2):
        counts, places, features = groups.features_of(
            turned(grid, swaps, mirrors), range(len(lengths))
        )
        pairs, places = np.repeat(np.arange(len(counts)), counts), places[:, :: -1 if swaps else 1]
        places = lengths[pairs] - 1 - places if mirrors else places
        links = list(zip(pairs.tolist(), map(tuple, places.tolist()), strict=True))
        sure, possible = (
            np.array([own in kind[at] for at, own in links]) for kind in (gold.sure, gold.possible)
        )
        yield features, possible, weight * np.where(possible & ~sure, 0.1, 1)


def fitted(samples: list[tuple[np.ndarray, ...]]) -> list[np.ndarray]:
    features, labels, weights = (
        torch.tensor(np.concatenate(own), dtype=torch.float32) for own in zip(*samples, strict=True)
    )
    torch.manual_seed(1)
    layers = [torch.nn.Linear(*own) for own in pairwise((features.shape[1], *HIDDEN, 1))]
    network = torch.nn.Sequential(*(own for layer in layers for own in (layer, torch.nn.ReLU())))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, STEPS)
    for batch in torch.multinomial(weights, STEPS * BATCH, replacement=True).view(STEPS, BATCH):
        logits = network[:-1](features[batch])[:, 0]
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(logits, labels[batch]).backward()
        optimiser.step()
        schedule.step()
    return [torch.vstack([own.bias, own.weight.T]).detach().half().numpy() for own in layers]


def store(planes: int, samples: list[tuple[np.ndarray, ...]]) -> None:
    others = safetensors.numpy.load(groups.WEIGHTS.read_bytes())
    layers = {f"{planes}.{number}": own for number, own in enumerate(fitted(samples))}
    groups.WEIGHTS.write_bytes(safetensors.numpy.save(others | layers))


def main() -> None:
    torch.set_num_threads(1)
    plain, encoded = [], []
    for gold, weight, is_unseen in lessons():
        aligner, shard = trained(gold, is_unseen)
        plain += examples(aligner.grid(shard), gold, weight)
        for name in ENCODERS:
            grid = aligner.grid(shard.part(slice(0, ENCODED_PAIRS)), cosines(gold, name))
            encoded += examples(grid, gold, weight)
    store(len(grid.planes), encoded)
    for lang, weight in (("es", 0.4), ("bg", 0.8)):
        aligner, shard = trained(gold := without_marks(xl_wa(lang)))
        plain += examples(aligner.grid(shard), gold, weight)
    for gold, weight in ((news("zh", "ted-zhtw"), 0.35), (news("de", "europarl"), 0.1)):
        aligner, shard = trained(gold)
        links = aligner.link(shard, GROUPS, cosines(gold, ENCODERS[-1], LABELLED_PAIRS))
        labels = [set(links.of_pair(own)) for own in range(LABELLED_PAIRS)]
        grid = aligner.grid(shard)
        plain += examples(grid, gold._replace(sure=labels, possible=labels), weight)
    store(len(grid.planes), plain)


if __name__ == "__main__":
    main()
