"""An English and German memory whose terms are known."""

import random
import re

from isogloss.terminology.linked_texts import opened_text

# The singular and the plural in both languages.
NOUNS = [
    ("table heading", "table headings", "Tabellenüberschrift", "Tabellenüberschriften"),
    ("trend line", "trend lines", "Trendlinie", "Trendlinien"),
    ("table", "tables", "Tabelle", "Tabellen"),
    ("line", "lines", "Linie", "Linien"),
    ("heading", "headings", "Überschrift", "Überschriften"),
    ("slide", "slides", "Folie", "Folien"),
    ("footnote", "footnotes", "Fußnote", "Fußnoten"),
    ("pivot chart", "pivot charts", "Pivot-Grafik", "Pivot-Grafiken"),
    ("toolbar", "toolbars", "Symbolleiste", "Symbolleisten"),
    ("toolbar", "toolbars", "Symbolleiste", "Symbolleisten"),
    ("toolbar", "toolbars", "Werkzeugreihe", "Werkzeugreihen"),
    ("PumpWriter", "PumpWriter", "PumpWriter", "PumpWriter"),
]
VERBS = {"Delete": "Lösche", "Open": "Öffne", "Copy": "Kopiere", "Move": "Verschiebe"}
PLACES = {"in": "in", "before": "vor", "with": "mit", "under": "unter"}


def sentences(count, seed=0, nouns=NOUNS):
    rng = random.Random(seed)
    for _ in range(count):
        verb, place = (rng.choice(list(words.items())) for words in (VERBS, PLACES))
        first, second = rng.sample(nouns, 2)
        number = rng.random() < 0.4
        yield (
            f"{verb[0]} the {first[number]} {place[0]} the {second[0]}.",
            f"{verb[1]} die {first[2 + number]} {place[1]} der {second[2]}.",
        )


MEMORY = [
    *sentences(700),
    ("Open the slide sorter.", "Öffne die Foliensortierung."),
    ("Delete the slide sorter.", "Lösche die Foliensortierung."),
    ("Copy the slide, sorter and line.", "Kopiere die Folie, Sortierung und Linie."),
]


def count_of(pattern, side=0):
    return sum(len(re.findall(rf"\b{pattern}\b", pair[side])) for pair in MEMORY)


def linked_text(pairs, langs):
    with opened_text(pairs, langs, (None, None), {"threads": 1}, None, pair=False) as index:
        return index()


def by_term(glossary):
    return {entry.term: entry for entry in glossary}
