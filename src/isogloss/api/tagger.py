"""Parts of speech, learnt in one language and given to text in any."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, Unpack

from isogloss.api.annotation import AnnotatedSentence, Annotator, training_treebanks
from isogloss.api.options import AnnotationOptions, TaggerOptions
from isogloss.api.public import public
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings, StrPath
from isogloss.run import start_run
from isogloss.space.space import Space, opened
from isogloss.store.folders import FolderFormat
from isogloss.transfer.settings import AnnotationSettings, TaggerSettings
from isogloss.transfer.tagging.dictionary import read_tag_dictionary
from isogloss.transfer.tagging.tagger import TagModel
from isogloss.transfer.tagging.training import prepare_tagging
from isogloss.transfer.treebanks.conll import TAG
from isogloss.transfer.treebanks.treebank import Treebank


class Tagger(Annotator):
    """Get one from `Tagger.train` or `Tagger.load`."""

    _FOLDER = FolderFormat("tagger", version=1)

    def _restore(self) -> None:
        self._model = TagModel.restore(self._space, self._parts)

    @classmethod
    @public(TaggerSettings, RunSettings)
    def train(
        cls,
        model: Space | StrPath,
        sentences: Iterable[Any] | StrPath,
        tags: Iterable[Iterable[str]] | None = None,
        *,
        lang: str | None = None,
        target: str | None = None,
        output: StrPath | None = None,
        progress: Listener | None = None,
        **options: Unpack[TaggerOptions],
    ) -> Self:
        """Learn from lists of tokens and their tags, which are UD's or the 12 universal ones.

        Without `tags`, `sentences` names CoNLL files, each perhaps as LANG=FILE. `target` is the
        language that `parallel` leads to.
        """
        space, settings = opened(model), TaggerSettings.pick(options)
        if bool(settings.parallel) != bool(target):
            raise IsoglossError(
                f"{option('parallel')} and {option('target')} go together: the text, and its "
                "other language"
            )
        with cls._FOLDER.claimed(output), start_run(RunSettings.pick(options), progress) as run:
            sources = training_treebanks(space, sentences, tags, lang, settings, {"tag": TAG})
            target, tagset = space[target or sources[0].lang].lang, sources[0].tagset
            tagged, settings = prepare_tagging(space, sources, tagset, target, settings, run)
            parts = TagModel.fit(space, tagged, settings).parts()
            return cls._finished(space, sources, settings, parts, output)

    @public(AnnotationSettings)
    def predict(
        self,
        sentences: Iterable[Any],
        *,
        lang: str | None = None,
        **options: Unpack[AnnotationOptions],
    ) -> list[list[str]]:
        """The tags of each sentence, which is a list of tokens or raw text."""
        settings = AnnotationSettings.pick(options)
        found = self._words(sentences, lang, settings, self._tagging(settings))
        return [[word.tag for word in words] for words in found]

    @public(AnnotationSettings)
    def apply(
        self,
        text: StrPath | Iterable[Any],
        *,
        lang: str | None = None,
        **options: Unpack[AnnotationOptions],
    ) -> Iterator[AnnotatedSentence]:
        """The tagged sentences of a raw or CoNLL file, or of a list of texts, one by one."""
        settings = AnnotationSettings.pick(options)
        return self._sentences(text, lang, settings, self._tagging(settings))

    def _tagging(self, settings: AnnotationSettings) -> Callable[[Treebank], None]:
        dictionary = read_tag_dictionary(settings.tag_dictionary, settings.encoding)
        return functools.partial(self._model.annotate, dictionary=dictionary)
