"""The methods by name. Each target is a function (data, settings, run) that gives a Space."""

from isogloss.core.catalogue import Catalogue, Entry
from isogloss.methods.inverted.settings import InvertedSettings, WeightedInvertedSettings
from isogloss.methods.neural.settings import ChandarSettings, KlementievSettings
from isogloss.methods.seeded.settings import BaristaSettings, MappingSettings, SeededSettings
from isogloss.methods.settings import (
    BilbowaSettings,
    LinkedSkipGramSettings,
    SkipGramSettings,
    TandemSettings,
)

METHODS = Catalogue(
    "method",
    Entry(
        "tandem",
        "isogloss.methods.tandem:learn",
        TandemSettings,
        "bicin, then each word drawn to its translations; adapts to the corpus's size.",
    ),
    Entry(
        "bicin",
        "isogloss.methods.bicin:learn",
        LinkedSkipGramSettings,
        "Context around a word's link, or else its proportional position.",
    ),
    Entry(
        "biskip",
        "isogloss.methods.biskip:learn",
        LinkedSkipGramSettings,
        "Context around a word's link, without the linked word.",
    ),
    Entry(
        "interleave",
        "isogloss.methods.interleave:learn",
        SkipGramSettings,
        "Context around the proportional position; needs no links.",
    ),
    Entry(
        "shuffle",
        "isogloss.methods.shuffle:learn",
        SkipGramSettings,
        "Each pair merged and shuffled into one sentence.",
    ),
    Entry(
        "concat",
        "isogloss.methods.concat:learn",
        SkipGramSettings,
        "Each pair joined, first language first.",
    ),
    Entry(
        "concat-reverse",
        "isogloss.methods.concat:learn_reversed",
        SkipGramSettings,
        "Each pair joined, second language first.",
    ),
    Entry(
        "bilbowa",
        "isogloss.methods.bilbowa:learn",
        BilbowaSettings,
        "Separate skip-grams, with each pair's mean vectors drawn together.",
    ),
    Entry(
        "mono",
        "isogloss.methods.mono:learn",
        SkipGramSettings,
        "Separate skip-grams; the languages are not comparable.",
    ),
    Entry(
        "inverted-weighted",
        "isogloss.methods.inverted.learning:learn",
        WeightedInvertedSettings,
        "A word is the weighted set of concepts whose documents use it.",
    ),
    Entry(
        "inverted",
        "isogloss.methods.inverted.learning:learn",
        InvertedSettings,
        "The same from raw counts, over concepts that every language has.",
    ),
    Entry(
        "klementiev",
        "isogloss.methods.klementiev:learn",
        KlementievSettings,
        "Two neural language models tied by link counts.",
    ),
    Entry(
        "chandar",
        "isogloss.methods.chandar:learn",
        ChandarSettings,
        "Bilingual bag-of-words autoencoder; needs no links.",
    ),
    Entry(
        "xiao-guo",
        "isogloss.methods.xiao_guo:learn",
        SeededSettings,
        "CBOW with one vector for both words of a --dictionary pair.",
    ),
    Entry(
        "barista",
        "isogloss.methods.barista:learn",
        BaristaSettings,
        "CBOW on text with words swapped at random through a --dictionary.",
    ),
    Entry(
        "mapping",
        "isogloss.methods.mapping:learn",
        MappingSettings,
        "A linear map between two spaces, fitted to a --dictionary.",
    ),
)

DEFAULT_FOR_DOCUMENTS = "inverted-weighted"
DOCUMENT_METHODS = (DEFAULT_FOR_DOCUMENTS, "inverted", "shuffle")
"""Those that take linked documents."""

DEFAULT_METHOD = "tandem"
