"""Takes the small print at the foot of a page out of the text that it interrupts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import regex

from isogloss.formats.documents.blocks import NOTE, RAISED, Block
from isogloss.formats.documents.wrapping import Line, is_finished

_LABEL = regex.compile(r"(\d{1,3}|[*∗†‡]{1,3})(?:[.)]? (?=\W{0,2}\p{L})|(?=\p{Lu}\p{Ll}))")
_RAISED_LABEL = regex.compile(r"\d{1,3}|[a-z]|[*∗†‡§¶]{1,3}")
_MAX_ASIDE_LINES = 300
"""Each cell of a table is a line."""
_LONGEST_CELL = 40
"""In characters. A longer line at the margin is prose."""


def with_notes_last(lines: Sequence[Line]) -> list[Line]:
    """Move footnotes to the end, as other formats have them, and mark the references to them."""
    text: list[Line] = []
    notes: list[Line] = []
    labels: defaultdict[str, set[str]] = defaultdict(set)
    for column in _columns(lines):
        cited = {line.text[m.start : m.end] for line in column for m in line.marks if m.start}
        is_note_open = bool(notes) and not is_finished(notes[-1].text)
        start = _start_of_notes(column, cited, is_note_open=is_note_open)
        text += column[:start]
        if start < len(column):
            text[-1] = text[-1]._replace(is_at_foot=True)
        for line in column[start:]:
            label, rest = _split_label(line)
            # A number that is neither raised nor cited may be the first word of its line.
            is_label = bool(label) and (_is_raised(line) or label in cited)
            if notes and (is_label or (label and line is column[start])):
                notes[-1] = notes[-1]._replace(is_last=True, is_at_foot=False)
            if is_label:
                labels[line.place].add(label)
            notes.append(rest if is_label else line)
    if notes:
        text[-1] = text[-1]._replace(is_last=True, is_at_foot=False)
    return [_with_references(line, labels[line.place]) for line in _asides_postponed(text)] + notes


def _columns(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    start = 0
    for stop, line in enumerate(lines, 1):
        if line.is_at_foot or stop == len(lines):
            yield lines[start:stop]
            start = stop


def _start_of_notes(column: Sequence[Line], cited: set[str], *, is_note_open: bool) -> int:
    """Notes are in small print to the foot, below the text, and are no table."""
    start = len(column)
    while start and column[start - 1].is_small:
        if start < len(column) and column[start - 1].height <= column[start].height:
            break
        start -= 1
    # A note in large print is known by its raised number, which the text above it cites.
    labelled = (
        at
        for at, line in enumerate(column)
        if (label := _split_label(line)[0])
        and (at >= start or (at and column[at - 1].is_last and _is_raised(line) and label in cited))
    )
    first = next(labelled, len(column))
    is_continued = is_note_open and start < len(column) and column[start].text[0].islower()
    return (start if is_continued else first) if start else len(column)


def _is_raised(line: Line) -> bool:
    return bool(line.marks) and (line.marks[0].kind, line.marks[0].start) == (RAISED, 0)


def _split_label(line: Line) -> tuple[str, Line]:
    """Return a note's number, or "", and the line without it."""
    if _is_raised(line) and _RAISED_LABEL.fullmatch(label := line.text[: line.marks[0].end]):
        end = len(label)
    elif found := _LABEL.match(line.text):
        label, end = found[1], found.end()
    else:
        return "", line
    start = len(line.text) - len(line.text[end:].lstrip())
    rest = Block(line.text, marks=tuple(mark for mark in line.marks if mark.start >= end))
    (rest,) = rest.cut([(start, len(line.text))])
    return (
        (label, line._replace(text=rest.text, marks=rest.marks, is_numbered=False))
        if rest.text
        else ("", line)
    )


def _with_references(line: Line, labels: set[str]) -> Line:
    """Empty each raised number that a note on the page has. After a digit, one is a power."""
    text, marks, lost = line.text, [], 0
    for mark in line.marks:
        start, end = mark.start - lost, mark.end - lost
        is_power = text[:start][-1:].isdigit() and not text[:start][-4:].rjust(4).isdigit()
        if mark.kind == RAISED and not is_power and set(text[start:end].split(",")) <= labels:
            text, lost = text[:start] + text[end:], lost + end - start
            marks.append(mark._replace(kind=NOTE, start=start, end=start))
        else:
            marks.append(mark._replace(start=start, end=end))
    return line._replace(text=text, marks=tuple(marks)) if lost and text else line


def _asides_postponed(lines: list[Line]) -> list[Line]:
    """Let a paragraph that crosses a column's end finish before the table or caption within it."""
    for at, line in enumerate(lines[:-1]):
        is_cut = line.is_full and not (line.is_small or line.is_heading or is_finished(line.text))
        if is_cut and (line.is_at_foot or lines[at + 1].is_small):
            start = _resumption(lines, at + 1)
            if start > at + 1 and any(other.is_at_foot for other in lines[at:start]):
                ends = (n + 1 for n in range(start, len(lines)) if lines[n].is_last)
                stop = next(ends, len(lines))
                *aside, last = lines[at + 1 : start]
                aside.append(last._replace(is_last=True, is_at_foot=False))
                lines[at:stop] = [line._replace(is_at_foot=True), *lines[start:stop], *aside]
    return lines


def _resumption(lines: list[Line], start: int) -> int:
    """Find the first line of prose from `start`, if it begins within a sentence; else `start`."""
    is_table = False
    for at in range(start, min(start + _MAX_ASIDE_LINES, len(lines))):
        line = lines[at]
        if line.is_heading or (is_table and line.place != lines[at - 1].place):
            break
        if line.is_small:
            continue
        is_prose = len(line.text) > _LONGEST_CELL or is_finished(line.text)
        if (is_prose and (line.is_flush or not is_table)) or not (is_table or line.is_last):
            return at if line.text[0].islower() else start
        is_table = True
    return start
