import pytest
from hypothesis import given
from hypothesis import strategies as st

from isogloss.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("lang", "marked"),
    [
        ("en", "“Go home!| It is late.”| “Why?” she asked.| Dr. Li left."),
        ("en", "1.2. The lid"),
        ("en", "Table 3. Sizes of 3.5 m, e.g. these"),
        ("en", "See ../example.txt or /./ in Foo.Bar and a.php?Id=5.| Then stop."),
        (
            "en",
            "It is steel.¹²| It is “old.”[3][4]| It rusts.5| See Fig.5 Left.| It is 1.5 Newton.",
        ),
        ("de-AT", "Am 3. Mai kam z. B. er.| »Geh!| Es ist spät.«| Er ging."),
        ("fr", "Il dit.| « Va !| Il est tard. »| Elle part."),
        ("zh", "他说：“走吧！|天晚了。”|“好。”|她笑了。[1]|Tom来了!|(他)走了。"),
        ("hi", "यह है।| वह है।"),
        ("th", "วันนี้อากาศร้อนมาก| เด็ก ๆ ไปโรงเรียนเวลา 8 นาฬิกา และกลับบ้านตอนเย็น| ฉันใช้ Linux ทุกวัน"),
        ("lo", "ມື້ນີ້ອາກາດຮ້ອນຫຼາຍ| ມື້ອື່ນພວກເຮົາຈະໄປທະເລ"),
    ],
)
def test_sentences(lang, marked):
    expected = [part.strip() for part in marked.split("|")]
    assert split_sentences(marked.replace("|", ""), lang) == expected


@given(
    st.text('aB1 .!?"“”«»。水ก¹[](\xa0😀', min_size=1), st.sampled_from(["en", "de", "zh", "xx"])
)
def test_splitting_loses_nothing(text, lang):
    assert "".join("".join(split_sentences(text, lang)).split()) == "".join(text.split())
