"""The library's log, and the two wordings of a message: for the command line and for Python.

Messages are written with flags, such as `--min-count`. Python's users see the keyword instead.
"""

import logging
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

MOST_LISTED, _LONGEST_ITEM, _PLACES = 20, 120, 3
_KEYWORDS = {"from": "source", "to": "target"}
_SWITCHES = (
    "pretokenized",
    "resume",
    "swap",
    "unbalanced",
    "inconsistent",
    "presplit",
    "pair",
    "sentences",
)
_FLAG = re.compile(
    r"""(?<![^\s(])--(?P<negation>no-)?(?P<name>[a-z]+(?:-[a-z]+)*)
    (?:\ (?P<value>
        (?:(?<=method\ )|(?<=fit\ )|(?<=relevance\ )|(?<=pattern\ ))(?!was|must)[\w-]+
        | [\w-]+,[\w-]+ | [a-z-]*\d(?:[\w.-]*\w)?
    ))?""",
    re.VERBOSE,
)


def with_keywords(message: str, renamed: Mapping[str, str]) -> str:
    """`min_count=3` for `--min-count 3`. `renamed` holds keywords that differ from their flags."""

    def keyword(flag: re.Match[str]) -> str:
        name, value = {**_KEYWORDS, **renamed}.get(flag["name"], flag["name"]), flag["value"]
        if flag["negation"] or name in _SWITCHES:
            return f"{name.replace('-', '_')}={not flag['negation']}" + f" {value}" * bool(value)
        shown = value and (value if re.fullmatch(r"[\d.]+", value) else f'"{value}"')
        is_asked_for = message.endswith(
            ("with ", "give ", "pass ", "with --from and "), 0, flag.start()
        )
        return name.replace("-", "_") + "=" * bool(shown or is_asked_for) + (shown or "")

    return _FLAG.sub(keyword, message)


def with_flags(record: logging.LogRecord) -> str:
    return getattr(record, "with_flags", None) or record.getMessage()


def _reword(record: logging.LogRecord) -> bool:
    record.with_flags = message = record.getMessage()
    record.msg, record.args = with_keywords(message, {}), ()
    return True


log = logging.getLogger("isogloss")
log.addFilter(_reword)


@contextmanager
def overheard() -> Iterator[list[tuple[int, str]]]:
    """This thread's messages, so that a later run or a cluster's coordinator can repeat them."""
    messages: list[tuple[int, str]] = []
    thread = threading.get_ident()
    # Any handler silences the fallback that prints warnings where logging is not set up.
    fallback = None if log.hasHandlers() else logging.lastResort

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                messages.append((record.levelno, with_flags(record)))
            if fallback and record.levelno >= fallback.level:
                fallback.handle(record)

    log.addHandler(listener := Listener())
    try:
        yield messages
    finally:
        log.removeHandler(listener)


def listed(items: Iterable[object], most: int = MOST_LISTED) -> str:
    """For a message: a few items, each cut short, and the count if there are more."""
    texts = [str(item) for item in items]
    shown = (
        own if len(own) <= _LONGEST_ITEM else f"{own[:_LONGEST_ITEM]}…" for own in texts[:most]
    )
    return ", ".join(shown) + f", … ({len(texts):,} in all)" * (len(texts) > most)


@dataclass
class Sightings:
    """How often something was seen, and where first."""

    count: int = 0
    places: list[str] = field(default_factory=list)

    def add(self, place: object) -> None:
        self.count += 1
        if len(self.places) < _PLACES:
            self.places.append(str(place))

    def __bool__(self) -> bool:
        return self.count > 0

    def __str__(self) -> str:
        return f"{self.count:,} ({listed(self.places)}{', …' * (self.count > len(self.places))})"
