"""WikiExtractor's output, as `<doc>` blocks or as JSON Lines."""

import functools
import re
from collections.abc import Iterator

from isogloss.corpus.wikipedia import records
from isogloss.corpus.wikipedia.records import Format, Record, Shard
from isogloss.corpus.wikipedia.wikitext import plain_text, unescaped

_WIKI = re.compile(rb"//([a-z-]+)\.wikipedia\.org")
# WikiExtractor leaves quotes in a title as they are.
_OPENING = re.compile(r'<doc id="([0-9]{1,18})".*? title="(.*)">\s*')


def _read_blocks(shard: Shard) -> Iterator[Record]:
    opening, start = None, 0
    body: list[str] = []
    for offset, encoded in shard.lines():
        try:
            line = encoded.decode().strip()
        except UnicodeDecodeError:
            raise shard.error(offset, "not valid UTF-8") from None
        if opening is None:
            opening, start, body = _OPENING.fullmatch(line), offset, []
            if opening is None:
                raise shard.error(offset, 'expected <doc id="…" title="…">')
        elif line == "</doc>":
            title = unescaped(opening[2])
            repeats_title = bool(body) and unescaped(body[0]) == title
            yield _article(int(opening[1]), title, "\n".join(body[repeats_title:]))
            opening = None
        elif line.startswith('<doc id="'):
            break
        else:
            body.append(line)
    if opening:
        raise shard.error(start, "this <doc> has no </doc>; the file may be cut short")


def _read_json(shard: Shard) -> Iterator[Record]:
    for offset, document in shard.objects():
        page, text = records.page_number(document.get("id")), document.get("text")
        if page is None or not isinstance(text, str):
            raise shard.error(offset, "a document needs a numeric id and a text")
        yield _article(page, unescaped(str(document.get("title") or "")), text)


def _article(page: int, title: str, text: str) -> Record:
    # The markup that WikiExtractor misses is escaped in its output.
    return records.article(page, None, title, plain_text(unescaped(text)))


EXTRACTED_BLOCKS = Format(
    re.compile(rb"\s*<doc "),
    _WIKI,
    functools.partial(records.after_last, b"\n</doc>"),
    _read_blocks,
)
EXTRACTED_JSON = Format(
    re.compile(rb'\s*\{(?=.*"id"\s*:)(?=.*"text"\s*:)'),
    _WIKI,
    records.after_last_line,
    _read_json,
)
