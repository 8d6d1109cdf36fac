"""What every public call has in common."""

import functools
import inspect
import typing
from collections.abc import Callable
from typing import Any, TypeVar

from isogloss.core.errors import unknown_name
from isogloss.core.messages import with_keywords
from isogloss.core.settings import Settings, described, fields_by_name, value_type

Function = TypeVar("Function", bound=Callable[..., Any])


def public(*settings: type[Settings]) -> Callable[[Function], Function]:
    """Spell a function's `**options` out as the fields of `settings`, and refuse any other."""

    def decorate(function: Function) -> Function:
        signature, fields = inspect.signature(function), fields_by_name(settings)
        named = [own for own in signature.parameters.values() if own.kind is not own.VAR_KEYWORD]
        keyword = functools.partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
        options = [
            keyword(name, default=None, annotation=value_type(own[0]) | None)
            for name, own in fields.items()
        ]
        signature = signature.replace(parameters=[*named, *options])

        @functools.wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Any:
            for name in keywords.keys() - signature.parameters.keys():
                raise unknown_name("option", name, signature.parameters)
            return function(*arguments, **keywords)

        listed = (f"  {name}: {with_keywords(described(own), {})}" for name, own in fields.items())
        heading = ["", "Options, for which None means the default:"] * bool(fields)
        checked.__doc__ = "\n".join([inspect.getdoc(function) or "", *heading, *listed])
        vars(checked)["__signature__"] = signature
        return typing.cast(Function, checked)

    return decorate
