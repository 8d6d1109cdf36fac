"""Signs that a corpus is not what its user meant: swapped, identical, out of step or unsplit."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
import regex
import stopwordsiso

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.corpus.encoded import Bitext, Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.text.languages import base_language, script_of

_SAMPLED, _SAMPLED_PAIRS = 2000, 200_000
_STRETCH_PAIRS, _FEWEST_PAIRS = 200, 40
_STOP_SHARE = 0.08
Samples = tuple[list[str], list[str]]
_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_UNICODE_SCRIPTS = {"Hans": "Han", "Hant": "Han", "Jpan": "Hiragana", "Kore": "Hangul"}


def check_corpus(
    bitexts: Sequence[Bitext], vocabularies: Mapping[str, Vocabulary], pretokenized: bool
) -> None:
    for whole in bitexts:
        bitext = whole.part(slice(0, _SAMPLED_PAIRS))
        if not bitext.token_count:
            continue
        first, second = (vocabularies[lang] for lang in bitext.langs)
        samples = _sample(bitext.first, first), _sample(bitext.second, second)
        if not bitext.is_paired:
            _check_split(bitext.langs[0], samples[0], pretokenized)
            continue
        if cause := _swapped_scripts(bitext.langs, samples) or _swapped_words(
            bitext.langs, samples
        ):
            swapped = option("langs", ",".join(bitext.langs[::-1]))
            log.warning("the sides look swapped: %s; try %s", cause, swapped)
        elif not sum(map(_check_split, bitext.langs, samples, [pretokenized] * 2)):
            _check_long_tokens(bitext, samples)
        if _share_identical(bitext, first, second) > 0.5:
            log.warning("the %s and %s sides are identical in most pairs", *bitext.langs)
        if line := first_line_out_of_step(whole):
            log.warning(
                "the %s and %s sides look out of step from about line %s: "
                "their lengths are unrelated there",
                *bitext.langs,
                f"{line:,}",
            )


def _sample(side: Sentences, vocabulary: Vocabulary) -> list[str]:
    step = max(len(side.tokens) // _SAMPLED, 1)
    return [vocabulary.keys[token] for token in side.tokens[::step]]


def _script_share(sample: list[str], script: str) -> float | None:
    try:
        letter = regex.compile(rf"\p{{Script={_UNICODE_SCRIPTS.get(script, script)}}}")
    except regex.error:
        return None
    return sum(bool(letter.search(token)) for token in sample) / len(sample)


def _swapped_scripts(langs: tuple[str, str], samples: Samples) -> str | None:
    for side, lang in enumerate(langs):
        script = script_of(lang)
        own = _script_share(samples[side], script) if script else None
        if script is None or own is None or own >= 0.02:
            continue
        cause = f"the {lang} side has almost no {_UNICODE_SCRIPTS.get(script, script)} characters"
        if (_script_share(samples[1 - side], script) or 0) > 0.2:
            return cause
        log.warning(f"%s; check {option('langs')}", cause)
    return None


def _swapped_words(langs: tuple[str, str], samples: Samples) -> str | None:
    """By the stop words that only one of the two languages has."""
    first, second = (stopwordsiso.stopwords(base_language(lang)) for lang in langs)
    causes = []
    for side, words in enumerate((first - second, second - first)):
        own, other = (
            sum(key in words for key in samples[at]) / len(samples[at]) for at in (side, 1 - side)
        )
        if words and not (
            other > max(2 * own, _STOP_SHARE) and other * len(samples[1 - side]) >= 10
        ):
            return None
        causes += [f"the {langs[1 - side]} side has the common words of {langs[side]}"] * bool(
            words
        )
    return next(iter(causes), None)


def _check_long_tokens(bitext: Bitext, samples: Samples) -> None:
    """In any script: one side has a long token or so where the other has a sentence."""
    lengths = bitext.first.lengths(), bitext.second.lengths()
    for side, lang in enumerate(bitext.langs):
        lines = np.flatnonzero(lengths[1 - side] >= np.maximum(4 * lengths[side], 1)) + 1
        sentences = np.count_nonzero(lengths[1 - side] >= 4)
        is_long = np.mean(list(map(len, samples[side]))) >= 6
        if is_long and len(lines) > max(0.8 * sentences, 0.2 * np.count_nonzero(lengths[side]), 2):
            log.warning(
                "the %s side has one long word where the other has several, in %s lines (%s); if "
                "it is written without spaces, split it into words and pass "
                f"{option('pretokenized', True)}",
                *(lang, f"{len(lines):,}", listed(f"line {own}" for own in lines[:3])),
            )


def _check_split(lang: str, sample: list[str], pretokenized: bool) -> bool:
    """Whether it warned."""
    lengths = [len(token) for token in sample if _UNSPACED.search(token)]
    if len(lengths) < len(sample) / 2 or np.mean(lengths) <= 6:
        return False
    cause = f"the {lang} side is written without spaces, so whole phrases become single words"
    if not pretokenized:
        raise IsoglossError(
            f"{cause}; name its language in {option('langs')}, such as zh, ja or th, or split the "
            f"text and pass {option('pretokenized', True)}"
        )
    log.warning(f"%s; is it really {option('pretokenized', True)}?", cause)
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
    """The start of the first stretch where lengths vary widely, but not together."""
    offset = 1
    for first, second in bitext.length_blocks():
        lines = np.flatnonzero(first)
        lengths = np.log([first[lines], second[lines]])
        edges = np.linspace(0, len(lines), max(len(lines) // _STRETCH_PAIRS, 1) + 1).astype(int)
        for start, stop in pairwise(edges) if len(lines) >= _FEWEST_PAIRS else ():
            stretch = lengths[:, start:stop]
            # In text sorted by length, even true pairs barely correlate.
            if stretch.std(axis=1).min() > 0.3 and np.corrcoef(stretch)[0, 1] < 0.25:
                return offset + int(lines[start])
        offset += len(first)
    return None
