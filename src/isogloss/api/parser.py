"""Dependency trees, learnt in one language and given to text in any."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, Self, Unpack

from isogloss.api.annotation import AnnotatedSentence, Annotator, training_treebanks
from isogloss.api.options import AnnotationOptions, ParserOptions
from isogloss.api.public import public
from isogloss.api.tagger import Tagger
from isogloss.core.progress import Listener
from isogloss.core.settings import RunSettings, StrPath
from isogloss.run import start_run
from isogloss.space.space import Space, opened
from isogloss.store.folders import FolderFormat
from isogloss.transfer.parsing.parser import ParseModel
from isogloss.transfer.parsing.tuning import resolved_settings
from isogloss.transfer.settings import AnnotationSettings, ParserSettings, TaggerSettings
from isogloss.transfer.tagging.tagger import TaggedText, TagModel
from isogloss.transfer.treebanks.conll import HEAD, LABEL, NONE, TAG
from isogloss.transfer.treebanks.treebank import Treebank

Tree = Iterable[tuple[str, int, str]]
"""Each token's tag, head and relation. Heads count from 1, with 0 for the root."""


class Parser(Annotator):
    """Get one from `Parser.train` or `Parser.load`. It has a tagger of its own."""

    _FOLDER = FolderFormat("parser", version=1)

    def _restore(self) -> None:
        self._model = ParseModel.restore(self._space, self._parts)
        self._tagger = Tagger(self._space, self._facts, self._parts)

    @classmethod
    @public(ParserSettings, RunSettings)
    def train(
        cls,
        model: Space | StrPath,
        sentences: Iterable[Any] | StrPath,
        trees: Iterable[Tree] | None = None,
        *,
        lang: str | None = None,
        output: StrPath | None = None,
        progress: Listener | None = None,
        **options: Unpack[ParserOptions],
    ) -> Self:
        """Learn from lists of tokens, and from the (tag, head, relation) of each token.

        Without `trees`, `sentences` names CoNLL files, each perhaps as LANG=FILE.
        """
        space, settings = opened(model), ParserSettings.pick(options)
        columns = {"tag": TAG, "head": HEAD, "relation": LABEL}
        with cls._FOLDER.claimed(output), start_run(RunSettings.pick(options), progress) as run:
            sources = training_treebanks(space, sentences, trees, lang, settings, columns)
            tagset = sources[0].tagset
            settings = resolved_settings(space, sources, tagset, settings, run)
            parser = ParseModel.fit(space, sources, tagset, settings)
            tagging = TaggerSettings(normalize=settings.normalize, seed=settings.seed)
            tagger = TagModel.fit(space, TaggedText.gold(sources, tagset), tagging)
            return cls._finished(space, sources, settings, parser.parts() | tagger.parts(), output)

    @public(AnnotationSettings)
    def predict(
        self,
        sentences: Iterable[Any],
        *,
        lang: str | None = None,
        tagger: Tagger | StrPath | None = None,
        **options: Unpack[AnnotationOptions],
    ) -> list[list[tuple[str, int, str]]]:
        """The (tag, head, relation) of each token of each sentence: a token list or raw text."""
        settings = AnnotationSettings.pick(options)
        found = self._words(sentences, lang, settings, self._parsing(tagger, settings))
        return [[(own.tag, own.head or 0, own.relation or "") for own in words] for words in found]

    @public(AnnotationSettings)
    def apply(
        self,
        text: StrPath | Iterable[Any],
        *,
        lang: str | None = None,
        tagger: Tagger | StrPath | None = None,
        **options: Unpack[AnnotationOptions],
    ) -> Iterator[AnnotatedSentence]:
        """The parsed sentences of a raw or CoNLL file, or of a list of texts, one by one.

        Sentences that lack a tag are tagged first; with `tagger`, all are, and by that one.
        """
        settings = AnnotationSettings.pick(options)
        return self._sentences(text, lang, settings, self._parsing(tagger, settings))

    def _parsing(
        self, tagger: Tagger | StrPath | None, settings: AnnotationSettings
    ) -> Callable[[Treebank], None]:
        if tagger and not isinstance(tagger, Tagger):
            tagger = Tagger.load(tagger, self._space)
        tag = (tagger if isinstance(tagger, Tagger) else self._tagger)._tagging(settings)

        def annotate(batch: Treebank) -> None:
            untagged = [
                sentence
                for sentence in batch.sentences
                if tagger or any(word[TAG] == NONE for word in sentence.words)
            ]
            if untagged:
                tag(replace(batch, sentences=untagged))
            self._model.annotate(batch)

        return annotate
