"""The form in which a term is listed."""

import re

import pytest
import simplemma

import isogloss
from isogloss.lexicon.occurrences.citation import citation_form
from isogloss.text.pipeline import TextPipeline
from isogloss.text.word_forms import forms_of
from tests.terminology.memory import linked_text

pytestmark = pytest.mark.slow

# A term's English, its dictionary form and its genitive. Slovak has no table of endings.
SLOVAK = [
    ("pivot table", "Kontingenčná tabuľka", "kontingenčnej tabuľky"),
    ("title page", "Titulná strana", "titulnej strany"),
    ("outer group", "Externá skupina", "externej skupiny"),
    ("base unit", None, "základnej jednotky"),
    # The same analogy would give `zuzabná`, which does not exist.
    ("odd level", None, "zuzabnej roviny"),
]


def train(pairs, langs):
    return isogloss.train(pairs * 3, langs=langs, dim=8, epochs=1, threads=1)


@pytest.fixture(scope="module")
def slovak():
    pairs = []
    for english, plain, genitive in SLOVAK:
        pairs += [(english, plain)] if plain else []
        pairs += [(f"Size of the {english}.", f"Veľkosť {genitive}.")]
        pairs += [(f"Name of the {english}.", f"Názov {genitive}.")]
    return pairs, train(pairs, "en,sk")


@pytest.mark.parametrize(
    ("term", "cited"),
    [
        ("base unit", "základná jednotka"),
        ("odd level", "zuzabnej roviny"),
    ],
)
def test_a_form_is_made_by_analogy_only_if_its_words_exist(slovak, term, cited):
    assert slovak[1].translate(term, source="en")[0].word == cited


def test_a_glossary_has_only_words_of_the_text_or_the_dictionary(slovak):
    pairs, model = slovak
    in_text = set(re.findall(r"\w+", " ".join(target for _, target in pairs).lower()))
    listed = {word for entry in isogloss.glossary(model) for word in entry.translation.split()}
    made = {word for word in listed if word.lower() not in in_text}
    assert made
    assert all(simplemma.is_known(word, "sk", low_memory=True) for word in made)


def cited(lang, before, phrase, singular):
    """Cite a phrase that the text has only after another word."""
    text = linked_text([("x", f"{before} {phrase}.")], ("de", lang))
    mentions = list(text.target.mentions(text.target.find(phrase, inflected=False)))
    return citation_form(text.target, mentions, singular=singular)


@pytest.mark.parametrize(
    ("lang", "before", "phrase", "singular", "expected"),
    [
        ("ru", "Имя", "растрового изображения", True, "растровое изображение"),
        ("ru", "Вдоль", "вертикальной оси", True, "вертикальная ось"),
        ("ru", "С", "размытыми краями", False, "размытые края"),
        ("ru", "В", "режиме копирования", True, "режим копирования"),
        ("ru", "Для", "исходных данных контура", False, "исходные данные контура"),
        ("ru", "В", "активном MIDI-треке", True, "активный MIDI-трек"),
        ("ru", "Имя", "слоя-маски", True, "слой-маска"),
        ("ru", "Имя", "зюзябной улицы", True, "зюзябной улицы"),
        ("ru", "Цвет", "по умолчанию", True, "по умолчанию"),
        ("pl", "W", "trybie kopiowania", True, "tryb kopiowania"),
        ("pl", "Nazwa", "obrazu rastrowego", True, "obraz rastrowy"),
        ("pl", "Z", "pobraną wartością", True, "pobrana wartość"),
        ("pl", "Nazwa", "bazy danych", True, "baza danych"),
        ("pl", "Ze", "złotymi liniami", False, "złote linie"),
        ("cs", "Na", "zvukovém zařízení", True, "zvukové zařízení"),
        ("cs", "Seznam", "dočasných souborů", False, "dočasné soubory"),
        ("uk", "Назва", "активного вікна", True, "активне вікно"),
        ("en", "See", "retail banks", True, "retail bank"),
        (
            "en",
            "See",
            "Financial Services and the Treasury",
            True,
            "Financial Services and the Treasury",
        ),
        ("en", "See", "Banking (Capital) Rules", True, "Banking (Capital) Rules"),
    ],
)
def test_a_phrase_is_cited_in_the_nominative(lang, before, phrase, singular, expected):
    assert cited(lang, before, phrase, singular) == expected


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


@pytest.mark.parametrize(
    ("usual", "rare", "expected"),
    [
        ("See the Exchange Fund.", "See the exchange Fund.", "Exchange Fund"),
        ("See the Trust Fund Act.", "See the trust Fund act.", "Trust Fund Act"),
        ("Southern China grew.", "See southern China.", "southern China"),
        ("Open PDF File", "Open a PDF file.", "PDF file"),
        ("Insert Trend Line", "Insert a trend line.", "trend line"),
    ],
)
def test_a_capital_stays_unless_a_heading_or_a_sentence_s_start_explains_it(usual, rare, expected):
    pairs = [
        (f"{sentence} {n}", f"Satz {n}") for n, sentence in enumerate([usual] * 8 + [rare] * 2)
    ]
    side = linked_text(pairs, ("en", "de")).source
    assert (
        citation_form(side, list(side.mentions(side.find(expected, inflected=False)))) == expected
    )
