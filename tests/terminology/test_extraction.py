"""Terms that are extracted from a memory."""

import isogloss
from isogloss import Term
from tests.terminology.memory import NOUNS, by_term, count_of


def test_terms_in_their_dictionary_form(extracted):
    entries = by_term(extracted)
    assert {term: entries[term].translation for term in entries} == {
        own[0]: own[2] for own in NOUNS[:9]
    } | {"slide sorter": "Foliensortierung"}
    heading = entries["table heading"]
    assert heading.sources == (
        Term("table heading", "preferred", count_of("table headings?"), ("table headings",)),
    )
    assert [(own.text, own.variants) for own in heading.targets] == [
        ("Tabellenüberschrift", ("Tabellenüberschriften",))
    ]
    assert [(own.text, own.status) for own in entries["toolbar"].targets[1:]] == [
        ("Werkzeugreihe", "rival")
    ]
    assert [own.term for own in extracted.names] == ["PumpWriter"]


def test_a_corpus_gives_the_same_glossary_and_either_direction(cli, memory, model, extracted):
    printed = cli("glossary", memory, "--langs", "en,de").stdout
    assert [line.split("\t")[:2] for line in printed.splitlines()] == [
        [own.term, own.translation] for own in extracted
    ]
    assert by_term(isogloss.glossary(model, source="de"))["Trendlinie"].translation == "trend line"
