"""The default method beside bicin and gensim: quality, cost, guessed words, and three languages.

`python -m benchmarks.tandem PART...` runs some of quality, cost, guessing and pivot.
"""

import sys
import time
from statistics import fmean

import numpy as np

from benchmarks import gensim_peer
from benchmarks.corpora import corpus
from benchmarks.harness import DATA, WORK, first_lines, isogloss, report, run_parts
from benchmarks.models import kept, tokenised_model
from benchmarks.word_translation import listed_translations, vector_scores
from isogloss import Space, evaluate, load
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.vectors.embedding import Embedding

TARGETS = {"mrr_forward": 0.815, "mrr_backward": 0.805, "relatedness": 0.66, "retrieval": 0.68}
PEER_PAIRS = 10_000
"""gensim runs one epoch on so many pairs, and its time is scaled up."""
PEER_EPOCHS = 5
HELD_OUT_EVERY = 10


def quality() -> None:
    scores = vector_scores(load(tokenised_model("zh")), "zh")
    for name, target in TARGETS.items():
        report(f"zh: {name}", scores[name], at_least=target)
    for lang in ("de", "es"):
        ours, peer = (
            vector_scores(load(tokenised_model(lang, method)), lang)
            for method in ("tandem", "bicin")
        )
        for name in TARGETS:
            report(
                f"{lang}: {name}", ours[name], at_least=peer[name], beside="the target is bicin's"
            )


def cost() -> None:
    raw = DATA / "parallel/en-zh/ted-zhtw.tsv.xz", "--langs", "en,zh", "--threads", 1
    ours = isogloss("train", *raw, "-o", WORK / "models/ted")
    whole, part = corpus("zh"), first_lines(corpus("zh"), PEER_PAIRS)
    started = time.process_time()
    gensim_peer.train(part, "shuffle", window=10, epochs=1, threads=1)
    tokens = [len(path.read_bytes().split()) for path in (whole, part)]
    peer = (time.process_time() - started) * PEER_EPOCHS * tokens[0] / tokens[1]
    beside = f"{ours.cpu_seconds:.0f} s; gensim {peer:.0f} s, scaled from {PEER_PAIRS:,} pairs"
    report(
        "raw text to model, CPU time / gensim's",
        ours.cpu_seconds / peer,
        at_most=0.25,
        beside=beside,
    )
    report("peak MB", ours.peak_megabytes, at_most=1000)


def _without_some_words(space: Space, lang: str) -> tuple[Space, list[str]]:
    side = space[lang]
    rows = np.flatnonzero(np.arange(len(side)) % HELD_OUT_EVERY)
    keys = [side.keys[row] for row in rows]
    words = Vocabulary(side.vocabulary.pipeline, keys, keys, side.counts[rows])
    others = (space[other] for other in space.languages if other != lang)
    smaller = Space([Embedding(words, side.vectors[rows]), *others], guesses=True)
    return smaller, side.keys[::HELD_OUT_EVERY]


def guessing() -> None:
    space = load(tokenised_model("zh"))
    xquad = [DATA / f"retrieval/xquad/xquad.{lang}.json.xz" for lang in ("en", "zh")]
    without, guessed = (evaluate("retrieval", space, xquad, guess=on).score for on in (False, True))
    report("XQuAD en-zh, MAP", guessed, at_least=without, beside="the target is without guesses")
    for source, target in (("en", "zh"), ("zh", "en")):
        smaller, held_out = _without_some_words(space, source)
        listed = listed_translations(source, target)
        gold = {word: listed.get(word, set()) & set(space[target].keys) for word in held_out}
        gold = {word: right for word, right in gold.items() if right}
        beside = f"{len(gold):,} words; {_mrr(space, source, target, gold):.3f} when trained"
        report(f"held-out {source} words, MRR", _mrr(smaller, source, target, gold), beside=beside)


def _mrr(space: Space, source: str, target: str, gold: dict[str, set[str]]) -> float:
    """Compute the MRR by cosine. A word that cannot be guessed scores 0."""
    lexicon, keys = space.lexicon(source, target), space[target].keys
    queries = lexicon.queries(list(gold))
    found = lexicon.best(queries, 10, "cosine").columns
    return fmean(
        asked * next((1 / rank for rank, row in enumerate(rows, 1) if keys[row] in right), 0)
        for rows, right, asked in zip(found, gold.values(), queries.answerable, strict=True)
    )


def _one_to_one(lang: str) -> dict[str, str]:
    backward = listed_translations(lang, "en")
    return {
        word: other
        for word, (other, *more) in listed_translations("en", lang).items()
        if not more and backward.get(other, {word}) == {word}
    }


def _disjoint_corpora() -> list[str]:
    """Write two corpora that share no English sentence. A shared one goes to each by turns."""
    lines = {lang: corpus(lang).read_text("utf-8").splitlines(True) for lang in ("de", "es")}
    german, spanish = (
        {line.split(" ||| ")[0] for line in corpus_lines} for corpus_lines in lines.values()
    )
    home = {english: ("de", "es")[n % 2] for n, english in enumerate(sorted(german & spanish))}
    for lang, corpus_lines in lines.items():
        staying = (line for line in corpus_lines if home.get(line.split(" ||| ")[0], lang) == lang)
        (WORK / lang / "disjoint.txt").write_text("".join(staying), "utf-8")
    return [f"en,{lang}={WORK / lang / 'disjoint.txt'}" for lang in lines]


def pivot() -> None:
    german, spanish = _one_to_one("de"), _one_to_one("es")
    shared = [f"en,{lang}={corpus(lang)}" for lang in ("de", "es")]
    for name, corpora in {"pivot": shared, "pivot-disjoint": _disjoint_corpora()}.items():
        space = load(kept(name, *corpora, "--pretokenized", "--min-count", 5))
        triples = [(word, german[word], spanish[word]) for word in german if word in spanish]
        triples = [(e, d, s) for e, d, s in triples if e in space["en"] and d in space["de"]]
        triples = [(e, d, s) for e, d, s in triples if s in space["es"] and d != s]
        direct = _mrr(space, "en", "es", {e: {s} for e, _, s in triples})
        through = _mrr(space, "de", "es", {d: {s} for _, d, s in triples})
        beside = f"{through:.3f} and {direct:.3f}, {len(triples):,} entries"
        target = 0.85 if name == "pivot" else None
        report(f"{name}: MRR de-es / en-es", through / direct, at_least=target, beside=beside)
        semeval = DATA / "similarity/semeval17/de-es-SEMEVAL17.txt"
        for guess in (False, True):
            score = evaluate("relatedness", space, semeval, phrases=True, guess=guess)
            label = f"{name}: SemEval de-es, Spearman{', guessing' if guess else ''}"
            report(label, score.score, beside=f"coverage {score.coverage:.2f}")


def main(*names: str) -> None:
    run_parts((quality, cost, guessing, pivot), names)


if __name__ == "__main__":
    main(*sys.argv[1:])
