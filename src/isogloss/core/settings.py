"""Settings are frozen dataclasses, declared once; flags, checks and metadata derive from them."""

import dataclasses
import math
import numbers
import os
import types
import typing
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from isogloss.core.errors import IsoglossError, unknown_name
from isogloss.core.messages import log, option
from isogloss.core.sizes import parse_size

StrPath = str | os.PathLike[str]
FileOrData = StrPath | Iterable[Any]
"""The path of a file or, in Python, what the file would hold."""
_IS_OUTPUT = "output"
OutputPath = Annotated[StrPath, _IS_OUTPUT]
"""A path that a call writes to. It may be none of the call's inputs and other outputs."""


@typing.runtime_checkable
class DaskClient(typing.Protocol):
    """A `distributed.Client`, which is not imported until it is used."""

    def scheduler_info(self) -> Any: ...


_LEAST_MEMORY = 1_000_000
_ACCEPTED: dict[type, tuple[Any, str]] = {
    bool: (bool, "true or false"),
    int: (numbers.Integral, "a whole number"),
    float: (numbers.Real, "a number"),
    str: (str | os.PathLike, "text"),
}


def setting(
    default: Any,
    about: str,
    *,
    minimum: float = -math.inf,
    maximum: float = math.inf,
    choices: Iterable[str] = (),
) -> Any:
    """Declare a field of a Settings class.

    Its annotation is what Python callers may give: bool, int, float, str, StrPath, FileOrData or
    OutputPath, perhaps or None. The first of its types is what the flag takes.
    """
    rules = {"about": about, "minimum": minimum, "maximum": maximum, "choices": tuple(choices)}
    return dataclasses.field(default=default, metadata=rules)


def accepted_types(annotation: Any) -> list[Any]:
    """List the members of a union, without their marks."""
    origin, members = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return accepted_types(members[0])
    if origin in (typing.Union, types.UnionType):
        return [kind for member in members for kind in accepted_types(member)]
    return [annotation]


def is_output(annotation: Any) -> bool:
    return annotation == OutputPath or OutputPath in typing.get_args(annotation)


def value_type(field: dataclasses.Field[Any]) -> Any:
    return accepted_types(field.type)[0]


def _is_data(field: dataclasses.Field[Any], value: Any) -> bool:
    """Tell whether a value stands in place of a file."""
    is_collection = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return is_collection and Iterable[Any] in accepted_types(field.type)


def checked_path(value: object, wanted: str = "a path") -> Path:
    if not isinstance(value, str | os.PathLike) or "\0" in str(value):
        shown = repr(value) if isinstance(value, str) else type(value).__name__
        raise IsoglossError(f"expected {wanted}, not {shown}")
    return Path(value)


def fields_by_name(classes: Iterable[type["Settings"]]) -> dict[str, list[dataclasses.Field[Any]]]:
    """Group the fields by name. Several classes may have one, perhaps with different defaults."""
    fields: dict[str, list[dataclasses.Field[Any]]] = {}
    for settings in classes:
        for field in dataclasses.fields(settings):
            fields.setdefault(field.name, []).append(field)
    return fields


def described(namesakes: list[dataclasses.Field[Any]]) -> str:
    """Write the help of an option, from the fields that have its name."""
    field = namesakes[0]
    about, choices = field.metadata["about"], field.metadata["choices"]
    if choices:
        about += f" One of {', '.join(choices)}."
    if field.default not in (None, "") and value_type(field) is not bool:
        varies = any(other.default != field.default for other in namesakes)
        about += f"  [default: {field.default}{' unless the method differs' if varies else ''}]"
    return about


def _checked(field: dataclasses.Field[Any], value: Any) -> Any:
    if _is_data(field, value):
        # Settings may be read more than once.
        return list(value) if isinstance(value, Iterator) else value
    if DaskClient in accepted_types(field.type) and isinstance(value, DaskClient):
        return value
    kind, rules = value_type(field), field.metadata
    accepted, wanted = _ACCEPTED[kind]
    if not isinstance(value, accepted) or (kind is float and not math.isfinite(value)):
        raise IsoglossError(f"{option(field.name)} must be {wanted}, not {value!r}")
    if kind is str:
        value = os.fspath(value)
        if rules["choices"] and value not in rules["choices"]:
            raise unknown_name(field.name.replace("_", " "), value, rules["choices"])
    elif value < rules["minimum"]:
        raise IsoglossError(
            f"{option(field.name)} must be at least {rules['minimum']}, not {value}"
        )
    elif value > rules["maximum"]:
        raise IsoglossError(f"{option(field.name)} must be at most {rules['maximum']}, not {value}")
    return kind(value)


@typing.dataclass_transform(kw_only_default=True, frozen_default=True)
@dataclasses.dataclass(frozen=True, kw_only=True)
class Settings:
    def __init_subclass__(cls) -> None:
        """A subclass is a dataclass. A bare value changes the default of an inherited field."""
        for base in filter(dataclasses.is_dataclass, cls.__bases__):
            for field in dataclasses.fields(base):
                value = vars(cls).get(field.name, field)
                if not isinstance(value, dataclasses.Field):
                    changed = dataclasses.field(default=value, metadata=field.metadata)
                    setattr(cls, field.name, changed)
        # Making a docstring and more methods for each class would slow every command's start.
        cls.__doc__ = cls.__doc__ or cls.__name__
        dataclasses.dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({values})"

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if value is not None or field.default is not None:
                object.__setattr__(self, field.name, _checked(field, value))

    @classmethod
    def names(cls) -> list[str]:
        return [field.name for field in dataclasses.fields(cls)]

    @classmethod
    def pick(cls, options: Mapping[str, Any]) -> Self:
        """Take this class's options; one that is absent or None keeps its default."""
        return cls(**{name: options[name] for name in cls.names() if options.get(name) is not None})

    def as_dict(self) -> dict[str, Any]:
        """Give the values to record. Data is only named, so a cache key must add its content."""
        values = ((field, getattr(self, field.name)) for field in dataclasses.fields(self))
        return {
            field.name: "given in Python" if _is_data(field, value) else value
            for field, value in values
        }


def warn_of_unused(options: Mapping[str, Any], user: str, *used: type[Settings]) -> None:
    for name in sorted(options.keys() - fields_by_name(used).keys()):
        if options[name] is not None:
            log.warning("%s does not use %s", user, option(name))


class RunSettings(Settings):
    threads: int | None = setting(
        None, "Threads to use; every core by default.", minimum=1, maximum=1024
    )


class ScaleSettings(RunSettings):
    memory: str | float | None = setting(
        None, "Prune the vocabulary and the translation table to fit in this much, such as 4G."
    )
    cluster: str | DaskClient | None = setting(
        None, "Work on the Dask scheduler at this address; `local` starts one for the run."
    )

    def __post_init__(self) -> None:
        if isinstance(self.memory, numbers.Real):
            object.__setattr__(self, "memory", f"{self.memory:f}")
        super().__post_init__()
        if self.memory is not None and (self.memory_bytes or 0) < _LEAST_MEMORY:
            raise IsoglossError(f"{option('memory')} must be at least 1M, not {self.memory}")

    @property
    def memory_bytes(self) -> int | None:
        return None if self.memory is None else parse_size(str(self.memory), option("memory"))


class TrainingRunSettings(ScaleSettings):
    resume: bool = setting(False, "Go on with the unfinished run in the output folder.")
