"""What classifiers, taggers and parsers share: each serves one Space, and is kept in a folder."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, Self

from isogloss.api.public import public
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import listed, log, option
from isogloss.core.settings import Settings, StrPath
from isogloss.corpus.record_pairs import strings
from isogloss.formats.paths import are_texts, paths_in
from isogloss.space.space import Space, opened
from isogloss.store.folders import FolderFormat
from isogloss.store.parts import damage_errors
from isogloss.transfer.inputs import LanguagePath, language_path, languages_of


class TaskModel(ABC):
    _FOLDER: ClassVar[FolderFormat]

    def __init__(self, space: Space, facts: Mapping[str, Any], parts: Mapping[str, Any]) -> None:
        self._space, self._parts = space, parts
        self._facts = {name: facts[name] for name in ("space", "sources", "settings")}
        self._restore()

    @abstractmethod
    def _restore(self) -> None: ...

    def __repr__(self) -> str:
        return f"<{type(self).__name__} trained on {self._facts['sources']}>"

    @classmethod
    @public()
    def load(cls, path: StrPath, model: Space | StrPath) -> Self:
        """`model` is the one that it was trained with."""
        space, (manifest, parts) = opened(model), cls._FOLDER.open(path)
        with damage_errors(path):
            if manifest["space"] != space.fingerprint:
                raise IsoglossError(
                    f"the {cls._FOLDER.kind} {path} was trained with other vectors; "
                    "name the model that it was trained with, or train it again"
                )
            return cls(space, manifest, parts)

    @public()
    def save(self, path: StrPath) -> None:
        """Write it to a folder."""
        self._FOLDER.save(path, self._facts, self._parts)
        log.info("saved a %s trained on %s in %s", self._FOLDER.kind, self._facts["sources"], path)

    @classmethod
    def _finished(
        cls,
        space: Space,
        sources: Sequence[Any],
        settings: Settings,
        parts: Mapping[str, Any],
        output: StrPath | None,
    ) -> Self:
        facts = {"space": space.fingerprint, "sources": languages_of(sources)}
        trained = cls(space, {**facts, "settings": settings.as_dict()}, parts)
        if output is not None:
            trained.save(output)
        return trained


def text_language(space: Space, lang: str | None) -> str:
    if not lang and len(space) > 1:
        raise IsoglossError(
            f"name the texts' language with {option('lang', ...)}; the model has {listed(space)}"
        )
    return space[lang or space.languages[0]].lang


def training_paths(space: Space, data: Any, lang: str | None, answers: str) -> list[LanguagePath]:
    if (paths := paths_in(data)) is None or are_texts(data):
        raise IsoglossError(f"give the texts and their {answers}, or the paths of files with both")
    return [language_path(space, path, lang, "source") for path in paths]


def with_answers(texts: Any, answers: Iterable[Any], lang: str, name: str) -> list[tuple[str, Any]]:
    listed, answers = list(strings(texts, lang)), list(answers)
    if not listed or len(listed) != len(answers):
        raise IsoglossError(f"there are {len(listed):,} texts, and {name} for {len(answers):,}")
    return list(zip(listed, answers, strict=True))
