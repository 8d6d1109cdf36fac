"""The translations that are read off given links."""

import numpy as np

from isogloss.corpus.encoded import Places, Sentences
from isogloss.lexicon.occurrences.linked_text import (
    BREAK,
    NO_LINK,
    SIZE_BITS,
    IndexedSide,
    LinkedText,
    SideArrays,
    joined_lines,
)
from isogloss.lexicon.occurrences.lookup import look_up
from isogloss.lexicon.settings import TranslateSettings
from isogloss.text.pipeline import TextPipeline

COPIES = 30


def repeated_side(lang, words, partners, gap=" "):
    """Index many copies of one sentence, whose words are all different."""
    sentence, numbers = gap.join(words), np.arange(len(words))
    marks = [len(word) for word in words]
    marks[0] |= BREAK << SIZE_BITS
    columns = numbers, partners, list(map(sentence.index, words)), marks
    arrays = SideArrays(
        *(np.tile(column, COPIES) for column in columns),
        starts=np.arange(COPIES + 1) * len(words),
        keys=joined_lines(words),
        lemmas=joined_lines(words),
        stems=joined_lines(words),
        families=numbers,
        is_stop=np.array([word == "不" for word in words]),
    )
    return IndexedSide(
        TextPipeline.for_language(lang), arrays, Sentences.of_texts([sentence] * COPIES)
    )


def best_translation(term, source, target):
    places = Places([""], np.zeros(1, int), Sentences.of_texts([""] * COPIES))
    return look_up(LinkedText(source, target, places), [term], TranslateSettings())[term][0]


def test_a_steady_unlinked_neighbour_joins_the_translation_with_a_confidence_below_one():
    english = repeated_side("en", ["swatch"], [0])
    russian = repeated_side("ru", ["образец", "цвета"], [0, NO_LINK])
    best = best_translation("swatch", english, russian)
    assert best.word == "образец цвета"
    assert 0.9 < best.confidence < 1


def test_a_chinese_translation_keeps_its_negation():
    english = repeated_side("en", ["opaque"], [1])
    chinese = repeated_side("zh", ["不", "透明"], [0, 0], gap="")
    assert best_translation("opaque", english, chinese).word == "不透明"
