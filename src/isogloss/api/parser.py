"""Dependency trees, learnt in one language and given to text in any."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Self, Unpack

from isogloss.api.annotation import AnnotatedSentence, wrap_sentences
from isogloss.api.options import AnnotationOptions, ParserOptions
from isogloss.api.public import public
from isogloss.api.tagger import Tagger
from isogloss.api.task_model import TaskModel
from isogloss.core.progress import Listener
from isogloss.core.settings import FileOrData, OutputPath, RunSettings, StrPath
from isogloss.space.space import Space
from isogloss.store.folders import FolderFormat
from isogloss.transfer.parsing.pipeline import ParsePipeline, train_parser
from isogloss.transfer.settings import AnnotationSettings, ParserSettings
from isogloss.transfer.treebanks.annotation import Annotator
from isogloss.transfer.treebanks.conll import HEAD, LABEL, TAG

Tree = Iterable[tuple[str, int, str]]
"""Each token's tag, head and relation. Heads count from 1, with 0 for the root."""


class Parser(TaskModel):
    """Get one from `Parser.train` or `Parser.load`. It comes with a tagger."""

    _FOLDER = FolderFormat("parser", version=1)
    _SETTINGS = ParserSettings
    _LEARNER = ParsePipeline
    _ANSWERS = "trees"

    @classmethod
    @public(ParserSettings, RunSettings)
    def train(
        cls,
        model: Space | StrPath,
        sentences: FileOrData,
        trees: Iterable[Tree] | None = None,
        *,
        lang: str | None = None,
        output: OutputPath | None = None,
        progress: Listener | None = None,
        **options: Unpack[ParserOptions],
    ) -> Self:
        """Learn from lists of tokens, and from the (tag, head, relation) of each token.

        Without `trees`, `sentences` names CoNLL files, each perhaps as LANG=FILE, or holds lists
        of (token, tag, head, relation).
        """
        return cls._train(train_parser, model, sentences, trees, lang, output, progress, options)

    @public(AnnotationSettings)
    def predict(
        self,
        sentences: Iterable[Any],
        *,
        lang: str | None = None,
        tagger: Tagger | StrPath | None = None,
        **options: Unpack[AnnotationOptions],
    ) -> list[list[tuple[str, int, str]]]:
        """Give the (tag, head, relation) of each token of each token list or raw sentence."""
        parsed = self._annotator(tagger, options).each(sentences, lang)
        return [[(word[TAG], int(word[HEAD]), word[LABEL]) for word in words] for words in parsed]

    @public(AnnotationSettings)
    def apply(
        self,
        text: FileOrData,
        *,
        lang: str | None = None,
        tagger: Tagger | StrPath | None = None,
        **options: Unpack[AnnotationOptions],
    ) -> Iterator[AnnotatedSentence]:
        """Yield the parsed sentences of a raw or CoNLL file, or of a list of texts.

        Sentences that lack a tag are tagged first; with `tagger`, all are, and by that one.
        """
        return wrap_sentences(self._annotator(tagger, options).stream(text, lang))

    def _annotator(self, tagger: Tagger | StrPath | None, options: Mapping[str, Any]) -> Annotator:
        if tagger is not None and not isinstance(tagger, Tagger):
            tagger = Tagger.load(tagger, self._space)
        annotate = partial(self._model.annotate, tagger=tagger and tagger._model)
        return Annotator(self._space, annotate, AnnotationSettings.pick(options))
