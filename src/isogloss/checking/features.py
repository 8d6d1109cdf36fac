"""Reads a corpus, and computes each pair's features from its words, its surface and the rules."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from isogloss.checking.languages import LanguageCheck
from isogloss.checking.ledger import Ledger
from isogloss.checking.rules import TextPair, load_rules
from isogloss.core.arrays import Bools, Floats, Ints, starts_of
from isogloss.core.messages import log, option
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.encoding import encode, require_pairs, with_names
from isogloss.corpus.pairs import Origin, ParallelSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.mining.features import Features, pair_features
from isogloss.mining.judging import AlignerScores, ModelJudge, score_by_model, score_by_other_pairs
from isogloss.mining.surface import COMPARED_CHARACTERS, Surface, compare_surfaces
from isogloss.run import Run
from isogloss.space.space import Space
from isogloss.text.markup import only_prose
from isogloss.text.offsets import as_given, deserialised, serialised
from isogloss.training.links import link_words

FEW_PAIRS = 150
"""A smaller corpus teaches too little about its words."""
_HALF_TRUSTED_PAIRS = 15
"""In a corpus of this size, words without a partner count half."""
_WELL_EXPLAINED = 1.6
"""In log odds for each word. What a model explains so well is in the model's languages."""
_HALF_TRUSTED_WORDS = 4
"""In a text of this length, copied words and a missing stop count half."""
_COPY_EXPONENT = 4
"""The share of copied letters is raised to it, so that only a nearly whole copy counts as one."""
_PRIOR_BYTES = 30
"""They are added to both sizes, since a short text's translation may have any length."""
_SIZES = "first_bytes", "second_bytes"
_ABBREVIATED_LETTERS = 3
_SHARD_TOKENS = 20_000
_WORD = re.compile(r"[^\W\d_]{2,}")
_LETTER = re.compile(r"[^\W\d_]")


class MeasuredCorpus(NamedTuple):
    corpus: Corpus
    ledger: Ledger
    features: Features
    """Under the name of each rule's fault, they include its chance."""


def measure_corpus(
    sources: Sequence[ParallelSource], space: Space | None, reading: CorpusSettings, run: Run
) -> MeasuredCorpus:
    """Measure each pair by what `space` knows, or else by the rest of the corpus."""
    langs, ledger = sources[0].langs, Ledger()
    noted = [
        replace(source, rows=ledger.note(source.in_order(langs).rows), langs=langs, reopen=None)
        for source in sources
    ]
    pipelines = None
    if space:
        pipelines = {lang: replace(space[lang].vocabulary.pipeline, lang=lang) for lang in langs}
    corpus = with_names(encode(noted, reading, run, pipelines, keep=serialised), sources)
    require_pairs(corpus, sources)

    (bitext,), scores = corpus.bitexts, _aligner_scores(corpus, space, run)
    lengths = np.column_stack([bitext.first.lengths(), bitext.second.lengths()])
    # Without a model, a corpus may have taught itself a third language.
    in_doubt = np.logical_or((scores.log_odds < _WELL_EXPLAINED * lengths).any(axis=1), not space)
    surfaces, features = _text_features(corpus, ledger, in_doubt, run)
    features |= pair_features(scores, lengths, surfaces, scores.log_odds.min(axis=1) > 0)
    features |= _evidence(features, lengths.max(axis=1), surfaces)
    features["has_key"] = np.array(ledger.have_keys, np.float32)
    # In a small corpus most words have no partner, which says little unless they look foreign.
    trust = 1 if space else corpus.pair_count / (corpus.pair_count + _HALF_TRUSTED_PAIRS)
    loose_words = features["loose_words"]
    features["loose_words"] = trust * loose_words
    features["loose_if_foreign"] = np.where(features["foreignness"] > 0, 1, trust) * loose_words
    return MeasuredCorpus(corpus, ledger, features)


def _evidence(features: Features, words: Ints, surfaces: Floats) -> Features:
    """Derive the features that count for less in a short text, or in one that is mostly names."""
    trust, copied = words / (words + _HALF_TRUSTED_WORDS), features["copied"]
    is_copy = copied**_COPY_EXPONENT
    first_bytes, second_bytes = (surfaces[:, Surface._fields.index(name)] for name in _SIZES)
    ratios = np.log((second_bytes + 1) / (first_bytes + 1))[features["odds"] > 0]
    # Only the translated share of a text grows by the usual ratio. Both sides meet halfway.
    growth = np.exp(np.median(np.append(ratios, [0, 0])) * (1 - copied) / 2)
    misfit = (second_bytes / growth + _PRIOR_BYTES) / (first_bytes * growth + _PRIOR_BYTES)
    return {
        "brevity": 1 - trust,
        "doubt": (-features["odds"]).clip(0),
        "length_misfit": np.abs(np.log(misfit)),
        "other_stop": trust * features["other_stop"],
        "copied_at_length": trust * copied,
        "is_copy": trust * is_copy,
        "copied_words": is_copy * np.log1p(features["copied_words"]),
        "foreignness": (1 - is_copy) * features["foreignness"],
        "other_script": (1 - is_copy) * features["other_script"],
    }


