"""Streams the translation units of an XML file. Entities are refused, and sizes are limited."""

import codecs
import copy
import io
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import ElementTree

from isogloss.core.errors import IsoglossError
from isogloss.core.executor import Item
from isogloss.formats.files import MAX_LINE_CHARACTERS, InputFile
from isogloss.formats.xml_errors import xml_errors

MAX_DEPTH, MAX_ELEMENTS = 100, 100_000
_PIECE = 1 << 16
# Original files, which may be embedded whole.
NOT_KEPT = {"internal-file", "skeleton", "resourceData"}


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def attribute(element: Element, name: str) -> str | None:
    return next((value for key, value in element.items() if local_name(key) == name), None)


class _Units:
    """A parser's target that builds the units, and only the attributes of what is around them."""

    def __init__(self, file: InputFile, root: str, names: Collection[str]) -> None:
        self._file, self._root, self._names = file, root, names
        self._ancestors: list[Element] = []
        self._builder: TreeBuilder | None = None
        self._depth = self._elements = self._passed_over = 0
        self.finished: list[list[Element]] = []
        self.held = 0
        """How much has been read since anything was last let go."""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = local_name(tag)
        if not self._depth and name != self._root:
            raise IsoglossError(f"{self._file} begins with <{name}>, not <{self._root}>")
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise IsoglossError(
                f"{self._file}: elements are nested over the limit of {MAX_DEPTH} deep"
            )
        if self._passed_over or name in NOT_KEPT:
            self._passed_over += 1
            return
        if self._builder is None and name not in self._names:
            self._ancestors.append(Element(tag, attributes))
            return
        if self._builder is None:
            self._builder, self._elements = TreeBuilder(), 0
        self._builder.start(tag, attributes)
        self._elements += 1
        if self._elements > MAX_ELEMENTS:
            raise IsoglossError(
                f"{self._file}: a unit is over the limit of {MAX_ELEMENTS:,} elements"
            )

    def data(self, text: str) -> None:
        if self._builder and not self._passed_over:
            self._builder.data(text)
        else:
            self.held = max(self.held - len(text.encode()), 0) if self._builder else 0

    def end(self, tag: str) -> None:
        self._depth -= 1
        if self._passed_over:
            self._passed_over -= 1
        elif self._builder is None:
            self._ancestors.pop()
            self.held = 0
        else:
            element = self._builder.end(tag)
            if self._depth == len(self._ancestors):
                self.finished.append([*self._ancestors, element])
                self._builder, self.held = None, 0


def xml_units(file: InputFile, root: str, names: Collection[str]) -> Iterator[list[Element]]:
    """Each element with one of `names`, after its ancestors, which keep only their attributes."""
    units = _Units(file, root, names)
    parser = ElementTree.XMLParser(target=units)
    with file.binary() as stream, xml_errors(file):
        source: IO[Any] = stream
        # XML names its own encoding, but the parser knows only UTF-8, UTF-16 and 8-bit ones.
        is_utf_32 = stream.peek(4).startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE))
        if is_utf_32 or file.encoding.lower() != "utf-8":
            file.check_mark(stream.peek(4))
            source = io.TextIOWrapper(stream, file.encoding)
        # Expat reads an unfinished tag again with each piece, so the pieces grow with it.
        while piece := source.read(max(_PIECE, units.held // 4)):
            units.held += len(piece)
            parser.feed(piece)
            if units.held > MAX_LINE_CHARACTERS:
                raise IsoglossError(
                    f"{file}: a unit is over the limit of {MAX_LINE_CHARACTERS:,} bytes"
                )
            yield from units.finished
            units.finished.clear()
        parser.close()
        yield from units.finished


def twice(
    file: InputFile, read: Callable[[InputFile], Iterable[Item]]
) -> tuple[Iterable[Item], Iterable[Item]]:
    """To survey a file, and then to read it. A pipe is held in memory for that."""
    if file.size is None:
        return (items := list(read(file))), items
    return read(copy.copy(file)), read(file)
