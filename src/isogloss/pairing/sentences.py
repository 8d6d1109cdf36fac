"""A document as the sentences that are paired."""

import math
from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.formats.documents.blocks import LINE, Block, shared_time, single_spaced
from isogloss.formats.documents.reading import READERS, read_blocks
from isogloss.formats.files import InputFile
from isogloss.text.sentences import split_sentences


class Sentence(NamedTuple):
    text: str
    place: str = ""
    ended_block: str = ""
    """The kind of block that it ends, if any."""
    times: tuple[float, float] = (math.nan, math.nan)

    @property
    def ends_bead(self) -> bool:
        return self.ended_block not in ("", LINE)


def read_sentences(file: InputFile, lang: str, *, presplit: bool) -> list[Sentence]:
    """Read a document's sentences. With `presplit`, every line is one, even a blank line."""
    if presplit:
        if file.ending in READERS and file.ending not in (".md", ".markdown"):
            raise IsoglossError(
                f"{option('presplit', True)} is for text with a sentence on each line, not {file}"
            )
        return _as_sentences(file.lines())
    return _split_blocks(read_blocks(file), lang)


def split_paragraphs(paragraphs: Iterable[str], lang: str, presplit: bool) -> list[Sentence]:
    """Split texts into sentences. With `presplit`, each text is one sentence."""
    if presplit:
        return _as_sentences(paragraphs)
    numbered = enumerate(map(single_spaced, paragraphs), 1)
    blocks = (Block(text, place=f"paragraph {number}") for number, text in numbered if text)
    return _split_blocks(blocks, lang)


def _as_sentences(lines: Iterable[str]) -> list[Sentence]:
    return [Sentence(single_spaced(line), f"line {number}") for number, line in enumerate(lines, 1)]


def _split_blocks(blocks: Iterable[Block], lang: str) -> list[Sentence]:
    sentences: list[Sentence] = []
    for block in blocks:
        texts = split_sentences(block.text, lang)
        kinds = [""] * (len(texts) - 1) + [block.kind]
        sentences += map(
            Sentence, texts, repeat(block.place), kinds, shared_time(block.times, texts)
        )
    return sentences
