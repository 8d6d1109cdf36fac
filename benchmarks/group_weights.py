"""Fits the networks that link groups, and writes the next version of their file in the package.

Raise `CURRENT_VERSION` to use it. Version 1 must stay, since it serves the aligners of format 2.

They learn from XL-WA's dev pairs, Hansards and the Swedish dev pairs. The network that works with
no encoder also learns from model-labelled links: the other's, on Chinese and German news.
"""

import dataclasses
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
from isogloss.aligners.joint.groups import Candidates, CellInputs
from isogloss.aligners.joint.model import Joint
from isogloss.aligners.joint.network import CURRENT_VERSION, GroupNetworks, Thresholds, weights_path
from isogloss.aligners.joint.word_features import ATTACHMENT_COLUMN
from isogloss.aligners.settings import GROUPS
from isogloss.core.settings import RunSettings
from isogloss.corpus.encoded import Bitext
from isogloss.corpus.encoding import encode
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import open_sources
from isogloss.projection.tokens import TokenizedText
from isogloss.run import start_run
from isogloss.text.pipeline import TextPipeline

ENCODERS = "google-bert/bert-base-multilingual-cased", "sentence-transformers/LaBSE"
ENCODED_PAIRS = 300
LABELLED_PAIRS = 1000
HIDDEN_UNITS = 96, 48
STEPS = 4000
BATCH = 1024
LEARNING_RATE = 0.01
WEIGHT_DECAY = 0.5
THRESHOLDS = Thresholds(
    candidate=0.03, anchor=0.25, free=0.9, likely=0.42, possible=0.03, certain=0.95
)
PROVENANCE = {
    "script": "python -m benchmarks.group_weights",
    "data": "Gold links of XL-WA's Spanish and Bulgarian development sets, of the Canadian "
    "Hansards and of a Swedish development set; links on Chinese and German news, "
    "model-labelled with LaBSE.",
    "licence": "XL-WA is under CC BY-NC-SA 4.0.",
}


class TrainingSet(NamedTuple):
    gold: Gold
    weight: float
    """Of each pair. Only XL-WA links every small word, as users expect."""
    is_unseen: bool = False
    """Whether the aligner is trained without the gold pairs, as one that is loaded was."""


def training_sets() -> Iterator[TrainingSet]:
    """With other text the aligner errs in other places, so the same links give new examples."""
    for lang, weight in (("es", 0.4), ("bg", 0.8)):
        yield TrainingSet(gold := xl_wa(lang), 2.5 * weight)
        yield TrainingSet(gold, weight, is_unseen=True)
        yield TrainingSet(enciphered(gold), weight)
        dev, rest = gold.pairs[: len(gold.sure)], gold.pairs[len(gold.sure) :]
        for count in (250, 550):
            sample = random.Random(count).sample(rest, count)
            yield TrainingSet(gold._replace(pairs=dev + sample), weight)
    yield TrainingSet(xl_wa("es", "europarl"), 1)
    yield TrainingSet(hansards(), 0.2)
    yield TrainingSet(hansards("europarl", "tatoeba"), 0.4)
    yield TrainingSet(swedish("europarl"), 0.2)
    yield TrainingSet(enciphered(swedish()), 0.1)


def enciphered(gold: Gold) -> Gold:
    """Change the second side's letters, so that no words look alike."""

    def shifted(word: str) -> str:
        return "".join(chr(ord(char) ^ 4) if char.isalpha() else char for char in word.lower())

    return gold._replace(
        pairs=[(first, list(map(shifted, second))) for first, second in gold.pairs]
    )


def news(lang: str, text: str) -> Gold:
    """Sample news pairs, with no links yet, and add other text for the aligner to learn from."""
    pipelines = TextPipeline.for_language("en"), TextPipeline.for_language(lang)

    def split(row: list[str]) -> tuple:
        return tuple(side.words for side in map(TokenizedText.of, row, pipelines, (False, False)))

    rows = random.Random(1).sample(rows_of(f"parallel/en-{lang}/wmt21-22.tsv"), LABELLED_PAIRS)
    rows += rows_of(f"parallel/en-{lang}/{text}.tsv")[:30_000]
    return Gold(lang, list(map(split, rows)), *[[set()] * LABELLED_PAIRS] * 2)


def without_marks(gold: Gold) -> Gold:
    """Leave out punctuation, as the aligner does in raw text."""
    kept = [
        [[at for at, word in enumerate(side) if any(map(str.isalnum, word))] for side in pair]
        for pair in gold.pairs
    ]
    pairs = [
        tuple([side[at] for at in places] for side, places in zip(pair, positions, strict=True))
        for pair, positions in zip(gold.pairs, kept, strict=True)
    ]
    links = [
        {(rows.index(i), columns.index(j)) for i, j in sure if i in rows and j in columns}
        for sure, (rows, columns) in zip(gold.sure, kept, strict=False)
    ]
    return Gold(gold.lang, pairs, links, links)


def train_aligner(gold: Gold, is_unseen: bool = False) -> tuple[Joint, Bitext]:
    """Train on the text, or on all but its gold pairs. Also give those in its numbering."""
    langs, size, reading = ("en", gold.lang), len(gold.sure), CorpusSettings()
    text = gold.pairs[size:] if is_unseen else gold.pairs
    aligner = Aligner.train(text, langs=langs, threads=1)._trained
    with start_run(RunSettings(threads=1)) as run:
        corpus = encode(open_sources(gold.pairs[:size], langs, reading), reading, run)
        joint, bitext = aligner.prepare_for(corpus, run)
    return joint, bitext.taken(np.arange(size))


