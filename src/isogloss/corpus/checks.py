"""Signs that a corpus is not what its user meant: swapped, identical, out of step or unsplit."""

from itertools import pairwise

import numpy as np
import regex
import stopwordsiso

from isogloss.core.errors import IsoglossError
from isogloss.core.executor import Executor
from isogloss.core.messages import listed, log, option
from isogloss.corpus.encoded import Bitext, Corpus, Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.text.languages import base_language, script_of

_SAMPLED_TOKENS = 2000
_SAMPLED_PAIRS = 200_000

_MIN_SCRIPT_SHARE = 0.02
"""With a smaller share of tokens in its language's script, a side has almost none."""
_SWAPPED_SCRIPT_SHARE = 0.2
_SWAPPED_STOP_WORD_SHARE = 0.08
_SWAPPED_STOP_WORDS = 10
_LONG_TOKEN_LETTERS = 6
_UNSPLIT_RATIO = 4
"""A line looks unsplit if its translation has this many times its tokens."""

# Lengths are compared in stretches of pairs, by the correlation of their logarithms.
_STRETCH_PAIRS = 200
_MIN_STRETCH_PAIRS = 40
_MIN_CORRELATION = 0.25
_MIN_DEVIATION = 0.3
"""In text that is sorted by length, even true pairs barely correlate."""

_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_UNICODE_SCRIPTS = {"Hans": "Han", "Hant": "Han", "Jpan": "Hiragana", "Kore": "Hangul"}

Samples = tuple[list[str], list[str]]
"""Some of each side's tokens, as keys."""


def check_corpus(corpus: Corpus, pretokenized: bool, executor: Executor) -> None:
    """Warn of each sign, and refuse text that needs a segmenter but got none."""
    for whole in corpus.bitexts:
        bitext = executor.fetch(whole.part(slice(0, _SAMPLED_PAIRS)))
        if not bitext.token_count:
            continue
        first, second = (corpus.vocabularies[lang] for lang in bitext.langs)
        samples = _sample_keys(bitext.first, first), _sample_keys(bitext.second, second)
        if not bitext.is_paired:
            _warn_if_unsplit(bitext.langs[0], samples[0], pretokenized)
            continue
        _check_languages(bitext, samples, pretokenized)
        if _share_identical(bitext, first, second) > 0.5:
            log.warning("the %s and %s sides are identical in most pairs", *bitext.langs)
        if line := first_line_out_of_step(whole):
            log.warning(
                "the %s and %s sides look out of step from about line %s: "
                "their lengths are unrelated there",
                *bitext.langs,
                f"{line:,}",
            )


