"""A multilingual transformer beside the default model of the zh corpus: quality, time and size.

It downloads the model.
"""

import time
from statistics import fmean

import numpy as np

from benchmarks.harness import report
from benchmarks.models import tokenised_model
from benchmarks.test_sets import questions
from benchmarks.word_translation import reciprocal_ranks
from isogloss import Space, load
from isogloss.core.arrays import unit_rows
from isogloss.vectors.embedding import Embedding

NAME = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def retrieval(name: str, encode) -> None:
    """Seek Chinese paragraphs by English questions."""
    queries, right, texts = questions("zh")
    started = time.process_time()
    scores = unit_rows(encode(queries, "en")) @ unit_rows(encode(texts, "zh")).T
    beside = f"{time.process_time() - started:.1f} CPU s"
    ranks = (scores >= scores[np.arange(len(right)), right][:, None]).sum(axis=1)
    report(f"{name}: XQuAD en-zh, MRR", np.mean(1 / ranks), beside=beside)


def translation(name: str, space: Space) -> None:
    for langs in (("en", "zh"), ("zh", "en")):
        report(f"{name}: MRR {'-'.join(langs)}", fmean(reciprocal_ranks(space, *langs).values()))


def main() -> None:
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    space, peer = load(folder := tokenised_model("zh")), SentenceTransformer(NAME, device="cpu")
    translation("tandem", space)
    retrieval("tandem", space.encode)
    report("tandem: MB", sum(path.stat().st_size for path in folder.iterdir()) / 1e6)

    started = time.process_time()
    sides = [
        Embedding(space[lang].vocabulary, peer.encode(space[lang].keys, batch_size=256))
        for lang in space.languages
    ]
    report("MiniLM: CPU s for the same words", time.process_time() - started)
    translation("MiniLM", Space(sides))
    retrieval("MiniLM", lambda texts, _: peer.encode(texts))
    report("MiniLM: MB", sum(weights.nbytes for weights in peer.parameters()) / 1e6)
