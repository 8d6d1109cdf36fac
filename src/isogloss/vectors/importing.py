"""Embeddings from other tools' vectors: word2vec files, gensim's KeyedVectors and mappings."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.formats.files import InputFile
from isogloss.formats.paths import paths_in, split_label
from isogloss.formats.word2vec import WordVector, read_rows
from isogloss.text.languages import checked_code
from isogloss.text.pipeline import TextPipeline
from isogloss.vectors.embedding import Embedding


def read_languages(
    sources: Mapping[str, Any] | Sequence[str], encoding: str | None, binary: bool = False
) -> list[Embedding]:
    """Import a file or some vectors for each language: a mapping, or a list of `LANG=FILE`."""
    paths = paths_in(sources) or []
    by_lang = sources if isinstance(sources, Mapping) else dict(map(split_label, paths or [""]))
    if "" in by_lang or len(by_lang) < len(paths):
        raise IsoglossError("give each language one file of vectors, as in en=a.vec zh=b.vec")
    pipelines = [TextPipeline.for_language(checked_code(lang)) for lang in by_lang]
    return [
        _import_language(source, pipeline, encoding, binary)
        for source, pipeline in zip(by_lang.values(), pipelines, strict=True)
    ]


def _import_language(
    source: Any, pipeline: TextPipeline, encoding: str | None, binary: bool
) -> Embedding:
    if isinstance(source, str | os.PathLike):
        file = InputFile(source, encoding)
        return _collect(read_rows(file, binary=binary), {}, pipeline, str(file))
    name, counts = f"the {pipeline.lang} input", {}
    if hasattr(source, "index_to_key"):
        # The vectors of a FastText model are rows of `vectors` too, with their n-grams added.
        rows = zip(source.index_to_key, source.vectors, strict=False)
        counts = _gensim_counts(source)
    elif isinstance(source, Mapping):
        rows = zip(source, source.values(), strict=True)
    else:
        raise IsoglossError(
            f"{name} must be a path, gensim's KeyedVectors (a model's `wv`) or a mapping from "
            f"words to vectors, not {type(source).__name__}"
        )
    return _collect(_check_rows(rows, name), counts, pipeline, name)


def _gensim_counts(vectors: Any) -> dict[str, int]:
    """Read the words' counts, unless gensim made them up."""
    if "count" not in vectors.expandos:
        return {}
    counts = [int(vectors.get_vecattr(word, "count")) for word in vectors.index_to_key]
    # For a word2vec file, which has no counts, gensim counts down to 1.
    if counts == list(range(len(counts), 0, -1)):
        return {}
    return dict(zip(vectors.index_to_key, counts, strict=True))


def _check_rows(rows: Iterable[tuple[Any, Any]], name: str) -> Iterator[WordVector]:
    dim = None
    for word, values in rows:
        if not isinstance(word, str) or not word or "\n" in word:
            raise IsoglossError(f"{name}: expected a word, not {word!r:.80}")
        try:
            with np.errstate(over="ignore"):
                vector = np.asarray(values, np.float32)
        except (TypeError, ValueError):
            raise IsoglossError(f"{name}: the vector of {word!r} is not numbers") from None
        dim = dim or vector.size or 1
        if vector.shape != (dim,):
            cause = f"has the shape {vector.shape}, not {(dim,)}"
            raise IsoglossError(f"{name}: the vector of {word!r} {cause}")
        yield word, vector


def _collect(
    rows: Iterable[WordVector], counts: Mapping[str, int], pipeline: TextPipeline, name: str
) -> Embedding:
    """Gather rows. Of words that fold to one key the first is kept, since it is the commonest."""
    words: dict[str, str] = {}
    values, left_out = bytearray(), 0
    for word, vector in rows:
        if not np.isfinite(vector).all():
            raise IsoglossError(f"{name}: the vector of {word!r} holds NaN or infinity")
        if (key := pipeline.fold(word)) in words:
            left_out += 1
        else:
            words[key] = word
            values += vector.tobytes()
    if not words:
        raise IsoglossError(f"{name} holds no vectors")
    if left_out:
        cause = "an earlier word differs only in case or script"
        log.warning("%s: rows left out (%s): %s", name, cause, f"{left_out:,}")
    kept_counts = np.array([counts.get(word, 0) for word in words.values()], np.int64)
    vocabulary = Vocabulary(pipeline, list(words), list(words.values()), kept_counts)
    vocabulary = vocabulary.in_one_script((key, word, 1) for key, word in words.items())
    return Embedding(vocabulary, np.frombuffer(values, np.float32).reshape(len(words), -1))
