"""Phrases that are looked up in a model's linked text."""

import pytest

import isogloss
from isogloss import IsoglossError
from isogloss.lexicon.occurrences import lookup
from tests.terminology.memory import count_of


@pytest.mark.parametrize(
    ("term", "translation"),
    [
        ("Table Heading", "Tabellenüberschrift"),
        ("trend lines", "Trendlinien"),
        ("pivot chart", "Pivot-Grafik"),
        ("slide sorter", "Foliensortierung"),
    ],
)
def test_any_phrase_is_looked_up_with_its_true_count(model, term, translation):
    best = isogloss.load(model).translate(term, source="en", examples=True)[0]
    assert (best.word, best.guessed) == (translation, False)
    assert best.source_count == best.links == count_of(term.lower())
    assert term.lower() in best.examples[0][0]
    assert isogloss.dictionary(model, terms=[term])[term][0].word == translation


def test_a_rare_word_may_translate_as_a_phrase(model):
    assert isogloss.load(model).translate("Foliensortierung", source="de")[0].word == "slide sorter"


def test_without_examples_no_sentence_is_kept(memory, tmp_path):
    isogloss.train(memory, langs="en,de", dim=8, epochs=1, examples=False, output=tmp_path / "m")
    assert not [
        path
        for path in (tmp_path / "m").iterdir()
        if b"Open the slide sorter" in path.read_bytes() or "index" in path.name
    ]
    with pytest.raises(IsoglossError, match="give the corpus itself"):
        isogloss.glossary(tmp_path / "m")


def test_a_word_with_a_vector_gets_its_whole_translation(cli, write, tmp_path):
    verbs = {"Open": "Ouvrir", "Copy": "Copier", "Move": "Bouger", "Hide": "Cacher"}
    nouns = {"toolbar": "barre graphique", "line": "ligne", "page": "page"}
    pairs = [(f"{v} the {n}.", f"{verbs[v]} la {nouns[n]}.") for v in verbs for n in nouns]
    isogloss.train(pairs * 2, langs="en,fr", dim=8, epochs=1, output=tmp_path / "m")
    space, terms = isogloss.load(tmp_path / "m"), write("terms.txt", "toolbar\nline\n")
    answers = space.translate("toolbar", source="en", k=3)
    assert "toolbar" in space["en"]
    assert (answers[0].word, len(answers)) == ("barre graphique", 3)
    assert answers[0].score >= answers[1].score
    rows = cli("dictionary", tmp_path / "m", "--terms", terms, "-k", "1").stdout.splitlines()
    assert [row.split("\t")[1] for row in rows] == ["barre graphique", "ligne"]


def test_the_quick_test_for_a_phrase_rules_out_no_phrase(model, monkeypatch):
    space = isogloss.load(model)
    words = space["de"].words
    quick = isogloss.dictionary(space, source="de", terms=words)
    monkeypatch.setattr(lookup, "_may_have_phrase", lambda *_: True)
    assert isogloss.dictionary(space, source="de", terms=words) == quick
    assert any(" " in best.word for best, *_ in quick.values())
