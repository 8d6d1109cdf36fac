"""Reading documents: Webis-CLS-10, SIB-200, a folder for each class, tables and plain lines."""

import html
import io
from collections.abc import Iterator
from itertools import chain, product
from pathlib import Path
from typing import Any

from defusedxml import ElementTree

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import option
from isogloss.formats.collections import Document
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.paths import files_under
from isogloss.formats.tables import named_cells
from isogloss.formats.xml_errors import xml_errors
from isogloss.transfer.classification.features import DocumentSet
from isogloss.transfer.inputs import LanguagePath
from isogloss.transfer.settings import ClassifierSettings, DocumentSettings

_LABEL_COLUMNS = ("label", "category", "class", "topic")


def document_set(source: LanguagePath, settings: DocumentSettings, split: str) -> DocumentSet:
    """With a classifier's settings, every document must have a label."""
    lang, path = source
    read = _folder(Path(path), settings, split) if Path(path).is_dir() else _file(path, settings)
    first = next(read, None)
    if first is None:
        raise IsoglossError(f"{path} holds no document")
    return DocumentSet(path, lang, chain([first], read))


def split_layout(folder: Path) -> str | None:
    """The pattern of a split's files, if this is a language's folder of Webis or SIB-200."""
    layouts = product(("*/{}.review*", "{}.tsv*"), ("train", "test"))
    return next((shape for shape, split in layouts if any(folder.glob(shape.format(split)))), None)


def _file(path: str, settings: DocumentSettings) -> Iterator[Document]:
    file, ending = InputFile(path, settings.encoding), plain_name(path).suffix.lower()
    if ending == ".review":
        yield from _reviews(file)
    elif isinstance(settings, ClassifierSettings):
        labels = [settings.label_column] if settings.label_column else _LABEL_COLUMNS
        wanted = {
            option("text_column", ...): [settings.text_column],
            option("label_column", ...): labels,
        }
        for line, (text, label) in named_cells(file, wanted):
            if not label:
                raise line_error(file, line, "the document has no class")
            yield Document(str(line), text, " ".join(label.split()))
    elif ending in (".csv", ".tsv", ".xlsx"):
        rows = named_cells(file, {option("text_column", ...): [settings.text_column]})
        yield from (Document(str(line), text) for line, (text,) in rows)
    else:
        yield from (Document(str(line), text) for line, text in enumerate(file.lines(), 1))


def _folder(folder: Path, settings: DocumentSettings, split: str) -> Iterator[Document]:
    if layout := split_layout(folder):
        for path in sorted(folder.glob(layout.format(split))):
            yield from _file(str(path), settings)
        return
    for path in files_under(folder):
        parts = path.relative_to(folder).parts
        if len(parts) == 1 and isinstance(settings, ClassifierSettings):
            raise IsoglossError(f"{path} has no class; put each document in its class's folder")
        file = InputFile(path, settings.encoding)
        is_xml = plain_name(path).suffix.lower() == ".xml"
        text = _story(file) if is_xml else "\n".join(file.lines())
        yield Document("/".join(parts), text, parts[0])


def _xml(file: InputFile) -> Any:
    with file.binary() as stream, xml_errors(file):
        is_named = file.encoding.lower() != "utf-8"
        return ElementTree.parse(
            io.TextIOWrapper(stream, file.encoding) if is_named else stream
        ).getroot()


def _text_in(element: Any, *tags: str) -> str:
    return " ".join(text for tag in tags for part in element.iter(tag) for text in part.itertext())


def _story(file: InputFile) -> str:
    """The headline and text of a Reuters story, or else all the text of the file."""
    root = _xml(file)
    return _text_in(root, "headline", "text") or " ".join(root.itertext())


def _reviews(file: InputFile) -> Iterator[Document]:
    """The topic is the folder's name, since the file gives it in its own language."""
    topic = Path(file.path).absolute().parent.name
    for number, item in enumerate(_xml(file).iter("item"), 1):
        # Some entities are escaped twice.
        yield Document(f"{topic}/{number}", html.unescape(_text_in(item, "summary", "text")), topic)
