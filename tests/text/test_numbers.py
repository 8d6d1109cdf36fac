from decimal import Decimal

import pytest
from babel.numbers import format_compact_decimal, format_decimal
from hypothesis import given
from hypothesis import strategies as st

from isogloss.checking.rules import TextPair
from isogloss.checking.rules.numbers import find
from isogloss.text.numbers import have_same_integers, read_numbers, unmatched_numbers

LANGS = "en", "de", "fr", "ru", "es-MX", "pt", "hi", "ja", "zh", "ko", "tr", "sv", "fa"


def unmatched(english, lang, translation):
    texts = english, translation
    sides = unmatched_numbers(*texts, ("en", lang))
    return [text[n.start : n.end] for text, side in zip(texts, sides, strict=True) for n in side]


@given(st.sampled_from(LANGS), st.decimals(-(10**9), 10**9, places=3))
def test_what_babel_writes_is_read_back(lang, value):
    written = format_decimal(value, locale=lang.replace("-", "_")).replace("\u200e", "")
    (number,) = read_numbers(f"x = {written} %", lang)
    assert {Decimal(reading) for reading in number.values} == {value}


@given(st.sampled_from(LANGS), st.integers(2, 99), st.integers(2, 11))
def test_words_of_scale_are_read_in_each_language(lang, digits, exponent):
    value, locale = digits * 10**exponent, lang.replace("-", "_")
    written = format_compact_decimal(value, format_type="long", locale=locale, fraction_digits=3)
    (number,) = read_numbers(written, lang)
    assert value in number.values


@pytest.mark.parametrize(
    ("english", "lang", "translation"),
    [
        ("1,234.5 kg", "fr", "1 234,5 kg"),
        ("1,000,000.5", "de-CH", "1’000’000.5"),
        ("1,500 people", "es", "1,500 personas"),
        ("1,500 people", "ru", "1.500 человек"),
        (".5 mg or 2.50 mg", "de", "0,5 mg oder 2,5 mg"),
        ("page 42, 3.5%", "ar", "صفحة ٤٢، ٣٫٥٪"),
        ("1,250,000 rupees", "hi", "१२,५०,००० रुपये"),
        ("12 lakh", "de", "1,2 Millionen"),
        ("3 million in the 1990s", "zh", "90年代的300多万"),
        ("123 million", "ja", "1億2千3百万"),
        ("350 million won", "ko", "3억 5천만 원"),
        ("5 to 6 million", "zh", "500万至600万"),
        ("$2.5bn", "de", "2,5 Mrd. $"),
        ("2 billion", "es", "2.000 millones"),
        ("2 trillion", "fr", "2 billions"),
        ("in 5 million homes", "ru", "в 5 миллионах домов"),
        ("5 kg in 3 m", "zh", "3米内5千克"),
        ("on 03/12/2015", "de", "am 3.12.2015"),
        ("December 3, 2015", "ja", "2015年12月3日"),
        ("on 3 May", "de", "am 3.5. um"),
        ("at 7 pm", "de", "um 19:00 Uhr"),
        ("at 7:30 p.m.", "sv", "kl. 19.30"),
        ("at 9:00", "fr", "à 9h"),
        ("version 2.10.34 or 3.10", "de", "Version 2.10.34 oder 3.10"),
        ("the 19th century", "fr", "le XIXe siècle"),
        ("call 0800 123 4567", "de", "0800-1234567 anrufen"),
        ("at -5 °C", "de", "bei minus 5 °C"),
        ("at least 384", "es", "al menos 384"),
        ("100 percent in the 1980s", "zh", "八十年代百分之百"),
        ("3 dogs", "sv", "tre hundar"),
        ("with 21 cats", "ru", "с двадцатью одной кошкой"),
        ("250 days", "de", "zweihundertfünfzig Tage"),
        ("a hundred or a million", "ja", "100か100万"),
        ("2,000 years", "zh-TW", "兩千年"),
        ("click twice on a file", "ja", "1つのファイルを2回クリック"),
        ("1,500 yen", "ja", "１，５００円"),
        ("1,250,000 or 3.5%", "fa", "۱،۲۵۰،۰۰۰ یا ۳/۵ درصد"),
        ("250,000 people", "hi", "2 लाख 50 हजार लोग"),
        ("35,000 won", "ko", "3만 5000원"),
        ("1/2 cup or 1.5 cups", "de", "½ Tasse oder 1½ Tassen"),
        ("10^6 in step 2", "ja", "手順②の10⁶"),
        ("3.50 euros", "fr", "3 € 50"),
        ("20% off in 2019", "zh", "二〇一九年打8折"),
        ("7-9 pm", "de", "19-21 Uhr"),
        ("at 8 in the evening", "es", "a las 20"),
        ("at 12:30 am", "de", "um 00:30 Uhr"),
        ("at 3:30 pm", "ja", "午後3時半"),
        ("2.5 hours", "de", "zweieinhalb Stunden"),
        ("half a million", "ja", "50万"),
        ("70 days", "fr-CH", "septante jours"),
        ("with 3 files", "ar", "بثلاثة ملفات"),
        ("for ten years", "fr", "depuis 10 ans"),
        ("for three decades", "zh", "30年来"),
        ("90% of 100,000", "zh", "十万的九成"),
        ("100 days", "de", "hundert Tage"),
        ("about -620 pips", "zh-TW", "約負620點子"),
    ],
)
def test_one_value_may_be_written_in_many_ways(english, lang, translation):
    assert unmatched(english, lang, translation) == []


