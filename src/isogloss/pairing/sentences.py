"""A document as the sentences that are paired."""

import math
from itertools import repeat
from typing import NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.formats.documents.blocks import LINE, shared_time, single_spaced
from isogloss.formats.documents.reading import READERS, read_blocks
from isogloss.formats.files import InputFile
from isogloss.text.sentences import split_sentences


class Sentence(NamedTuple):
    text: str
    place: str = ""
    block: str = ""
    """The kind of block that it ends, if any."""
    times: tuple[float, float] = (math.nan, math.nan)

    @property
    def is_last(self) -> bool:
        """Whether a bead must end with it."""
        return self.block not in ("", LINE)


def read_sentences(file: InputFile, lang: str, *, presplit: bool) -> list[Sentence]:
    """With `presplit`, a sentence for every line, even a blank one."""
    if presplit:
        if file.ending in READERS and file.ending not in (".md", ".markdown"):
            raise IsoglossError(
                f"{option('presplit', True)} is for text with a sentence on each line, not {file}"
            )
        lines = enumerate(file.lines(), 1)
        return [Sentence(single_spaced(line), f"line {number}") for number, line in lines]
    sentences: list[Sentence] = []
    for block in read_blocks(file):
        texts = split_sentences(block.text, lang)
        kinds = [""] * (len(texts) - 1) + [block.kind]
        sentences += map(
            Sentence, texts, repeat(block.place), kinds, shared_time(block.times, texts)
        )
    return sentences
