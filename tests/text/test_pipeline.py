import dataclasses
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import isogloss
from isogloss import IsoglossError
from isogloss.text.pipeline import TextPipeline, split_at_spaces

pipeline = TextPipeline.for_language


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("en", "“Don’t stop,” she said—twice.", "Don’t stop she said twice"),
        ("fr", "L'eau\u00a0: très froide !", "L eau très froide"),
        ("de", unicodedata.normalize("NFD", "schöne Da\u00adtei"), "schöne Datei"),
        ("hi", "हिन्दी भाषा।", "हिन्दी भाषा"),
        ("fa", "می\u200cخواهم بروم", "می\u200cخواهم بروم"),
        ("zh", "我们喜欢电脑。", "我们 喜欢 电脑"),
        ("zh-TW", "我們喜歡電腦，café和Python3", "我們 喜歡 電腦 café 和 Python3"),
        ("cmn", "我们喜欢电脑", "我们 喜欢 电脑"),
    ],
)
def test_tokens_keep_their_written_form(lang, text, words):
    assert pipeline(lang).tokenize(text) == words.split(" ")


@pytest.mark.parametrize(
    ("lang", "word", "key"),
    [
        ("en", "Don’t", "don't"),
        ("en", "ﬁle", "file"),
        ("de", "Straße", "straße"),
        ("de", "SCHO\u0308N", "schön"),
        ("tr", "IŞIK", "ışık"),
        ("tr", "İyi", "iyi"),
        ("zh", "電腦", "电脑"),
        ("zh", "ＤＮＡ", "dna"),
        ("ja", "電脳", "電脳"),
        ("en", "\u3000", "\u3000"),
        ("en", "New York", "new\u00a0york"),
    ],
)
def test_keys(lang, word, key):
    assert pipeline(lang).fold(word) == key


@given(st.text(min_size=1), st.sampled_from(["en", "zh", "tr", "el", "fa", "ar", "ps"]))
def test_a_key_is_its_own_key_and_can_be_exported(word, lang):
    key = pipeline(lang).fold(word)
    assert key
    assert " " not in key
    assert pipeline(lang).fold(key) == key


def test_extra_word_characters():
    assert pipeline("gn", "'-]").tokenize("'ñe’ẽ mba'e-rã] ^x") == ["'ñe’ẽ", "mba'e-rã]", "x"]


def test_pretokenized_text_is_cut_at_spaces_only():
    assert split_at_spaces(" a,  . 10\u00a0000\u3000b\tc ") == [
        "a,",
        ".",
        "10\u00a0000\u3000b",
        "c",
    ]


@pytest.mark.parametrize("lang", ["lo", "my", "km"])
def test_a_language_with_no_spaces_and_no_segmenter_gets_a_message(lang):
    with pytest.raises(IsoglossError, match=r"without spaces.*pretokenized=True"):
        pipeline(lang).tokenize("ภาษาไทย")


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        ("tdt", "ha'u hemu 'bee'", "ha'u hemu bee"),
        ("sw", "ng’ombe", "ng’ombe"),
        ("uz", "o‘zbek", "o‘zbek"),
        ("it", "l'acqua dell’anno", "l acqua dell anno"),
        *(
            (lang, 'דו״ח ג׳ירפה "דו"ח" ג\'ז', "דו״ח ג׳ירפה דו\"ח ג'ז")
            for lang in ("he", "yi", "fr")
        ),
        ("fi", "EU:n laki: hyvä", "EU:n laki hyvä"),
        ("de", "EU:n 3,5 Mio. 1:0", "EU n 3,5 Mio 1 0"),
        ("ca", "col·lecció d'art", "col·lecció d art"),
        ("zh", "约翰·史密斯3.5", "约翰 史密斯 3.5"),
        ("ja", "don'tです", "don t です"),
    ],
)
def test_marks_inside_words(lang, text, words):
    assert pipeline(lang).tokenize(text) == words.split()


@pytest.mark.parametrize(
    ("lang", "word", "other", "is_same"),
    [
        ("en", "İstanbul", "istanbul", True),
        ("tr", "ISI", "isi", False),
        *((lang, "کتابیں", "كتابيں", True) for lang in ("fa", "ur", "ckb", "ps")),
        ("fa", "علی", "علي", True),
        ("ar", "على", "علي", False),
        ("ar", "أو", "او", True),
        ("ar", "آمن", "امن", True),
        ("el", "δρόμος", "ΔΡΟΜΟΣ", True),
        ("el", "Μάιος", "ΜΑΪΟΣ", True),
        ("es", "él", "EL", False),
        ("ru", "мой", "мои", False),
        ("he", "דו״ח", 'דו"ח', True),
        ("uz", "oʻzbek", "o‘zbek", True),
    ],
)
def test_spellings_of_one_word(lang, word, other, is_same):
    assert (pipeline(lang).fold(word) == pipeline(lang).fold(other)) == is_same


def test_a_model_keeps_the_rules_that_it_was_made_with(tmp_path):
    old = isogloss.load(Path(__file__).parents[1] / "fixtures/format-1/imported")
    old.save(tmp_path)
    assert isogloss.load(tmp_path)["sw"].vocabulary.pipeline.tokenize("ng’ombe &amp;") == [
        "ng",
        "ombe",
        "amp",
    ]


@pytest.mark.parametrize("lang", ["en", "fr", "fi", "he"])
@pytest.mark.parametrize("rules", [1, 2])
@given(
    st.lists(st.text("aéגא1,.:'’\"_-\u0301\u202f", max_size=5) | st.text(max_size=3), max_size=8)
)
def test_plain_words_are_split_as_the_pattern_splits_them(lang, rules, pieces):
    usual = dataclasses.replace(pipeline(lang), rules=rules)
    # With a letter of the user's, the pattern reads the whole text.
    by_pattern = dataclasses.replace(usual, word_characters="a")
    assert usual.split(text := " ".join(pieces)) == by_pattern.split(text)
