"""Reading documents: Webis-CLS-10, SIB-200, a folder for each class, tables and plain lines."""

import html
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from isogloss.core.errors import IsoglossError, line_error
from isogloss.core.messages import option
from isogloss.corpus.record_pairs import as_records, as_text
from isogloss.formats.collections import Document
from isogloss.formats.files import InputFile, plain_name
from isogloss.formats.paths import files_under
from isogloss.formats.tables import named_cells
from isogloss.formats.xml_tree import read_xml
from isogloss.transfer.inputs import Dataset
from isogloss.transfer.settings import ClassifierSettings, DocumentSettings

_LABEL_COLUMNS = ("label", "category", "class", "topic")


def read_dataset(dataset: Dataset, settings: DocumentSettings, split: str) -> Iterator[Document]:
    """Yield a dataset's documents. With a classifier's settings, each must have a label."""
    if dataset.data is not None:
        documents = _read_given(dataset.data, settings)
    elif Path(dataset.path).is_dir():
        documents = _read_folder(Path(dataset.path), settings, split)
    else:
        documents = _read_file(dataset.path, settings)
    if (first := next(documents, None)) is None:
        raise IsoglossError(f"{dataset} holds no document")
    yield first
    yield from documents


def split_layout(folder: Path) -> str | None:
    """Give the pattern of a split's files, if this is a language's folder of Webis or SIB-200."""
    layouts = product(("*/{}.review*", "{}.tsv*"), ("train", "test"))
    return next((shape for shape, split in layouts if any(folder.glob(shape.format(split)))), None)


def _wanted_columns(settings: DocumentSettings) -> dict[str, Sequence[str]]:
    """List the names that the text's column may have, and the label's, by their options."""
    wanted: dict[str, Sequence[str]] = {option("text_column", ...): [settings.text_column]}
    if isinstance(settings, ClassifierSettings):
        labels = [settings.label_column] if settings.label_column else _LABEL_COLUMNS
        wanted[option("label_column", ...)] = labels
    return wanted


def _read_given(data: Any, settings: DocumentSettings) -> Iterator[Document]:
    """Take a DataFrame, records, or else texts or pairs of text and label."""
    wanted = _wanted_columns(settings)
    for number, row in enumerate(as_records(data), 1):
        if isinstance(row, Mapping):
            record = {str(key).lower(): value for key, value in row.items()}
            found = (
                [name for name in map(str.lower, names) if name in record]
                for names in wanted.values()
            )
            cells = [record[names[0]] for names in found if names]
        else:
            cells = list(row) if len(wanted) > 1 and isinstance(row, list | tuple) else [row]
        if len(cells) != len(wanted) or (text := as_text(cells[0])) is None:
            expected = "a text and its label" if len(wanted) > 1 else "a text"
            raise IsoglossError(f"document {number}: expected {expected}, not {row!r:.80}")
        # A classifier stores its labels as JSON, which has no NumPy types.
        labels = (cell.item() if isinstance(cell, np.generic) else cell for cell in cells[1:])
        yield Document(str(number), text, *labels)


def _read_file(path: str, settings: DocumentSettings) -> Iterator[Document]:
    file, ending = InputFile(path, settings.encoding), plain_name(path).suffix.lower()
    if ending == ".review":
        yield from _read_reviews(file)
    elif isinstance(settings, ClassifierSettings) or ending in (".csv", ".tsv", ".xlsx"):
        for line, (text, *labels) in named_cells(file, _wanted_columns(settings)):
            if not all(labels):
                raise line_error(file, line, "the document has no class")
            yield Document(str(line), text, *(" ".join(label.split()) for label in labels))
    else:
        yield from (Document(str(line), text) for line, text in enumerate(file.lines(), 1))


def _read_folder(folder: Path, settings: DocumentSettings, split: str) -> Iterator[Document]:
    if layout := split_layout(folder):
        for path in sorted(folder.glob(layout.format(split))):
            yield from _read_file(str(path), settings)
        return
    for path in files_under(folder):
        parts = path.relative_to(folder).parts
        if len(parts) == 1 and isinstance(settings, ClassifierSettings):
            raise IsoglossError(f"{path} has no class; put each document in its class's folder")
        file = InputFile(path, settings.encoding)
        is_xml = plain_name(path).suffix.lower() == ".xml"
        text = _story_text(file) if is_xml else "\n".join(file.lines())
        yield Document("/".join(parts), text, parts[0])


def _text_in(element: Any, *tags: str) -> str:
    return " ".join(text for tag in tags for part in element.iter(tag) for text in part.itertext())


def _story_text(file: InputFile) -> str:
    """Read the headline and text of a Reuters story, or else all the text of the file."""
    root = read_xml(file).root
    return _text_in(root, "headline", "text") or " ".join(root.itertext())


def _read_reviews(file: InputFile) -> Iterator[Document]:
    """Read Webis reviews. The topic is the folder's name, since the file has it translated."""
    topic = Path(file.path).absolute().parent.name
    for number, item in enumerate(read_xml(file).root.iter("item"), 1):
        # Some entities are escaped twice.
        yield Document(f"{topic}/{number}", html.unescape(_text_in(item, "summary", "text")), topic)
