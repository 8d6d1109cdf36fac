"""From the paths that a user gives to dumps of known format and language."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.corpus.wikipedia.cirrus import CIRRUS
from isogloss.corpus.wikipedia.page_props import PAGE_PROPS, TABLE
from isogloss.corpus.wikipedia.pages_xml import PAGES_XML
from isogloss.corpus.wikipedia.records import Format
from isogloss.corpus.wikipedia.wikiextractor import EXTRACTED_BLOCKS, EXTRACTED_JSON
from isogloss.formats.files import InputFile
from isogloss.formats.paths import split_label
from isogloss.text.languages import checked_code

FORMATS = (CIRRUS, PAGES_XML, EXTRACTED_BLOCKS, EXTRACTED_JSON, PAGE_PROPS)
HEAD_BYTES = 1 << 16

_WIKI_IN_NAME = re.compile(r"([a-z]{2,3}(?:_[a-z]+)*|simple)wiki(?![a-z])")
_COMPANION_NAME = re.compile(r"^\.|^_SUCCESS$|multistream-index|(?:md5|sha\d+)sums", re.IGNORECASE)
_LANGUAGES_OF_WIKIS = {
    "simple": "en",
    "als": "gsw",
    "bat-smg": "sgs",
    "be-x-old": "be-tarask",
    "bh": "bho",
    "cbk-zam": "cbk",
    "eml": "egl",
    "map-bms": "jv-x-bms",
    "mo": "ro-Cyrl-MD",
    "nds-nl": "nds-NL",
    "no": "nb",
    "nrm": "nrf",
    "roa-tara": "nap-x-tara",
    "fiu-vro": "vro",
    "roa-rup": "rup",
    "zh-classical": "lzh",
    "zh-min-nan": "nan",
    "zh-yue": "yue",
}


@dataclass(frozen=True)
class Dump:
    file: InputFile
    format: Format
    lang: str


def head_of(file: InputFile) -> bytes:
    with file.binary() as stream:
        return stream.read(HEAD_BYTES).removeprefix(codecs.BOM_UTF8)


def open_dumps(arguments: Iterable[str]) -> list[Dump]:
    """Open the dumps of `[LANG=]PATH` arguments, the page_props tables first."""
    dumps = []
    wikis: dict[str, str] = {}
    for label, path in map(split_label, arguments):
        for file in _list_files(path):
            head = head_of(file)
            if form := _recognise_format(file, head):
                lang = label or _find_language(file, _wiki_name(file, form, head), wikis)
                dumps.append(Dump(file, form, checked_code(lang)))
    _check_joinable(dumps)
    return sorted(dumps, key=lambda dump: dump.format is not PAGE_PROPS)


def _list_files(path: str) -> Iterator[InputFile]:
    folder = Path(path)
    paths = sorted(filter(Path.is_file, folder.rglob("*"))) if folder.is_dir() else [path]
    for file in map(InputFile, paths):
        if file.size is None:
            raise IsoglossError(f"{file}: a dump must be a file, not a pipe")
        if _COMPANION_NAME.search(Path(file.path).name):
            log.info("%s is not needed", file)
        else:
            yield file


def _recognise_format(file: InputFile, head: bytes) -> Format | None:
    """Recognise a dump's format; None for a file that has nothing to add."""
    if not head.strip():
        log.warning("%s is empty", file)
        return None
    if file.has_mark():
        raise IsoglossError(f"{file}: its byte-order mark shows UTF-16 or UTF-32; dumps are UTF-8")
    form = next((form for form in FORMATS if form.opening.match(head)), None)
    table = TABLE.search(head) if form is PAGE_PROPS else None
    if form is None or (form is PAGE_PROPS and table is None):
        raise IsoglossError(
            f"{file}, line 1: expected a CirrusSearch dump, pages-articles XML, "
            "WikiExtractor output or a page_props table, in UTF-8"
        )
    if table and table[1] != b"page_props":
        log.info("%s is not needed: it holds the table %s", file, table[1].decode())
        return None
    return form


def _wiki_name(file: InputFile, form: Format, head: bytes) -> str:
    if named := _WIKI_IN_NAME.match(Path(file.path).name):
        return named[1].replace("_", "-")
    if stated := form.wiki.search(head):
        return stated[1].decode().replace("_", "-")
    raise IsoglossError(f"cannot tell the language of {file}; name it, as in sv={file}")


def _find_language(file: InputFile, wiki: str, wikis: dict[str, str]) -> str:
    """Find a dump's language, and note its wiki in `wikis`: two wikis' pages must not mix."""
    lang = _LANGUAGES_OF_WIKIS.get(wiki, wiki)
    if wikis.setdefault(lang, wiki) != wiki:
        raise IsoglossError(
            f"{file}: the wikis {wikis[lang]} and {wiki} are both in {lang}; "
            f"give one of them another code, as in {lang}-2=FILE"
        )
    return lang


def _check_joinable(dumps: list[Dump]) -> None:
    tables = {dump.lang: dump for dump in dumps if dump.format is PAGE_PROPS}
    texts = [dump for dump in dumps if dump.format is not PAGE_PROPS]
    if not texts:
        raise IsoglossError("none of the files holds articles")
    hint = "if a file's language is mistaken, name it as LANG=FILE"
    for dump in texts:
        if dump.format is not CIRRUS and dump.lang not in tables:
            raise IsoglossError(
                f"{dump.file} names no concepts: add the page_props.sql.gz of the {dump.lang} "
                f"wiki; {hint}"
            )
    for lang, table in tables.items():
        if all(dump.lang != lang for dump in texts):
            raise IsoglossError(f"{table.file}: no file holds {lang} articles; {hint}")
