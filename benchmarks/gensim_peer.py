"""gensim's skip-gram on the tokens of a method: what users run today."""

import random
import time
from collections.abc import Iterator
from pathlib import Path

import gensim
from gensim.models import Word2Vec

from benchmarks.corpora import corpus
from benchmarks.harness import WORK
from isogloss import Space, import_vectors

PAPER_SETTINGS = {"negative": 15, "min_count": 5, "sg": 1, "seed": 1}
LANGS = {"concat": ("en", "zh"), "shuffle": ("en", "zh"), "mono": ("en",)}
SAMPLE = 1e-3


class Texts:
    """Each pair as one text. `shuffle` draws a new order in every epoch, as ours does."""

    def __init__(self, path: Path, method: str) -> None:
        self._shuffler = random.Random(1) if method == "shuffle" else None
        with path.open(encoding="utf-8") as lines:
            self._texts = [
                [
                    f"{lang}:{word}"
                    for lang, side in zip(LANGS[method], line.split("|||"), strict=False)
                    for word in side.split()
                ]
                for line in lines
            ]

    def __iter__(self) -> Iterator[list[str]]:
        for text in self._texts:
            yield self._shuffler.sample(text, len(text)) if self._shuffler else text


def train(
    path: Path, method: str, *, window: int, epochs: int, threads: int, dim: int = 300
) -> tuple[Word2Vec, float]:
    """Return the model, and the seconds that its epochs took without reading or counting."""
    texts = Texts(path, method)
    # gensim counts its languages together, where the threshold is meant for each.
    settings = PAPER_SETTINGS | {"sample": SAMPLE / len(LANGS[method])}
    model = Word2Vec(vector_size=dim, window=window, workers=threads, **settings)
    model.build_vocab(texts)
    start = time.perf_counter()
    model.train(texts, total_examples=model.corpus_count, epochs=epochs)
    return model, time.perf_counter() - start


def export(model: Word2Vec, lang: str, path: Path) -> None:
    keys = [key for key in model.wv.index_to_key if key.startswith(f"{lang}:")]
    rows = [f"{key.partition(':')[2]} {' '.join(map(str, model.wv[key]))}\n" for key in keys]
    path.write_text(f"{len(rows)} {model.vector_size}\n" + "".join(rows), encoding="utf-8")


def as_space(model: Word2Vec, folder: Path) -> Space:
    """Import a model's English and Chinese vectors, so that they are scored as ours are."""
    files = {lang: folder / f"gensim.{lang}.vec" for lang in ("en", "zh")}
    for lang, path in files.items():
        export(model, lang, path)
    return import_vectors(files)


def zh_vectors(method: str, *, window: int, dim: int) -> dict[str, Path]:
    """Train five epochs on the zh corpus. They take up to an hour, so the vectors are kept."""
    folder = WORK / "zh" / f"gensim-{gensim.__version__}-{method}-{window}-{dim}"
    files = {lang: folder / f"{lang}.vec" for lang in LANGS[method]}
    if not all(path.exists() for path in files.values()):
        model, _ = train(corpus("zh"), method, window=window, epochs=5, threads=1, dim=dim)
        folder.mkdir(exist_ok=True)
        for lang, path in files.items():
            export(model, lang, path)
    return files
