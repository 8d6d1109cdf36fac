"""The JSON interface gives what the public calls give."""

import dataclasses
import json

import pytest

import isogloss
from isogloss.server.glossaries import read_glossaries
from isogloss.server.operations import Operations
from tests.server.memory import MARKUP, PAIRS


def as_json(results):
    return json.loads(json.dumps(list(map(dataclasses.asdict, results))))


@pytest.mark.parametrize(
    ("term", "lang", "best"),
    [
        (" trend line ", "en", "Trendlinie"),
        ("Tabelle", "de", "table"),
        ("Foliensortierung", "de", "slide sorter"),
    ],
)
def test_a_term_is_translated_from_the_language_that_has_it(ask, term, lang, best):
    answer = ask("translate_term", term=term)
    assert (answer["source_lang"], answer["translations"][0]["word"]) == (lang, best)


def test_a_term_comes_with_its_entries_in_either_direction(ask):
    (entry,) = ask("translate_term", term="SLIDE")["glossary"]
    targets = [(term["text"], term["status"]) for term in entry["targets"]]
    assert (targets, entry["note"]) == ([("Dia", "preferred"), ("Folie", "deprecated")], MARKUP)
    assert ask("translate_term", term="slides")["glossary"] == [entry]
    assert ask("translate_term", term="Dia")["glossary"][0]["targets"][0]["text"] == "slide"


def test_an_unknown_term_has_no_translations_and_no_concordance(ask):
    assert ask("translate_term", term="zebra")["translations"] == []
    assert "'zebra' does not occur" in ask("concordance", 422, term="zebra")["detail"]


def test_the_concordance_is_that_of_the_public_call(ask, model):
    lines = isogloss.concordance(model, "Symbolleiste", limit=7)
    assert ask("concordance", term="Symbolleiste", limit=7)["lines"] == as_json(lines) != []


def test_a_terms_symbol_is_found_in_any_width(ask):
    (line,) = ask("concordance", term="table+")["lines"]
    assert line["source"] == "Open the table＋."


@pytest.mark.parametrize("side", [0, 1])
def test_suggestions_follow_the_language_of_the_text(ask, side):
    answer = ask("suggest", text=f"{PAIRS[0][side]}\r\n{PAIRS[1][side]}")
    best = [sentence["matches"][0] for sentence in answer["sentences"]]
    assert [(match["source"], match["score"]) for match in best] == [
        (pair[side], 1) for pair in PAIRS[:2]
    ]
    assert best[0]["target"] in answer["prompt"]


def test_the_glossary_overrules_the_model(ask):
    (sentence,) = ask("suggest", text="Delete the slides.")["sentences"]
    assert ("slides", "Dia") in [(term["text"], term["translation"]) for term in sentence["terms"]]


def test_a_pasted_translation_is_paired_and_checked(ask):
    answer = ask(
        "check",
        source="Open the table. Copy the slide before the line.\nOpen 12 lines.",
        translation="Öffne die Tabelle. Kopiere die Folie vor der Linie.\nÖffne 21 Linien.",
    )
    found = {(finding["problem"], finding["text"]) for finding in answer["findings"]}
    assert {("forbidden", "Folie"), ("numbers", "21")} <= found


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({}, "term: Field required"),
        ({"term": "line", "from": "en"}, "from: Extra inputs"),
        ({"term": "x" * 201}, "at most 200 characters"),
        ({"term": "line", "source_lang": "fr"}, "no language 'fr'; it has en, de"),
        ({"term": "line", "source_lang": "de_DE", "target_lang": "de"}, "must be two of en, de"),
    ],
)
def test_a_bad_request_gets_one_line(ask, values, cause):
    assert cause in ask("translate_term", 422, **values)["detail"]


def test_too_many_sentences_are_refused(ask):
    many = "Open it.\n" * 501
    assert "at most 500 sentences" in ask("suggest", 422, text=many)["detail"]
    assert "at most 500 sentences" in ask("check", 422, source="line", translation=many)["detail"]


def test_a_doubt_about_a_check_goes_to_the_client_and_not_to_the_log(ask, caplog):
    answer = ask("check", source="Open the table.", translation="Zzz qqq.")
    assert any("knows no word" in warning for warning in answer["warnings"])
    assert caplog.text == ""


@pytest.mark.parametrize("body", [b"{", b"[]", b'{"term": "\\ud83d"}', b'{"\\ud83d": 1}', b"\xff"])
def test_broken_json_is_the_clients_fault(client, body):
    headers = {"Content-Type": "application/json"}
    assert client.post("/api/concordance", content=body, headers=headers).status_code in (400, 422)


@pytest.mark.parametrize("text", [" ", "\0", "…", "<b>", "%s", "😀", "\u202e"])
def test_text_without_words_breaks_nothing(client, text):
    for operation, names in {
        "translate_term": ["term"],
        "concordance": ["term"],
        "suggest": ["text"],
        "check": ["source", "translation"],
    }.items():
        response = client.post(f"/api/{operation}", json=dict.fromkeys(names, text))
        assert response.status_code in (200, 422)


def test_the_description_has_each_operation_with_its_limits(client):
    description = client.get("/openapi.json").json()
    names = "languages", "translate_term", "concordance", "suggest", "check"
    assert {f"/api/{name}" for name in names} <= description["paths"].keys()
    schemas = description["components"]["schemas"]
    assert schemas["suggest_request"]["properties"]["text"]["maxLength"] == 10_000
    assert "source_offsets" in schemas["Finding"]["properties"]
    assert client.get("/api/languages").json() == ["en", "de"]
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


def test_with_three_languages_a_glossary_serves_only_the_pair_that_it_names(space_of, write):
    space = space_of(en=["dog"], de=["Hund"], fr=["chien"])
    named = write("named.csv", "fr,en\nclebs,dog\n")
    operations = Operations(space, read_glossaries(named, space.languages, None))
    assert operations.translate_term("dog", "en", "fr").glossary[0].translation == "clebs"
    assert operations.translate_term("dog", "en", "de").glossary == []
    with pytest.raises(isogloss.IsoglossError, match="must be two of en, de, fr"):
        operations.translate_term("dog", "en")
    with pytest.raises(isogloss.IsoglossError, match="must name two of the languages"):
        read_glossaries(write("bare.csv", "dog,clebs\n"), space.languages, None)
    with pytest.raises(isogloss.IsoglossError, match="glossary_encoding"):
        read_glossaries(write("latin.csv", b"en,fr\ndog,b\xeate\n"), space.languages, None)


def test_a_glossary_may_have_the_models_second_language_first(write):
    path = write("terms.csv", "de,en,forbidden\nHund,dog,hound\n")
    (entry,) = read_glossaries(path, ("en", "de"), None)["de", "en"]
    assert [(term.text, term.status) for term in entry.targets] == [
        ("dog", "preferred"),
        ("hound", "deprecated"),
    ]


def test_unreviewed_entries_are_given_only_in_their_own_direction(model):
    space = isogloss.load(model)
    operations = Operations(space, read_glossaries(isogloss.glossary(space), ("en", "de"), None))
    assert operations.translate_term("slide sorter").glossary[0].translation == "Foliensortierung"
    assert operations.translate_term("Foliensortierung").glossary == []
    findings = operations.check("Öffne die Foliensortierung.", "Open the sorter.").findings
    assert "missing" not in {finding.problem for finding in findings}


def test_a_model_of_one_language_is_refused(cli, saved, space_of):
    assert "needs two languages" in cli("serve", saved(space_of(en=["dog"])), status=2).stderr
