"""The chance of each fault in each pair, from its words, its surface and the aligner's opinion."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from ftfy.badness import is_bad

from isogloss.bitext.cleaning.languages import LanguageCheck
from isogloss.bitext.judging import Opinion
from isogloss.bitext.measures import Measures, chances, length_ratios, measures_of
from isogloss.bitext.surface import Surface, copied_share, rival_names
from isogloss.core.arrays import Floats
from isogloss.core.run import Run
from isogloss.corpus.encoded import Corpus
from isogloss.text.markup import differing_markup
from isogloss.text.offsets import as_given, deserialised

WEIGHTS = {
    "misaligned": {
        "bias": -4.16,
        "odds_per_word": 0.5,
        "doubt": 1.89,
        "loose_words": 15.1,
        "length": -1.4,
        "length_misfit": 4.02,
        "lone_numbers": 1.86,
        "other_marks": 0.54,
        "rival_names": 1.15,
        "copied": 2.85,
        "rival_numbers": 4.79,
        "foreignness": 0.72,
    },
    "short": {
        "bias": -3.52,
        "length_misfit": 13.4,
        "loose_end": 4.29,
        "other_stop": 5.41,
        "length": -2.38,
    },
    "language": {"bias": -4.18, "foreignness": 1.42, "doubt": 1.47},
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
_SHARD_TOKENS, _LOOKED_AT = 100_000, 20_000


class _Signs(NamedTuple):
    """Of one pair, beside its Surface."""

    tags: bool
    placeholders: bool
    encoding: bool
    rival_names: int
    copied: float
    copied_words: int


def _is_garbled(text: str) -> bool:
    return not text.isascii() and ("\ufffd" in text or is_bad(text))


def _signs(first: str, second: str) -> tuple[float, ...]:
    markup = differing_markup(as_given(first), as_given(second))
    first, second = first[:_LOOKED_AT], second[:_LOOKED_AT]
    is_garbled = _is_garbled(first) or _is_garbled(second)
    signs = _Signs(*markup, is_garbled, rival_names(first, second), *copied_share(first, second))
    return *Surface.of(first, second), *signs


def _looked_at(span: slice, corpus: Corpus, checks: Sequence[LanguageCheck]) -> Floats:
    raw, words = corpus.raw[0].part(span), corpus.bitexts[0].part(span)
    first, second = (list(map(deserialised, side.texts())) for side in (raw.first, raw.second))
    foreign = (
        checks[0].foreignness(words.first, first, second),
        checks[1].foreignness(words.second, second, first),
    )
    sizes = ([len(text.encode(errors="replace")) for text in side] for side in (first, second))
    signs = np.array(list(map(_signs, first, second)), np.float32)
    return np.column_stack([signs, np.maximum(*foreign), *sizes]).astype(np.float32)


def measured(corpus: Corpus, opinion: Opinion, run: Run) -> Measures:
    (bitext,), found = corpus.bitexts, []
    checks = [LanguageCheck(corpus.vocabularies[lang]) for lang in bitext.langs]
    with run.stage("Checking", len(bitext)) as stage:
        for own in run.executor.map(_looked_at, bitext.spans(_SHARD_TOKENS), corpus, checks):
            found.append(own)
            stage.advance(len(own))
    edges = np.cumsum([len(Surface._fields), len(_Signs._fields), 1])
    surfaces, signs, foreignness, sizes = np.hsplit(np.vstack(found), edges)
    lengths = np.column_stack([bitext.first.lengths(), bitext.second.lengths()])
    ratios = length_ratios(sizes, opinion.log_odds.min(axis=1) > 0)
    measures = measures_of(opinion, lengths, ratios, surfaces)
    measures |= dict(zip(_Signs._fields, signs.T, strict=True))
    return measures | {
        "numbers": measures["rival_numbers"] > 0,
        "rival_names": measures["rival_names"].clip(0, 2),
        "copied_words": np.log1p(measures["copied_words"]) * measures["copied"],
        "foreignness": foreignness[:, 0].clip(0, 6),
        "doubt": (-measures["odds"]).clip(0),
    }


def faults_of(measures: Measures, allowed: Collection[str]) -> Measures:
    ignored = [name for fault in allowed for name in _SIGNS_OF.get(fault, ())]
    measures = measures | {name: 0 * measures[name] for name in ignored}
    fitted = {name: chances(measures, weights) for name, weights in WEIGHTS.items()}
    return fitted | {name: chance * measures[name] for name, chance in SURE.items()}
