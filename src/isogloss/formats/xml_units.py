"""Streams the translation units of an XML file, to read them or to change them in place.

A memory may have millions of units, so it is never held as one tree. Entities are refused, and
sizes are limited.
"""

import codecs
import copy
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from isogloss.core.errors import IsoglossError, line_error
from isogloss.formats.files import MAX_LINE_CHARACTERS, InputFile
from isogloss.formats.memories import encoding_error
from isogloss.formats.output import Output, writing
from isogloss.formats.units import Losses
from isogloss.formats.xml_tree import xml_encoding, xml_safe

MAX_DEPTH = 100
MAX_ELEMENTS = 100_000
MAX_UNIT_BYTES = MAX_LINE_CHARACTERS

_CHUNK_BYTES = 1 << 16
_DECLARATION_BYTES = 200
_MARKUP = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>
    | (?P<tag><(?P<end>/)?(?P<name>[^\s/>]++)(?:[^>"']++|"[^"]*+"|'[^']*+')*+>)""",
    re.DOTALL | re.VERBOSE,
)
_XML_SPACE = " \t\r\n"


class XmlDialect(NamedTuple):
    """The names of a format's root, of its units, and of the elements that hold units."""

    root: str
    units: tuple[str, ...]
    containers: tuple[str, ...]


class ElementSpan(NamedTuple):
    start: int
    content_start: int
    content_end: int
    end: int


@dataclass
class XmlUnit:
    """A unit's element. Names in the root's namespace are plain, and others are `URI}name`."""

    number: int
    element: Element
    ancestors: list[Element]
    """From the root down, without their content. Only the root has its children so far."""
    first_byte: int = 0
    text: str = ""
    """As it was written, with the white space after it. It is filled only for editing."""
    next_ancestors: Sequence[Element] = field(default_factory=list)
    """Those of the unit after it, likewise."""

    @cached_property
    def spans(self) -> dict[Element, ElementSpan]:
        """Where each of its elements stands in `text`."""
        return dict(_locate(self.element, self.text))

    def with_markup(self, parent: Element, before: Element | None, markup: str) -> str:
        """Return `text` with `markup` inside `parent`: before a child, or else after the last.

        It is indented as the first child is.
        """
        span = self.spans[parent]
        if span.content_start == span.end:
            opening = self.text[: span.end].removesuffix("/>")
            return f"{opening}>{markup}</{self._written_name(parent)}>{self.text[span.end :]}"
        place = span.content_end if before is None else self.spans[before].start
        head = self.text[:place].rstrip(_XML_SPACE)
        inner = self.text[span.content_start : span.content_end]
        indent = inner.removesuffix(inner.lstrip(_XML_SPACE)) if len(parent) else ""
        return head + indent + markup + self.text[len(head) :]

    def markup_of(self, name: str, content: str, attributes: str = "") -> str:
        """Write an element in the unit's namespace."""
        prefix, colon, _ = self._written_name(self.element).rpartition(":")
        return f"<{prefix}{colon}{name}{attributes}>{content}</{prefix}{colon}{name}>"

    def _written_name(self, element: Element) -> str:
        tag = _MARKUP.match(self.text, self.spans[element].start)
        assert tag
        return tag["name"]


def _locate(root: Element, text: str) -> Iterator[tuple[Element, ElementSpan]]:
    """Find the elements in the well-formed text that begins with `root`, which comes last."""
    elements = root.iter()
    unclosed: list[tuple[Element, re.Match[str]]] = []
    for tag in (markup for markup in _MARKUP.finditer(text) if markup["tag"]):
        if tag["end"]:
            element, opening = unclosed.pop()
            yield element, ElementSpan(*opening.span(), *tag.span())
        elif tag[0].endswith("/>"):
            yield next(elements), ElementSpan(tag.start(), tag.end(), tag.end(), tag.end())
        else:
            unclosed.append((next(elements), tag))
        if not unclosed:
            return


def bare_name(name: str) -> str:
    """Take the namespace off the name of an element or an attribute."""
    return name.rpartition("}")[2]


def attribute(element: Element, name: str) -> str | None:
    """Return an attribute's value, in whatever namespace it is."""
    return next((value for key, value in element.items() if bare_name(key) == name), None)


def escape(text: str) -> str:
    return xml_safe(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


class _UnitParser:
    """Builds the units from UTF-8, and keeps only the attributes of what is around them."""

    def __init__(self, file: InputFile, dialect: XmlDialect, losses: Losses) -> None:
        self._file, self._dialect, self._losses = file, dialect, losses
        self._expat = parser = expat.ParserCreate("utf-8", namespace_separator="}")
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler = self._refuse_entity
        parser.SkippedEntityHandler = self._refuse_undeclared_entity
        self._namespace = ""
        self._ancestors: list[Element] = []
        self._builder: TreeBuilder | None = None
        self._finished: list[XmlUnit] = []
        self._depth = self._elements = self._units = self._first_byte = self._bytes_fed = 0

    @property
    def bytes_held(self) -> int:
        """The size of the unit or the tag that is not finished yet."""
        start = self._first_byte if self._builder else self._expat.CurrentByteIndex
        return self._bytes_fed - start

    def feed(self, data: bytes, *, is_last: bool) -> list[XmlUnit]:
        self._bytes_fed += len(data)
        try:
            self._expat.Parse(data, is_last)
        except expat.ExpatError as error:
            raise IsoglossError(f"{self._file} is not well-formed XML: {error}") from None
        if self.bytes_held > MAX_UNIT_BYTES:
            raise self._over_the_limit(f"{MAX_UNIT_BYTES:,} bytes")
        finished, self._finished = self._finished, []
        return finished

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise IsoglossError(
                f"{self._file}: elements are nested over the limit of {MAX_DEPTH} deep"
            )
        if self._builder is None:
            self._start_outside(tag, attributes)
        if self._builder:
            self._builder.start(tag.removeprefix(self._namespace), attributes)
            self._elements += 1
            if self._elements > MAX_ELEMENTS:
                raise self._over_the_limit(f"{MAX_ELEMENTS:,} elements")

    def _start_outside(self, tag: str, attributes: dict[str, str]) -> None:
        root, units, _ = self._dialect
        if not self._ancestors:
            if bare_name(tag) != root:
                raise IsoglossError(f"{self._file} begins with <{bare_name(tag)}>, not <{root}>")
            self._namespace = tag.removesuffix(root)
        name = tag.removeprefix(self._namespace)
        if name in units:
            self._builder, self._elements = TreeBuilder(), 0
            self._expat.CharacterDataHandler = self._builder.data
            self._first_byte = self._expat.CurrentByteIndex
            return
        element = Element(name, attributes)
        if len(self._ancestors) == 1:
            self._ancestors[0].append(element)
        if self._ancestors and self._is_frame(self._ancestors[-1]) and not self._is_frame(element):
            count_unread([element], (), self._losses)
        self._ancestors.append(element)

    def _is_frame(self, element: Element) -> bool:
        """Tell whether it says nothing itself, as a container and our own TMX header do."""
        is_our_header = element.tag == "header" and element.get("creationtool") == "isogloss"
        return is_our_header or element.tag in self._dialect.containers

    def _end(self, tag: str) -> None:
        self._depth -= 1
        if self._builder is None:
            self._ancestors.pop()
            return
        element = self._builder.end(tag)
        if self._depth == len(self._ancestors):
            self._units += 1
            self._finished.append(
                XmlUnit(self._units, element, self._ancestors.copy(), self._first_byte)
            )
            self._builder = self._expat.CharacterDataHandler = None

    def _refuse_entity(self, *_: object) -> None:
        raise IsoglossError(f"{self._file} declares XML entities, which are refused")

    def _refuse_undeclared_entity(self, name: str, _: bool) -> None:
        raise line_error(self._file, self._expat.CurrentLineNumber, f"undefined entity &{name};")

    def _over_the_limit(self, limit: str) -> IsoglossError:
        return IsoglossError(f"{self._file}: a unit is over the limit of {limit}")


def encoding_of(file: InputFile) -> str:
    with file.binary() as stream:
        return xml_encoding(stream.peek(_DECLARATION_BYTES), file.named_encoding)


def _parse(file: InputFile, parser: _UnitParser) -> Iterator[tuple[bytes, list[XmlUnit]]]:
    """Yield each chunk of the file in UTF-8, with the units that end in it."""
    with file.binary() as stream:
        encoding = xml_encoding(stream.peek(_DECLARATION_BYTES), file.named_encoding)
        line, is_last = 1, False
        try:
            decoder = codecs.getincrementaldecoder(encoding)()
            while not is_last:
                # Expat reads an unfinished tag again with each chunk, so the chunks grow with it.
                raw = stream.read(max(_CHUNK_BYTES, parser.bytes_held // 4))
                is_last = not raw
                chunk = str.encode(decoder.decode(raw, is_last))
                yield chunk, parser.feed(chunk, is_last=is_last)
                line += chunk.count(b"\n")
        except (ValueError, LookupError, TypeError) as error:
            raise encoding_error(file, encoding, error, line) from None


def _stream_units(file: InputFile, dialect: XmlDialect, losses: Losses) -> Iterator[XmlUnit]:
    for _, units in _parse(file, _UnitParser(file, dialect, losses)):
        yield from units


def _cut_at_units(file: InputFile, dialect: XmlDialect) -> Iterator[str | XmlUnit]:
    """Yield the whole text of a file: the units with their `text`, and what is between them."""
    held, offset = bytearray(), 0
    previous: XmlUnit | None = None
    for chunk, units in _parse(file, _UnitParser(file, dialect, Losses())):
        held += chunk
        for unit in units:
            size = unit.first_byte - offset
            yield from _split_off(previous, held[:size].decode(), unit.ancestors)
            del held[:size]
            previous, offset = unit, unit.first_byte
    yield from _split_off(previous, held.decode(), [])


def _split_off(
    unit: XmlUnit | None, text: str, next_ancestors: Sequence[Element]
) -> Iterator[str | XmlUnit]:
    """Part the text up to the next unit into that of `unit` and the rest."""
    if unit:
        unit.text, unit.next_ancestors = text, next_ancestors
        text = text[unit.spans[unit.element].end :].lstrip(_XML_SPACE)
        unit.text = unit.text[: len(unit.text) - len(text)]
        yield unit
    yield text


def edit_units(
    file: InputFile, dialect: XmlDialect, edit: Callable[[XmlUnit], str], output: Output
) -> None:
    """Copy a file in its encoding, with what `edit` returns in the place of each unit."""
    with writing(output, encoding_of(file), "xmlcharrefreplace") as copied:
        for piece in _cut_at_units(file, dialect):
            copied.write(piece if isinstance(piece, str) else edit(piece))


def cut_at_targets(
    file: InputFile,
    dialect: XmlDialect,
    segments: Callable[[XmlUnit], list[tuple[Element, Element]]],
) -> Iterator[str | tuple[str, str]]:
    """Yield a file's text, with the markup of its source beside that of each translation."""
    for piece in _cut_at_units(file, dialect):
        if isinstance(piece, str):
            yield piece
            continue
        written = 0
        spans = [(piece.spans[source], piece.spans[target]) for source, target in segments(piece)]
        for source, target in sorted(spans, key=lambda pair: pair[1]):
            if target.start >= written:
                yield piece.text[written : target.content_start]
                written = target.content_end
                yield (
                    piece.text[source.content_start : source.content_end],
                    piece.text[target.content_start : written],
                )
        yield piece.text[written:]


def survey_and_stream(
    file: InputFile, dialect: XmlDialect, losses: Losses
) -> tuple[Iterable[XmlUnit], Iterable[XmlUnit]]:
    """Stream the units twice over. A pipe is held in memory for that."""
    units = _stream_units(file, dialect, losses)
    if file.size is None:
        return (held := list(units)), held
    return _stream_units(copy.copy(file), dialect, Losses()), units


def count_unread(elements: Iterable[Element], known: Collection[str], losses: Losses) -> None:
    for element in elements:
        if element.tag not in known:
            losses[f"<{bare_name(element.tag)}> elements"] += 1
