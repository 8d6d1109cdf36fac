"""SRT and WebVTT. A sentence that runs over several subtitles is made whole."""

import datetime
import html
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import pysubs2

from isogloss.core.errors import IsoglossError
from isogloss.formats.documents.blocks import LINE, Block, shared_time
from isogloss.formats.documents.whole_files import format_errors, lines_of
from isogloss.formats.documents.wrapping import is_finished, unbroken
from isogloss.formats.files import InputFile

_VTT_CUE = re.compile(r"^[ \t]*[\d:.]+[ \t]*-->.*(?:\n(?!.*-->).+)*", re.MULTILINE)
_TIMESTAMP_TAG = re.compile(r"<[\d:]+\.\d+>")
_MARKUP = re.compile(
    r"<rt\b[^<>]*>[^<]*|</?(?:[biuscv]|em|strong|font|span|lang|ruby|rt)(?:[ .][^<>]*)?>"
    r"|\{(?:\\[^{}]*|/?[biu])\}",
    re.IGNORECASE,
)
_NEXT_NUMBER = "\n\n0\n"
"""pysubs2 drops a subtitle's last line if it is a number, taking it for that of the next."""
_LEAST_ROLLED_SHARE = 0.25
"""Of the subtitles. In dialogue, few begin with the line before."""
_MAX_ROLLING_LINES = 4
_SPEAKER = re.compile(r"(?:^|\n)\s*[-–—](?!\d)\s*")
_TRAILING_OFF = re.compile(r"(?:\.\.\.|…)$")
_LEADING_IN = re.compile(r"^(?:\.\.\.|…)\s*")
# A sentence does not go on after a longer pause, or once it has more characters.
_MAX_PAUSE_SECONDS = 2.0
_MAX_CHARACTERS = 400

Cue = tuple[float, float, str]


def srt_blocks(file: InputFile) -> Iterator[Block]:
    return _blocks(_cues("\n".join(lines_of(file)), file))


def vtt_blocks(file: InputFile) -> Iterator[Block]:
    text = _TIMESTAMP_TAG.sub("", "\n".join(lines_of(file)))
    if not text.lstrip().startswith("WEBVTT"):
        raise IsoglossError(f"{file} is damaged or is not VTT: it does not begin with WEBVTT")
    # pysubs2 would take comments, styles and the names of cues for text.
    return _blocks(_cues(_NEXT_NUMBER.join(_VTT_CUE.findall(text)), file))


def _cues(text: str, file: InputFile) -> list[Cue]:
    with format_errors(file):
        events = pysubs2.SSAFile.from_string(
            text + _NEXT_NUMBER, format_=file.ending[1:], keep_html_tags=True
        )
    if text.strip() and not events:
        raise IsoglossError(f"{file} is damaged or is not subtitles: it has no times")
    texts = [_visible_lines(event.text.replace(r"\N", "\n")) for event in events]
    cues = [
        (event.start / 1000, event.end / 1000, text)
        for event, text in zip(events, texts, strict=True)
    ]
    return _unrolled([cue for cue in cues if cue[2]])


def _visible_lines(text: str) -> str:
    lines = html.unescape(_MARKUP.sub("", text)).replace(r"\h", "\xa0").splitlines()
    return "\n".join(filter(None, map(str.strip, lines)))


def _unrolled(cues: list[Cue]) -> list[Cue]:
    """If captions roll, so that each repeats the end of the last, keep only what each adds."""
    added = [(*cue[:2], _added_text(before, cue)) for before, cue in pairwise(cues)]
    rolled = sum(new[2] not in ("", cue[2]) for new, cue in zip(added, cues[1:], strict=True))
    if rolled <= _LEAST_ROLLED_SHARE * len(added):
        return cues
    return [cue for cue in (cues[0], *added) if cue[2]]


def _added_text(before: Cue, cue: Cue) -> str:
    lines, text = before[2].split("\n")[-_MAX_ROLLING_LINES:], cue[2]
    if cue[0] - before[1] <= _MAX_PAUSE_SECONDS:
        for start in range(len(lines)):
            repeated = "\n".join(lines[start:])
            if text.startswith(repeated) and not text[len(repeated) :][:1].strip():
                return text[len(repeated) :].strip()
    return text


def _blocks(cues: Iterable[Cue]) -> Iterator[Block]:
    blocks: list[Block] = []
    for start, end, text in cues:
        first, *speeches = map(str.strip, _SPEAKER.split(unbroken(text)))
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
