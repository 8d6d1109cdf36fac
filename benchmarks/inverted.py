"""Inverted indexing: word translation, the SVD beside its peers, and Wikipedia's size.

`python -m benchmarks.inverted PART...` runs some of translation, folding, svd and scale.
"""

import sys
import time
from statistics import fmean

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LsiModel
from scipy import linalg

from benchmarks.harness import DATA, WORK, isogloss, measure, report, run_parts
from benchmarks.word_translation import reciprocal_ranks
from isogloss import load
from isogloss.core.settings import RunSettings
from isogloss.corpus.document_sources import stored_documents
from isogloss.corpus.documents import encode_documents
from isogloss.methods.inverted.learning import POWER_ITERATIONS, index_documents
from isogloss.methods.inverted.products import BandedMatrix, by_panels
from isogloss.methods.inverted.settings import InvertedSettings
from isogloss.methods.inverted.svd import truncated_svd
from isogloss.run import start_run
from isogloss.text.settings import TextSettings

FILES = [DATA / "concepts" / f"{name}.jsonl.xz" for name in ("libreoffice-help", "bible-chapters")]
LANGS = ["en", "de", "es", "fr", "sv"]
TARGETS = {"inverted": {"es": 0.475, "de": 0.365}, "inverted-weighted": {"es": 0.65, "de": 0.55}}


def translation() -> None:
    for method, targets in TARGETS.items():
        flags = ["--method", method, "--threads", 1, "-o", WORK / method]
        cost = isogloss("train", *FILES, "--langs", ",".join(LANGS), *flags)
        report(f"{method}: CPU s, reading included", cost.cpu_seconds)
        show_scores(method, targets)


def folding() -> None:
    flags = ["--threads", 1, "-o", WORK / "folded-in"]
    isogloss("train", *FILES, "--langs", "en,fr,sv", *flags)
    isogloss("fold-in", flags[-1], *FILES, "--langs", "es,de", *flags)
    show_scores("folded-in", {"es": None, "de": None})


def show_scores(model: str, targets: dict[str, float | None]) -> None:
    for lang, target in targets.items():
        ranks = reciprocal_ranks(load(WORK / model), "en", lang)
        score, queries = fmean(ranks.values()), len(ranks)
        report(f"{model}: MRR en-{lang}", score, at_least=target, beside=f"{queries:,} queries")


def svd() -> None:
    settings = InvertedSettings()
    with start_run(RunSettings(threads=1)) as run:
        documents = encode_documents(stored_documents(FILES, "utf-8"), LANGS, TextSettings(), run)
        matrix = index_documents(documents, settings, run)[0].matrix
        # Loading the kernel, like loading gensim, is no part of the SVD.
        BandedMatrix(matrix[:1], run).column_gram_times(np.ones((matrix.shape[1], 1), np.float32))
        started = time.process_time()
        banded = BandedMatrix(matrix, run)
        values, factors = truncated_svd(
            banded, settings.dim, iterations=POWER_ITERATIONS, seed=1, run=run
        )
        by_panels(banded.times, factors / values, run)
        ours = time.process_time() - started

        matrix = matrix.astype(np.float64)
        # Gensim gets its documents ready made, so that only its solver is timed.
        bags = [list(bag) for bag in Sparse2Corpus(matrix)]
        words = dict(enumerate(range(matrix.shape[0])))
        started = time.process_time()
        peer = LsiModel(bags, num_topics=settings.dim, id2word=words, onepass=False, random_seed=1)
        theirs = time.process_time() - started
        exact = np.sqrt(linalg.eigvalsh((matrix.T @ matrix).toarray())[::-1][: settings.dim // 2])

    our_error, peer_error = (
        100 * np.abs(found[: len(exact)] / exact - 1).max() for found in (values, peer.projection.s)
    )
    beside = f"gensim {peer_error:.2g}; {matrix.shape}, {matrix.nnz:,} non-zeros"
    report("worst error of the leading singular values, %", our_error, at_most=1, beside=beside)
    beside = f"{ours:.2f} against {theirs:.1f} CPU s"
    report("speed beside gensim's two-pass LSI", theirs / ours, at_least=10, beside=beside)


def scale() -> None:
    tenth, whole = (
        measure(sys.executable, "-m", "benchmarks.zipfian_index", share) for share in (0.1, 1)
    )
    report("Wikipedia's size: peak GB", whole.peak_megabytes / 1000, at_most=6)
    report("Wikipedia's size: CPU s", whole.cpu_seconds)
    beside = f"a tenth: {tenth.cpu_seconds:.1f} CPU s, {tenth.peak_megabytes / 1000:.2f} GB"
    report("growth in time from a tenth", whole.cpu_seconds / tenth.cpu_seconds, beside=beside)


def main(*names: str) -> None:
    run_parts((translation, folding, svd, scale), names)


if __name__ == "__main__":
    main(*sys.argv[1:])
