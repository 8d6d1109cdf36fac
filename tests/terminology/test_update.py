"""A model that takes in a further batch of the memory."""

import pytest

import isogloss
from isogloss import IsoglossError
from tests.terminology.memory import MEMORY, NOUNS, sentences
from tests.toy import as_tsv

BATCH = [
    *sentences(90, 1, [*NOUNS[2:7], ("valve", "valves", "Klappe", "Klappen")]),
    *[("Move the slide sorter.", "Verschiebe die Foliensortierung.")] * 2,
]


def test_update_agrees_with_training_on_everything(cli, model, write, tmp_path):
    cli("train", write("batch.tsv", as_tsv(BATCH)), "--update", model, "-o", tmp_path / "new")
    updated = isogloss.load(tmp_path / "new")
    whole = isogloss.train(MEMORY + BATCH, langs="en,de", dim=24, epochs=3, min_count=4, threads=1)
    for lang in whole:
        assert dict(zip(updated[lang].keys, updated[lang].counts, strict=True)) == dict(
            zip(whole[lang].keys, whole[lang].counts, strict=True)
        )
    for term, rank in (
        ("valve", "cosine"),
        ("valve", None),
        ("footnote", None),
        ("sorter", None),
        ("slide sorter", None),
    ):
        ours, theirs = (
            space.translate(term, source="en", rank=rank, examples=True)[0]
            for space in (updated, whole)
        )
        assert (ours.word, ours.source_count) == (theirs.word, theirs.source_count)
        assert all(term in source and ours.word in target for source, target in ours.examples)
    assert isogloss.concordance(updated, "valve")[0].file == "batch.tsv"
    with pytest.raises(IsoglossError, match="already"):
        isogloss.train(BATCH, update=updated)


def test_update_without_the_old_text_and_with_a_third_language():
    french = [(english, english.upper().replace("E", "É")) for english, _ in MEMORY[:200]]
    space = isogloss.train(
        {"en,de": MEMORY, "en,fr": french}, dim=24, epochs=3, examples=False, threads=1
    )
    updated = isogloss.train([pair[::-1] for pair in BATCH], langs="de,en", update=space)
    assert updated.translate("valve", source="en", target="de")[0].word == "Klappe"
    assert updated.translate("slide", source="en", target="fr")[0].word == "SLIDÉ"
    assert not [name for name in updated.parts if name.startswith(("examples", "index"))]
    with pytest.raises(IsoglossError, match="one of the model's pairs"):
        isogloss.train(BATCH, langs="de,fr", update=space)
