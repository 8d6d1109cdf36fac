"""Training a model, or adding text to one."""

from typing import Unpack

from isogloss.api.options import TrainOptions
from isogloss.api.public import public
from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option
from isogloss.core.progress import Listener
from isogloss.core.settings import OutputPath, StrPath, TrainingRunSettings
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs
from isogloss.methods.catalogue import METHODS
from isogloss.space.space import Space, as_space
from isogloss.text.pipeline import Tokenizers
from isogloss.training.documents import paired_if_documents
from isogloss.training.extra_text import Mono
from isogloss.training.inputs import open_corpus
from isogloss.training.pipeline import train_model
from isogloss.training.update import update_model


@public(CorpusSettings, *METHODS.settings(), TrainingRunSettings)
def train(
    corpus: CorpusLike | Space | None = None,
    *,
    langs: Langs | None = None,
    method: str | None = None,
    mono: Mono | None = None,
    pair: bool = False,
    update: Space | StrPath | None = None,
    output: OutputPath | None = None,
    tokenizers: Tokenizers | None = None,
    progress: Listener | None = None,
    **options: Unpack[TrainOptions],
) -> Space:
    """Learn a Space, and save it if `output` names a folder.

    `corpus` is a path, a list of paths, an iterable of sentence pairs, a mapping from language
    pairs to any of those, or an iterable of linked documents: mappings of `concept`, `lang` and
    `text`. For `mapping` it may be a Space. `mono` holds further text: a path or an
    iterable of lines for each language, and `tokenizers` a function from text to words.
    `dictionary` is a path, word pairs, or a mapping from each word to its translations.
    A side of a pair may be a list of tokens. Two documents are paired first; `pair` asks for
    that where the paths could be taken for line-aligned files or linked documents.
    With `update`, that model is trained again, on the text that it holds and on the corpus.
    """
    _check_options(options, output)
    reading = CorpusSettings.pick(options)
    if update is None:
        source = open_corpus(corpus, langs, reading, mono=mono, pair=pair, listener=progress)
        return train_model(source, method, options, output, tokenizers, progress)
    if corpus is None or method or mono:
        raise IsoglossError(
            f"{option('update')} takes a CORPUS, and neither {option('method')} nor "
            f"{option('mono')}"
        )
    batch = paired_if_documents(corpus, langs, reading, progress, is_asked=pair)
    return update_model(as_space(update), batch, langs, options, output, tokenizers, progress)


def _check_options(options: TrainOptions, output: StrPath | None) -> None:
    if options.get("links") and options.get("aligner"):
        raise IsoglossError(f"give {option('aligner', ...)} or {option('links')}, not both")
    if options.get("links") and options.get("dictionary") is not None:
        raise IsoglossError(
            f"{option('dictionary')} needs an aligner, so it cannot go with {option('links')}"
        )
    if options.get("resume") and output is None:
        raise IsoglossError(
            f"{option('resume', True)} needs the output folder of the unfinished run"
        )
