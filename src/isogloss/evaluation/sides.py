"""Which language each file of a test set is in."""

from collections.abc import Iterable

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, option
from isogloss.corpus.word_list import languages_in_name
from isogloss.evaluation.score import TaskData
from isogloss.formats.paths import split_label
from isogloss.space.languages import likeliest_language
from isogloss.space.space import Space


def stated_languages(space: Space, argument: str) -> list[str]:
    """The model's languages in a label (`en=FILE`), or else in the file's name."""
    label, path = split_label(argument)
    if label:
        return [space[lang].lang for lang in label.split(",")]
    return languages_in_name(path, space.languages)


def stated_language(space: Space, argument: str) -> str | None:
    """Of a file in one language. A name such as topics.x2fr.de.txt ends with it."""
    return next(reversed(stated_languages(space, argument)), None)


def path_of(argument: str) -> str:
    return split_label(argument)[1]


def direction(space: Space, data: TaskData, stated: list[str]) -> tuple[str, str]:
    """Source and target as the user named them, completed by those that the files state."""
    source, target = (lang and space[lang].lang for lang in (data.source, data.target))
    if len(stated) == 2:
        first, second = stated[::-1] if source == stated[1] or target == stated[0] else stated
        source, target = source or first, target or second
    return space.direction(source, target)


def matching_files(space: Space, data: TaskData) -> tuple[tuple[str, str], tuple[str, str]]:
    """The languages of two files that match, and their paths, both with the source first."""
    first, second = data.paths[:2]
    stated = stated_language(space, first), stated_language(space, second)
    both = list(space.direction(*stated)) if all(stated) or len(space.languages) <= 2 else []
    source, target = direction(space, data, both if any(stated) else [])
    if source != target and (stated[0] == target or stated[1] == source):
        first, second = second, first
    return (source, target), (path_of(first), path_of(second))


def language_of(space: Space, data: TaskData, argument: str, texts: Iterable[str]) -> str:
    """A one-language file's language: as stated or named, or else as its `texts` suggest."""
    stated = stated_language(space, argument)
    is_settled = data.source and (data.target or len(data.paths) == 1)
    named = [space[lang].lang for lang in (data.source, data.target) if lang and is_settled]
    if stated and (split_label(argument)[0] or not named or stated in named):
        return stated
    return likeliest_language(space, set(texts), named or space.languages)


def nothing_to_score(data: TaskData, what: str, source: str, target: str) -> IsoglossError:
    return IsoglossError(
        f"{listed(data.paths)}: {what} when read from {source} to {target}; check "
        f"{option('source')} and {option('target')}"
    )
