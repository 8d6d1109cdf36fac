"""A TMX or XLIFF file in which only the untagged translations change."""

import re
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.corpus.memories.variants import chosen_code
from isogloss.corpus.memories.xml_pieces import xml_encoding, xml_pieces
from isogloss.corpus.pairs import ParallelSource
from isogloss.projection.jobs import Job, Reader, Task
from isogloss.projection.results import Projection
from isogloss.text.languages import normal_code, serving_codes

Content = re.Match[str]


def _element(name: str, inside: str = "") -> re.Pattern[str]:
    attributes = r"""(?:\s(?:[^>"']|"[^"]*"|'[^']*')*)?(?<!/)"""
    opening = rf"<(?:\w+:)?{name}(?={inside})(?P<attributes>{attributes})>"
    return re.compile(rf"{opening}(?P<content>.*?)</(?:\w+:)?{name}\s*>", re.DOTALL)


_VARIANT, _SEG, _TARGET = map(_element, ("tuv", "seg", "target"))
_SOURCE, _MARKED = _element("(?:seg-)?source"), _element("mrk", r"""[^>]*mtype=["']seg["']""")
_LANGUAGE = re.compile(r"""lang\s*=\s*["']\s*([\w-]+)""")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)\]\]>", re.DOTALL)
# Suggestions have sources and targets too.
_ASIDE = re.compile(r"<!--.*?-->|<((?:\w+:)?(?:alt-trans|matches))\b.*?</\1>", re.DOTALL)


def _within(pattern: re.Pattern[str], outer: Content) -> list[Content]:
    return list(pattern.finditer(outer.string, *outer.span("content")))


def _tmx_segments(unit: str, source: ParallelSource) -> Iterator[tuple[Content, Content]]:
    named = ((_LANGUAGE.search(own["attributes"]), own) for own in _VARIANT.finditer(unit))
    variants = {normal_code(code[1]): _within(_SEG, own) for code, own in named if code}
    first, second = (
        variants.get(chosen_code(source.files[0], variants, own) or "", []) for own in source.langs
    )
    return zip(first, second, strict=False)


def _xliff_segments(unit: str) -> Iterator[tuple[Content, Content]]:
    sources = list(_SOURCE.finditer(unit))
    for target in _TARGET.finditer(unit):
        for source in [own for own in sources if own.start() < target.start()][-1:]:
            sides = _within(_MARKED, source), _within(_MARKED, target)
            if sides[0] and len(sides[0]) == len(sides[1]):
                yield from zip(*sides, strict=True)
            elif not sides[1]:
                yield source, target


def memory_job(source: ParallelSource, reader: Reader) -> Job:
    (file,) = source.files
    # Its reader refuses what is broken, too large or in other languages.
    for _ in source.rows:
        pass
    tasks: list[Task] = []
    written: list[str] = []
    changes: list[tuple[int, str]] = []
    """For each task, its translation's place in `written`, and how it was read."""
    for text, unit, _ in xml_pieces(file):
        if not unit and file.ending != ".tmx":
            _check_direction(text, source)
        visible, end = _ASIDE.sub(lambda own: " " * len(own[0]), text) if unit else "", 0
        is_tmx = file.ending == ".tmx"
        for pair in _tmx_segments(visible, source) if is_tmx else _xliff_segments(visible):
            first, second = (
                _CDATA.sub(lambda own: escape(own[1]), text[slice(*own.span("content"))])
                for own in pair
            )
            if second.strip():
                tasks.append(reader.markup(first, second))
                written += (
                    text[end : pair[1].start("content")],
                    text[slice(*pair[1].span("content"))],
                )
                changes.append((len(written) - 1, second))
                end = pair[1].end("content")
        written.append(text[end:])

    def tagged(found: Sequence[Projection]) -> list[str]:
        for (place, before), own in zip(changes, found, strict=True):
            if own.text != before:
                written[place] = own.text
        return written

    return Job(tasks, tagged, xml_encoding(file))


def _check_direction(frame: str, source: ParallelSource) -> None:
    for stated in re.findall(r"""(?:source-language|srcLang)\s*=\s*["']([\w-]+)""", frame):
        if not serving_codes([stated], source.langs[0]):
            raise IsoglossError(
                f"{source} translates from {stated}; name that first in {option('langs')}"
            )