def _sample_keys(side: Sentences, vocabulary: Vocabulary) -> list[str]:
    step = max(len(side.tokens) // _SAMPLED_TOKENS, 1)
    return [vocabulary.keys[token] for token in side.tokens[::step]]


def _check_languages(bitext: Bitext, samples: Samples, pretokenized: bool) -> None:
    langs = bitext.langs
    if cause := _swapped_scripts(langs, samples) or _swapped_stop_words(langs, samples):
        log.warning(
            "the sides look swapped: %s; try %s", cause, option("langs", ",".join(langs[::-1]))
        )
        return
    warned = [_warn_if_unsplit(langs[side], samples[side], pretokenized) for side in (0, 1)]
    if not any(warned):
        _check_long_tokens(bitext, samples)


def _script_share(sample: list[str], script: str) -> float | None:
    try:
        letter = regex.compile(rf"\p{{Script={script}}}")
    except regex.error:
        return None
    return sum(bool(letter.search(token)) for token in sample) / len(sample)


def _swapped_scripts(langs: tuple[str, str], samples: Samples) -> str | None:
    """Name a language whose script is on the other side. Warn of one whose script is on neither."""
    for side, lang in enumerate(langs):
        if not (script := script_of(lang)):
            continue
        script = _UNICODE_SCRIPTS.get(script, script)
        share = _script_share(samples[side], script)
        if share is None or share >= _MIN_SCRIPT_SHARE:
            continue
        cause = f"the {lang} side has almost no {script} characters"
        if (_script_share(samples[1 - side], script) or 0) > _SWAPPED_SCRIPT_SHARE:
            return cause
        log.warning("%s; check %s", cause, option("langs"))
    return None


def _swapped_stop_words(langs: tuple[str, str], samples: Samples) -> str | None:
    """Name a language, if the stop words that only one language has are on the other's side."""
    first, second = (stopwordsiso.stopwords(base_language(lang)) for lang in langs)
    cause = None
    for side, words in enumerate((first - second, second - first)):
        if not words:
            continue
        here, there = (sum(key in words for key in samples[at]) for at in (side, 1 - side))
        needed_share = max(2 * here / len(samples[side]), _SWAPPED_STOP_WORD_SHARE)
        if there < _SWAPPED_STOP_WORDS or there / len(samples[1 - side]) <= needed_share:
            return None
        cause = cause or f"the {langs[1 - side]} side has the common words of {langs[side]}"
    return cause


def _check_long_tokens(bitext: Bitext, samples: Samples) -> None:
    """Warn if, in any script, one side mostly has a long token where the other has a sentence."""
    lengths = bitext.first.lengths(), bitext.second.lengths()
    for side, lang in enumerate(bitext.langs):
        lines = (
            np.flatnonzero(lengths[1 - side] >= np.maximum(_UNSPLIT_RATIO * lengths[side], 1)) + 1
        )
        sentences = np.count_nonzero(lengths[1 - side] >= _UNSPLIT_RATIO)
        is_long = np.mean(list(map(len, samples[side]))) >= _LONG_TOKEN_LETTERS
        if is_long and len(lines) > max(0.8 * sentences, 0.2 * np.count_nonzero(lengths[side]), 2):
            places = listed(f"line {line}" for line in lines[:3])
            log.warning(
                f"the {lang} side has one long word where the other has several, in "
                f"{len(lines):,} lines ({places}); if it is written without spaces, split it into "
                f"words and pass {option('pretokenized', True)}"
            )


def _warn_if_unsplit(lang: str, sample: list[str], pretokenized: bool) -> bool:
    """Refuse long tokens of an unspaced script, or warn of them if given, and say if it warned."""
    lengths = [len(token) for token in sample if _UNSPACED.search(token)]
    if len(lengths) < len(sample) / 2 or np.mean(lengths) <= _LONG_TOKEN_LETTERS:
        return False
    cause = f"the {lang} side is written without spaces, so whole phrases become single words"
    if not pretokenized:
        raise IsoglossError(
            f"{cause}; name its language in {option('langs')}, such as zh, ja or th, or split the "
            f"text and pass {option('pretokenized', True)}"
        )
    log.warning("%s; is it really %s?", cause, option("pretokenized", True))
    return True


def _share_identical(bitext: Bitext, first: Vocabulary, second: Vocabulary) -> float:
    filled = np.flatnonzero(bitext.first.lengths())
    pairs = filled[:: max(len(filled) // _STRETCH_PAIRS, 1)]
    identical = sum(
        [first.keys[token] for token in bitext.first.sentence(pair)[:50]]
        == [second.keys[token] for token in bitext.second.sentence(pair)[:50]]
        for pair in pairs
    )
    return identical / len(pairs)


def first_line_out_of_step(bitext: Bitext) -> int | None:
    """Find the start of the first stretch where lengths vary widely, but not together."""
    offset = 1
    for first, second in bitext.length_blocks():
        lines = np.flatnonzero(first)
        lengths = np.log([first[lines], second[lines]])
        edges = np.linspace(0, len(lines), max(len(lines) // _STRETCH_PAIRS, 1) + 1).astype(int)
        for start, stop in pairwise(edges) if len(lines) >= _MIN_STRETCH_PAIRS else ():
            stretch = lengths[:, start:stop]
            varies = stretch.std(axis=1).min() > _MIN_DEVIATION
            if varies and np.corrcoef(stretch)[0, 1] < _MIN_CORRELATION:
                return offset + int(lines[start])
        offset += len(first)
    return None
