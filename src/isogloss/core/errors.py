"""The one exception that users see, and helpers for wording it."""

import difflib
import importlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType

from isogloss.core.messages import listed, with_flags, with_keywords


class IsoglossError(Exception):
    """Bad input or an impossible request. The message is one line that names the cause."""

    def __str__(self) -> str:
        return with_keywords(self.message)

    @property
    def message(self) -> str:
        """The message with its options not yet spelt for an interface, to quote in another."""
        return Exception.__str__(self)

    @property
    def with_flags(self) -> str:
        """The message as the command prints it, with flags in the place of keywords."""
        return with_flags(self.message)


class NotInModelError(IsoglossError, KeyError):
    """A word or a language that the model lacks."""


def unknown_word(word: str, langs: str) -> NotInModelError:
    return NotInModelError(f"{word!r} is not among the model's {langs} words")


def line_error(path: object, line: int, cause: str) -> IsoglossError:
    return IsoglossError(f"{path}, line {line}: {cause}")


def unknown_name(kind: str, name: str, known: Iterable[str]) -> IsoglossError:
    choices = list(known)
    close = difflib.get_close_matches(name, choices, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {listed(choices, 50)}"
    return IsoglossError(f"unknown {kind} {name!r}; {hint}")


def missing_extra(extra: str) -> IsoglossError:
    return IsoglossError(f"this needs the {extra!r} extra: pip install 'isogloss[{extra}]'")


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise missing_extra(extra) from error


@contextmanager
def os_errors(action: str, path: object) -> Iterator[None]:
    """Report a failure of the file system as `cannot ACTION PATH: cause`."""
    try:
        yield
    except OSError as error:
        raise IsoglossError(f"cannot {action} {path}: {error.strerror or error}") from error
