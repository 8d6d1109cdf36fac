"""SRT and WebVTT. A sentence that runs over several subtitles is made whole."""

import datetime
import html
import re
from collections.abc import Iterable, Iterator

import pysubs2
import webvtt

from isogloss.formats.documents.blocks import LINE, Block, shared_time
from isogloss.formats.documents.whole_files import format_errors, lines_of
from isogloss.formats.documents.wrapping import is_finished, unbroken
from isogloss.formats.files import InputFile

_SPEAKER = re.compile(r"(?:^|\n)\s*[-–—](?!\d)\s*")
_TRAILING_OFF = re.compile(r"(?:\.\.\.|…)$")
_LEADING_IN = re.compile(r"^(?:\.\.\.|…)\s*")
# A sentence does not go on after a longer pause, or once it has more characters.
_MAX_PAUSE_SECONDS = 2.0
_MAX_CHARACTERS = 400

Cue = tuple[float, float, str]


def srt_blocks(file: InputFile) -> Iterator[Block]:
    text = "\n".join(lines_of(file))
    with format_errors(file):
        events = pysubs2.SSAFile.from_string(text, format_="srt")
    return _blocks((event.start / 1000, event.end / 1000, event.plaintext) for event in events)


def vtt_blocks(file: InputFile) -> Iterator[Block]:
    text = "\n".join(lines_of(file))
    with format_errors(file):
        cues = [
            (_seconds(cue.start), _seconds(cue.end), cue.text)
            for cue in webvtt.from_string(text).captions
        ]
    return _blocks(cues)


def _seconds(clock: str) -> float:
    hours, minutes, seconds = map(float, clock.split(":"))
    return 3600 * hours + 60 * minutes + seconds


def _blocks(cues: Iterable[Cue]) -> Iterator[Block]:
    blocks: list[Block] = []
    for start, end, text in cues:
        first, *speeches = map(str.strip, _SPEAKER.split(unbroken(html.unescape(text))))
        if first and blocks and _continues(blocks[-1], start, _LEADING_IN.sub("", first)):
            before = blocks.pop()
            first = f"{_TRAILING_OFF.sub('', before.text)} {_LEADING_IN.sub('', first)}"
            start = before.times[0]
        speeches = list(filter(None, [first, *speeches]))
        for speech, times in zip(speeches, shared_time((start, end), speeches), strict=True):
            clock = datetime.timedelta(seconds=int(times[0]))
            blocks.append(Block(speech, LINE, f"at {clock}", times))
    return iter(blocks)


def _continues(before: Block, start: float, text: str) -> bool:
    if start - before.times[1] > _MAX_PAUSE_SECONDS or len(before.text) > _MAX_CHARACTERS:
        return False
    is_open = not is_finished(_TRAILING_OFF.sub("", before.text))
    return is_open and (text[:1].islower() or before.text.endswith(","))
