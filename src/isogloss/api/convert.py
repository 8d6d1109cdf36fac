"""A memory or a glossary in another format."""

from typing import NamedTuple

from isogloss.api.public import public
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.core.settings import OutputPath, StrPath
from isogloss.formats.conversion import convert_memory
from isogloss.formats.files import InputFile
from isogloss.formats.glossary_tables import is_glossary
from isogloss.formats.memories import MEMORY_FORMATS
from isogloss.formats.output import checked_format
from isogloss.formats.table_output import TABLES
from isogloss.formats.tables import TableData, table_source
from isogloss.terminology.glossaries.conversion import convert_glossary
from isogloss.text.languages import language_pair


class Conversion(NamedTuple):
    """What `convert` did."""

    written: int
    """How many units or entries the new file has."""
    lost: list[str]
    """What was left out or changed, as phrases such as `obsolete entries: 3`."""


@public()
def convert(
    file: StrPath | TableData,
    output: OutputPath,
    *,
    langs: str | tuple[str, str] | None = None,
    approved: bool = False,
    format: str | None = None,
    columns: str | None = None,
    encoding: str | None = None,
) -> Conversion:
    """Write a memory or a glossary in the format that `output` ends with, and add nothing to it.

    A memory may also be a list of pairs or a DataFrame. With `approved`, drafts are left out.
    `format` names a glossary's format where the ending does not, as for `tbx-basic`.
    """
    form = checked_format(output, ("tmx", "xliff", "xlf", "po", "tbx", *TABLES))
    source, pair = table_source(file, encoding), language_pair(langs) if langs else None
    wants_terms = form == "tbx" or format is not None
    is_table = isinstance(source, InputFile) and source.ending not in MEMORY_FORMATS
    if wants_terms and not is_table:
        raise IsoglossError("a memory is no glossary; `isogloss glossary` extracts its terms")
    if isinstance(source, InputFile) and (wants_terms or (not columns and is_glossary(source))):
        written, lost = convert_glossary(source, output, pair, approved=approved, form=format)
    else:
        written, lost = convert_memory(source, output, pair, columns, approved=approved)
    log.info("written: %s", f"{written:,}")
    for phrase in lost:
        log.warning("left out or changed: %s", phrase)
    return Conversion(written, lost)
