"""Writes `api/options.py`, which shows type checkers the options of each public call.

A call declares its settings in `@public(...)`, and names its type in `**options: Unpack[...]`.
"""

import inspect
import re
import sys
import types
import typing
from collections.abc import Iterator
from pathlib import Path

import isogloss
from isogloss.core.settings import accepted_types

MODULE = "isogloss.api.options"
PATH = Path(isogloss.__file__).parent / "api/options.py"
HEADER = '''"""The keyword options of the public calls, for type checkers and editors.

`make options` writes this file from the settings classes.
"""
'''

Options = dict[str, str]
"""Each option's type, as source code."""


def public_calls() -> Iterator[typing.Callable]:
    """Yield every function and method that takes `**options`."""
    for name in isogloss.__all__:
        public = getattr(isogloss, name)
        members = inspect.getmembers(public, inspect.isroutine) if inspect.isclass(public) else []
        for call in (public, *dict(members).values()):
            annotation = getattr(call, "__annotations__", {}).get("options")
            if typing.get_origin(annotation) is typing.Unpack:
                yield call


def options_by_type() -> dict[str, Options]:
    found: dict[str, Options] = {}
    for call in public_calls():
        (typed_dict,) = typing.get_args(call.__annotations__["options"])
        named = inspect.signature(inspect.unwrap(call)).parameters
        options = {
            name: source_of(parameter.annotation)
            for name, parameter in inspect.signature(call).parameters.items()
            if name not in named
        }
        if found.setdefault(typed_dict.__name__, options) != options:
            sys.exit(
                f"{call.__qualname__} has other options than {typed_dict.__name__}'s last user"
            )
    return found


def source_of(annotation: object) -> str:
    members = (
        member.__name__ if isinstance(member, type) else repr(member)
        for member in accepted_types(annotation)
    )
    return " | ".join(members).replace("NoneType", "None")


def module_source() -> str:
    """Each class inherits from the largest one before it whose options it has too."""
    classes, written = [], {"TypedDict": {}}
    for name, options in sorted(
        options_by_type().items(), key=lambda item: (len(item[1]), item[0])
    ):
        bases = [base for base in written if written[base].items() <= options.items()]
        base = max(bases, key=lambda base: len(written[base]))
        lines = [f"    {key}: {kind}" for key, kind in options.items() if key not in written[base]]
        classes.append("\n".join([f"class {name}({base}, total=False):", *(lines or ["    pass"])]))
        written[name] = options
    modules = sorted(set(re.findall(r"\b([a-z][\w.]*)\.[A-Z]", "".join(classes))))
    imports = "".join(f"import {module}\n" for module in modules) + "from typing import TypedDict"
    imports += "\n\nfrom isogloss.core.settings import DaskClient"
    return "\n\n\n".join([f"{HEADER}\n{imports}", *classes]) + "\n"


if __name__ == "__main__":
    # A new call imports its type before this script has written it.
    sys.modules[MODULE] = stand_in = types.ModuleType(MODULE)
    stand_in.__getattr__ = lambda name: typing.TypedDict(name, {}) if name[0].isupper() else None
    PATH.write_text(module_source(), "utf-8")
