"""The sets of sentences and questions that several benchmarks use."""

import json

from benchmarks.harness import lines_of

NEWS = {
    "en": "src.eng",
    "zh": "ref.zho-CN",
    "de": "ref.deu",
    "sv": "ref.swe",
    "es": "ref.spa",
    "fr": "ref.fra",
}


def news(lang: str) -> list[str]:
    """Read NTREX's 1,997 sentences."""
    return [
        " ".join(line.split())
        for line in lines_of(f"retrieval/ntrex/newstest2019-{NEWS[lang]}.txt")
    ]


def _paragraphs(lang: str) -> list[dict]:
    articles = json.loads("".join(lines_of(f"retrieval/xquad/xquad.{lang}.json")))["data"]
    return [paragraph for article in articles for paragraph in article["paragraphs"]]


def questions(lang: str) -> tuple[list[str], list[int], list[str]]:
    """Read XQuAD's English questions, the paragraph of each, and the paragraphs in `lang`."""
    asked = [
        (qa["question"], n)
        for n, paragraph in enumerate(_paragraphs("en"))
        for qa in paragraph["qas"]
    ]
    texts, right = map(list, zip(*asked, strict=True))
    return texts, right, [paragraph["context"] for paragraph in _paragraphs(lang)]
