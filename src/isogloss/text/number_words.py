"""Each language's words for numbers, from the Unicode CLDR data in Babel and unicode-rbnf."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import accumulate
from typing import TYPE_CHECKING

import regex

from isogloss.text.languages import base_language, code_among, locale_of, script_of

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_OTHER_VARIETIES = {"en": "en-IN", "pt": "pt-PT"}
"""Their words of scale, such as `lakh` and `bilião`, are read too."""
_EAST_ASIAN_SCALES = {
    **dict.fromkeys("百백", 10**2),
    **dict.fromkeys("千천", 10**3),
    **dict.fromkeys("万萬만", 10**4),
    **dict.fromkeys("亿億억", 10**8),
    **dict.fromkeys("兆조", 10**12),
}
_ABBREVIATIONS = {
    **dict.fromkeys(("k", "tsd"), 10**3),
    **dict.fromkeys(("m", "mn", "mio", "mln", "mill"), 10**6),
    **dict.fromkeys(("b", "bn", "mia", "mld", "mrd"), 10**9),
}
"""In wide use, whatever CLDR lists for a language."""
_ALSO_OTHER_WORDS = "百千兆만조"
"""They also begin units such as 千克, or mean `only` and `article`."""
_INFLECTED_FROM = 5
"""A word of so many letters is also known with another ending."""

_SMALL = 100
"""Numbers up to this are listed with their words. Larger ones are spelt when they are sought."""
_LARGEST_SPELT = 10**15
_MOST_SPELT_DIGITS = 4
"""Nobody writes a number with more significant digits in words."""
_LONGEST_SPELT = 40
"""In letters, of a number up to 100."""
_SHORTEST_PREFIX = 3
"""In Latin letters, a shorter number counts only as a whole word."""
_ENGLISH = {
    2: "twice double both pair couple dual binary square twoweeks",
    3: "thrice triple cube",
    4: "quarter quad",
    8: "octal",
    10: "decade decimal",
    12: "dozen noon midday midnight",
    14: "fortnight twoweeks",
    15: "fortnight twoweeks quarter",
    16: "hex",
    24: "midnight",
    100: "century",
}
"""Words that Japanese and other languages often translate with digits."""
_HALF = {
    **dict.fromkeys(("en", "de", "nl", "sv", "da", "no", "nb"), "hal[bfv]|hälft|helft"),
    **dict.fromkeys(("pl", "cs", "sk"), r"\bp[oóů][lł](?:\b|ov|ow|t)"),
    **dict.fromkeys(("es", "pt"), r"\b(?:med?i[oa]|mitad|metade)\b"),
    **dict.fromkeys(("zh", "ja"), "半"),
    "fr": r"\bdemi|moitié",
    "it": "mezz|metà",
    "ru": r"\bпол(?:\b|овин|у?тор|час|год)",
    "fi": "puol[ie]",
    "tr": "yarı[ms]|buçuk",
    "ko": r"반\b|절반",
    "ar": "نصف",
    "fa": "نیم|نصف",
    "he": "חצי",
    "hi": "आध[ाीे]|डेढ़|साढ़े",
}
"""Each language's words for half, as a regular expression. CLDR has none."""
_SPELLING_VARIANTS = {"zh": ("zh", "zh_Hant"), "fr": ("fr", "fr_BE", "fr_CH")}
_LEADING_ONE = re.compile("(?:ein|ett?)(?=hund|tause)")
"""German and the Scandinavian languages mostly leave it out."""
_CLITICS = "وبلفكובלכמשה"
"""Arabic and Hebrew write these conjunctions and prepositions onto a word."""
_CHINESE_DIGITS = str.maketrans("0123456789", "〇一二三四五六七八九")
_ROMAN = re.compile(r"\b(?=[IVX])(X{0,3})(IX|IV|V?I{0,3})(?:e|er|ème)?\b")
_ROMAN_UNITS = "", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"
_WORD_START = "(?<![A-Za-z])"
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
    r"|[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}]]+",
    regex.VERSION1,
)


