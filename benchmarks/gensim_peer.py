"""gensim's skip-gram over shuffled sentence pairs: what users run today."""

import random
import time
from pathlib import Path

from gensim.models import Word2Vec

PAPER_SETTINGS = {"vector_size": 300, "negative": 15, "min_count": 5, "sg": 1, "seed": 1}
# gensim counts both languages together, so half the threshold is 1e-3 of each.
JOINT_SAMPLE = 5e-4


def shuffled_pairs(corpus: Path, langs: tuple[str, str]) -> list[list[str]]:
    shuffler = random.Random(1)
    texts = []
    with corpus.open(encoding="utf-8") as lines:
        for line in lines:
            sides = zip(langs, line.split("|||"), strict=True)
            text = [f"{lang}:{word}" for lang, side in sides for word in side.split()]
            shuffler.shuffle(text)
            texts.append(text)
    return texts


def train(
    corpus: Path, langs: tuple[str, str], *, window: int, epochs: int, threads: int
) -> tuple[Word2Vec, float]:
    """The model, and the seconds that its epochs took without reading or counting."""
    texts = shuffled_pairs(corpus, langs)
    model = Word2Vec(window=window, sample=JOINT_SAMPLE, workers=threads, **PAPER_SETTINGS)
    model.build_vocab(texts)
    start = time.perf_counter()
    model.train(texts, total_examples=len(texts), epochs=epochs)
    return model, time.perf_counter() - start


def export(model: Word2Vec, langs: tuple[str, str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for lang in langs:
        keys = [key for key in model.wv.index_to_key if key.startswith(f"{lang}:")]
        rows = [f"{key.partition(':')[2]} {' '.join(map(str, model.wv[key]))}\n" for key in keys]
        header = f"{len(rows)} {model.vector_size}\n"
        (folder / f"{lang}.vec").write_text(header + "".join(rows), encoding="utf-8")
