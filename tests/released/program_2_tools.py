"""A program that uses the other things that 5b8913a stores: task models, indexes and glossaries.

To record `format-2-tools` again, install that release and run this module.
"""

import csv
import dataclasses
import random

import isogloss
from tests.released.program import FIXTURES, NEW_PAIR, record, rounded
from tests.released.program_2 import read_pairs

GLOSSARY_ENDINGS = "csv", "tsv", "xlsx", "tbx"
SENTENCE = ["The", "teacher", "drinks", "tea"]


def stored_entries(path):
    """Give the fields that an entry had in that release."""
    fields = "sources", "targets", "confidence", "example", "status", "note", "extra"
    entries = map(dataclasses.asdict, isogloss.Glossary.load(path, langs="en,zh"))
    return [{field: entry[field] for field in fields} for entry in entries]


def answers(folder, _scratch):
    space, updated = isogloss.load(folder / "model"), isogloss.load(folder / "updated")
    approximate = isogloss.Index.load(folder / "approximate-index", space)
    by_vectors = isogloss.Index.load(folder / "vector-index", space)
    classifier = isogloss.Classifier.load(folder / "classifier", space)
    return rounded(
        {
            "approximate": [hit.id for hit in approximate.search("tea", source="en", k=3)],
            "vectors": by_vectors.search("green tea", source="en", k=3),
            "classifier": classifier.probabilities(["她喝綠茶"], lang="zh").tolist(),
            "tagger": isogloss.Tagger.load(folder / "tagger", space).predict([SENTENCE], lang="en"),
            "parser": isogloss.Parser.load(folder / "parser", space).predict([SENTENCE], lang="en"),
            "updated": [updated["en"].words, updated["en"]["tea"].tolist(), updated.fingerprint],
            "concordance": [line.marked() for line in isogloss.concordance(updated, "teacher")],
            "concepts": isogloss.concepts(folder / "inverted", "tea", k=2),
            "aligner": list(isogloss.align([NEW_PAIR], load=folder / "aligner-fast-align")),
            "glossaries": [stored_entries(folder / f"reviewed.{end}") for end in GLOSSARY_ENDINGS],
        }
    )


def store_indexes(folder, space, pairs):
    from isogloss.search import blocks

    sentences = [chinese for _, chinese in pairs]
    output = folder / "vector-index"
    isogloss.Index.build(
        space, dict(enumerate(sentences)), lang="zh", weighting="idf", output=output
    )
    # What is stored decides how an index is searched, so a small one stands for a large one.
    blocks.EXACT_UP_TO = 100
    words, draw = space["zh"].words, random.Random(1)
    documents = {number: " ".join(draw.sample(words, 3)) for number in range(400)}
    isogloss.Index.build(space, documents, lang="zh", output=folder / "approximate-index")


def store_task_models(folder, space, pairs):
    texts = [english for english, _ in pairs]
    labels = ["drinks" if "tea" in text.replace("teacher", "") else "other" for text in texts]
    classifier = isogloss.Classifier.train(space, texts, labels, lang="en", stop_words=2)
    classifier.save(folder / "classifier")
    sentences = [["The", "fox", "drinks", "water"], ["A", "bird", "likes", "tea"]]
    tags = [["DET", "NOUN", "VERB", "NOUN"]] * 2
    isogloss.Tagger.train(space, sentences, tags, lang="en").save(folder / "tagger")
    trees = [list(zip(tags[0], [2, 3, 0, 3], ["det", "nsubj", "root", "obj"], strict=True))] * 2
    isogloss.Parser.train(space, sentences, trees, lang="en").save(folder / "parser")


def store_glossaries(folder, space):
    """One entry is approved, one is rejected and one has a note, as a reviewer would type it."""
    isogloss.glossary(space, size=6, min_confidence=0, output=(path := folder / "reviewed.csv"))
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"client": ""} for row in csv.DictReader(file)]
    rows[0] |= {"status": "approved", "client": "the school"}
    rows[1] |= {"status": "rejected"}
    rows[2] |= {"note": "ask the client"}
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    for ending in GLOSSARY_ENDINGS[1:]:
        isogloss.Glossary.load(path, langs="en,zh").save(path.with_suffix(f".{ending}"))


def store(folder):
    pairs = read_pairs()
    space = isogloss.train(pairs, langs="en,zh", dim=8, threads=1, output=folder / "model")
    isogloss.train([NEW_PAIR], langs="en,zh", update=folder / "model", output=folder / "updated")
    isogloss.align(pairs, langs="en,zh", aligner="fast-align", save=folder / "aligner-fast-align")
    documents = [
        {"concept": str(number), "lang": lang, "text": text}
        for number, pair in enumerate(pairs)
        for lang, text in zip(("en", "zh"), pair, strict=True)
    ]
    isogloss.train(documents, dim=4, min_count=1, threads=1, output=folder / "inverted")
    store_indexes(folder, space, pairs)
    store_task_models(folder, space, pairs)
    store_glossaries(folder, space)


if __name__ == "__main__":
    if not (fixture := FIXTURES / "format-2-tools").exists():
        store(fixture)
    record(fixture, answers)
