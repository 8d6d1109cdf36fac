"""A program that uses what format 3 adds. `format-3/program.json` is its output at that release.

To record it again, install that release and run `python -m tests.released.program_3`.
"""

import isogloss
from tests.released.program import FIXTURES, NEW_PAIR, best_translation, record, rounded
from tests.released.program_2 import read_pairs
from tests.released.program_2_tools import GLOSSARY_ENDINGS, store_glossaries, stored_entries

TAGGED_PAIR = "The <b>teacher</b> reads %s books.", "<b>老师</b>读%s本书。"
"""Its script is not the model's, and the model keeps its markup."""


def answers(folder, scratch):
    space, aligner = isogloss.load(folder / "model"), isogloss.Aligner.load(folder / "aligner")
    classifier = isogloss.Classifier.load(folder / "classifier", space)
    index = isogloss.Index.load(folder / "index", space)
    (match,) = isogloss.Suggester(space).matches(TAGGED_PAIR[0], k=1)
    updated = isogloss.train([NEW_PAIR], update=space, threads=1)
    isogloss.convert(folder / "reviewed.tbx", converted := scratch / "converted.csv", langs="en,zh")
    return rounded(
        {
            "translate": [best_translation(space, term) for term in ("teacher", "red fox")],
            "words": space["zh"].words,
            "sentences": space.encode([NEW_PAIR[0]], "en", sentences=True).tolist(),
            "match": [match.source, match.target, match.score],
            "updated": [updated.dim, sorted(updated["en"].words)],
            "groups": [pair.links for pair in aligner.align([NEW_PAIR, *read_pairs()[:3]])],
            "classifier": classifier.probabilities(["她喝綠茶"], lang="zh").tolist(),
            "search": [hit.id for hit in index.search("green tea", source="en", k=2)],
            "glossaries": [stored_entries(folder / f"reviewed.{end}") for end in GLOSSARY_ENDINGS],
            "converted": stored_entries(converted),
        }
    )


def store(folder):
    pairs = read_pairs()
    space = isogloss.train(
        [*pairs, TAGGED_PAIR], langs="en,zh-TW", dim=8, threads=1, output=folder / "model"
    )
    isogloss.align(pairs, langs="en,zh", save=folder / "aligner")
    english, chinese = zip(*pairs, strict=True)
    labels = ["drinks" if "drinks" in text else "other" for text in english]
    isogloss.Classifier.train(space, english, labels, lang="en", output=folder / "classifier")
    isogloss.Index.build(space, dict(enumerate(chinese)), lang="zh", output=folder / "index")
    store_glossaries(folder, space)


if __name__ == "__main__":
    if not (fixture := FIXTURES / "format-3").exists():
        store(fixture)
    record(fixture, answers)
