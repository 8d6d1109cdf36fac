"""Streams the translation units of an XML file. Entities are refused, and sizes are limited."""

import io
from collections.abc import Collection, Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from isogloss.core.errors import IsoglossError
from isogloss.text.files import MAX_LINE_CHARACTERS, InputFile

MAX_DEPTH, MAX_ELEMENTS = 100, 100_000

# These hold the original file's formatting codes, or stand for them.
_CODES = {"bpt", "ept", "it", "ut", "bx", "ex", "sc", "ec"}
_PLACEHOLDERS = {"ph", "x"}


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


def attribute(element: Element, name: str) -> str | None:
    return next((value for key, value in element.items() if local_name(key) == name), None)


def text_of(element: Element | None) -> str:
    """With the text of inline elements, but not the codes that they wrap."""
    if element is None or (name := local_name(element.tag)) in _CODES:
        return ""
    if name in _PLACEHOLDERS:
        return " "
    return (element.text or "") + "".join(text_of(own) + (own.tail or "") for own in element)


class _Metered:
    """Counts what the parser reads, so that one endless unit cannot fill the memory."""

    def __init__(self, stream: IO[Any], file: InputFile) -> None:
        self._stream, self._file, self.unreleased = stream, file, 0

    def read(self, size: int) -> Any:
        # Expat reads an unfinished tag again with each piece, so the pieces grow with it.
        data = self._stream.read(max(size, self.unreleased // 4))
        self.unreleased += len(data)
        if self.unreleased > MAX_LINE_CHARACTERS:
            raise IsoglossError(
                f"{self._file}: a unit is over the limit of {MAX_LINE_CHARACTERS:,} bytes"
            )
        return data


def xml_units(file: InputFile, root: str, names: Collection[str]) -> Iterator[list[Element]]:
    """Each element with one of `names`, after its ancestors, which keep only their attributes."""
    with file.binary() as stream:
        try:
            # XML names its own encoding, but the parser knows only Unicode and 8-bit ones.
            is_named = file.encoding.lower() != "utf-8"
            source = _Metered(io.TextIOWrapper(stream, file.encoding) if is_named else stream, file)
            path: list[Element] = []
            held = 0
            for event, element in ElementTree.iterparse(source, ("start", "end")):
                if event == "start":
                    path.append(element)
                    held += 1
                    _check(path, held, root, file)
                    continue
                if local_name(element.tag) in names:
                    yield path
                path.pop()
                if path and not any(local_name(own.tag) in names for own in path):
                    path[-1].remove(element)
                    source.unreleased = held = 0
        except DefusedXmlException:
            raise IsoglossError(f"{file} declares XML entities, which are refused") from None
        except ElementTree.ParseError as error:
            raise IsoglossError(f"{file} is not well-formed XML: {error}") from None
        except (ValueError, LookupError) as error:
            raise IsoglossError(f"{file}: {error}; name its encoding with --encoding") from None


def _check(path: list[Element], held: int, root: str, file: InputFile) -> None:
    if held > MAX_ELEMENTS:
        raise IsoglossError(f"{file}: a unit is over the limit of {MAX_ELEMENTS:,} elements")
    if len(path) == 1 and local_name(path[0].tag) != root:
        raise IsoglossError(f"{file} begins with <{local_name(path[0].tag)}>, not <{root}>")
    if len(path) > MAX_DEPTH:
        raise IsoglossError(f"{file}: elements are nested over the limit of {MAX_DEPTH} deep")
