"""The form in which a term is listed."""

import isogloss
from isogloss.text.pipeline import TextPipeline
from isogloss.text.word_forms import forms_of


def test_a_form_that_the_text_lacks_is_made_by_analogy():
    known = {
        "pivot table": ("Сводная таблица", "сводной таблицы"),
        "title page": ("Титульная страница", "титульной страницы"),
        "outer border": ("Наружная граница", "наружной границы"),
    }
    pairs = [
        ("Size of the base unit.", "Размер основной единицы."),
        ("Name of the base unit.", "Имя основной единицы."),
    ]
    for english, (plain, governed) in known.items():
        pairs += [
            (english, plain),
            (f"Size of the {english}.", f"Размер {governed}."),
            (f"Name of the {english}.", f"Имя {governed}."),
        ]
    space = isogloss.train(pairs * 3, langs="en,ru", dim=8, epochs=1)
    assert space.translate("base unit", source="en")[0].word == "основная единица"


def test_the_corpus_shows_the_endings_of_a_language_that_no_library_has():
    stems = ["wasi", "runa", "allqu", "misi", "llaqta", "mayu"]
    words = [stem + ending for ending in ("", "kuna", "pi", "man") for stem in stems]
    assert forms_of(TextPipeline.for_language("qu"), words).lemmas == stems * 4
