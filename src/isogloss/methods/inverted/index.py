"""The inverted index: how often each word occurs in the documents on each concept."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from isogloss.core.arrays import Ints, starts_of
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log, option
from isogloss.corpus.documents import LinkedDocuments
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.methods.inverted.settings import InvertedSettings
from isogloss.run import Run

_SHARD_TOKENS = 1 << 21

# A cell's weight is its count ** _COUNT_POWER. It is then divided by its document's total
# ** _DOCUMENT_POWER, and by the length of its word's row ** _WORD_POWER. They were chosen on French
# and Swedish word translation. Folding into a stored model needs them to stay as they are.
_COUNT_POWER = 0.4
_DOCUMENT_POWER = 0.35
_WORD_POWER = 0.25


@dataclass(frozen=True)
class InvertedIndex:
    vocabularies: dict[str, Vocabulary]
    matrix: csr_array
    """A row for each word, language after language, and a column for each concept."""

    def rows(self) -> dict[str, slice]:
        starts = starts_of(list(map(len, self.vocabularies.values()))).tolist()
        return dict(zip(self.vocabularies, map(slice, starts, starts[1:]), strict=True))

    def languages(self) -> Iterator[tuple[str, csr_array]]:
        """Yield each language's rows. They share their values with `matrix`."""
        for lang, rows in self.rows().items():
            starts = self.matrix.indptr[rows.start : rows.stop + 1]
            cells = slice(starts[0], starts[-1])
            # The constructor would copy a small slice of a large array.
            part = csr_array((len(starts) - 1, self.matrix.shape[1]), dtype=np.float32)
            part.data, part.indices = self.matrix.data[cells], self.matrix.indices[cells]
            part.indptr = starts - starts[0]
            yield lang, part


def inverted_index(
    documents: LinkedDocuments, columns: Ints, width: int, settings: InvertedSettings, run: Run
) -> InvertedIndex:
    """Count concept n in column `columns[n]` of `width`, or not at all if that is -1."""
    vocabularies, matrices = {}, []
    with run.stage("Indexing", len(documents.vocabularies)) as stage:
        for lang, words in documents.vocabularies.items():
            counts = _counts(documents, lang, columns, width, run)
            rows, vocabularies[lang] = _kept_words(counts, words, settings)
            matrices.append(counts[rows])
            stage.advance()
    return InvertedIndex(vocabularies, sparse.vstack(matrices, format="csr"))


def _counts(
    documents: LinkedDocuments, lang: str, columns: Ints, width: int, run: Run
) -> csr_array:
    size = len(documents.vocabularies[lang])
    groups = [group for group in documents.groups if group.lang == lang]
    shards = (
        (group.texts.part(span), columns[group.concepts[span]] >= 0)
        for group in groups
        for span in group.texts.spans(_SHARD_TOKENS)
    )
    bags = sparse.vstack(list(run.executor.map(_bags, shards, size)), format="csr").T.tocsr()
    document_columns = np.concatenate([columns[group.concepts] for group in groups])
    document_columns = document_columns[document_columns >= 0].astype(bags.indices.dtype)
    return csr_array((bags.data, document_columns[bags.indices], bags.indptr), shape=(size, width))


def _bags(shard: tuple[Sentences, Ints], size: int) -> csr_array:
    """Count the words of each wanted document."""
    (tokens, starts), wanted = shard
    cells = np.ones(len(tokens), np.float32), tokens, starts.astype(np.int32)
    bags = csr_array(cells, shape=(len(wanted), size))[np.flatnonzero(wanted)]
    bags.sum_duplicates()
    return bags


def _kept_words(
    counts: csr_array, words: Vocabulary, settings: InvertedSettings
) -> tuple[Ints, Vocabulary]:
    """Pick the rows that get a vector, commonest first, and their words."""
    lang = words.pipeline.lang
    totals = np.rint(counts.sum(axis=1)).astype(np.int64)
    rare = np.minimum(totals, words.counts) < settings.min_count
    widespread = ~rare & (np.diff(counts.indptr) > (settings.max_df or np.inf))
    rows = np.flatnonzero(~rare & ~widespread)
    if not len(rows):
        advice = (
            f"raise {option('max_df')}"
            if widespread.any()
            else f"add text or lower {option('min_count')}"
        )
        raise IsoglossError(f"no {lang} word is left to index; {advice}")
    left_out = f"{np.count_nonzero(rare):,} seen under {settings.min_count} times"
    if widespread.any():
        left_out += f", {np.count_nonzero(widespread):,} in over {settings.max_df:,} documents"
    log.info("%s: %s words; left out: %s", lang, f"{len(rows):,}", left_out)
    rows = rows[np.argsort(-totals[rows], kind="stable")]
    keys, written = [words.keys[row] for row in rows], [words.words[row] for row in rows]
    return rows, Vocabulary(words.pipeline, keys, written, totals[rows])


def weigh(index: InvertedIndex) -> None:
    """Replace the counts by the weights of `inverted-weighted`, in each language on its own."""
    for _, rows in index.languages():
        rows.data **= _COUNT_POWER
        _even_out_documents(rows)
        _even_out_words(rows)


def _even_out_documents(rows: csr_array) -> None:
    """Scale long documents down, since one language's may be far longer than another's."""
    sizes = rows.sum(axis=0)
    scales = np.where(sizes > 0, sizes, 1) ** -_DOCUMENT_POWER
    rows.data *= scales[rows.indices]


def _even_out_words(rows: csr_array) -> None:
    """Keep common words from taking all the dimensions. No row is empty."""
    lengths = np.sqrt(np.add.reduceat(np.square(rows.data), rows.indptr[:-1]))
    rows.data *= np.repeat(lengths**-_WORD_POWER, np.diff(rows.indptr))
