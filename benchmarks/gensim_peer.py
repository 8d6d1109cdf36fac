"""gensim's skip-gram over merged sentence pairs: what users run today."""

import os
import random
import time
from pathlib import Path
from typing import Any

import gensim
from gensim.models import Word2Vec

from benchmarks.harness import WORK, corpus

PAPER_SETTINGS = {"negative": 15, "min_count": 5, "sg": 1, "seed": 1}
LANGS = "en", "zh"
SAMPLE = 1e-3


def merged_pairs(path: Path, langs: tuple[str, ...], shuffled: bool) -> list[list[str]]:
    shuffler = random.Random(1)
    texts = []
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            sides = dict(zip(LANGS, line.split("|||"), strict=True))
            text = [f"{lang}:{word}" for lang in langs for word in sides[lang].split()]
            if shuffled:
                shuffler.shuffle(text)
            texts.append(text)
    return texts


def train(
    path: Path,
    langs: tuple[str, ...],
    *,
    window: int,
    epochs: int,
    threads: int,
    dim: int = 300,
    shuffled: bool = True,
) -> tuple[Word2Vec, float]:
    """The model, and the seconds that its epochs took without reading or counting."""
    texts = merged_pairs(path, langs, shuffled)
    # gensim counts its languages together, where the threshold is meant for each.
    settings = PAPER_SETTINGS | {"sample": SAMPLE / len(langs)}
    model = Word2Vec(vector_size=dim, window=window, workers=threads, **settings)
    model.build_vocab(texts)
    start = time.perf_counter()
    model.train(texts, total_examples=len(texts), epochs=epochs)
    return model, time.perf_counter() - start


def export(model: Word2Vec, langs: tuple[str, ...], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for lang in langs:
        keys = [key for key in model.wv.index_to_key if key.startswith(f"{lang}:")]
        rows = [f"{key.partition(':')[2]} {' '.join(map(str, model.wv[key]))}\n" for key in keys]
        header = f"{len(rows)} {model.vector_size}\n"
        (folder / f"{lang}.vec").write_text(header + "".join(rows), encoding="utf-8")


def zh_vectors(name: str, **options: Any) -> Path:
    """Five epochs on the zh corpus. They take up to an hour and are not timed, so they are kept."""
    folder = WORK / "zh" / f"gensim-{gensim.__version__}-{name}"
    if not (folder / "zh.vec").exists():
        model, _ = train(corpus("zh"), LANGS, epochs=5, threads=os.cpu_count(), **options)
        export(model, LANGS, folder)
    return folder
