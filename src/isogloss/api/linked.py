"""Models of linked documents: adding languages, and the concepts behind a word."""

from dataclasses import replace
from typing import Unpack

from isogloss.api.options import FoldOptions
from isogloss.api.public import public
from isogloss.core.display import Results
from isogloss.core.errors import IsoglossError
from isogloss.core.progress import Listener
from isogloss.core.settings import OutputPath, StrPath
from isogloss.corpus.document_sources import DocumentSource, language_list
from isogloss.corpus.documents import encode_documents
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.methods.catalogue import METHODS
from isogloss.methods.inverted import learning
from isogloss.methods.inverted.settings import ConceptSettings, FoldSettings, InvertedSettings
from isogloss.methods.inverted.stored import Concept, ConceptTable
from isogloss.run import start_run
from isogloss.space.space import Space, as_space
from isogloss.space.storage import MODEL
from isogloss.store.guard import unguarded
from isogloss.store.parts import damage_errors
from isogloss.text.pipeline import Tokenizers
from isogloss.text.settings import TextSettings
from isogloss.training.encoding import document_facts
from isogloss.training.inputs import opened_if_linked


@public(FoldSettings)
def fold_in(
    model: Space | StrPath,
    corpus: CorpusLike,
    *,
    langs: Langs | None = None,
    output: OutputPath | None = None,
    tokenizers: Tokenizers | None = None,
    progress: Listener | None = None,
    **options: Unpack[FoldOptions],
) -> Space:
    """A new Space with further languages, from their documents on the model's concepts.

    The model's own vectors stay as they are. Without `langs`, every language of `corpus` that the
    model lacks is added.
    """
    # The larger model holds all of this one, so it may take its place.
    with unguarded():
        space, reading = as_space(model), TextSettings.pick(options)
    ConceptTable.of(space)
    space.check_whole()
    settings = _settings_of(space, FoldSettings.pick(options))
    chosen = language_list(langs) if langs else None
    if present := [lang for lang in chosen or () if lang in space.languages]:
        raise IsoglossError(f"the model has {present[0]} already")
    source = opened_if_linked(corpus, reading.encoding)
    if not isinstance(source, DocumentSource):
        raise IsoglossError(
            "folding in needs linked documents: JSON Lines of concept, lang and text, or LANG=DIR"
        )

    with (
        MODEL.claimed(output),
        start_run(
            FoldSettings.pick(options), progress, repeatable=True, tokenizers=tokenizers
        ) as run,
    ):
        documents = encode_documents(source, chosen, reading, run, without=space.languages)
        larger = learning.fold_in(space, documents, settings, run)
        step = {"min_count": settings.min_count, **reading.as_dict(), **document_facts(documents)}
        added = ",".join(documents.vocabularies)
        larger.origin["folded_in"] = {**space.origin.get("folded_in", {}), added: step}
        if output is not None:
            larger.save(output)
    return larger


def _settings_of(space: Space, changes: FoldSettings) -> InvertedSettings:
    with damage_errors("the model's record of its settings"):
        settings = METHODS[space.origin["method"]].settings.pick(space.origin["settings"])
        if not isinstance(settings, InvertedSettings):
            raise TypeError("its method has no concepts")
    return replace(settings, min_count=changes.min_count or settings.min_count)


@public()
def concepts(
    model: Space | StrPath, word: str, *, lang: str | None = None, k: int | None = None
) -> list[Concept]:
    """The `k` (10) concepts whose documents weigh most in a word's vector, strongest first.

    Without `lang`, the word is taken in the language where it is commonest.
    """
    settings = ConceptSettings.pick({"k": k})
    space = as_space(model)
    table = ConceptTable.of(space)
    side = space[lang or space.language_of(word)]
    return Results(table.behind(side.lang, side.index(word))[: settings.k])
