"""Markdown, with the extensions of GitHub, MkDocs, Docusaurus and Pandoc that add markers."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from isogloss.formats.documents.blocks import Block
from isogloss.formats.documents.web import page_blocks, parse_page
from isogloss.formats.documents.whole_files import lines_of, too_deep
from isogloss.formats.files import InputFile

# A list takes two levels: one for itself and one for its item.
_MAX_DEPTH = 100
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?=[\w-]+ ?[:=]).*?\n\1\n", re.DOTALL)
_ATTRIBUTES = r"\{(?::[^{}\n]*|(?: ?(?:[#.][\w:.-]++|[\w-]++=(?:\"[^\"\n]*\"|[^\s{}]++)))+ ?)\}"
_MARKERS = re.compile(
    "|".join(
        [
            r"(?P<code>(?<!`)(`++).+?(?<!`)\2(?!`))",
            r"\A\[![A-Za-z]+\][+-]?",  # An alert.
            r"\A\[[ xX]\](?= )",  # A task.
            r"\A\[(?:TOC|\[_?TOC_?\])\]\Z",
            r"^:{3,} ?(?:\{[^{}\n]*\}|[\w-]*)(?:\[(?P<title>.*)\]$)?",  # The fence of a container.
            r"^\{\{[<%].*[%>]\}\}$",  # A shortcode on a line of its own.
            rf"(?:(?<=[)*`])|^){_ATTRIBUTES}| ?(?=\{{ ?[#.:]){_ATTRIBUTES}$",
        ]
    ),
    re.MULTILINE,
)


def markdown_blocks(file: InputFile) -> Iterator[Block]:
    text = _FRONT_MATTER.sub("", "\n".join(lines_of(file)) + "\n")
    markdown = MarkdownIt(options_update={"maxNesting": _MAX_DEPTH + 1})
    markdown.enable(["table", "strikethrough"]).use(admon_plugin).use(deflist_plugin)
    markdown.use(footnote_plugin, inline=False).add_render_rule("footnote_anchor", lambda *_: "")
    markdown.core.ruler.before("inline", "markers", _remove_markers)
    environment: dict[str, object] = {}
    tokens = markdown.parse(text, environment)
    # The library drops what lies deeper, and says nothing.
    if any(token.level >= _MAX_DEPTH for token in tokens):
        raise too_deep(file, _MAX_DEPTH)
    page = markdown.renderer.render(tokens, markdown.options, environment)
    return page_blocks(parse_page(page.encode(), file), is_site=False)


def _remove_markers(state: StateCore) -> None:
    for before, token in zip(state.tokens, state.tokens[1:], strict=False):
        if before.type == "admonition_open" and '"' not in before.info:
            token.attrSet("hidden", "")  # Its title was made from its marker.
        elif token.type == "inline":
            content = _MARKERS.sub(
                lambda found: found["code"] or found["title"] or "", token.content
            )
            token.content = content.strip()
