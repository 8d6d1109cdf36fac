"""Learnt families beside a lemmatiser's, answers for unseen forms, and `--update`."""

import sys
from collections import Counter, defaultdict
from statistics import fmean

import numpy as np

import isogloss
from benchmarks.harness import data_file, lines_of, report, rows_of, run_parts
from benchmarks.libreoffice import interface_pairs
from benchmarks.models import kept
from isogloss.terminology.linked_texts import opened_text
from isogloss.text.commonness import function_words
from isogloss.text.pipeline import TextPipeline
from isogloss.text.word_forms import forms_of

HIDDEN = "qaa"
"""A code for private use, which no lemmatiser knows."""
RARE_COUNT = 5
VERSES = 2000


def _agreement(ours: list[str], theirs: list[str]) -> float:
    """Average the share of a word's relatives in `ours` that are its relatives in `theirs`."""
    pairs = list(zip(ours, theirs, strict=True))
    sizes, shared = Counter(ours), Counter(pairs)
    return fmean((shared[pair] - 1) / (sizes[pair[0]] - 1) for pair in pairs if sizes[pair[0]] > 1)


def grouping() -> None:
    for lang in "fi", "tr", "id", "hu", "ru", "ar":
        pairs = [pair for pair in dict.fromkeys(interface_pairs(lang)) if len(pair[0].split()) > 2]
        with opened_text(pairs, f"en,{HIDDEN}", (None, None), {}, None, pair=False) as index:
            side = index().target
            words = list(filter(str.isalpha, side.keys))
            learnt = list(map(side.stem_of, words))
        known = forms_of(TextPipeline.for_language(lang), words).stems
        report(f"{lang}: precision", _agreement(learnt, known), beside=f"{len(pairs):,} pairs")
        report(f"{lang}: recall", _agreement(known, learnt))


def _reference_stems(space: isogloss.Space, pairs: list[list[str]]) -> dict[str, set[str]]:
    """Give each word of the second language the content stems of its first pair's other side."""
    large, small = (space[lang].vocabulary.pipeline for lang in space)
    stems: dict[str, set[str]] = {}
    for reference, sentence in pairs:
        keys = large.keys(reference)
        is_stop = function_words(large, keys, np.ones(len(keys), int))
        content = [key for key, stop in zip(keys, is_stop, strict=True) if not stop]
        found = set(forms_of(large, content).stems)
        # A name that both sides spell alike needs no translation.
        for key in set(filter(str.isalpha, small.keys(sentence))) - set(keys):
            stems.setdefault(key, found)
    return stems


def guesses() -> None:
    for large, small in ("en", "zul"), ("fr", "wol"), ("es", "aym"):
        name = f"small-languages/{large}-{small}"
        flags = "--langs", f"{large},{small}", "--no-sentences"
        space = isogloss.load(kept(f"words-{small}", data_file(f"{name}.train.tsv"), *flags))
        lexicon, pipeline = space.lexicon(small, large), space[large].vocabulary.pipeline
        forms = lexicon.linked_text.source.keys
        report(f"{small}: forms with a vector", len(space[small]) / len(forms))
        report("  or in the family of one", np.mean(lexicon.queries(forms).rows >= 0))

        references = _reference_stems(space, rows_of(f"{name}.dev.tsv"))
        queries = lexicon.queries(list(references))
        best, outcomes = lexicon.best(queries, 1, "combined"), defaultdict(list)
        for query, stems in enumerate(references.values()):
            row, answer = queries.rows[query], lexicon.target.texts[best.columns[query, 0]]
            is_right = forms_of(pipeline, [answer.split()[-1]]).stems[0] in stems
            if queries.chances[query] < 1:
                outcomes["unseen, with a family"].append((is_right, best.scores[query, 0]))
            elif row < 0 and queries.vectors[query].any():
                outcomes["guessed from spelling"].append((is_right, best.scores[query, 0]))
            elif row >= 0 and lexicon.source.terms.counts[row] <= RARE_COUNT:
                outcomes["known, but rare"].append((is_right, best.scores[query, 0]))
        for kind, rows in sorted(outcomes.items()):
            share, confidence = np.mean(rows, axis=0)
            beside = f"mean confidence {confidence:.2f}; {len(rows):,} words"
            report(f"  {kind}: in the reference", share, beside=beside)


def _precision(space: isogloss.Space) -> float:
    english, german = (
        space.encode(lines_of(f"retrieval/ntrex/newstest2019-{name}.txt"), lang, sentences=True)
        for name, lang in (("src.eng", "en"), ("ref.deu", "de"))
    )
    return np.mean((german @ english.T).argmax(axis=1) == np.arange(len(german)))


def updates() -> None:
    bible = rows_of("parallel/en-de/bible.tsv")[-VERSES:]
    news = rows_of("parallel/en-de/wmt15-16.tsv")[: VERSES // 2]
    afresh = _precision(isogloss.train(bible + news, langs="en,de", threads=1))
    report("P@1 after training on all the text", afresh)
    old = isogloss.train(bible, langs="en,de", threads=1)
    report("before the update", _precision(old))
    updated = isogloss.train(news, update=old, threads=1)
    report("after the update", _precision(updated), at_least=afresh - 0.02)
    old = isogloss.train(bible, langs="en,de", threads=1, examples=False)
    report("if the model has no text", _precision(isogloss.train(news, update=old, threads=1)))


def main(*names: str) -> None:
    run_parts([grouping, guesses, updates], names)


if __name__ == "__main__":
    main(*sys.argv[1:])
