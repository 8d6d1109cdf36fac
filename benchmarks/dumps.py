"""Reading Wikipedia dumps: megabytes a second on one core, and memory as the dump grows.

The dumps repeat real sample pages under new numbers.
"""

import bz2
import json
import shutil
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import mwparserfromhell

from benchmarks.harness import DATA, WORK, Cost, isogloss, report
from isogloss.corpus.wikipedia.wikitext import plain_text

SAMPLES = DATA / "wikipedia-formats"
FOLDER = WORK / "dumps"
# The two sizes of dump, in megabytes before compression.
SMALL = 10
LARGE = 50


class Page(NamedTuple):
    title: str
    wikitext: str
    text: str


def sample_pages() -> list[Page]:
    pages = []
    for dump in sorted(SAMPLES.glob("*.xml.bz2")):
        with bz2.open(dump) as file:
            for page in ElementTree.parse(file).iterfind("{*}page[{*}ns='0']"):
                wikitext = page.findtext("{*}revision/{*}text")
                pages.append(Page(page.findtext("{*}title"), wikitext, plain_text(wikitext)))
    return pages


def as_xml(number: int, page: Page) -> str:
    return (
        f"<page>\n<title>{escape(page.title)}</title>\n<ns>0</ns>\n<id>{number}</id>\n"
        f"<revision>\n<text>{escape(page.wikitext)}</text>\n</revision>\n</page>\n"
    )


def as_cirrus(number: int, page: Page) -> str:
    action = {"index": {"_id": str(number)}}
    document = {"namespace": 0, "title": page.title, "wikibase_item": f"Q{number}"}
    document |= {"text": " ".join(page.text.split()), "source_text": page.wikitext}
    return f"{json.dumps(action)}\n{json.dumps(document)}\n"


def as_block(number: int, page: Page) -> str:
    title = escape(page.title)
    return f'<doc id="{number}" title="{title}">\n{title}\n\n{escape(page.text)}\n\n</doc>\n'


def as_json(number: int, page: Page) -> str:
    return json.dumps({"id": str(number), "title": page.title, "text": escape(page.text)}) + "\n"


def as_properties(number: int, page: Page) -> str:
    image = "_".join(filter(str.isalpha, page.title.split()))
    rows = f"({number},'page_image_free','{image}.jpg',NULL),"
    rows += f"({number},'wikibase_item','Q{number}',NULL)"
    return f"INSERT INTO `page_props` VALUES {rows};\n"


FORMATS = {
    "CirrusSearch": as_cirrus,
    "XML": as_xml,
    "WikiExtractor": as_block,
    "WikiExtractor JSON": as_json,
    "page_props": as_properties,
}


def records(form: str, pages: list[Page], megabytes: int) -> Iterator[bytes]:
    size = 0
    for number, page in enumerate(cycle(pages), 1):
        record = FORMATS[form](number, page).encode()
        yield record
        size += len(record)
        if size >= megabytes * 1e6:
            return


def write_dumps(form: str, pages: list[Page], megabytes: int, ending: str = "") -> list[Path]:
    """Write a dump, and the least that it needs: a table for articles, or the reverse."""
    dump, other = FOLDER / f"enwiki-dump{ending}", FOLDER / "enwiki-other"
    count = 0
    with (bz2.open if ending else open)(dump, "wb") as file:
        file.write(b"<mediawiki>\n" if form == "XML" else b"")
        for record in records(form, pages, megabytes):
            file.write(record)
            count += 1
        file.write(b"</mediawiki>\n" if form == "XML" else b"")
    if form == "CirrusSearch":
        return [dump]
    if form == "page_props":
        other.write_text(as_json(1, pages[-1]._replace(text="text")), encoding="utf-8")
    else:
        rows = (as_properties(number, pages[0]) for number in range(1, count + 1))
        other.write_text("".join(rows), encoding="utf-8")
    return [dump, other]


def cost_of(dumps: list[Path], ending: str = "") -> Cost:
    return isogloss("wikipedia", *dumps, "-o", FOLDER / f"concepts.jsonl{ending}", "--threads", 1)


def stripping_seconds(strip, pages: list[Page]) -> float:
    started = time.process_time()
    for page in pages:
        strip(page.wikitext)
    return time.process_time() - started


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    pages = sample_pages()
    for form in FORMATS:
        small, large = (cost_of(write_dumps(form, pages, size)) for size in (SMALL, LARGE))
        packed = cost_of(write_dumps(form, pages, SMALL, ".bz2"), ".xz")
        report(f"{form}: MB/s, no compression", LARGE / large.cpu_seconds)
        report(f"{form}: MB/s, bzip2 in and xz out", SMALL / packed.cpu_seconds)
        report(
            f"{form}: memory at {LARGE // SMALL} times the size",
            large.peak_megabytes / small.peak_megabytes,
            at_most=1.1,
            beside=f"{small.peak_megabytes:.0f} MB, then {large.peak_megabytes:.0f} MB",
        )
    ours = stripping_seconds(plain_text, pages)
    peers = stripping_seconds(lambda text: mwparserfromhell.parse(text).strip_code(), pages)
    report("removing markup: speed over mwparserfromhell's", peers / ours)
    shutil.rmtree(FOLDER)
