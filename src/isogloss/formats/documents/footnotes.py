"""Takes the small print at the foot of a page out of the text that it interrupts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import regex

from isogloss.formats.documents.blocks import NOTE, RAISED, Block
from isogloss.formats.documents.wrapping import Line, is_finished

_LABEL = regex.compile(r"(\d{1,3}|[*∗†‡]{1,3})(?:[.)]? (?=\W{0,2}\p{L})|(?=\p{Lu}\p{Ll}))")
_RAISED_LABEL = regex.compile(r"\d{1,3}|[a-z]|[*∗†‡§¶]{1,3}")


def with_notes_last(lines: Sequence[Line]) -> list[Line]:
    """Move footnotes to the end, as other formats have them, and mark the references to them."""
    text: list[Line] = []
    notes: list[Line] = []
    labels: defaultdict[str, set[str]] = defaultdict(set)
    for column in _columns(lines):
        start = _start_of_notes(
            column, is_note_open=bool(notes) and not is_finished(notes[-1].text)
        )
        text += column[:start]
        if start < len(column):
            text[-1] = text[-1]._replace(is_at_foot=True)
        for line in column[start:]:
            label, rest = _split_label(line)
            # A number that is not raised may only be the first word of a line.
            if label and (
                line.marks or not notes or line is column[start] or is_finished(notes[-1].text)
            ):
                labels[line.place].add(label)
                notes[-1:] = [note._replace(is_last=True, is_at_foot=False) for note in notes[-1:]]
                line = rest
            notes.append(line)
    if notes:
        text[-1] = text[-1]._replace(is_last=True, is_at_foot=False)
    return [_with_references(line, labels[line.place]) for line in _asides_postponed(text)] + notes


def _columns(lines: Sequence[Line]) -> Iterator[Sequence[Line]]:
    start = 0
    for stop, line in enumerate(lines, 1):
        if line.is_at_foot or stop == len(lines):
            yield lines[start:stop]
            start = stop


def _start_of_notes(column: Sequence[Line], *, is_note_open: bool) -> int:
    """Notes are in small print to the foot, below the text, and are no table."""
    start = len(column)
    while start and column[start - 1].is_small:
        if start < len(column) and column[start - 1].height <= column[start].height:
            break
        start -= 1
    labelled = (at for at in range(start, len(column)) if _split_label(column[at])[0])
    first = next(labelled, len(column))
    is_continued = is_note_open and start < len(column) and column[start].text[0].islower()
    return (start if is_continued else first) if start else len(column)


def _split_label(line: Line) -> tuple[str, Line]:
    """Return a note's number, or "", and the line without it."""
    mark = line.marks[0] if line.marks else None
    if mark and not mark.start and _RAISED_LABEL.fullmatch(line.text[: mark.end]):
        label, end = line.text[: mark.end], mark.end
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


def _asides_postponed(lines: list[Line]) -> Iterator[Line]:
    """Let a paragraph that crosses a column's end finish before the caption or box within it."""
    groups = [list(group) for _, group in groupby(lines, lambda line: line.is_small)]
    for at, group in enumerate(groups):
        if 0 < at < len(groups) - 1 and group and group[0].is_small and groups[at - 1]:
            before, after = groups[at - 1][-1], groups[at + 1]
            is_cut = before.is_full and not is_finished(before.text) and after[0].text[0].islower()
            if is_cut and (before.is_at_foot or group[-1].is_at_foot):
                groups[at - 1][-1] = before._replace(is_at_foot=True)
                stop = next((n for n, line in enumerate(after, 1) if line.is_last), len(after))
                group[-1] = group[-1]._replace(is_last=True, is_at_foot=False)
                after[stop:stop], groups[at] = group, []
    return (line for group in groups for line in group)
