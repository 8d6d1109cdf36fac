"""Where sentences end."""

from collections.abc import Iterator
from itertools import pairwise

import regex
import sentencex

from isogloss.text.languages import base_language
from isogloss.text.word_sets import word_set

IGNORED = "\u2060"
"""A caller may put this in the place of what should stay with the words before it."""

# sentencex never splits within quotes, but one speech can fill a page.
_UNSEEN = frozenset('"“”„«»「」『』' + IGNORED)
_OPENING_QUOTES = regex.compile(r"(?r)(?<= )(?:«\s)?[\"“„«»「『]*$|[“「『]*$")
# A label such as `1.2.` or `Table 3.`, and a title or initial, belong to what follows.
_NO_END = regex.compile(r"^(?:\w+\s)?(?:\w\.)?[\d.]+\.$|\b(?:\p{Lu}|Dr|Mrs?|Ms|Prof|Sra?|St)\.$")
_NOTE_MARK = regex.compile(
    r"""(?<=[^\d\s][.!?…।؟]["”’“»)]*)  (?:[⁰¹²³⁴-⁹*†‡]|\[(?:\d{1,4}|[a-z])\])++ (?=\s|$)
      | (?<=[。！？][”」』）]*)        (?:[⁰¹²³⁴-⁹]|\[\d{1,4}\])++
      | (?<=(?:^|\s)\p{L}{2,30}\p{Ll}{2}[.!?]["”’“»)]*)  \d{1,3}  (?=\s\p{Lu})  # not `Fig.5`
    """,
    regex.VERBOSE,
)
# The stops of paths, addresses and names, such as `../a.txt`, are followed by no space.
_STOP_WITHIN_WORD = regex.compile(
    r"(?<=[\p{ASCII}…’--\s])[^\p{Han}\p{Hiragana}\p{Katakana}]", regex.VERSION1
)
_WIDE_STOP = regex.compile(
    r"(?<=(?:[\p{Sentence_Terminal}--\p{ASCII}]|[\p{Han}\p{Hiragana}][!?])\P{L}{0,6})",
    regex.VERSION1,
)

# Thai and Lao put a space between sentences, but also between clauses, around numbers and foreign
# words, and after the signs for repetition and abbreviation.
_SPACE_AS_STOP = regex.compile(
    r"(?<=[[\p{Thai}\p{Lao}]--[\dๆฯໆຯ]][\"”)\u2060]*) (?=[\"“]?[[\p{Thai}\p{Lao}]&&\p{Lo}])",
    regex.VERSION1,
)
_CONTINUING_WORDS = tuple(word_set("และ หรือ ซึ่ง เพื่อให้ เช่น ได้แก่ จึง คือ ฯลฯ ແລະ ຫຼື ເຊິ່ງ ເຊັ່ນ"))
"""And, or, which, so that, such as, namely, therefore, that is, et cetera."""
_MIN_UNSPACED_SENTENCE = 12
"""In characters. A shorter piece is likelier to be a name or an item of a list."""


def split_sentences(text: str, lang: str) -> list[str]:
    """Split a paragraph whose spaces are single."""
    return [text[start:end] for start, end in sentence_spans(text, lang)]


def sentence_spans(text: str, lang: str) -> list[tuple[int, int]]:
    """Find where each sentence starts and ends. Only white space lies between them."""
    masked = _NOTE_MARK.sub(lambda mark: IGNORED * len(mark[0]), text)
    spans = []
    for first, last in pairwise([0, *_starts_after_stops(masked, lang), len(text)]):
        for start, end in pairwise([first, *_starts_after_spaces(masked, first, last), last]):
            sentence = text[start:end]
            start = end - len(sentence.lstrip())
            spans.append((start, start + len(sentence.strip())))
    return spans


def _starts_after_stops(text: str, lang: str) -> Iterator[int]:
    offsets = [offset for offset, character in enumerate(text) if character not in _UNSEEN]
    seen = "".join(text[offset] for offset in offsets)
    previous = 0
    for found in sentencex.get_sentence_boundaries(base_language(lang), seen)[1:]:
        if not any(map(str.isalnum, found["text"])):
            continue
        first_letter = found["end_index"] - len(found["text"].lstrip())
        quotes = _OPENING_QUOTES.search(text, previous, offsets[first_letter])
        assert quotes
        start = quotes.start()
        if _STOP_WITHIN_WORD.match(text, start) and not _WIDE_STOP.match(text, start):
            continue
        before = text[previous:start].replace(IGNORED, "").rstrip()
        is_reported = seen[first_letter].islower() and not before.endswith(".")
        if before and not is_reported and not _NO_END.search(before):
            yield (previous := start)


def _starts_after_spaces(text: str, start: int, end: int) -> Iterator[int]:
    for space in _SPACE_AS_STOP.finditer(text, start, end):
        is_long = min(space.start() - start, end - space.end()) >= _MIN_UNSPACED_SENTENCE
        if is_long and not text.startswith(_CONTINUING_WORDS, space.end()):
            yield (start := space.end())
