"""The library's log, and the two wordings of a message: for the command line and for Python.

A message names an option through `option`, and each interface shows that in its own spelling.
The rest of the message, which may quote a user's text, is never touched.
"""

import logging
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

MOST_LISTED = 20
_LONGEST_ITEM = 120
_PLACES_KEPT = 3
_FLAGS = {"source": "--from", "target": "--to"}
"""The flags that are not spelt like their keywords."""
# Unicode reserves these noncharacters for a program's internal use, so no text holds them.
_OPTION = re.compile("\ufdd0(?P<flag>.*?)\ufdd1(?P<keyword>.*?)\ufdd2", re.DOTALL)


def flag(keyword: str) -> str:
    return _FLAGS.get(keyword) or "--" + keyword.replace("_", "-")


def option(keyword: str, value: object = None, *, flag_of: str | None = None) -> str:
    """Name an option in a message. `flag_of` is for a flag that has another keyword's name.

    | Call                          | Command         | Python           |
    | `option("dim")`               | `--dim`         | `dim`            |
    | `option("dim", ...)`          | `--dim`         | `dim=`           |
    | `option("langs", "en,zh")`    | `--langs en,zh` | `langs="en,zh"`  |
    | `option("examples", False)`   | `--no-examples` | `examples=False` |
    """
    in_command = flag(flag_of or keyword)
    if value is None:
        in_python = keyword
    elif value is ...:
        in_python = f"{keyword}="
    elif isinstance(value, bool):
        in_command = in_command if value else flag(f"no_{keyword}")
        in_python = f"{keyword}={value}"
    else:
        in_command += f" {value}"
        in_python = f'{keyword}="{value}"' if isinstance(value, str) else f"{keyword}={value}"
    return f"\ufdd0{in_command}\ufdd1{in_python}\ufdd2"


def with_flags(message: str) -> str:
    return _OPTION.sub(r"\g<flag>", message)


def with_keywords(message: str) -> str:
    return _OPTION.sub(r"\g<keyword>", message)


def message_of(record: logging.LogRecord) -> str:
    """A record's message, with its options not yet spelt for an interface."""
    return getattr(record, "unspelt", None) or record.getMessage()


def _spell_for_python(record: logging.LogRecord) -> bool:
    record.unspelt = message = record.getMessage()
    record.msg, record.args = with_keywords(message), ()
    return True


log = logging.getLogger("isogloss")
log.addFilter(_spell_for_python)


@contextmanager
def overheard() -> Iterator[list[tuple[int, str]]]:
    """Collect this thread's messages, which a later run or a cluster's coordinator repeats."""
    messages: list[tuple[int, str]] = []
    thread = threading.get_ident()
    # Any handler silences the fallback that prints warnings where logging is not set up.
    fallback = None if log.hasHandlers() else logging.lastResort

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                messages.append((record.levelno, message_of(record)))
            if fallback and record.levelno >= fallback.level:
                fallback.handle(record)

    log.addHandler(collector := Collector())
    try:
        yield messages
    finally:
        log.removeHandler(collector)


def listed(items: Iterable[object], most: int = MOST_LISTED) -> str:
    """Join a few items for a message, each cut short, with their count if there are more."""
    texts = [str(item) for item in items]
    shown = [
        text if len(text) <= _LONGEST_ITEM else f"{text[:_LONGEST_ITEM]}…" for text in texts[:most]
    ]
    if len(texts) > most:
        shown.append(f"… ({len(texts):,} in all)")
    return ", ".join(shown)


@dataclass
class Sightings:
    """How often something was seen, and where first."""

    count: int = 0
    places: list[str] = field(default_factory=list)

    def add(self, place: object) -> None:
        self.count += 1
        if len(self.places) < _PLACES_KEPT:
            self.places.append(str(place))

    def __bool__(self) -> bool:
        return self.count > 0

    def __str__(self) -> str:
        more = ", …" if self.count > len(self.places) else ""
        return f"{self.count:,} ({listed(self.places)}{more})"