def _aligner_scores(corpus: Corpus, space: Space | None, run: Run) -> AlignerScores:
    (bitext,) = corpus.bitexts
    words = [corpus.vocabularies[lang] for lang in bitext.langs]
    if space:
        judge = ModelJudge(space, bitext.langs, [side.keys for side in words])
        return score_by_model(bitext, judge, run)
    if corpus.pair_count < FEW_PAIRS:
        log.warning(
            f"%s pairs are too few to tell misaligned ones reliably; give {option('model', ...)}",
            corpus.pair_count,
        )
    return score_by_other_pairs(bitext, link_words(corpus, bitext, run), words, run)


def _text_features(
    corpus: Corpus, ledger: Ledger, in_doubt: Bools, run: Run
) -> tuple[Floats, Features]:
    """Give each pair's `Surface`, and the features that need its text."""
    (bitext,), results = corpus.bitexts, []
    languages = [LanguageCheck(corpus.vocabularies[lang]) for lang in bitext.langs]
    shards = (
        (span, list(map(ledger.origins.get, range(span.start, span.stop))))
        for span in bitext.spans(_SHARD_TOKENS)
    )
    with run.stage("Checking", len(bitext)) as stage:
        for result in run.executor.map(_measure_shard, shards, corpus, languages, in_doubt):
            results.append(result)
            stage.advance(len(result))
    surfaces, columns = np.hsplit(np.vstack(results), [len(Surface._fields)])
    names = *load_rules(), "copied", "copied_words", "foreignness", "other_script", "wordless"
    return surfaces, dict(zip(names, columns.T, strict=True))


def _measure_shard(
    shard: tuple[slice, list[Origin | None]],
    corpus: Corpus,
    languages: Sequence[LanguageCheck],
    in_doubt: Bools,
) -> Floats:
    span, origins = shard
    raw, words = corpus.raw[0].part(span), corpus.bitexts[0].part(span)
    firsts, seconds = (list(map(deserialised, side.texts())) for side in (raw.first, raw.second))
    rows = [
        _measure_pair(first, second, raw.langs, origin)
        for first, second, origin in zip(firsts, seconds, origins, strict=True)
    ]
    copied = list(map(_copied, _only_words(firsts), _only_words(seconds)))
    foreignness = np.maximum(
        languages[0].measure(words.first, firsts, seconds, in_doubt[span]),
        languages[1].measure(words.second, seconds, firsts, in_doubt[span]),
    )
    is_wordless = np.zeros(len(rows))
    for row in np.flatnonzero(words.first.lengths() == 0).tolist():
        is_wordless[row] = _lacks_all_words(as_given(firsts[row]), as_given(seconds[row]))
    return np.column_stack([rows, copied, foreignness, is_wordless]).astype(np.float32)


def _measure_pair(
    first: str, second: str, langs: tuple[str, str], origin: Origin | None
) -> tuple[float, ...]:
    pair = TextPair(
        as_given(first)[:COMPARED_CHARACTERS], as_given(second)[:COMPARED_CHARACTERS], langs, origin
    )
    chances, unmatched = [], (0, 0)
    for name, find in load_rules().items():
        chances.append(fault.chance if (fault := find(pair)) else 0)
        if fault and name == "numbers":
            unmatched = len(fault.first), len(fault.second)
    return *compare_surfaces(first, second, unmatched), *chances


def _only_words(texts: Sequence[str]) -> list[str]:
    """Blank all but the `_WORD`s. Done to many texts at once, it is quicker than that pattern."""
    beginnings = [text[:COMPARED_CHARACTERS] + " " for text in texts]
    codes = np.frombuffer("".join(beginnings).encode("utf-32-le", "replace"), "<u4")
    is_letter = np.bincount(codes) > 0
    is_letter[is_letter] = [bool(_LETTER.match(chr(code))) for code in np.flatnonzero(is_letter)]
    letters = is_letter.take(codes)
    in_word = letters & (np.roll(letters, 1) | np.roll(letters, -1))
    joined = np.where(in_word, codes, ord(" ")).astype("<u4").tobytes()
    blanked, starts = joined.decode("utf-32-le"), starts_of(list(map(len, beginnings)))
    return [blanked[start:stop] for start, stop in pairwise(starts.tolist())]


def _copied(first: str, second: str) -> tuple[float, int]:
    """Give the share of letters in words that both sides have, and count those in lower case.

    The texts come from `_only_words`.
    """
    ones, others = set(first.split()), set(second.split())
    if not (both := ones & others):
        return 0, 0
    letters = max(len("".join(ones)), len("".join(others)))
    return len("".join(both)) / letters, sum(map(str.islower, both))


def _lacks_all_words(first: str, second: str) -> bool:
    """Whether only one side has words. `%s of %s` may well become `%s/%s`, and `No.` `#`."""
    prose = only_prose(first, second), only_prose(second, first)
    fewer, more = sorted(len(_LETTER.findall(text)) for text in prose)
    if fewer or more <= _ABBREVIATED_LETTERS:
        return False
    return prose[0] == first or prose[1] == second or len(_WORD.findall(" ".join(prose))) > 2
