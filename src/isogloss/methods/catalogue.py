"""The methods by name. Each target is a function (material, settings, run) that gives a Space."""

from isogloss.core.catalogue import Catalogue, Entry
from isogloss.methods.settings import BilbowaSettings, LinkedSkipGramSettings, SkipGramSettings

METHODS = Catalogue(
    "method",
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
)

DEFAULT_METHOD = "bicin"