class ScaleWords:
    """A language's words such as `million`, `Mrd.` and 万."""

    def __init__(self, factors: dict[str, int]) -> None:
        self._factors = dict(sorted(factors.items(), key=lambda item: -len(item[0])))
        self.pattern = f"(?i:{'|'.join(map(self._word_pattern, self._factors))})"
        """A regular expression without groups."""

    @staticmethod
    def _word_pattern(word: str) -> str:
        if len(_WORD.findall(word)) > len(word.split()) or word in _EAST_ASIAN_SCALES:
            return re.escape(word)
        ending = r"[^\W\d_]{0,4}" if len(word) >= _INFLECTED_FROM else ""
        return r"\s".join(map(re.escape, word.split())) + ending + r"(?![^\W_])"

    def factor(self, written: str) -> int:
        written = " ".join(written.lower().split())
        return next(
            (factor for word, factor in self._factors.items() if written.startswith(word)), 1
        )

    @staticmethod
    def is_ambiguous(written: str) -> bool:
        """Whether it may be a unit or another word, as the `m` of `5m` may."""
        if written in _EAST_ASIAN_SCALES:
            return written in _ALSO_OTHER_WORDS
        return len(written) <= 2 and written.lower() not in ("bn", "tỷ")


@functools.cache
def scale_words(lang: str) -> ScaleWords:
    factors = _ABBREVIATIONS | _EAST_ASIAN_SCALES
    for locale in filter(
        None, map(locale_of, (_OTHER_VARIETIES.get(base_language(lang), lang), lang))
    ):
        for width in ("short", "long"):
            for patterns in locale.compact_decimal_formats.get(width, {}).values():
                for magnitude, form in patterns.items():
                    # The pattern `00 million` at 10000000 stands for a factor of 1000000.
                    zeros, word = form.pattern.count("0"), re.sub("[0'.]", "", form.pattern)
                    if zeros and (word := " ".join(word.lower().split())) and ";" not in word:
                        # Hindi's nukta is often left out.
                        forms = word, unicodedata.normalize("NFD", word), word.replace("\u093c", "")
                        factors |= dict.fromkeys(forms, int(magnitude) // 10 ** (zeros - 1))
    return ScaleWords(factors)


@functools.lru_cache(4)
def small_numbers_in(text: str, lang: str) -> frozenset[int]:
    """Read the numbers up to 100 that are words, months' names or Roman numerals."""
    words = _words(text)
    numbers = {10 * len(tens) + _ROMAN_UNITS.index(units) for tens, units in _ROMAN.findall(text)}
    if _any_month(lang).search(text):
        numbers.update(month for name, month in _months(lang) if name.search(text))
    numbers.update(_spelt_numbers(words, lang))
    if not text.isascii() and any(word[0] in _CLITICS for word in words):
        without_clitics = [word[1:] if word[0] in _CLITICS else word for word in words]
        numbers.update(_spelt_numbers(list(filter(None, without_clitics)), lang))
    return frozenset(numbers)


def _spelt_numbers(words: list[str], lang: str) -> Iterator[int]:
    """Read the longest spelling at the start of each word, so `sixty-five` is neither 6 nor 5."""
    lexicon, joined, read_up_to = _small_numbers(lang), "".join(words), 0
    starts = list(accumulate(map(len, words), initial=0))
    for word, start in zip(words, starts, strict=False):
        if start < read_up_to or word[0] not in lexicon:
            continue
        end, spelling = start + 1, ""
        while end <= len(joined) and (beginning := joined[start:end]) in lexicon:
            # `for ten` is no `forty`.
            fits_words = len(beginning) <= len(word) or lexicon[word] or end in starts
            spelling = beginning if lexicon[beginning] and fits_words else spelling
            end += 1
        if spelling and (len(spelling) >= min(len(word), _SHORTEST_PREFIX) or not word.isascii()):
            yield from lexicon[spelling]
            read_up_to = start + len(spelling)


@functools.cache
def _months(lang: str) -> list[tuple[re.Pattern[str], int]]:
    """Match each month's names. Where they have a capital it counts, so `may` is no month."""
    patterns = []
    if locale := locale_of(lang):
        for month in range(1, 13):
            full, short = (
                {context[width][month].rstrip(".") for context in locale.months.values()}
                for width in ("wide", "abbreviated")
            )
            names = [re.escape(_stem(name)) + r"[^\W\d]{0,4}" for name in full if len(name) > 3]
            names += map(re.escape, full | short | {name[:4] for name in full})
            case = "" if min(full).islower() else r"(?=[^a-z])"
            patterns.append(
                (re.compile(rf"{_WORD_START}{case}(?i:{'|'.join(names)})(?![^\W\d])"), month)
            )
    return patterns


@functools.cache
def _any_month(lang: str) -> re.Pattern[str]:
    names = (name.pattern.removeprefix(_WORD_START) for name, _ in _months(lang))
    return re.compile(f"{_WORD_START}(?:{'|'.join(names)})")


def cardinals_in(text: str, lang: str) -> set[int]:
    """Read the numbers up to 100 that are beyond doubt, each a cardinal of one whole word."""
    cardinals = _cardinals(lang)
    found = {cardinals[word] for word in _words(text) if word in cardinals}
    # `twenty one` has no 20.
    return found & small_numbers_in(text, lang)


@functools.cache
def has_inflected_spellings(lang: str) -> bool:
    """Whether more is known of the language's number words than their dictionary forms."""
    return any(_spell(Decimal(2), lang, "ORDINAL"))


def is_spelt_in(number: Decimal, text: str, lang: str) -> bool:
    """Whether the text has the number in words."""
    if (number := abs(number)) > _LARGEST_SPELT:
        return False
    half = _HALF.get(base_language(lang))
    if half and re.search(half, text.lower()) and _is_spelt_with_half(number, text, lang):
        return True
    return _is_spelt_whole(number, text, lang)


def _is_spelt_with_half(number: Decimal, text: str, lang: str) -> bool:
    """Tell whether a text that has a word for half may mean this number by it."""
    # One over 2, half an hour, half in percent, and one and a half.
    if number in (0.5, 2, 30, 50, 1.5):
        return True
    if number % 1 == 0.5:
        return _is_spelt_whole(number // 1, text, lang)
    # Half a million, or one and a half.
    wholes = (2 * number, 2 * number / 3) if number > _SMALL else ()
    return any(_is_spelt_whole(whole, text, lang) for whole in wholes)


def _is_spelt_whole(number: Decimal, text: str, lang: str) -> bool:
    if len(number.normalize().as_tuple().digits) > _MOST_SPELT_DIGITS:
        return False

    def is_in(text: str) -> bool:
        if number <= _SMALL and number % 1 == 0:
            return int(number) in small_numbers_in(text, lang)
        joined = "".join(word for word in _words(text) if word != "and")
        return any(stem in joined for stem in _stems(number, lang))

    return is_in(text) and is_in(_without_multiples(text, number, lang))


def _without_multiples(text: str, number: Decimal, lang: str) -> str:
    """Blank the spelt amounts above a number, since `cien mil` is neither 100 nor 1,000."""
    scales, hundreds = scale_words(lang), _hundreds(lang)
    cardinals = _cardinals(lang) | dict.fromkeys(hundreds, _SMALL)
    for scale in re.finditer("|".join([*map(re.escape, hundreds), scales.pattern]), text):
        factor = _SMALL if scale[0] in hundreds else scales.factor(scale[0])
        if factor < number or scales.is_ambiguous(scale[0]):
            continue
        start, multiplier = scale.start(), 0
        for word in reversed(list(_WORD.finditer(text, max(start - _LONGEST_SPELT, 0), start))):
            if word[0].lower() not in cardinals or text[word.end() : start] not in ("", " ", "-"):
                break
            start, multiplier = word.start(), max(multiplier, cardinals[word[0].lower()])
        if multiplier * factor > number:
            text = text[:start] + "." * (scale.end() - start) + text[scale.end() :]
    return text


@functools.cache
def _hundreds(lang: str) -> list[str]:
    """List the words for 100, the longest first. 百 is among the words of scale."""
    words = {word for word in _spellings(Decimal(_SMALL), lang) if len(word) > 1}
    return sorted(words, key=lambda word: (-len(word), word))


@functools.lru_cache(10_000)
def _stems(number: Decimal, lang: str) -> frozenset[str]:
    return frozenset(map(_stem, _spellings(number, lang)))


@functools.lru_cache(4)
def _words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text).casefold())


