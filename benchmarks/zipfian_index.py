"""Turns generated counts, of the given share of Wikipedia's size, into a saved model."""

import sys

import numpy as np
from scipy import optimize, sparse

from isogloss.core.arrays import even_spans, owners_of, starts_of
from isogloss.core.settings import RunSettings
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.methods.inverted.index import InvertedIndex
from isogloss.methods.inverted.learning import factorise
from isogloss.methods.inverted.settings import InvertedSettings
from isogloss.run import start_run
from isogloss.text.pipeline import TextPipeline

CONCEPTS = 300_000
WORDS = 1_000_000
NON_ZEROS = 200_000_000
LANGS = ("en", "de", "es", "fr", "sv")
SETTINGS = InvertedSettings(dim=160)


def document_frequencies(words: int, non_zeros: int) -> np.ndarray:
    """Follow Zipf's law, from the first rank that --max-df lets through."""

    def after(rank: float) -> np.ndarray:
        return np.rint(SETTINGS.max_df * rank / (rank + np.arange(words))).astype(np.int64)

    return after(optimize.brentq(lambda rank: after(rank).sum() - non_zeros, 1, words))


def counts(frequencies: np.ndarray, concepts: int, random: np.random.Generator) -> sparse.csr_array:
    """Spread each word's documents evenly over the concepts: the worst case for a cache."""
    starts = starts_of(frequencies).astype(np.int32)
    rows = owners_of(starts)
    strata, sizes = np.arange(len(rows)) - starts[rows], frequencies[rows]
    columns = random.integers(strata * concepts // sizes, (strata + 1) * concepts // sizes)
    values = np.floor(1 / np.sqrt(1 - random.random(len(rows), np.float32)))
    return sparse.csr_array(
        (values, columns.astype(np.int32), starts), (len(frequencies), concepts)
    )


def main(share: float) -> None:
    concepts, words = int(CONCEPTS * share), int(WORDS * share) // len(LANGS)
    frequencies = document_frequencies(words, int(NON_ZEROS * share) // len(LANGS))
    random, spans = np.random.default_rng(1), even_spans(frequencies, 1e6)
    matrix = sparse.vstack(
        [counts(frequencies[span], concepts, random) for _ in LANGS for span in spans], format="csr"
    )
    vocabularies = {}
    for lang in LANGS:
        keys = [f"{lang}{number}" for number in range(words)]
        vocabularies[lang] = Vocabulary(TextPipeline(lang), keys, keys, frequencies)
    print(f"  {matrix.shape}, {matrix.nnz:,} non-zeros", file=sys.stderr)
    names = [f"Q{number}" for number in range(concepts)]
    with start_run(RunSettings(threads=1)) as run:
        factorise(InvertedIndex(vocabularies, matrix), names, SETTINGS, run).save(
            run.scratch / "model"
        )


if __name__ == "__main__":
    main(float(sys.argv[1]))
