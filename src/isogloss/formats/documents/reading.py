"""Which reader serves which ending."""

from collections import Counter

from isogloss.core.catalogue import imported
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log
from isogloss.formats.documents.blocks import UNREADABLE, Block
from isogloss.formats.files import InputFile

# Imported on first use, since each has a library of its own.
READERS = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "web:html_blocks"),
    **dict.fromkeys((".md", ".markdown"), "markdown:markdown_blocks"),
    ".epub": "epub:epub_blocks",
    ".docx": "docx:docx_blocks",
    ".odt": "odt:odt_blocks",
    ".pptx": "pptx:pptx_blocks",
    ".pdf": "pdf:pdf_blocks",
    ".srt": "subtitles:srt_blocks",
    ".vtt": "subtitles:vtt_blocks",
}
PLAIN = ("", ".txt", ".text", ".rst")
_TO_CONVERT = (".doc", ".rtf", ".pages", ".ppt", ".odp", ".mobi", ".azw3")


def read_blocks(file: InputFile) -> list[Block]:
    """Read a document by its ending. A file of any other ending is plain text."""
    if file.ending in _TO_CONVERT:
        raise IsoglossError(f"cannot read {file}: save it as DOCX, PPTX, ODT, EPUB or PDF")
    reader = imported(
        f"isogloss.formats.documents.{READERS.get(file.ending, 'plain:plain_blocks')}"
    )
    blocks: list[Block] = []
    unreadable: Counter[str] = Counter()
    for found in reader(file):
        block = found.single_spaced()
        block = block._replace(place=block.place or f"paragraph {len(blocks) + 1}")
        if count := block.text.count(UNREADABLE):
            unreadable[block.place] += count
        if block.plain.strip(f"{UNREADABLE} "):
            blocks.append(block)
    if unreadable:
        log.warning(
            "%s: symbols, equations or objects that cannot be read as text: %d (%s); "
            "within a sentence, U+FFFC stands for each",
            file,
            unreadable.total(),
            listed(list(unreadable), 5),
        )
    return blocks
