"""The closed classes of English words, which show where its noun phrases are."""

from isogloss.text.word_sets import word_set

DETERMINERS = word_set(
    "a an the this these those each every any all some no another its your their our his her my"
)
PREPOSITIONS = word_set(
    "of in on at by for with from into onto within without between among about under through via "
    "per as than during against"
)
BEFORE_VERBS = word_set(
    "to you we i they he she it can cannot could may might must shall should will would not please "
    "don't doesn't can't is are was were be been being who which"
)
FUNCTION_WORDS = (DETERMINERS | PREPOSITIONS | BEFORE_VERBS) | word_set(
    "and or but nor if so then that when where while whether what how why because unless until "
    "since before after above below over also only just very too there here am has have had do "
    "does did them us me him itself either both such whose again always never already"
)
DEICTIC = word_set(
    "current selected following previous next first second third last same other new old own "
    "specified given entire whole corresponding respective desired available existing different "
    "several many much more most less few various certain particular additional further one two "
    "individual multiple nearest three four five good great using used see yes"
)
"""Modifiers that pick a thing out, and do not name a kind of thing."""
NEGATIVE = word_set(
    "absence absent avoid avoided avoids barely cease ceased denied denies deny denying except "
    "exclude excluded excluding fail failed failing fails failure false few forbid hardly "
    "ignore ignored instead lack lacked lacking lacks little miss missed missing non only prevent "
    "prevented prevents prohibited rarely rather refrain refuse refused refuses refusing reject "
    "rejected scarcely seldom stop stopped unable unless until wrong yet"
)
"""Words that another language often renders with a negation."""
PLURALS = word_set("data criteria media people children")


def is_participle_or_adverb(key: str) -> bool:
    return key.endswith(("ed", "ly")) and not key.endswith("eed")
