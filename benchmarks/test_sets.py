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
    """NTREX's 1,997 sentences."""
    return [
        " ".join(own.split()) for own in lines_of(f"retrieval/ntrex/newstest2019-{NEWS[lang]}.txt")
    ]


def _paragraphs(lang: str) -> list[dict]:
    articles = json.loads("".join(lines_of(f"retrieval/xquad/xquad.{lang}.json")))["data"]
    return [paragraph for article in articles for paragraph in article["paragraphs"]]


def questions(lang: str) -> tuple[list[str], list[int], list[str]]:
    """XQuAD's English questions, the paragraph of each, and the paragraphs in `lang`."""
    asked = [(qa["question"], n) for n, own in enumerate(_paragraphs("en")) for qa in own["qas"]]
    texts, right = map(list, zip(*asked, strict=True))
    return texts, right, [own["context"] for own in _paragraphs(lang)]
