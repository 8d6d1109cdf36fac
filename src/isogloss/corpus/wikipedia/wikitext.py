"""The prose of a page of wikitext. Every step takes time linear in the text, however broken."""

import html
import re

from isogloss.corpus.wikipedia.variants import resolve_variants

HIDDEN_PREFIXES = frozenset(
    {"media", "file", "image", "category"}
    | {"datei", "bild", "kategorie", "archivo", "imagen", "categoría"}
    | {"fichier", "catégorie", "fil", "kategori"}
    | {"文件", "档案", "檔案", "图像", "圖像", "图片", "圖片", "分类", "分類"}
)
"""Names of the file and category namespaces. A dump's header lists only one name for each."""

_MAX_LINK_NESTING = 6
_OPAQUE_TAGS = (
    "nowiki|ref|references|math|chem|ce|gallery|imagemap|timeline|graph|score|hiero|source|pre"
    "|syntaxhighlight|mapframe|maplink|templatedata|includeonly|inputbox|categorytree|indicator"
    "|table|style|script"
)
_BREAKING_TAGS = "br|hr|p|div|center|blockquote|poem|[uod]l|li|d[dt]|t[drh]|h[1-6]|caption"
_INLINE_TAGS = (
    "[abiqsu]|span|font|small|big|su[bp]|em|strong|strike|tt|code|kbd|samp|var|cite|abbr|dfn|del"
    "|ins|mark|bd[io]|ruby|r[bpt]|time|data|wbr|noinclude|onlyinclude|section|templatestyles"
)

_OPAQUE = re.compile(rf"<(?:!--|({_OPAQUE_TAGS})(?=[\s/>])[^<>]*+>)", re.I | re.A)
_OPAQUE_ENDS = {name: re.compile(rf"</{name}\s*>", re.I) for name in _OPAQUE_TAGS.split("|")}
_COMMENT_END = re.compile(r"-->|\Z")
_ESCAPES = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}<>'|=*_"}
_BRACES = re.compile(r"\{\{+|\}\}+")
_TABLE_EDGE = re.compile(r"\n[ \t:]*+(\{\||\|\})")
_URL = re.compile(r"https?://[!#-;=?-Z\\^-z~]++")
_EXTERNAL_LINK = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]++([^\[\]\n]*+)\]")
_INNERMOST_LINK = re.compile(r"\[\[((?:[^\[\]]++|\[(?!\[)|\](?!\]))*)\]\]")
_LANGUAGE_PREFIX = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
_MEDIA_NAME = re.compile(r"\.(?:jpe?g|png|svg|gif|tiff?|og[gv]|web[mp])\s*$", re.I)
_TAG = re.compile(
    rf"</?(?:({_BREAKING_TAGS})|{_INLINE_TAGS}|{_OPAQUE_TAGS})(?=[\s/>])[^<>]*+>", re.I
)
# In l'''Iliade'' and l''''Iliade''' the first mark is an apostrophe.
_ELISION = re.compile(r"'(?:(?<=\b\w')''(?=\w[^'\n]*+''(?!'))|(?<=\w')'''(?!'))")
_LEFTOVERS = re.compile(r"''+|__[A-ZÄÖÜÉ][A-ZÄÖÜÉ_]{1,38}__|\[\[|\]\]|\{\{|\}\}")
_LINE_MARKUP = re.compile(r"\n[ \t]*+(?:(?:[|!]|:*+\{\|).*|[*#:;]+|----+|=+(.*))")
_ENTITY = re.compile(r"&#?\w{1,32};")
_EMPTY_BRACKETS = re.compile(r"[(（][ ,;，；]*+[)）]")


def plain_text(wikitext: str, hidden_prefixes: frozenset[str] = HIDDEN_PREFIXES) -> str:
    """Extract paragraphs, headings and list items, one a line, without templates or tables."""
    # Patterns find the start of a line by its line feed, which is much faster than `^`.
    text = _remove_tables(_remove_templates(_remove_opaque("\n" + wikitext)))
    text = _EXTERNAL_LINK.sub(r"\1", resolve_variants(text))
    for _ in range(_MAX_LINK_NESTING):
        text, count = _INNERMOST_LINK.subn(lambda link: _label(link[1], hidden_prefixes), text)
        if not count:
            break
    text = _LINE_MARKUP.sub(lambda line: "\n" + (line[1] or "").rstrip("= \t\r"), text)
    text = _TAG.sub(lambda tag: " " if tag[1] else "", text)
    text = _LEFTOVERS.sub("", _ELISION.sub("&#39;", text))
    return tidied(_EMPTY_BRACKETS.sub("", unescaped(text)))


def unescaped(text: str) -> str:
    # Unlike a browser, MediaWiki leaves an entity without its semicolon alone.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def tidied(text: str) -> str:
    """Remove addresses, empty lines and runs of spaces."""
    lines = (" ".join(line.split()) for line in _URL.sub("", text).split("\n"))
    return "\n".join(filter(None, lines))


def _remove_opaque(text: str) -> str:
    """Remove comments and the tags whose content is not prose, and escape that of `nowiki`."""
    pieces, place, unclosed = [], 0, set()
    while opening := _OPAQUE.search(text, place):
        pieces.append(text[place : opening.start()])
        place, name = opening.end(), (opening[1] or "").lower()
        if opening[0].endswith("/>") or name in unclosed:
            continue
        closing = (_OPAQUE_ENDS[name] if name else _COMMENT_END).search(text, place)
        if closing is None:
            unclosed.add(name)
            continue
        if name == "nowiki":
            pieces.append(text[place : closing.start()].translate(_ESCAPES))
        place = closing.end()
    return "".join([*pieces, text[place:]])


def _remove_templates(text: str) -> str:
    """Remove templates. As in MediaWiki, braces pair in threes where they can, else in twos."""
    spans: list[tuple[int, int]] = []
    open_runs: list[tuple[int, int]] = []
    for run in _BRACES.finditer(text):
        place, end = run.span()
        if text[place] == "{":
            open_runs.append((place, end - place))
            continue
        while open_runs and end - place >= 2:
            start, length = open_runs.pop()
            paired = min(length, end - place, 3)
            place, length = place + paired, length - paired
            spans.append((start + length, place))
            if length >= 2:
                open_runs.append((start, length))
    return _remove_spans(text, spans)


def _remove_tables(text: str) -> str:
    spans, starts = [], []
    for edge in _TABLE_EDGE.finditer(text):
        if edge[1] == "{|":
            starts.append(edge.start() + 1)
        elif starts:
            spans.append((starts.pop(), edge.end()))
    return _remove_spans(text, spans)


def _remove_spans(text: str, spans: list[tuple[int, int]]) -> str:
    """Remove spans, which may nest, but not cross."""
    pieces, place = [], 0
    for start, end in sorted(spans):
        if start >= place:
            pieces.append(text[place:start])
            place = end
    return "".join([*pieces, text[place:]])


def _label(link: str, hidden_prefixes: frozenset[str]) -> str:
    """Return what a link shows: nothing for a file, a category or another language's page."""
    target, _, label = link.partition("|")
    prefix, colon, _ = target.partition(":")
    if colon and prefix:
        hidden = prefix.replace("_", " ").strip().lower() in hidden_prefixes
        if hidden or _MEDIA_NAME.search(target):
            return ""
        if not label and _LANGUAGE_PREFIX.fullmatch(prefix):
            return ""
    return label or target.removeprefix(":")