def _stem(spelling: str) -> str:
    return spelling[:-1] if len(spelling) >= _INFLECTED_FROM else spelling


@functools.cache
def _spellers(lang: str) -> list["RbnfEngine"]:
    from unicode_rbnf import RbnfEngine

    known, base = RbnfEngine.get_supported_languages(), base_language(lang)
    with_script = f"{base}_{script_of(lang)}"
    code = with_script if with_script in known else code_among(lang, known)
    return [RbnfEngine.for_language(code) for code in _SPELLING_VARIANTS.get(base, [code]) if code]


def _spell(number: Decimal, lang: str, purpose: str) -> Iterator[list[str]]:
    """Give the words of a cardinal, an ordinal or a year, in every gender and case."""
    from unicode_rbnf import FormatPurpose
    from unicode_rbnf.engine import RbnfError

    value = int(number) if number % 1 == 0 else number.normalize()
    for speller in _spellers(lang):
        # A language may lack the rules for a purpose, or for fractions.
        with suppress(RbnfError, ValueError, RecursionError):
            texts = speller.format_number(value, FormatPurpose[purpose]).text_by_ruleset.values()
            yield from (_words(text) for text in texts if not re.search(r"\d", text))


def _spellings(number: Decimal, lang: str) -> Iterator[str]:
    """Give every spelling of a number, without its spaces."""
    for purpose in ("CARDINAL", "ORDINAL", "YEAR"):
        for words in filter(None, _spell(number, lang, purpose)):
            yield "".join(words)
            # `One million` is also `a million`.
            if number >= _SMALL and len(words) == 2 and _cardinals(lang).get(words[0]) == 1:
                yield words[1]
            elif number >= _SMALL and len(words) == 1 and (one := _LEADING_ONE.match(words[0])):
                yield words[0][one.end() :]
    if number > _SMALL and base_language(lang) in ("zh", "ja"):
        digit_by_digit = f"{number:f}".translate(_CHINESE_DIGITS)
        yield from (digit_by_digit, digit_by_digit.replace("〇", "零"))


