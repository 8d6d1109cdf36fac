"""Retrieval, analogy and alignment: their quality, speed and memory."""

import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.corpora import corpus
from benchmarks.harness import DATA, WORK, isogloss, report
from benchmarks.models import kept, tokenised_model
from benchmarks.transfer_tasks import europe
from isogloss import Space, evaluate, load
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.formats.files import InputFile
from isogloss.text.pipeline import TextPipeline
from isogloss.vectors.embedding import Embedding

FOLDER = WORK / "word-tasks"
GOOGLE = DATA / "analogy/questions-words.txt.xz"
ONE_THREAD = ("--threads", 1)
SYNONYMS = 10


def bicin_model() -> Path:
    options = "--method", "bicin", "--aligner", "fast-align"
    return kept("bicin-fast-align-zh", corpus("zh"), "--langs", "en,zh", "--pretokenized", *options)


def random_model(name: str, words: dict[str, list[str]]) -> Path:
    """Save small random clusters in the first paper's 300 dimensions, for timing at a set size."""
    random = np.random.default_rng(1)
    centres = random.standard_normal((max(map(len, words.values())) // SYNONYMS, 300), np.float32)
    Space(
        Embedding(
            Vocabulary(TextPipeline.for_language(lang), keys, keys, np.zeros(len(keys), np.int64)),
            centres.repeat(SYNONYMS, axis=0) + random.random((len(keys), 300), np.float32) - 0.5,
        )
        for lang, keys in words.items()
    ).save(FOLDER / name)
    return FOLDER / name


def filler(count: int) -> list[str]:
    return [f"w{number}" for number in range(count)]


def retrieval_quality(model: Path) -> None:
    print(f"  {model.name}")
    space = load(model)
    xquad = [DATA / f"retrieval/xquad/xquad.{lang}.json.xz" for lang in ("en", "zh")]
    plain = evaluate("retrieval", space, xquad).score
    report("XQuAD en-zh, plain sums, MAP", plain)
    for weighting in ("idf", "sif"):
        for whiten, note in ((0, ", not whitened"), (None, "")):
            score = evaluate("retrieval", space, xquad, weighting=weighting, whiten=whiten).score
            target = None if note else 1.2
            report(
                f"{weighting}{note} / plain", score / plain, at_least=target, beside=f"{score:.4f}"
            )


def alignment_quality() -> None:
    space = load(europe())
    names = "1-100-final.en", "1-100-final.es", "en-es_1-100.wa"
    graca = [DATA / "alignment/graca" / name for name in names]
    for note, options in {
        "as in the paper": {},
        "--normalize": {"normalize": True},
        "--normalize --ties diagonal": {"normalize": True, "ties": "diagonal"},
    }.items():
        score = evaluate("alignment", space, graca, source="en", target="es", **options)
        beside = f"all links {score.figures['P@1, all links']:.4f}, coverage {score.coverage:.3f}"
        target = None if options else 0.75
        report(f"Graça en-es P@1, {note}", score.score, at_least=target, beside=beside)


def analogy_speed() -> None:
    lines = [line for line in InputFile(GOOGLE).lines() if not line.startswith(":")]
    asked = sorted(set(" ".join(lines).lower().split()))
    model = random_model("analogy", {"en": asked + filler(50_000 - len(asked))})
    isogloss("analogy", model, *asked[:3])  # Compiles the kernel.
    cost = isogloss("eval", "analogy", model, GOOGLE, *ONE_THREAD)
    report(f"{len(lines):,} analogies at 50,000 words, CPU s", cost.cpu_seconds, at_most=15)

    sample, vectors = lines[::100], load(model).to_gensim("en")
    with threadpool_limits(1):
        started = time.process_time()
        for a, a_star, b, _ in (line.lower().split() for line in sample):
            vectors.most_similar([a_star, b], [a], topn=5)
        peer = (time.process_time() - started) * len(lines) / len(sample)
    report(
        "times as fast as gensim", peer / cost.cpu_seconds, beside=f"{peer:.0f} s, from 1 in 100"
    )


def csls_memory() -> None:
    words = filler(200_000)
    model, dictionary = random_model("csls", {"en": words, "de": words}), FOLDER / "en-de.txt"
    dictionary.write_text("".join(f"{word} {word}\n" for word in words[::2000]))
    cost = isogloss("eval", "dictionary", model, dictionary, "--rank", "csls", *ONE_THREAD)
    beside = f"{cost.cpu_seconds:.0f} CPU s"
    report("CSLS on 2 x 200,000 words, peak MB", cost.peak_megabytes, at_most=2000, beside=beside)


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    retrieval_quality(bicin_model())
    retrieval_quality(tokenised_model("zh"))
    alignment_quality()
    analogy_speed()
    csls_memory()
