"""`isogloss dictionary` beside the counts of eflomal's links, and how much of it is confirmed."""

from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

from benchmarks import eflomal_peer
from benchmarks.corpora import corpus
from benchmarks.harness import DATA, WORK, first_lines, isogloss, report
from benchmarks.models import SMALL_PAIRS, tokenised_model
from benchmarks.word_translation import listed_translations, listing_mrr
from isogloss import Space, dictionary, load
from isogloss.corpus.word_list import read_word_list
from isogloss.formats.files import InputFile

CEDICT = DATA / "dictionaries/cedict_1_0_ts_utf-8_mdbg.txt.gz"
HIGH_CONFIDENCE = 0.9
TOP_PHRASES = 200


def dictionary_mrr(lang: str, model: Path, *flags: str) -> float:
    isogloss("dictionary", model, *flags, stdout=(listing := WORK / lang / "dictionary.tsv"))
    rows = (line.split("\t") for line in InputFile(listing).lines())
    return listing_mrr(rows, load(model), lang)


def peer_mrr(lang: str, text: Path, model: Path) -> float:
    """Score eflomal's intersected links, commonest first, between words that the model has."""
    *files, _ = eflomal_peer.align(text, reuse=True)
    space, counts = load(model), Counter()
    columns = (path.read_text("utf-8").splitlines() for path in (text, *files))
    for line, forward, reverse in zip(*columns, strict=True):
        first, second = (side.split() for side in line.split(" ||| "))
        for link in sorted(set(forward.split()) & set(reverse.split())):
            i, j = map(int, link.split("-"))
            counts[first[i], second[j]] += 1
    rows = ([a, b] for (a, b), _ in counts.most_common() if b in space[lang])
    return listing_mrr(rows, space, lang)


def report_confirmed(space: Space) -> None:
    english, chinese = (space[lang].vocabulary.pipeline for lang in ("en", "zh"))
    listed = defaultdict(set, {a: set(b) for a, b in listed_translations("en", "zh").items()})
    for word, other in read_word_list(InputFile(CEDICT), ("en", "zh")):
        listed[english.phrase_key(word)].add(chinese.fold(other))

    def show(name: str, entries: list[tuple[str, str]]) -> None:
        keys = [(english.phrase_key(word), chinese.fold(other)) for word, other in entries]
        marks = [other in listed[word] for word, other in keys if word in listed]
        beside = f"{len(keys):,} entries; {sum(marks) / len(marks):.3f} of the {len(marks):,}"
        report(name, sum(marks) / len(keys), beside=f"{beside} whose term is listed")

    found = dictionary(space)
    rows = (row for row in found.rows() if row["score"] >= HIGH_CONFIDENCE)
    confident = [(row["term"], row["word"]) for row in rows]
    show(f"confirmed at confidence {HIGH_CONFIDENCE} or more", confident)
    phrases = ((term, found[term][0].word) for term in found if " " in term)
    show(f"confirmed among the top {TOP_PHRASES} phrases", list(islice(phrases, TOP_PHRASES)))


def main() -> None:
    report("zh: MRR", dictionary_mrr("zh", tokenised_model("zh")), at_least=0.82)
    report("zh: MRR, --no-phrases", dictionary_mrr("zh", tokenised_model("zh"), "--no-phrases"))
    report_confirmed(load(tokenised_model("zh")))
    for lang in ("zh", "fr"):
        model = tokenised_model(lang, small=True)
        peer = peer_mrr(lang, first_lines(corpus(lang), SMALL_PAIRS), model)
        name, beside = f"{lang}, {SMALL_PAIRS:,} pairs: MRR", "the target is eflomal's"
        report(name, dictionary_mrr(lang, model), at_least=peer, beside=beside)
