"""A model that takes in a further batch of the memory."""

import pytest

import isogloss
from isogloss import IsoglossError
from isogloss.methods.settings import TandemSettings
from tests.released.program import FIXTURES
from tests.released.program_2 import read_pairs
from tests.terminology.memory import MEMORY, NOUNS, sentences
from tests.toy import as_tsv

BATCH = [
    *sentences(90, 1, [*NOUNS[2:7], ("valve", "valves", "Klappe", "Klappen")]),
    *[("Move the slide sorter.", "Verschiebe die Foliensortierung.")] * 2,
]
OPTIONS = {"dim": 16, "epochs": 2, "deterministic": True}


@pytest.mark.slow
def test_an_update_gives_the_model_of_all_the_text(cli, write, tmp_path):
    # Markup must not be removed twice, and a skipped line must keep the later lines' numbers.
    old = [("Type &amp;lt;b&amp;gt; in McSlide.", "Tippe <i>b</i> in McSlide."), ("", "")] * 2
    files = write("old.tsv", as_tsv(old + MEMORY)), write("batch.tsv", as_tsv(BATCH))
    isogloss.train(files[0], langs="en,de", output=tmp_path / "old", **OPTIONS)
    cli("train", files[1], "--update", tmp_path / "old", "-o", tmp_path / "new")
    updated = isogloss.load(tmp_path / "new")
    whole = isogloss.train([f"en,de={file}" for file in files], **OPTIONS)
    assert updated.fingerprint == whole.fingerprint
    assert updated["en"].words == whole["en"].words
    for term in "valve", "McSlide", "slide sorter":
        ours, theirs = (isogloss.concordance(space, term) for space in (updated, whole))
        assert [(line.id, line.marked()) for line in ours] == [
            (line.id, line.marked()) for line in theirs
        ]
    assert isogloss.concordance(updated, "valve")[0].file == "batch.tsv"
    for known in files:
        with pytest.raises(IsoglossError, match="already"):
            isogloss.train(known, update=updated)


@pytest.mark.slow
def test_an_update_keeps_the_method_the_tokens_the_dictionary_and_a_third_language():
    french = [(english, english.upper().split(" THE ")) for english, _ in MEMORY[:200]]
    space = isogloss.train({"en,de": MEMORY, "en,fr": french}, method="bicin", **OPTIONS)
    updated = isogloss.train([pair[::-1] for pair in BATCH], langs="de,en", update=space)
    whole = isogloss.train({"en,de": MEMORY + BATCH, "en,fr": french}, method="bicin", **OPTIONS)
    assert updated.fingerprint == whole.fingerprint
    assert updated["fr"].words == space["fr"].words

    taught = isogloss.train(MEMORY, langs="en,de", dictionary=[("yak", "Grunzochse")], **OPTIONS)
    assert isogloss.train(BATCH, update=taught).translate("yak")[0].word == "Grunzochse"


def test_an_update_adapts_the_settings_that_nobody_chose(monkeypatch):
    monkeypatch.setattr(TandemSettings, "adapted", staticmethod(lambda n: {"epochs": n // 3000}))
    space = isogloss.train(MEMORY, langs="en,de", dim=8, sentences=False)
    updated = isogloss.train(BATCH * 6, update=space)
    before, after = (model.origin["settings"] for model in (space, updated))
    assert after["epochs"] > before["epochs"] and (after["dim"], after["sentences"]) == (8, False)


def test_a_model_of_monolingual_text_too_keeps_its_words_and_its_sentences(caplog):
    mono = {"en": ["Feed the yak."] * 5}
    space = isogloss.train(MEMORY, langs="en,de", mono=mono, **OPTIONS)
    updated = isogloss.train(BATCH, update=space)
    assert "only adjusts" in caplog.text and "yak" in updated["en"]
    assert updated.translate("valve", source="en")[0].word == "Klappe"
    lines = isogloss.concordance(updated, "footnote")
    assert len(lines) == sum("footnote" in english.lower() for english, _ in MEMORY + BATCH)
    with pytest.raises(IsoglossError, match="already"):
        isogloss.train(BATCH, update=updated)


@pytest.mark.parametrize("name", ["format-1/model", "format-2/model", "format-2-tools/updated"])
def test_a_released_model_loses_no_word_and_keeps_its_text_rules(name):
    old = isogloss.load(FIXTURES / name)
    new = isogloss.train([("A yak drinks tea.", "犛牛喝茶。")] * 5, update=old)
    assert "yak" in new["en"]
    for lang in old:
        assert set(old[lang].words) <= set(new[lang].words)
        assert new[lang].vocabulary.pipeline.rules == old[lang].vocabulary.pipeline.rules


def test_an_update_keeps_a_chosen_value_that_equals_the_adapted_one(monkeypatch):
    monkeypatch.setattr(TandemSettings, "adapted", staticmethod(lambda n: {"epochs": n // 3000}))
    options = {"langs": "en,de", "dim": 8, "sentences": False}
    epochs = isogloss.train(MEMORY, **options).origin["settings"]["epochs"]
    updated = isogloss.train(BATCH * 6, update=isogloss.train(MEMORY, epochs=epochs, **options))
    assert updated.origin["settings"]["epochs"] == epochs


def test_an_update_replaces_all_the_defaults_of_an_earlier_release():
    old = isogloss.load(FIXTURES / "format-2/model")
    updated = isogloss.train([("A yak.", "犛牛。")], update=old).origin["settings"]
    fresh = isogloss.train(read_pairs(), langs="en,zh", dim=8).origin["settings"]
    for name in ("epochs", "window", "rate", "shared_negatives"):
        assert updated[name] == fresh[name] != old.origin["settings"][name]
    assert updated["dim"] == 8


def test_an_index_of_the_old_model_refuses_the_new():
    new = isogloss.train([("A yak.", "犛牛。")], update=FIXTURES / "format-2/model")
    with pytest.raises(IsoglossError, match="model"):
        isogloss.Index.load(FIXTURES / "format-2/index", new)


def test_update_without_the_old_text_and_with_a_third_language():
    french = [(english, english.upper().replace("E", "É")) for english, _ in MEMORY[:200]]
    space = isogloss.train(
        {"en,de": MEMORY, "en,fr": french}, dim=24, epochs=3, examples=False, threads=1
    )
    updated = isogloss.train([pair[::-1] for pair in BATCH], langs="de,en", update=space)
    assert updated.translate("valve", source="en", target="de")[0].word == "Klappe"
    assert updated.translate("slide", source="en", target="fr")[0].word == "SLIDÉ"
    first, second = (
        updated.encode([word], lang, sentences=True)[0]
        for word, lang in (("valve", "en"), ("Klappe", "de"))
    )
    assert first @ second > 0.5
    assert not [name for name in updated.parts if name.startswith(("examples", "index"))]
    with pytest.raises(IsoglossError, match="one of the model's pairs"):
        isogloss.train(BATCH, langs="de,fr", update=space)
