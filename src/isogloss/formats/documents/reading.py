"""Which reader serves which ending."""

from isogloss.core.catalogue import imported
from isogloss.core.errors import IsoglossError
from isogloss.formats.documents.blocks import Block, single_spaced
from isogloss.formats.files import InputFile

# Imported on first use, since each has a library of its own.
READERS = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "web:html_blocks"),
    **dict.fromkeys((".md", ".markdown"), "web:markdown_blocks"),
    ".epub": "epub:epub_blocks",
    ".docx": "office:docx_blocks",
    ".odt": "office:odt_blocks",
    ".pdf": "pdf:pdf_blocks",
    ".srt": "subtitles:srt_blocks",
    ".vtt": "subtitles:vtt_blocks",
}
PLAIN = ("", ".txt", ".text", ".rst")
_TO_CONVERT = (".doc", ".rtf", ".pages", ".pptx", ".ppt", ".odp", ".mobi", ".azw3")


def read_blocks(file: InputFile) -> list[Block]:
    """Read a document by its ending. A file of any other ending is plain text."""
    if file.ending in _TO_CONVERT:
        raise IsoglossError(f"cannot read {file}: save it as DOCX, ODT, EPUB or PDF")
    reader = imported(
        f"isogloss.formats.documents.{READERS.get(file.ending, 'plain:plain_blocks')}"
    )
    spaced = (block._replace(text=single_spaced(block.text)) for block in reader(file))
    return [
        block if block.place else block._replace(place=f"paragraph {number}")
        for number, block in enumerate((block for block in spaced if block.text), 1)
    ]
