"""The base of Classifier, Tagger and Parser: each serves one Space, and is kept in a folder."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Self

from isogloss.api.public import public
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import log
from isogloss.core.progress import Listener
from isogloss.core.settings import OutputPath, RunSettings, Settings, StrPath
from isogloss.corpus.record_pairs import strings
from isogloss.formats.paths import are_texts
from isogloss.run import start_run
from isogloss.space.space import Space, as_space
from isogloss.store.folders import FolderFormat
from isogloss.store.parts import damage_errors
from isogloss.transfer.inputs import (
    Dataset,
    languages_of,
    list_datasets,
    text_language,
    with_language,
)


class TaskModel:
    _FOLDER: ClassVar[FolderFormat]
    _SETTINGS: ClassVar[type[Settings]]
    _LEARNER: ClassVar[Any]
    """The class of `_model`, which `parts` takes apart and `restore` puts together."""
    _ANSWERS: ClassVar[str]
    """What it learns to give, for messages."""

    def __init__(self, space: Space, facts: Mapping[str, Any], parts: Mapping[str, Any]) -> None:
        self._space, self._parts = space, parts
        self._facts = {name: facts[name] for name in ("space", "sources", "settings")}
        self._model = self._LEARNER.restore(space, parts)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} trained on {self._facts['sources']}>"

    @classmethod
    @public()
    def load(cls, path: StrPath, model: Space | StrPath) -> Self:
        """Open a folder that `save` wrote. `model` is the one that it was trained with."""
        space, (manifest, parts) = as_space(model), cls._FOLDER.open(path)
        with damage_errors(path):
            if manifest["space"] != space.fingerprint:
                raise IsoglossError(
                    f"the {cls._FOLDER.kind} {path} was trained with other vectors; "
                    "name the model that it was trained with, or train it again"
                )
            return cls(space, manifest, parts)

    @public()
    def save(self, path: OutputPath) -> None:
        """Write it to a folder."""
        self._FOLDER.save(path, self._facts, self._parts)
        log.info("saved a %s trained on %s in %s", self._FOLDER.kind, self._facts["sources"], path)

    @classmethod
    def _train(
        cls,
        train: Callable[..., tuple[Any, Settings]],
        model: Space | StrPath,
        texts: Any,
        answers: Iterable[Any] | None,
        lang: str | None,
        output: StrPath | None,
        progress: Listener | None,
        options: Mapping[str, Any],
    ) -> Self:
        """Call `train(space, datasets, settings, run)`, and wrap and perhaps save its result."""
        space, settings = as_space(model), cls._SETTINGS.pick(options)
        datasets = cls._training_data(space, texts, answers, lang)
        with cls._FOLDER.claimed(output), start_run(RunSettings.pick(options), progress) as run:
            learner, settings = train(space, datasets, settings, run)
            facts = {"space": space.fingerprint, "sources": languages_of(datasets)}
            trained = cls(space, {**facts, "settings": settings.as_dict()}, learner.parts())
            if output is not None:
                trained.save(output)
        return trained

    @classmethod
    def _training_data(
        cls, space: Space, texts: Any, answers: Iterable[Any] | None, lang: str | None
    ) -> list[Dataset]:
        name = cls._ANSWERS
        if answers is None:
            if are_texts(texts):
                raise IsoglossError(f"give the texts and their {name}, or files that hold both")
            datasets = list_datasets(space, texts)
            return [with_language(space, dataset, lang, "source") for dataset in datasets]
        lang = text_language(space, lang)
        texts, answers = list(strings(texts, lang)), list(answers)
        if not texts or len(texts) != len(answers):
            raise IsoglossError(f"there are {len(texts):,} texts, and {name} for {len(answers):,}")
        return [Dataset(lang, data=list(zip(texts, answers, strict=True)))]
