"""pages-articles XML: pages of wikitext, without Wikidata items."""

import functools
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers.expat import ErrorString

from isogloss.core.errors import line_error
from isogloss.corpus.wikipedia import records
from isogloss.corpus.wikipedia.records import Format, Omission, Record, Shard
from isogloss.corpus.wikipedia.wikitext import HIDDEN_PREFIXES, plain_text

_MEDIA_FILE_OR_CATEGORY = re.compile(rb'<namespace key="(?:-2|6|14)"[^<>]*>([^<>]+)<')
_REDIRECT = re.compile(
    r"\s*#(?:redirect(?:ion)?|weiterleitung|redirecci[oó]n|omdirigering|重定向|重新導向)[\s:]*\[\[",
    re.IGNORECASE,
)


def _read(shard: Shard) -> Iterator[Record]:
    names = _MEDIA_FILE_OR_CATEGORY.findall(shard.head)
    hidden = HIDDEN_PREFIXES | {name.decode(errors="replace").lower() for name in names}
    place = 0
    while end := _page_end(shard.data, place):
        start = shard.data.find(b"<page>", place, end)
        if start < 0:
            raise shard.error(end, "</page> without <page>")
        yield _make_record(shard, start, _parse_page(shard, start, end), hidden)
        place = end
    rest = shard.data[place:].rstrip()
    if shard.is_last and (b"<page>" in rest or not rest.endswith(b"</mediawiki>")):
        raise shard.error(len(shard.data), "cut short: </page> or </mediawiki> is missing")


def _page_end(data: bytes, place: int) -> int:
    end = data.find(b"</page>", place)
    return end + len(b"</page>") if end >= 0 else 0


def _parse_page(shard: Shard, start: int, end: int) -> ElementTree.Element:
    # A page parsed alone has no document type, so no entity can be declared or expanded.
    try:
        return ElementTree.fromstring(shard.data[start:end])
    except ElementTree.ParseError as error:
        line = shard.line_at(start) + error.position[0] - 1
        raise line_error(shard.file, line, f"not valid XML: {ErrorString(error.code)}") from None


def _make_record(
    shard: Shard, start: int, page: ElementTree.Element, hidden: frozenset[str]
) -> Record:
    number, namespace = records.page_number(page.findtext("id")), page.findtext("ns")
    if number is None or namespace is None:
        raise shard.error(start, "a page needs <ns> and a numeric <id>")
    if namespace.strip() != "0":
        return Omission.NAMESPACE
    revisions = page.findall("revision")
    wikitext = revisions[-1].findtext("text", "") if revisions else ""
    if page.find("redirect") is not None or _REDIRECT.match(wikitext):
        return Omission.REDIRECT
    return records.article(number, None, page.findtext("title", ""), plain_text(wikitext, hidden))


PAGES_XML = Format(
    re.compile(rb"\s*(?:<\?xml[^<>]*>\s*)?<mediawiki\b"),
    re.compile(rb"<dbname>(\w+)wiki</dbname>"),
    functools.partial(records.after_last, b"</page>"),
    _read,
)
