"""Parts of speech, learnt in one language and given to text in any."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, Self, Unpack

from isogloss.api.annotation import AnnotatedSentence, wrap_sentences
from isogloss.api.options import AnnotationOptions, TaggerOptions
from isogloss.api.public import public
from isogloss.api.task_model import TaskModel
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.core.progress import Listener
from isogloss.core.settings import FileOrData, OutputPath, RunSettings, StrPath
from isogloss.space.space import Space
from isogloss.store.folders import FolderFormat
from isogloss.transfer.settings import AnnotationSettings, TaggerSettings
from isogloss.transfer.tagging.tagger import TagModel
from isogloss.transfer.tagging.training import train_tagger
from isogloss.transfer.treebanks.annotation import Annotator
from isogloss.transfer.treebanks.conll import TAG


class Tagger(TaskModel):
    """Get one from `Tagger.train` or `Tagger.load`."""

    _FOLDER = FolderFormat("tagger", version=1)
    _SETTINGS = TaggerSettings
    _LEARNER = TagModel
    _ANSWERS = "tags"

    @classmethod
    @public(TaggerSettings, RunSettings)
    def train(
        cls,
        model: Space | StrPath,
        sentences: FileOrData,
        tags: Iterable[Iterable[str]] | None = None,
        *,
        lang: str | None = None,
        target: str | None = None,
        output: OutputPath | None = None,
        progress: Listener | None = None,
        **options: Unpack[TaggerOptions],
    ) -> Self:
        """Learn from lists of tokens and their tags, which are UD's or the 12 universal ones.

        Without `tags`, `sentences` names CoNLL files, each perhaps as LANG=FILE, or holds lists
        of (token, tag). `target` is the language that `parallel` leads to.
        """
        if (options.get("parallel") is None) != (target is None):
            raise IsoglossError(
                f"{option('parallel')} and {option('target')} go together: the text, and its "
                "other language"
            )
        train = partial(train_tagger, target=target)
        return cls._train(train, model, sentences, tags, lang, output, progress, options)

    @public(AnnotationSettings)
    def predict(
        self,
        sentences: Iterable[Any],
        *,
        lang: str | None = None,
        **options: Unpack[AnnotationOptions],
    ) -> list[list[str]]:
        """Give the tags of each sentence, which is a list of tokens or raw text."""
        annotator = Annotator(self._space, self._model.annotate, AnnotationSettings.pick(options))
        return [[word[TAG] for word in words] for words in annotator.each(sentences, lang)]

    @public(AnnotationSettings)
    def apply(
        self,
        text: FileOrData,
        *,
        lang: str | None = None,
        **options: Unpack[AnnotationOptions],
    ) -> Iterator[AnnotatedSentence]:
        """Yield the tagged sentences of a raw or CoNLL file, or of a list of texts."""
        annotator = Annotator(self._space, self._model.annotate, AnnotationSettings.pick(options))
        return wrap_sentences(annotator.stream(text, lang))
