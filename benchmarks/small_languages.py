"""Languages with a few thousand pairs: the default model, character n-grams and LaBSE.

We train on each language, and neither peer does. The part `labse` downloads its model, and takes
about half an hour.
"""

import csv
import functools
import sys
from collections.abc import Callable, Sequence
from statistics import fmean

import numpy as np
from anyascii import anyascii
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.svm import LinearSVC

from benchmarks.harness import WORK, data_file, lines_of, report, rows_of, run_parts
from benchmarks.models import kept, raw_model
from benchmarks.scoring import f1
from benchmarks.sentences import mined_and_hidden
from benchmarks.test_sets import news
from isogloss import Classifier, Index, Space, load

LARGE_LANGUAGES = {"ewe": "fr", "wol": "fr", "zul": "en", "tsn": "en"}
"""For each small language with news and topics, the language that its text is paired with."""
WITHOUT_NEWS = "aym", "shp"
SIB_CODES = {"en": "eng", "fr": "fra"}


def small_model(small: str) -> Space:
    large = LARGE_LANGUAGES.get(small, "es")
    text = data_file(f"small-languages/{large}-{small}.train.tsv")
    return load(kept(f"small-{small}", text, "--langs", f"{large},{small}"))


def _news(lang: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in lines_of(f"small-languages/news.{lang}.txt"))


def _topics(lang: str) -> tuple[tuple[str, ...], list[str]]:
    """Read SIB-200's training texts in a large language, or its test texts in a small one."""
    name = f"small-languages/topics.{lang}.tsv"
    if lang in SIB_CODES:
        name = f"classification/sib-200/{SIB_CODES[lang]}_Latn/train.tsv"
    rows = list(csv.DictReader(lines_of(name), delimiter="\t"))
    return tuple(row["text"] for row in rows), [row["category"] for row in rows]


def precision_by_cosine(queries: np.ndarray, answers: np.ndarray) -> float:
    """Each query's right answer is the one in the same row."""
    best = cosine_similarity(queries, answers).argmax(axis=1)
    return float(np.mean(best == np.arange(len(best))))


def _topic_f1(small: str, found: Sequence[str]) -> float:
    gold = _topics(small)[1]
    return f1_score(gold, found, average="macro", labels=sorted(set(gold)))


def _report_each(
    name: str, score: Callable[[str, str], float], target: float | None = None
) -> None:
    scores = {small: score(small, large) for small, large in LARGE_LANGUAGES.items()}
    beside = ", ".join(f"{small} {value:.3f}" for small, value in scores.items())
    report(name, fmean(scores.values()), at_least=target, beside=beside)


def _by_cosine(space: Space, texts: dict[str, Sequence[str]]) -> float:
    """Seek the texts of the first language among those of the second."""
    vectors = (space.encode(lines, lang, sentences=True) for lang, lines in texts.items())
    return precision_by_cosine(*vectors)


def trained() -> None:
    def news_by_cosine(small: str, large: str) -> float:
        return _by_cosine(small_model(small), {small: _news(small), large: _news(large)})

    def news_by_search(small: str, large: str) -> float:
        index = Index.build(small_model(small), dict(enumerate(_news(large))), lang=large)
        rankings = index.search_topics(dict(enumerate(_news(small))), source=small)
        return fmean(bool(hits) and hits[0].id == line for line, hits in rankings.items())

    def topics(small: str, large: str) -> float:
        classifier = Classifier.train(small_model(small), *_topics(large), lang=large)
        found = classifier.predict(_topics(small)[0], lang=small)
        return _topic_f1(small, [label or "" for label in found])

    _report_each("news, P@1 by cosine", news_by_cosine, 0.76)
    _report_each("news, P@1 by search", news_by_search, 0.85)
    _report_each("topics, macro F1", topics, 0.48)
    for small in WITHOUT_NEWS:
        spanish, translated = zip(*rows_of(f"small-languages/es-{small}.dev.tsv"), strict=True)
        precision = _by_cosine(small_model(small), {small: translated, "es": spanish})
        report(f"{small}, P@1 by cosine", precision)


def mining() -> None:
    def on_news(small: str, large: str) -> float:
        return f1(*mined_and_hidden(small_model(small), large, _news(large), _news(small)))

    _report_each("mining news, F1", on_news)


def _report_peer(name: str, encode_both: Callable[..., tuple[np.ndarray, np.ndarray]]) -> None:
    """`encode_both` takes the texts of the small language and those of the large one."""

    def retrieval(small: str, large: str) -> float:
        return precision_by_cosine(*encode_both(_news(small), _news(large)))

    def topics(small: str, large: str) -> float:
        texts, labels = _topics(large)
        tests, examples = encode_both(_topics(small)[0], texts)
        classifier = LinearSVC(class_weight="balanced").fit(examples, labels)
        return _topic_f1(small, classifier.predict(tests))

    _report_each(f"{name}: news, P@1 by cosine", retrieval)
    _report_each(f"{name}: topics, macro F1", topics)


def ngrams() -> None:
    """TF-IDF of 3 and 4 characters in ASCII, with the IDF of the texts that are compared."""

    def encode_both(*sides: Sequence[str]) -> tuple[np.ndarray, ...]:
        plain = [list(map(anyascii, texts)) for texts in sides]
        tfidf = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)
        tfidf.fit([text for texts in plain for text in texts])
        return tuple(map(tfidf.transform, plain))

    _report_peer("character n-grams", encode_both)


def labse() -> None:
    from sentence_transformers import SentenceTransformer

    peer = SentenceTransformer("sentence-transformers/LaBSE", device="cpu")
    encode = functools.cache(lambda texts: peer.encode(list(texts)))
    _report_peer("LaBSE", lambda *sides: tuple(map(encode, sides)))


def exported() -> None:
    """What a model loses in the folder that other programs load. German has a large corpus."""
    from model2vec import StaticModel

    def loss(space: Space, texts: dict[str, Sequence[str]]) -> float:
        space.export(folder := WORK / "exported", format="sentence-transformers")
        static = StaticModel.from_pretrained(folder)
        return _by_cosine(space, texts) - precision_by_cosine(*map(static.encode, texts.values()))

    def loss_on_news(small: str, large: str) -> float:
        return loss(small_model(small), {small: _news(small), large: _news(large)})

    german = loss(load(raw_model("de")), {lang: news(lang) for lang in ("de", "en")})
    report("exported: German news, P@1 lost", german, at_most=0.02)
    _report_each("exported: news, P@1 lost", loss_on_news)


PARTS = trained, mining, exported, ngrams, labse


def main() -> None:
    run_parts(PARTS, ())


if __name__ == "__main__":
    run_parts(PARTS, sys.argv[1:])
