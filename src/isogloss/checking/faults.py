"""The chance of each fault in each pair, from its words, its surface and the aligner's opinion."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from ftfy.badness import is_bad

from isogloss.checking.languages import LanguageCheck
from isogloss.core.arrays import Bools, Floats
from isogloss.corpus.encoded import Corpus
from isogloss.mining.judging import Opinion
from isogloss.mining.measures import Measures, chances, length_ratios, measures_of
from isogloss.mining.surface import Surface, copied_share, size_of
from isogloss.run import Run
from isogloss.text.markup import differing_markup
from isogloss.text.offsets import as_given, deserialised

WEIGHTS = {
    "misaligned": {
        "bias": -4.05,
        "odds_per_word": 0.49,
        "doubt": 1.85,
        "loose_words": 14.97,
        "length": -1.46,
        "length_misfit": 4.18,
        "lone_numbers": 1.92,
        "other_marks": 0.54,
        "rival_names": 1.1,
        "copied": 3.84,
        "rival_numbers": 4.83,
        "foreignness": 0.44,
    },
    "short": {
        "bias": -3.5,
        "length_misfit": 13.46,
        "loose_end": 4.06,
        "other_stop": 5.4,
        "length": -2.39,
    },
    "language": {"bias": -3.69, "foreignness": 1.5, "doubt": 1.0},
    "untranslated": {"bias": -16.06, "copied": 14.7, "copied_words": 2.84},
}
"""`python -m benchmarks.fitting cleaning` gives these."""
SURE = {"numbers": 0.8, "placeholders": 0.9, "tags": 0.8, "encoding": 0.6}
"""The chance that a pair is bad if it shows each of these. They are not fitted."""
_SIGNS_OF = {
    "numbers": ["rival_numbers", "lone_numbers"],
    "language": ["foreignness"],
    "untranslated": ["copied"],
}
"""These also speak for a misalignment, unless their own fault is allowed."""
# Each character that is decoded wrongly becomes several. ftfy's own test is slow.
_MAY_BE_GARBLED = re.compile("[\x80-\u2fff]{2}|[ÂÃâ\x80-\x9f]")
_SHARD_TOKENS, _LOOKED_AT, _WELL_EXPLAINED = 100_000, 20_000, 1.6


class _Signs(NamedTuple):
    """Of one pair, beside its Surface."""

    tags: bool
    placeholders: bool
    encoding: bool
    copied: float
    copied_words: int


def _is_garbled(text: str) -> bool:
    return "\ufffd" in text or bool(
        not text.isascii() and _MAY_BE_GARBLED.search(text) and is_bad(text)
    )


def _signs(first: str, second: str) -> tuple[float, ...]:
    markup = differing_markup(as_given(first), as_given(second))
    first, second = first[:_LOOKED_AT], second[:_LOOKED_AT]
    is_garbled = _is_garbled(first) or _is_garbled(second)
    signs = _Signs(*markup, is_garbled, *copied_share(first, second))
    return *Surface.of(first, second), *signs


def _looked_at(
    span: slice, corpus: Corpus, checks: Sequence[LanguageCheck], in_doubt: Bools
) -> Floats:
    raw, words = corpus.raw[0].part(span), corpus.bitexts[0].part(span)
    first, second = (list(map(deserialised, side.texts())) for side in (raw.first, raw.second))
    foreign = (
        checks[0].foreignness(words.first, first, second, in_doubt[span]),
        checks[1].foreignness(words.second, second, first, in_doubt[span]),
    )
    sizes = (list(map(size_of, side)) for side in (first, second))
    signs = np.array(list(map(_signs, first, second)), np.float32)
    return np.column_stack([signs, np.maximum(*foreign), *sizes]).astype(np.float32)


def measured(corpus: Corpus, opinion: Opinion, run: Run, *, by_model: bool) -> Measures:
    (bitext,), found = corpus.bitexts, []
    checks = [LanguageCheck(corpus.vocabularies[lang]) for lang in bitext.langs]
    lengths = np.column_stack([bitext.first.lengths(), bitext.second.lengths()])
    # What a model explains well is in its languages. A corpus may have taught itself a third.
    in_doubt = (opinion.log_odds < _WELL_EXPLAINED * lengths).any(axis=1) | (not by_model)
    with run.stage("Checking", len(bitext)) as stage:
        for own in run.executor.map(
            _looked_at, bitext.spans(_SHARD_TOKENS), corpus, checks, in_doubt
        ):
            found.append(own)
            stage.advance(len(own))
    edges = np.cumsum([len(Surface._fields), len(_Signs._fields), 1])
    surfaces, signs, foreignness, sizes = np.hsplit(np.vstack(found), edges)
    ratios = length_ratios(sizes, opinion.log_odds.min(axis=1) > 0)
    measures = measures_of(opinion, lengths, ratios, surfaces)
    measures |= dict(zip(_Signs._fields, signs.T, strict=True))
    return measures | {
        "numbers": measures["rival_numbers"] > 0,
        "copied_words": np.log1p(measures["copied_words"]) * measures["copied"],
        "foreignness": foreignness[:, 0].clip(0, 6),
        "doubt": (-measures["odds"]).clip(0),
    }


def faults_of(measures: Measures, allowed: Collection[str]) -> Measures:
    ignored = [name for fault in allowed for name in _SIGNS_OF.get(fault, ())]
    measures = measures | {name: 0 * measures[name] for name in ignored}
    fitted = {name: chances(measures, weights) for name, weights in WEIGHTS.items()}
    return fitted | {name: chance * measures[name] for name, chance in SURE.items()}
