"""Word segmentation for scripts that are written without spaces."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import regex

from isogloss.core.errors import import_extra
from isogloss.text import chinese

# Both libraries slow down, or fail, on a very long run of letters.
_LONGEST_RUN = 2000


class Segmenter(NamedTuple):
    letters: "regex.Pattern[str]"
    """A run with none of these is one word already."""
    split: Callable[[str], list[str]]
    at_once: "regex.Pattern[str] | None" = None
    """Runs that match this, with spaces between them, are split in one call, which is quicker."""

    def words(self, runs: list[str]) -> list[str]:
        joined = " ".join(runs)
        if self.at_once and self.at_once.fullmatch(joined, concurrent=False):
            return [word for word in self.split(joined) if word != " "]
        return [word for run in runs for word in self._split_run(run)]

    def _split_run(self, run: str) -> list[str]:
        if len(run) == 1 or not self.letters.search(run, concurrent=False):
            return [run]
        if len(run) <= _LONGEST_RUN:
            return self.split(run)
        pieces = (run[at : at + _LONGEST_RUN] for at in range(0, len(run), _LONGEST_RUN))
        return [word for piece in pieces for word in self.split(piece)]


@functools.cache
def _japanese_tagger() -> Any:
    # Named outright, because another dictionary that is installed would split differently.
    folder = import_extra("unidic_lite", "ja").DICDIR
    return import_extra("fugashi", "ja").GenericTagger(
        f'-Owakati -d "{folder}" -r "{folder}/mecabrc"'
    )


def _split_japanese(run: str) -> list[str]:
    return _japanese_tagger().parse(run).split()


def _split_thai(run: str) -> list[str]:
    return import_extra("pythainlp.tokenize.newmm", "th").segment(run)


SEGMENTERS = {
    "jieba": Segmenter(
        regex.compile(r"\p{Han}"),
        chinese.segment_han,
        regex.compile(rf"[\p{{Han}} ]{{1,{_LONGEST_RUN}}}+"),
    ),
    "unidic": Segmenter(regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]"), _split_japanese),
    "newmm": Segmenter(regex.compile(r"\p{Thai}"), _split_thai),
}
BY_SCRIPT = {
    **dict.fromkeys(("Hans", "Hant"), "jieba"),
    "Jpan": "unidic",
    "Thai": "newmm",
    **dict.fromkeys(("Laoo", "Khmr", "Mymr", "Tibt"), "none"),
}
