"""Cuts a document's blocks into the sentences that are paired, and joins those of each bead."""

import math
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.formats.documents import blocks
from isogloss.formats.documents.blocks import Block, shared_time, single_spaced
from isogloss.formats.documents.reading import READERS, read_blocks
from isogloss.formats.files import InputFile
from isogloss.text.sentences import IGNORED, sentence_spans

_UNBROKEN = blocks.CODE, blocks.EQUATION, blocks.LINK
_VISIBLE = regex.compile(r"\S")
_CASELESS_LETTER = "\u01c2"
"""It may begin a sentence, and before a full stop it does not pass for an initial."""
_AFTER_STOP = regex.compile(r"(?r)\p{Sentence_Terminal}[\"”’“»」』)]*")
_NOTE_LABEL = regex.compile(r"[\d\p{P}\s]+|\W?[b-np-z]\W?")
"""A raised a or o after a stop is an ordinal, as in Spanish `1.º`."""
_WIDE_ENDING = regex.compile(r"(?r)[。！？；：，][”’」』）]*$")


class Sentence(NamedTuple):
    text: str
    """As it reads without marks."""
    block: Block
    start: int
    end: int
    times: tuple[float, float] = (math.nan, math.nan)

    @property
    def ended_block(self) -> str:
        """The kind of block that it ends, if any."""
        return self.block.kind if self.end == len(self.block.text) else ""

    @property
    def ends_bead(self) -> bool:
        return self.ended_block not in ("", blocks.LINE)


def read_sentences(file: InputFile, lang: str, *, presplit: bool) -> list[Sentence]:
    """Read a document's sentences. With `presplit`, every line is one, even a blank line."""
    if not presplit:
        return [sentence for block in read_blocks(file) for sentence in _split_block(block, lang)]
    if file.ending in READERS and file.ending not in (".md", ".markdown"):
        raise IsoglossError(
            f"{option('presplit', True)} is for text with a sentence on each line, not {file}"
        )
    return split_paragraphs(file.lines(), lang, presplit=True)


def split_paragraphs(paragraphs: Iterable[str], lang: str, *, presplit: bool) -> list[Sentence]:
    """Split texts into sentences. With `presplit`, each text is one sentence."""
    sentences = []
    for number, text in enumerate(map(single_spaced, paragraphs), 1):
        if presplit:
            sentences.append(Sentence(text, Block(text, "", f"line {number}"), 0, len(text)))
        elif text:
            sentences += _split_block(Block(text, place=f"paragraph {number}"), lang)
    return sentences


def _split_block(block: Block, lang: str) -> list[Sentence]:
    is_unbroken = bytearray(len(block.text) + 1)
    for mark in block.marks:
        if mark.kind in _UNBROKEN and (size := mark.end - mark.start - 1) > 0:
            is_unbroken[mark.start + 1 : mark.end] = b"\1" * size
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(_mask_marks(block), lang):
        spans.append((spans.pop()[0] if spans and is_unbroken[start] else start, end))
    texts = [part.plain for part in block.cut(spans)]
    return [
        Sentence(text, block, *span, times)
        for text, span, times in zip(texts, spans, shared_time(block.times, texts), strict=True)
    ]


def _mask_marks(block: Block) -> str:
    """Hide the references to notes from the splitter, and show code to it as a name."""
    characters = list(block.text)
    for kind, start, end, *_ in block.marks:
        if kind == blocks.NOTE or (kind == blocks.RAISED and _is_note(block.text, start, end)):
            characters[start:end] = _VISIBLE.sub(IGNORED, block.text[start:end])
        elif kind in (blocks.CODE, blocks.EQUATION):
            characters[start:end] = _VISIBLE.sub(_CASELESS_LETTER, block.text[start:end])
    return "".join(characters)


def _is_note(text: str, start: int, end: int) -> bool:
    """Whether raised text is a number or a letter that directly follows the end of a sentence."""
    return bool(_AFTER_STOP.match(text, 0, start) and _NOTE_LABEL.fullmatch(text, start, end))


def join_sentences(sentences: Sequence[Sentence], bounds: Sequence[int]) -> list[Block]:
    """Make a block of the sentences between each two bounds, with their spaces and marks."""
    runs = [
        (number, list(run))
        for number, (start, end) in enumerate(pairwise(bounds))
        for _, run in groupby(sentences[start:end], lambda sentence: id(sentence.block))
    ]
    joined = [Block("")] * (len(bounds) - 1)
    for _, in_block in groupby(runs, lambda numbered: id(numbered[1][0].block)):
        numbers, members = zip(*in_block, strict=True)
        parts = members[0][0].block.cut([(run[0].start, run[-1].end) for run in members])
        for number, part in zip(numbers, parts, strict=True):
            joined[number] = _join_lines(joined[number], part)
    return joined


def _join_lines(first: Block, second: Block) -> Block:
    if not first.text:
        return second
    text = first.text if _WIDE_ENDING.search(first.text) else f"{first.text} "
    shift = len(text)
    moved = (mark._replace(start=mark.start + shift, end=mark.end + shift) for mark in second.marks)
    return first._replace(text=text + second.text, marks=(*first.marks, *moved))
