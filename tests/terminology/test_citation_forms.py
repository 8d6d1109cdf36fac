"""The form in which a term is listed."""

import re

import pytest
import simplemma

import isogloss
from isogloss.text.pipeline import TextPipeline
from isogloss.text.word_forms import forms_of

pytestmark = pytest.mark.slow

# A term's English, its dictionary form and its genitive.
RUSSIAN = [
    ("pivot table", "Сводная таблица", "сводной таблицы"),
    ("title page", "Титульная страница", "титульной страницы"),
    ("outer border", "Наружная граница", "наружной границы"),
    ("base unit", None, "основной единицы"),
    # The same analogy would give `большая`, which exists, and `зюзябная`, which does not.
    ("big bird", None, "большой птицы"),
    ("odd street", None, "зюзябной улицы"),
]


def train(pairs, langs):
    return isogloss.train(pairs * 3, langs=langs, dim=8, epochs=1, threads=1)


@pytest.fixture(scope="module")
def russian():
    pairs = []
    for english, plain, genitive in RUSSIAN:
        pairs += [(english, plain)] if plain else []
        pairs += [(f"Size of the {english}.", f"Размер {genitive}.")]
        pairs += [(f"Name of the {english}.", f"Имя {genitive}.")]
    return pairs, train(pairs, "en,ru")


@pytest.mark.parametrize(
    ("term", "cited"),
    [
        ("base unit", "основная единица"),
        ("big bird", "большая птица"),
        ("odd street", "зюзябной улицы"),
    ],
)
def test_a_form_is_made_by_analogy_only_if_its_words_exist(russian, term, cited):
    assert russian[1].translate(term, source="en")[0].word == cited


def test_a_glossary_has_only_words_of_the_text_or_the_dictionary(russian):
    pairs, model = russian
    in_text = set(re.findall(r"\w+", " ".join(target for _, target in pairs).lower()))
    listed = {word for entry in isogloss.glossary(model) for word in entry.translation.split()}
    made = {word for word in listed if word.lower() not in in_text}
    assert made
    assert all(simplemma.is_known(word, "ru", low_memory=True) for word in made)


def test_a_german_adjective_takes_the_gender_of_its_noun():
    pairs = [
        *[("A man in a white shirt.", "Ein Mann in weißem Hemd.")] * 6,
        ("He has a white shirt.", "Er hat ein weißes Hemd."),
        ("He has the red hat.", "Er hat den roten Hut."),
        ("A man in a blue jacket.", "Ein Mann in einer blauen Jacke."),
        ("A man.", "Ein Mann."),
        ("He has.", "Er hat."),
    ]
    terms = ["white shirt", "red hat", "blue jacket"]
    found = isogloss.dictionary(train(pairs, "en,de"), terms=terms)
    assert [found[term][0].word for term in terms] == ["weißes Hemd", "roter Hut", "blaue Jacke"]


@pytest.mark.parametrize(
    ("lang", "words", "lemmas"),
    [
        ("pl", "rozmycie rozmycia rozmyć", "rozmycie rozmycie rozmyć"),
        ("ko", "폴더를 폴더 폴더에서 결과 결과를", "폴더 폴더 폴더 결과 결과"),
    ],
)
def test_lemmas(lang, words, lemmas):
    assert forms_of(TextPipeline.for_language(lang), words.split()).lemmas == lemmas.split()


def test_the_corpus_shows_the_endings_of_a_language_that_no_library_has():
    stems = ["wasi", "runa", "allqu", "misi", "llaqta", "mayu"]
    words = [stem + ending for ending in ("", "kuna", "pi", "man") for stem in stems]
    assert forms_of(TextPipeline.for_language("qu"), words).lemmas == stems * 4


def test_a_german_noun_keeps_the_capital_that_it_mostly_has():
    others = {"run": "startet", "end": "endet", "wait": "wartet", "fail": "scheitert"}
    pairs = [(f"The command will {en}.", f"Der Befehl {de}.") for en, de in others.items()]
    pairs += [("Type the command.", "Tippe befehl."), ("The file will end.", "Die Datei endet.")]
    assert train(pairs, "en,de").translate("command", source="en")[0].word == "Befehl"
