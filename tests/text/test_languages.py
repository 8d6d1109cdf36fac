import sys

import pytest

import isogloss
from isogloss import IsoglossError
from isogloss.text import segmenters
from isogloss.text.pipeline import TextPipeline
from tests.toy import SCATTERED, toy_pairs


@pytest.mark.parametrize(
    ("lang", "text", "keys"),
    [
        ("ja", "ファイルを開く。ＰＤＦ形式", "ファイル を 開く pdf 形式"),
        ("th", "ฉันกินข้าว ที่ Bangkok", "ฉัน กินข้าว ที่ bangkok"),
        ("ko", "파일을 열 수 없습니다.", "파일을 열 수 없습니다"),
        ("hi", "फ़ाइल नहीं मिली। क्षमा", "फ़ाइल नहीं मिली क्षमा"),
        ("ar", "كَتَبَ الـــولد، اﻟﺪرس؟", "كتب الولد الدرس"),
        ("tr", "IŞIK İçin Ankara'da", "ışık için ankara'da"),
        ("ru", "Всё — ФАЙЛ, что-то", "всё файл что то"),
    ],
)
def test_tokens_and_case(lang, text, keys):
    assert TextPipeline.for_language(lang).keys(text) == keys.split()


def test_a_missing_segmenter_names_its_extra_but_words_can_be_looked_up(monkeypatch):
    segmenters._japanese_tagger.cache_clear()
    monkeypatch.setitem(sys.modules, "fugashi", None)
    pipeline = TextPipeline.for_language("ja")
    with pytest.raises(IsoglossError, match=r"pip install 'isogloss\[ja\]'"):
        pipeline.tokenize("日本語です")
    assert pipeline.term_words("日本語") == ["日本語"]


def test_a_users_tokeniser_serves_training_and_is_asked_for_later(tmp_path):
    tokenizers = {"lo": lambda text: text.split("|")}
    pairs = [(a, b.replace(" ", "|")) for a, b in toy_pairs(offsets=SCATTERED)]
    trained = isogloss.train(pairs, langs="en,lo", tokenizers=tokenizers, dim=16, output=tmp_path)
    expected = trained.encode(["d1 d2"], "lo", pretokenized=True)
    assert (
        isogloss.load(tmp_path, tokenizers=tokenizers).encode(["d1|d2"], "lo") == expected
    ).all()
    assert isogloss.load(tmp_path).translate("d7")[0].word == "e7"
    with pytest.raises(IsoglossError, match="a tokeniser of your own, which is not saved"):
        isogloss.load(tmp_path).encode(["d1|d2"], "lo")
    assert isogloss.align(pairs, langs="en,lo", tokenizers=tokenizers)[0].second == pairs[0][
        1
    ].split("|")


@pytest.mark.parametrize(
    ("tokenizers", "message"),
    [({"de": str.lower}, "a list of strings"), ({"fr": str.split}, "no fr text")],
)
def test_a_faulty_tokeniser_is_named(tokenizers, message):
    with pytest.raises(IsoglossError, match=message):
        isogloss.train([("a", "b")], langs="en,de", tokenizers=tokenizers)
