"""A program that uses what format 2 adds. `format-2/program.json` is its output at that release.

`python -m tests.released.program_2` wrote the fixture, and must not be run again.
"""

import json
from pathlib import Path

import isogloss
from tests.released.program import NEW_PAIR, flags, rounded, signatures

FIXTURES = Path(__file__).parents[1] / "fixtures"


def answers(folder, _scratch):
    space, aligner = isogloss.load(folder / "model"), isogloss.Aligner.load(folder / "aligner")
    index = isogloss.Index.load(folder / "index", space)
    index.add({"new": NEW_PAIR[1]})
    (tagged,) = isogloss.project(["A <b>bird</b>"], ["鳥"], langs="en,zh", load=aligner)
    return rounded(
        {
            "translate": [space.translate(own, k=2, examples=True) for own in ("tea", "red fox")],
            "sentences": space.encode([NEW_PAIR[0]], "en", sentences=True).tolist(),
            "concordance": [own.marked() for own in isogloss.concordance(space, "river")],
            "links": list(aligner.align([NEW_PAIR], direction="union")),
            "groups": aligner.align([("A bird drinks water.", "鳥喝水。")])[0].links,
            "project": tagged.text,
            "search": index.search("the teacher", source="en", k=3),
        }
    )


if __name__ == "__main__":
    fixture, pairs = FIXTURES / "format-2", FIXTURES / "format-1/pairs.tsv"
    rows = [own.split("\t") for own in pairs.read_text("utf-8").splitlines()]
    model = isogloss.train(rows, langs="en,zh", dim=8, threads=1, output=fixture / "model")
    isogloss.align(rows, langs="en,zh", save=fixture / "aligner")
    documents = {number: own[1] for number, own in enumerate(rows)}
    isogloss.Index.build(model, documents, lang="zh", output=fixture / "index")
    record = {"flags": flags(), "signatures": signatures(), "answers": answers(fixture, None)}
    (fixture / "program.json").write_text(json.dumps(record, ensure_ascii=False) + "\n", "utf-8")
