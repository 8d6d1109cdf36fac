"""A model shows its Chinese in one script."""

import pytest

import isogloss
from isogloss.corpus.counting import FormCounter
from isogloss.text.pipeline import TextPipeline

SIMPLIFIED = {"computer": "电脑", "music": "音乐", "later": "以后", "freezer": "冷冻 机器"}
TRADITIONAL = {"computer": "電腦", "music": "音樂", "later": "以後", "freezer": "冷凍 機器"}


def shown_words(lang, **counts):
    counter = FormCounter(TextPipeline.for_language(lang))
    counter.add(list(counts), list(counts.values()))
    return set(counter.vocabulary()[0].words)


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("zh", "电脑 音乐 头发 后 山"),
        ("zh-Hans", "电脑 音乐 头发 后 山"),
        ("zh-tw", "電腦 音樂 頭髮 後 山"),
        ("zh_Hant_HK", "電腦 音樂 頭髮 後 山"),
    ],
)
def test_words_are_shown_in_the_script_asked_for_or_else_the_commoner(lang, expected):
    counts = {"電腦": 9, "电脑": 2, "音乐": 30, "头发": 5, "后": 60, "後": 20, "山": 7}
    assert shown_words(lang, **counts) == set(expected.split())


def test_traditional_text_keeps_its_spellings_that_are_also_simplified():
    counts = {"電腦": 500, "台北": 9, "臺北": 2, "了解": 1, "皇后": 4, "音乐": 1}
    assert shown_words("zh", **counts) == {"電腦", "台北", "了解", "皇后", "音樂"}


def test_japanese_is_left_as_it_is():
    assert shown_words("ja", 電車=3, 学校=9) == {"電車", "学校"}


def pairs_of(words):
    return [
        (f"e{n} {english} e{n + 1}", f"d{n} {chinese} d{n + 1}")
        for english, chinese in words.items()
        for n in range(20)
    ]


@pytest.mark.parametrize(
    ("lang", "written", "shown"),
    [("zh-TW", SIMPLIFIED, TRADITIONAL), ("zh-CN", TRADITIONAL, SIMPLIFIED)],
)
def test_words_phrases_and_updates_of_a_saved_model_keep_its_script(lang, written, shown, tmp_path):
    first = {english: written[english] for english in ("computer", "later", "freezer")}
    options = {"langs": f"en,{lang}", "pretokenized": True, "threads": 1}
    isogloss.train(pairs_of(first), dim=16, output=tmp_path / "model", **options)
    batch = pairs_of({"music": written["music"]})
    space = isogloss.train(batch, update=tmp_path / "model", **options)
    for english, chinese in shown.items():
        translations = space.translate(english, source="en", k=3)
        assert chinese.replace(" ", "") in [translation.word for translation in translations]


def test_imported_vectors_are_shown_in_one_script(write):
    file = write("zh.vec", "电脑 1 0\n音乐 0 1\n頭髮 1 1\n")
    assert isogloss.import_vectors({"zh": file})["zh"].words == ["电脑", "音乐", "头发"]