@functools.cache
def _cardinals(lang: str) -> dict[str, int]:
    return {
        "".join(words): number
        for number in range(_SMALL + 1)
        for words in _spell(Decimal(number), lang, "CARDINAL")
    }


@functools.cache
def _small_numbers(lang: str) -> dict[str, set[int]]:
    """Map each spelling, without its spaces and its ending, to the numbers that it stands for.

    Each beginning of a spelling is there too, with no numbers.
    """
    spellings = [
        (spelling, number)
        for number in range(_SMALL + 1)
        for spelling in _spellings(Decimal(number), lang)
    ]
    if base_language(lang) == "en":
        spellings += [(word, n) for n, words in _ENGLISH.items() for word in words.split()]
        spellings += [(f"{word}decade", 10 * n) for word, n in spellings if n < 10]
    if base_language(lang) == "zh":
        # 九成 is nine tenths.
        spellings += [
            (f"{word}成", n * unit) for word, n in spellings if n < 10 for unit in (1, 10)
        ]
    lexicon: dict[str, set[int]] = {}
    for spelling, number in spellings:
        for end in range(1, len(spelling)):
            lexicon.setdefault(spelling[:end], set())
        for form in (spelling, _stem(spelling)):
            lexicon.setdefault(form, set()).add(number)
    return lexicon