@pytest.mark.parametrize(
    ("english", "lang", "translation", "expected"),
    [
        ("0.5 mg", "de", "5 mg", ["0.5", "5"]),
        ("1.5 mg", "de", "1-5 mg", ["1.5", "1", "5"]),
        ("1,000 euros", "de", "10.000 Euro", ["1,000", "10.000"]),
        ("1,500 mg", "de", "1,500 mg", ["1,500", "1,500"]),
        ("Debian 12 has 7.7", "de", "Debian 19 hat 7.7", ["12", "19"]),
        ("use Python 3.10", "zh", "使用 Python 3.1", ["3.10", "3.1"]),
        ("1.2.3", "fr", "1.3.2", ["1.2.3", "1.3.2"]),
        ("2 billion", "de", "2 Billionen", ["2 billion", "2 Billionen"]),
        ("1 billion", "zh", "1亿", ["1 billion", "1亿"]),
        ("5 million", "fr", "5 euros", ["5 million", "5"]),
        ("at -5 °C", "de", "bei 5 °C", ["5", "5"]),
        ("at 7 am", "de", "um 17 Uhr", ["7", "17"]),
        ("in 1915", "de", "im Jahr 2015", ["1915", "2015"]),
        ("wait 30 minutes", "de", "Minuten warten", ["30"]),
        ("6 days", "de", "sechzig Tage", ["6"]),
        ("100 people", "es", "cien mil personas", ["100"]),
        ("1,000 people", "es", "dos mil personas", ["1,000"]),
        ("2 people", "de", "zweihundert Leute", ["2"]),
        ("two hundred thousand", "fr", "200 ou 1000", ["200", "1000"]),
        ("5 days", "es", "treinta y cinco días", ["5"]),
        ("take 1 pill", "de", "nimm zwei Pillen", ["1"]),
        ("take 1 pill", "de", "nimm 2 Pillen", ["1", "2"]),
        ("at 7 am", "de", "um 19 Uhr", ["7", "19"]),
        ("-5 °C", "de", "5 °C", ["5", "5"]),
        ("500 mg", "fr", "500 000 mg", ["500", "500 000"]),
        ("0.5 mg", "de", "zwei mg", ["0.5"]),
        ("the media", "de", "30 Medien", ["30"]),
        ("0.25 mg", "de", "¾ mg", ["0.25", "¾"]),
        ("10² m", "de", "10³ m", ["²", "³"]),
        ("pills may help the market", "de", "5 oder 3 Pillen helfen", ["5", "3"]),
    ],
)
def test_another_value_is_found_with_its_place(english, lang, translation, expected):
    assert unmatched(english, lang, translation) == expected


@pytest.mark.parametrize(
    ("english", "lang", "translation", "is_rejected"),
    [
        ("10 miles at 85 mph", "de", "16 km mit 135 km/h", False),
        ("2 to 4 inches", "fr", "5 à 10 cm", False),
        ("a 6-foot-6 player", "de", "ein Spieler von 1,98 m", False),
        ("about a mile", "es", "cerca de 1,6 km", False),
        ("20 feet", "de", "sechs Meter", False),
        ("at 100 °F", "ru", "при 38 °C", False),
        ("€3 billion ($3.6bn)", "de", "3 Milliarden €", False),
        ("10 miles", "de", "60 km", True),
        ("10 miles", "de", "16 Meilen", True),
        ("10 mg", "de", "16 mg", True),
        ("open 24/7", "de", "rund um die Uhr geöffnet", False),
        ("always open", "fr", "ouvert 24 h/24 et 7 j/7", False),
        ("on 24/7/2020", "de", "im Jahr 2020", True),
        ("2 days", "ar", "يومين", False),
        ("the 3rd time", "pl", "po raz trzeci", False),
        ("take 2 pills", "pl", "weź trzy tabletki", True),
        ("take 5 pills", "pl", "weź tabletki", True),
    ],
)
def test_a_pair_may_convert_its_units_and_reword_its_numbers(
    english, lang, translation, is_rejected
):
    for order in (1, -1):
        fault = find(TextPair(*(english, translation)[::order], ("en", lang)[::order]))
        assert bool(fault and fault.chance > 0.5) == is_rejected


@given(st.text("0159٣.,٫ -:/½²万千mİpP'", max_size=25), st.sampled_from([*LANGS, "source"]))
def test_any_text_has_the_numbers_that_it_has(text, lang):
    assert unmatched_numbers(text, text, (lang, lang)) == ([], [])
    for number in unmatched_numbers(text, "", (lang, "en"))[0]:
        assert any(map(str.isnumeric, text[number.start : number.end]))


@pytest.mark.parametrize(
    "number", ["5.5", "5 555", "-5", "−5", ".5", "5½", "½", "5²", "5 million", "5万", "零下5"]
)
def test_only_plain_integers_are_compared_by_their_digits(number):
    assert have_same_integers("5 of 1999 555, x².", "1999, 555 - 5 5", ("en", "zh"))
    assert not have_same_integers(number, number, ("en", "zh"))
