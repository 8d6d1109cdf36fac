"""One tokeniser and one table that stand for all of a model's sentence encoders.

Other programs take the mean of a text's rows, and are not told its language. Each known word is a
token with the row that it has. Any other word is split into pieces, whose rows are fitted so that
they add up to the rows of the known words.
"""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.arrays import Floats, starts_of
from isogloss.core.errors import import_extra
from isogloss.corpus.vocabulary import numbered, numbering
from isogloss.text import chinese
from isogloss.text.pipeline import TextPipeline
from isogloss.vectors.text_encoder import TextEncoder

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
_SCRIPT_CHANGE = rf"(?<=[a-z0-9])(?={_UNSPACED})|(?<={_UNSPACED})(?=[a-z0-9])"
_BOUNDARY = r"[^\p{L}\p{M}\p{N}]+|\A|\z|" + _SCRIPT_CHANGE
"""Each becomes two spaces, so that a token can show with a space where its word begins or ends."""
_ALPHABETS_END = 0x2100
"""Beyond this code point, a language folds only Chinese characters."""

_MOST_PIECES = 30_000
_LONGEST_PIECE = 7
_MOST_EXAMPLES = 100_000
"""Of each language's words, to find and fit the pieces."""
_PIECES_FREQUENCY = 1e-9
"""Of all together. It is so low that a piece which is also a word keeps the word's row."""
_RIDGE = 1.0
_FITTING_STEPS = 15

# A token's score is _FREQUENCY_WEIGHT × log(its frequency) - 1, so the fewest tokens win, and then
# the commonest.
_FREQUENCY_WEIGHT = 0.01


class _Tokens(NamedTuple):
    texts: Sequence[str]
    frequencies: Floats
    rows: Floats


def static_embedding(encoders: Sequence[TextEncoder]) -> tuple[str, Floats]:
    """Return a tokeniser in the JSON of the `tokenizers` library, and a row for each token."""
    normalizer = _normalizer([encoder.vocabulary.pipeline for encoder in encoders])
    words = [_words(encoder, normalizer) for encoder in encoders]
    pieces = _merged(list(map(_pieces, encoders, words)))
    known = _merged(words)
    _fit(pieces, known)
    tokens = _merged([known, pieces])
    tokenizer = _tokenizer(tokens)
    tokenizer.normalizer = normalizer
    blank_rows = tokenizer.get_vocab_size() - len(tokens.texts)
    return tokenizer.to_str(), np.pad(tokens.rows, ((0, blank_rows), (0, 0)))


def _library() -> Any:
    return import_extra("tokenizers", "export")


def _normalizer(pipelines: Sequence[TextPipeline]) -> Any:
    """Fold a text as any of the languages would, and mark its words' boundaries."""
    steps, pattern = _library().normalizers, _library().Regex
    variants = defaultdict(set)
    for pipeline in pipelines:
        for variant, standard in _folded_letters(pipeline):
            variants[standard].add(re.escape(variant))
    folds = (steps.Replace(pattern("|".join(sorted(old))), new) for new, old in variants.items())
    return steps.Sequence(
        [steps.NFKC(), steps.Lowercase(), *folds, steps.Replace(pattern(_BOUNDARY), "  ")]
    )


def _folded_letters(pipeline: TextPipeline) -> Iterator[tuple[str, str]]:
    """Yield the characters that a language changes beyond NFKC and lower case, with the change."""
    # The library lowers each letter by itself, which gives neither a final sigma nor a dotless i.
    yield "ς", "σ"
    if pipeline.turkic_case:
        yield "ı", "i"
    for letter in map(chr, range(0x80, _ALPHABETS_END)):
        # A mark is folded only after a letter.
        word = f"i{letter}"
        if unicodedata.normalize("NFKC", word).lower() == word != (key := pipeline.fold(word)):
            yield letter, key[1:]


def _words(encoder: TextEncoder, normalizer: Any) -> _Tokens:
    vocabulary, pipeline = encoder.vocabulary, encoder.vocabulary.pipeline
    texts, rows = [], []
    for row, key in enumerate(vocabulary.keys):
        traditional = chinese.to_traditional(key, pipeline.lang) if pipeline.simplify else key
        for spelling in dict.fromkeys((key, traditional)):
            if text := normalizer.normalize_str(spelling).strip():
                texts.append(f" {text} " if pipeline.is_spaced or text.isascii() else text)
                rows.append(row)
    counts = np.maximum(vocabulary.counts, 1)
    return _Tokens(texts, counts[rows] / counts.sum(), encoder.word_vectors(vocabulary.keys)[rows])


def _pieces(encoder: TextEncoder, words: _Tokens) -> _Tokens:
    """Find the letters, and the n-grams that many words have. Each starts from its guessed row."""
    examples = words.texts[:_MOST_EXAMPLES]
    counts = Counter(
        word[start : start + length]
        for word in examples
        for length in range(2, _LONGEST_PIECE + 1)
        for start in range(len(word) - length + 1)
    )
    # A piece with a space at both ends would be a whole word.
    kept = Counter({text: n for text, n in counts.items() if n > 1 and text.count(" ") < 2})
    letters = Counter("".join(examples).replace(" ", ""))
    texts, uses = zip(*kept.most_common(_MOST_PIECES), *letters.items(), strict=True)
    rows = encoder.guess([text.strip() for text in texts])
    return _Tokens(texts, _PIECES_FREQUENCY * np.array(uses) / sum(uses), rows)


def _merged(parts: Sequence[_Tokens]) -> _Tokens:
    """Give a token that occurs more than once the mean of its rows, weighted by frequency."""
    numbers = numbering()
    tokens = numbered(numbers, [text for part in parts for text in part.texts])
    frequencies = np.concatenate([part.frequencies for part in parts])
    totals = np.bincount(tokens, frequencies).astype(float)
    shares = csr_array((frequencies / totals[tokens], (tokens, np.arange(len(tokens)))))
    rows = shares.astype(np.float32) @ np.concatenate([part.rows for part in parts])
    return _Tokens(list(numbers), totals, rows)


def _tokenizer(tokens: _Tokens) -> Any:
    """Number the tokens from 0. The last two, a space and an unknown character, have no meaning."""
    scores = [_FREQUENCY_WEIGHT * math.log(frequency) - 1 for frequency in tokens.frequencies]
    vocabulary = [*zip(tokens.texts, scores, strict=True), (" ", -1.0), ("[UNK]", -1.0)]
    return _library().Tokenizer(_library().models.Unigram(vocabulary, len(vocabulary) - 1))


def _fit(pieces: _Tokens, words: _Tokens) -> None:
    """Correct the pieces' rows by ridge regression, in steps that cannot overshoot."""
    tokenizer = _tokenizer(pieces)
    splits = [encoding.ids for encoding in tokenizer.encode_batch(words.texts)]
    ids = np.concatenate(splits)
    cells = np.ones(len(ids), np.float32), ids, starts_of(list(map(len, splits)))
    uses = csr_array(cells, (len(splits), tokenizer.get_vocab_size()))[:, : len(pieces.texts)]
    errors, change = words.rows - uses @ pieces.rows, np.zeros_like(pieces.rows)
    curvature = (uses.T @ uses.sum(axis=1) + _RIDGE)[:, None]
    for _ in range(_FITTING_STEPS):
        change += (uses.T @ (errors - uses @ change) - _RIDGE * change) / curvature
    pieces.rows[:] += change
