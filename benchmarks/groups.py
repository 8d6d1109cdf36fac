"""Links in groups on XL-WA's test pairs, and links with a pretrained encoder beside it alone."""

import sys

import numpy as np

from benchmarks.gold_links import Gold, tsinghua, xl_wa
from benchmarks.group_weights import ENCODERS
from benchmarks.harness import report, run_parts
from benchmarks.scoring import Links, group_recall
from isogloss import Aligner
from isogloss.aligners.encoder import Encoder


def _align(aligner: Aligner, gold: Gold, **options: str) -> list[Links]:
    pairs = gold.pairs[: len(gold.sure)]
    return [set(pair.links) for pair in aligner.align(pairs, threads=1, **options)]


def _encoder_alone(name: str, gold: Gold) -> list[Links]:
    """Two words are linked if each is the other's nearest (Jalili Sabet et al. 2020)."""
    sides = map(Encoder(name).vectors, zip(*gold.pairs[: len(gold.sure)], strict=True))
    return [
        {
            (i, int(j))
            for i, j in enumerate(similarity.argmax(axis=1))
            if similarity[:, j].argmax() == i
        }
        for similarity in map(np.inner, *sides)
    ]


def alone() -> None:
    for lang, target in (("es", 14), ("bg", 17.5)):
        aligner = Aligner.train((gold := xl_wa(lang, test=True)).pairs, langs=f"en,{lang}")
        found, picked = _align(aligner, gold), _align(aligner, gold, direction="union")
        beside = f"each word's best link: {gold.aer(picked):.1f}"
        report(f"XL-WA {lang}: AER", gold.aer(found), at_most=target, beside=beside)
        share, before = (group_recall(links, gold.sure) for links in (found, picked))
        report("  links in groups found", share, at_least=0.55, beside=f"{before:.2f}")


def encoders() -> None:
    for gold in (xl_wa("es", test=True), xl_wa("bg", test=True), tsinghua()):
        aligner = Aligner.train(gold.pairs, langs=f"en,{gold.lang}", threads=1)
        report(f"{gold.lang}: AER with no encoder", gold.aer(_align(aligner, gold)))
        for name in ENCODERS:
            both = gold.aer(_align(aligner, gold, encoder=name))
            peer = gold.aer(_encoder_alone(name, gold))
            target = 13.4 if gold.lang == "zh" else peer - 2
            report(f"  with {name}", both, at_most=target, beside=f"it alone: {peer:.1f}")


def main(*names: str) -> None:
    run_parts((alone, encoders), names)


if __name__ == "__main__":
    main(*sys.argv[1:])
