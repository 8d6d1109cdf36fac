"""Terms that are extracted from a memory."""

import isogloss
from isogloss import Term
from tests.terminology.memory import NOUNS, by_term, count_of


def test_terms_in_their_dictionary_form(extracted):
    entries = by_term(extracted)
    assert {term: entries[term].translation for term in entries} == {
        english: german for english, _, german, _ in NOUNS[:9]
    } | {"slide sorter": "Foliensortierung"}
    heading = entries["table heading"]
    assert heading.sources == (
        Term("table heading", "preferred", count_of("table headings?"), ("table headings",)),
    )
    assert [(term.text, term.variants) for term in heading.targets] == [
        ("Tabellenüberschrift", ("Tabellenüberschriften",))
    ]
    assert [(term.text, term.status) for term in entries["toolbar"].targets[1:]] == [
        ("Werkzeugreihe", "rival")
    ]
    assert [entry.term for entry in extracted.names] == ["PumpWriter"]


def test_a_corpus_gives_the_same_glossary_and_either_direction(cli, memory, model, extracted):
    printed = cli("glossary", memory, "--langs", "en,de").stdout
    assert [line.split("\t")[:2] for line in printed.splitlines()] == [
        [entry.term, entry.translation] for entry in extracted
    ]
    assert by_term(isogloss.glossary(model, source="de"))["Trendlinie"].translation == "trend line"
