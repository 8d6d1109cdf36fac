import re
import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from isogloss.text.markup import message_words
from isogloss.text.offsets import INVISIBLE, as_given, deserialised, offsets, serialised
from isogloss.text.pipeline import TextPipeline
from isogloss.text.treebank_tokens import treebank_tokens

PIECES = [
    *"aAİß '’-.:_\t\u00a0\u2000\u00ad\u200f\u200d\u0301\u0323\u0338=ﬁＡ\u212b\uf900\u0958",
    *("e\u0301", "\u1112\u1161\u11ab", "\u0b47\u0b3e", "電腦", "很好", "食べた", "ภาษาไทย", "كِتاب"),
]
texts = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=25).map("".join)


def plain(text):
    return unicodedata.normalize("NFC", INVISIBLE.sub("", text))


def check(tokens, spans, text):
    """A span may also hold marks that the tokeniser dropped from a character that NFC changed."""
    ends = [0] + [place for span in spans for place in span] + [len(text)]
    assert ends == sorted(ends)
    for token, (start, end) in zip(tokens, spans, strict=True):
        assert start < end
        cut = plain(text[start:end])
        assert cut.startswith(plain(token))
        assert all(unicodedata.category(mark)[0] == "M" for mark in cut[len(plain(token)) :])


@pytest.mark.parametrize("lang", ["en", "fr", "zh", "ja", "th", "ko", "ar"])
@settings(max_examples=200)
@given(texts)
@example("cafe\u0301 so\u00adft\u00ad a\u00ad\u0301 \u1112\u1161\u11ab")
def test_offsets_cut_out_what_each_word_came_from(lang, text):
    tokens = TextPipeline.for_language(lang).tokenize(text)
    check(tokens, offsets(tokens, text), text)


@pytest.mark.parametrize("lang", ["en", "fr", "zh", "ja"])
@given(texts)
def test_offsets_cut_out_what_each_treebank_token_came_from(lang, text):
    tokens = treebank_tokens(text, TextPipeline.for_language(lang))
    spans = offsets(tokens, text)
    assert len(spans) == len(tokens)
    assert all(plain(word) in plain(text[a:b]) for word, (a, b) in zip(tokens, spans, strict=True))


@given(texts)
def test_pretokenized_text_is_cut_out_exactly(text):
    tokens = TextPipeline.for_language("en").tokenize(text, pretokenized=True)
    assert offsets(tokens, text) == [match.span() for match in re.finditer("[^ \t\n]+", text)]


MARKED = {
    "<b>F</b>ile": ("File", "F</b>ile"),
    "caf&eacute;": ("café", "caf&eacute;"),
    "&Ouml;l": ("Öl", "&Ouml;l"),
    '<a href="href">href</a>': ("href", "href"),
    "%s": None,
    "{name}": None,
    "<br/>": None,
    "name": ("name", "name"),
    "s": ("s", "s"),
}


@given(
    st.lists(st.sampled_from(list(MARKED)), min_size=1, max_size=8), st.sampled_from([" ", " \n"])
)
def test_offsets_reach_through_removed_markup(pieces, space):
    source = space.join(pieces)
    text = deserialised(serialised(message_words(source, "x")))
    expected, place = [], 0
    for piece in pieces:
        if MARKED[piece]:
            start = place + piece.rindex(MARKED[piece][1])
            expected.append((MARKED[piece][0], (start, start + len(MARKED[piece][1]))))
        place += len(piece + space)
    tokens = TextPipeline.for_language("en").tokenize(text)
    assert list(zip(tokens, offsets(tokens, text), strict=True)) == expected
    assert as_given(text) == source


def test_a_users_tokens_are_found_whatever_their_case_or_else_get_an_empty_span():
    assert offsets(["the", "cat", "<unk>", "the"], "The Cat, the") == [
        (0, 3),
        (4, 7),
        (7, 7),
        (9, 12),
    ]
