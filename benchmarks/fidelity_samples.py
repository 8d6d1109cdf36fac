"""Links translations with planted faults, for `fidelity_weights`.

It uses neither NTREX, nor the judged translations, nor a report from after 2020.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

import isogloss
from benchmarks.faults import Planted, plant
from benchmarks.fitting import GOOD, messages
from benchmarks.harness import rows_of
from benchmarks.models import raw_model
from benchmarks.reports import folders, model_before
from benchmarks.spoiling import Pair
from isogloss.checking.delivery import Delivery, Segment
from isogloss.checking.fidelity import negation
from isogloss.checking.fidelity.knowledge import learn
from isogloss.checking.fidelity.linking import LinkedWords, link_passages
from isogloss.checking.fidelity.words import Words
from isogloss.core.arrays import owners_of
from isogloss.core.settings import RunSettings
from isogloss.run import start_run
from isogloss.text.offsets import offsets

SPOILT_SHARE = 0.35
JOINED_SHARE = 0.1
"""Of the segments, the share that is shown again with the next, as `check` does in documents."""
DATA_SETS = (
    "reports",
    "sib-200",
    "paracrawl",
    "test-sets-as-text",
    "ted",
    "europarl",
    "libreoffice-pairs",
    "tatoeba",
    "chinese-filler",
)
TOPICS = {"es": "spa_Latn", "fr": "fra_Latn", "sv": "swe_Latn"}
CATALOGUES = {
    "it": "audacity",
    "zh_CN": "audacity",
    "uk": "vlc",
    "pl": "coreutils",
    "cs": "vlc",
    "tr": "audacity",
    "ja": "vlc",
    "fi": "gtk30-properties",
    "de": "postgres-15",
}
WITHOUT_MODEL = (
    ("de", "wmt15-16", 2500),
    ("de", "wmt21-22", 1000),
    ("de", "ted", 300),
    ("sv", "europarl", 1000),
    ("sv", "libreoffice-help", 1500),
    ("fr", "tatoeba", 1000),
    ("fr", "europarl", 150),
    ("es", "libreoffice-help", 200),
    ("es", "europarl", 40),
    ("zh", "wmt21-22", 1500),
    ("zh", "wikipedia-bios", 40),
)


class Text(NamedTuple):
    pairs: Sequence[Pair]
    lang: str
    """Of the second side. The first is English."""
    space: isogloss.Space | None = None


def _topics(name: str) -> list[str]:
    parts = (rows_of(f"classification/sib-200/{name}/{part}.tsv") for part in ("train", "dev"))
    return [row[2] for rows in parts for row in rows[1:]]


def _reports(years: range, space: isogloss.Space | None) -> Text:
    pairs = isogloss.pair(*folders(years), langs=("en", "zh"), model=space)
    return Text([(row.first, row.second) for row in pairs if row.confidence > 0.9], "zh", space)


def deliveries() -> Iterator[Text]:
    """Give sound translations of many kinds and sizes, with models that have not seen them."""
    for year in (2017, 2019):
        delivery = _reports(range(year, year + 2), isogloss.load(model_before(year)))
        yield from (*[delivery] * 3, delivery._replace(pairs=delivery.pairs[:200]))
    yield _reports(range(2015, 2017), None)
    spaces = {lang: isogloss.load(raw_model(lang)) for lang in TOPICS}
    for lang, space in spaces.items():
        pairs = list(zip(_topics("eng_Latn"), _topics(TOPICS[lang]), strict=True))
        yield from (Text(pairs, lang, space), Text(pairs[:100], lang, space))
        yield Text(messages(lang, "vlc")[:1500], lang, space)
    only_vectors = isogloss.Space([spaces["sv"][lang] for lang in spaces["sv"]])
    yield Text(pairs[:400], "sv", only_vectors)
    for lang in ("es", "fr"):
        judged = rows_of(f"cleaning/paracrawl.en-{lang}.tsv")
        yield from [
            Text([tuple(row[:2]) for row in judged if row[2] == "V"], lang, spaces[lang])
        ] * 2
    for lang, name, size in WITHOUT_MODEL:
        yield Text(list(map(tuple, rows_of(f"parallel/en-{lang}/{name}.tsv")[-size:])), lang)
    for lang, name in CATALOGUES.items():
        yield Text(messages(lang, name)[:3000], lang.replace("_", "-"))


class Batch(NamedTuple):
    linked: LinkedWords
    polarity: negation.Polarity
    problems: np.ndarray
    """By text, what was planted there."""
    marks: np.ndarray
    """By token: 1 if it is at fault, 0 if others in its text are, and else NaN."""


def _marks(planted: Sequence[Planted], words: Words) -> np.ndarray:
    marks = np.full(len(words.surface), np.nan, np.float32)
    for segment, fault in enumerate(planted):
        if fault.span:
            text = fault.side * len(planted) + segment
            starts = [start for start, _ in offsets(words.written[text], words.texts[text])]
            are_inside = [fault.span[0] <= start < fault.span[1] for start in starts]
            words.sentences._replace(tokens=marks).sentence(text)[:] = are_inside
    return marks


def batches(delivery: Text, seed: int) -> Iterator[Batch]:
    """Spoil a delivery, which every other seed translates into English, and link it."""
    order = -1 if seed % 2 else 1
    langs = ("en", delivery.lang)[::order]
    planted = plant([pair[::order] for pair in delivery.pairs], langs, SPOILT_SHARE, seed)
    with start_run(RunSettings(threads=1), None) as run:
        segments = [Segment(*fault.pair, file="", id="") for fault in planted]
        words = Words.of(Delivery(langs, segments, run, space=delivery.space))
        knowledge = learn(words, delivery.space, run)
    negators, marks = negation.Negators(knowledge), _marks(planted, words)
    by_text = [fault.problem * (fault.side == side) for side in (0, 1) for fault in planted]
    problems = np.array(by_text, object)[owners_of(words.sentences.starts)]
    paired = np.array(list(filter(words.is_paired, range(len(planted)))))
    for fold, rows in knowledge.folds(paired):
        segments, polarity = paired[rows], negators.polarity(fold.tally)
        joined = segments[: int(JOINED_SHARE * len(segments))]
        passages = np.vstack([segments[:, None] + [0, 1], joined[:, None] + [0, 2]])
        for linked in link_passages(passages.clip(0, len(planted)), knowledge, fold):
            texts = np.split(problems[linked.places], linked.starts[1:-1])
            labels = np.array([max(text, default=GOOD) for text in texts])
            yield Batch(linked, polarity, labels, marks[linked.places])
