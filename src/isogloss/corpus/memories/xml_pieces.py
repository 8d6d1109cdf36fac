"""An XML file as it was written, cut at its translation units."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

from isogloss.corpus.memories.xml_units import NOT_KEPT
from isogloss.formats.files import InputFile

_UNITS = "tu", "trans-unit", "unit"
_DECLARED = re.compile(rb"""<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)""")
_READ_AT_ONCE = 1 << 20


class Piece(NamedTuple):
    text: str
    unit: int = 0
    """As in an Origin; 0 for what stands around the units."""
    filler: str = ""
    """Must precede this piece in a copy that has no unit since the last such piece."""


def xml_encoding(file: InputFile) -> str:
    """That which the parser goes by. A byte-order mark stays a character."""
    with file.binary() as stream:
        head = stream.peek(200)
    for name in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if head.startswith(("\ufeff".encode(name), "<".encode(name))):
            return name
    if codecs.lookup(file.encoding).name != "utf-8":
        return file.encoding
    return declared[1].decode() if (declared := _DECLARED.match(head)) else "utf-8"


class _Cuts:
    """Where units begin and end. A unit takes the space that follows it along."""

    def __init__(self) -> None:
        self.parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CommentHandler = parser.ProcessingInstructionHandler = self._close_unit
        self.found: list[tuple[int, int, str]] = []
        """The byte at which each piece begins, and its unit and filler."""
        self._units = self._depth = 0
        self._is_in_unit = self._is_xliff_2 = False

    def _close_unit(self, *_: object) -> None:
        if self._is_in_unit and not self._depth:
            self._is_in_unit = False
            self.found.append((self.parser.CurrentByteIndex, 0, ""))

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._close_unit()
        name = tag.rpartition(":")[2]
        self._is_xliff_2 |= name == "xliff" and "srcLang" in attributes
        if self._depth or name in NOT_KEPT:
            self._depth += 1
        elif name in _UNITS:
            self._units, self._depth, self._is_in_unit = self._units + 1, 1, True
            self.found.append((self.parser.CurrentByteIndex, self._units, ""))

    def _end(self, tag: str) -> None:
        self._close_unit()
        if self._depth:
            self._depth -= 1
        elif self._is_xliff_2 and tag.rpartition(":")[2] == "file":
            # The schema wants a unit or a group in every file.
            group = f'<{tag.removesuffix("file")}group id="no-units"/>'
            self.found.append((self.parser.CurrentByteIndex, 0, group))


def xml_pieces(file: InputFile) -> Iterator[Piece]:
    """Of a file that has been read before, and so is known to be sound."""
    cuts, encoding = _Cuts(), xml_encoding(file)
    held, offset, current = b"", 0, (0, 0, "")
    with file.binary() as stream:
        text = io.TextIOWrapper(stream, encoding, newline="")
        while True:
            more = text.read(max(_READ_AT_ONCE, len(held))).encode()
            held += more
            cuts.parser.Parse(more, not more)
            for cut in cuts.found:
                yield Piece(held[current[0] - offset : cut[0] - offset].decode(), *current[1:])
                current = cut
            cuts.found.clear()
            held, offset = held[current[0] - offset :], current[0]
            if not more:
                yield Piece(held.decode(), *current[1:])
                return
