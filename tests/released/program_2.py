"""A program that uses what format 2 adds. `format-2/program.json` is its output at that release.

To record it again, install that release and run `python -m tests.released.program_2`.
"""

import isogloss
from tests.released.program import FIXTURES, NEW_PAIR, best_translation, record, rounded


def answers(folder, _scratch):
    space, aligner = isogloss.load(folder / "model"), isogloss.Aligner.load(folder / "aligner")
    index = isogloss.Index.load(folder / "index", space)
    index.add({"new": NEW_PAIR[1]})
    (tagged,) = isogloss.project(["A <b>bird</b>"], ["鳥"], langs="en,zh", load=aligner)
    return rounded(
        {
            "translate": [best_translation(space, term) for term in ("tea", "red fox")],
            "sentences": space.encode([NEW_PAIR[0]], "en", sentences=True).tolist(),
            "concordance": [line.marked() for line in isogloss.concordance(space, "river")],
            "links": list(aligner.align([NEW_PAIR], direction="union")),
            "groups": aligner.align([("A bird drinks water.", "鳥喝水。")])[0].links,
            "project": tagged.text,
            "search": [hit[1:] for hit in index.search("the teacher", source="en", k=3)],
        }
    )


def read_pairs():
    lines = (FIXTURES / "format-1/pairs.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines]


def store(folder):
    pairs = read_pairs()
    model = isogloss.train(pairs, langs="en,zh", dim=8, threads=1, output=folder / "model")
    isogloss.align(pairs, langs="en,zh", save=folder / "aligner")
    documents = {number: chinese for number, (_, chinese) in enumerate(pairs)}
    isogloss.Index.build(model, documents, lang="zh", output=folder / "index")


if __name__ == "__main__":
    if not (fixture := FIXTURES / "format-2").exists():
        store(fixture)
    record(fixture, answers)
