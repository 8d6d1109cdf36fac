"""Whether a hyphen at the end of a line belongs to its word, or only shows where it was broken."""

import functools
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

_WORD = regex.compile(r"\w+(?:-\w+)*")
_BROKEN = regex.compile(r"(\w+)[-‐]$")
_LONGEST_WORD = 60
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "en", "of", "och", "og", "eller", "ja", "és"}
_JOINING_LANGUAGES = {"de", "nl", "sv", "nb", "fi", "ja", "zh"}
"""These join any two words with no hyphen, so it tells nothing that the whole is in no list."""
_SAMPLED_LINES = 200
_COMMON_SHARE = 2e-5
_RARE_SHARE = 1.5e-7
"""Of running text. Misspellings such as `wellknown` are rarer, and `overwrite` is not."""
_SHORTEST_PART = 3


class Hyphens:
    """Goes by the document's other words, then by its language's, then by its other hyphens."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._counts = Counter(word for line in lines for word in _WORD.findall(line.lower()))
        self._usually_stay = sum(self._vote(*pair) for pair in pairwise(lines)) > 0

    @functools.cached_property
    def _shares(self) -> dict[str, float]:
        """How common each word of the document's language is, if there is a long list of them."""
        import py3langid
        import wordfreq

        lang, _ = py3langid.classify(
            " ".join(self._lines[:: len(self._lines) // _SAMPLED_LINES + 1])
        )
        is_listed = lang in wordfreq.available_languages("large").keys() - _JOINING_LANGUAGES
        return wordfreq.get_frequency_dict(lang, "large") if is_listed else {}

    def _vote(self, text: str, following: str) -> int:
        """Return 1 if the hyphen is the word's, -1 if it is not, and 0 if nothing tells."""
        start, end = _BROKEN.search(text[-_LONGEST_WORD:].lower()), _WORD.match(following.lower())
        if not (start and end):
            return 0
        if lead := self._counts[f"{start[1]}-{end[0]}"] - self._counts[start[1] + end[0]]:
            return 1 if lead > 0 else -1
        parts = start[1], end[0].partition("-")[0]
        are_common = all(self._shares.get(part, 0) > _COMMON_SHARE for part in parts)
        if self._shares.get("".join(parts), 0) > _RARE_SHARE:
            return 0 if are_common else -1
        return int(are_common and min(map(len, parts)) >= _SHORTEST_PART)

    def joinable(self, text: str, following: str) -> str:
        """Return `text` with what should stand between it and the next line."""
        end = _WORD.match(following)
        if not (end and _BROKEN.search(text[-_LONGEST_WORD:])):
            return text + "\n"
        vote = self._vote(text, following)
        if vote >= 0 and end[0] in _CONJUNCTIONS:
            return text + " "
        is_one_word = text[-2].isalpha() and following[0].islower() and not self._usually_stay
        return text[:-1] if vote < 0 or (not vote and is_one_word) else text