def cosines(gold: Gold, name: str, count: int = ENCODED_PAIRS) -> np.ndarray:
    """Give an encoder's cosines. They are kept by language, so a cipher gets its original's."""
    if not (path := WORK / "cosines" / f"{gold.lang}-{Path(name).name}.npy").exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        pairs = gold.pairs[: min(len(gold.sure), count)]
        np.save(path, Encoder(name).cosines(*zip(*pairs, strict=True), 1))
    return np.load(path)


def reoriented(inputs: CellInputs, swaps: bool, mirrors: bool) -> CellInputs:
    """Exchange the two languages, or write both backwards, to give further examples."""
    step, rows = -1 if mirrors else 1, np.diff(inputs.first_starts)

    def cells(channel: np.ndarray) -> np.ndarray:
        shapes = [(count, -1) for count in rows]
        grids = map(np.reshape, np.split(channel, inputs.cell_starts[1:-1]), shapes)
        return np.concatenate([(grid.T if swaps else grid).ravel()[::step] for grid in grids])

    def words(table: np.ndarray, starts: np.ndarray) -> np.ndarray:
        table = np.vstack([table[start:stop][::step] for start, stop in pairwise(starts)])
        table[:, ATTACHMENT_COLUMN] *= step
        return table

    sides = [(inputs.first_starts, inputs.first_words), (inputs.second_starts, inputs.second_words)]
    sides = sides[:: -1 if swaps else 1]
    # The channels come in twos, one for each direction, and then perhaps one for both.
    order = [min(at ^ swaps, len(inputs.channels) - 1) for at in range(len(inputs.channels))]
    channels = tuple(cells(inputs.channels[at]) for at in order)
    tables = (words(table, starts) for starts, table in sides)
    return CellInputs(sides[0][0], sides[1][0], inputs.cell_starts, channels, *tables)


def examples(inputs: CellInputs, gold: Gold, weight: float) -> Iterator[tuple[np.ndarray, ...]]:
    """Yield features, labels and weights. A link that is only possible counts for little."""
    lengths = np.column_stack([np.diff(inputs.first_starts), np.diff(inputs.second_starts)])
    for swaps, mirrors in product((False, True), repeat=2):
        candidates = Candidates(reoriented(inputs, swaps, mirrors), THRESHOLDS)
        _, pairs, rows, columns, *_ = candidates.places
        features = candidates.features(candidates.places).T
        places = np.column_stack([columns, rows] if swaps else [rows, columns])
        places = lengths[pairs] - 1 - places if mirrors else places
        links = list(zip(pairs.tolist(), map(tuple, places.tolist()), strict=True))
        sure, possible = (
            np.array([link in kind[at] for at, link in links])
            for kind in (gold.sure, gold.possible)
        )
        yield features, possible, weight * np.where(possible & ~sure, 0.1, 1)


def fit_layers(samples: list[tuple[np.ndarray, ...]]) -> list[np.ndarray]:
    features, labels, weights = (
        torch.tensor(np.concatenate(parts), dtype=torch.float32)
        for parts in zip(*samples, strict=True)
    )
    torch.manual_seed(1)
    layers = [torch.nn.Linear(*sizes) for sizes in pairwise((features.shape[1], *HIDDEN_UNITS, 1))]
    network = torch.nn.Sequential(*(step for layer in layers for step in (layer, torch.nn.ReLU())))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, STEPS)
    for batch in torch.multinomial(weights, STEPS * BATCH, replacement=True).view(STEPS, BATCH):
        logits = network[:-1](features[batch])[:, 0]
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(logits, labels[batch]).backward()
        optimiser.step()
        schedule.step()
    return [torch.vstack([layer.bias, layer.weight.T]).detach().half().numpy() for layer in layers]


def fit_network(channels: int, samples: list[tuple[np.ndarray, ...]]) -> dict[str, np.ndarray]:
    return {f"{channels}.{number}": layer for number, layer in enumerate(fit_layers(samples))}


def main() -> None:
    torch.set_num_threads(1)
    plain, encoded = [], []
    for gold, weight, is_unseen in training_sets():
        aligner, shard = train_aligner(gold, is_unseen)
        plain += examples(aligner.cell_inputs(shard), gold, weight)
        for name in ENCODERS:
            inputs = aligner.cell_inputs(shard.part(slice(0, ENCODED_PAIRS)), cosines(gold, name))
            encoded += examples(inputs, gold, weight)
    arrays = {"thresholds": np.array(THRESHOLDS)} | fit_network(len(inputs.channels), encoded)
    for lang, weight in (("es", 0.4), ("bg", 0.8)):
        aligner, shard = train_aligner(gold := without_marks(xl_wa(lang)))
        plain += examples(aligner.cell_inputs(shard), gold, weight)
    for gold, weight in ((news("zh", "ted-zhtw"), 0.35), (news("de", "europarl"), 0.1)):
        aligner, shard = train_aligner(gold)
        labeller = dataclasses.replace(aligner, networks=GroupNetworks(arrays))
        links = labeller.link(shard, GROUPS, cosines(gold, ENCODERS[-1], LABELLED_PAIRS))
        labels = [set(links.of_pair(pair)) for pair in range(LABELLED_PAIRS)]
        inputs = aligner.cell_inputs(shard)
        plain += examples(inputs, gold._replace(sure=labels, possible=labels), weight)
    arrays |= fit_network(len(inputs.channels), plain)
    safetensors.numpy.save_file(arrays, weights_path(CURRENT_VERSION + 1), PROVENANCE)


if __name__ == "__main__":
    main()
