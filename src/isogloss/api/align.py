"""Word alignment of a corpus, with no vectors."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any, Self, Unpack

from isogloss.aligners.catalogue import ALIGNERS, DEFAULT_ALIGNER
from isogloss.aligners.encoder import Encoder, recorded_name
from isogloss.aligners.settings import DIRECTIONS, GROUPS, POSSIBLE
from isogloss.aligners.stored import ALIGNER_FOLDER, TrainedAligner
from isogloss.api.alignment import Alignment
from isogloss.api.options import AlignOptions, CorpusOptions, ResumedAlignOptions
from isogloss.api.public import public
from isogloss.core.catalogue import Entry
from isogloss.core.errors import IsoglossError, unknown_name
from isogloss.core.messages import log, option
from isogloss.core.progress import Listener
from isogloss.core.settings import (
    FileOrData,
    OutputPath,
    RunSettings,
    ScaleSettings,
    StrPath,
    TrainingRunSettings,
    warn_of_unused,
)
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, open_sources, stated_languages
from isogloss.formats.table_output import Number, Sheet, write_table
from isogloss.run import Run, run_in_memory, start_run
from isogloss.store.atomic import writable_file
from isogloss.text.languages import UNNAMED, normal_code
from isogloss.text.pipeline import Tokenizers
from isogloss.training.aligning import Aligning

_FEW_PAIRS = 100


class Aligner:
    """A trained word aligner. Get one from `Aligner.train` or `Aligner.load`."""

    def __init__(
        self,
        trained: TrainedAligner,
        tokenizers: Tokenizers | None = None,
        encoder: Encoder | None = None,
    ) -> None:
        self._trained, self._tokenizers = trained, tokenizers
        self._encoders = {encoder.name: encoder} if encoder else {}

    def __repr__(self) -> str:
        return f"<Aligner {self._trained.name} for {','.join(self.langs)}>"

    @property
    def langs(self) -> tuple[str, str]:
        """Its two languages, in order."""
        return self._trained.langs

    @property
    def encoder(self) -> str | None:
        """The name or folder of the encoder that it links with."""
        return self._trained.origin.get("encoder")

    @classmethod
    @public(CorpusSettings, *ALIGNERS.settings(), ScaleSettings)
    def train(
        cls,
        corpus: CorpusLike,
        *,
        langs: Langs | None = None,
        aligner: str | None = None,
        dictionary: FileOrData | None = None,
        encoder: StrPath | None = None,
        tokenizers: Tokenizers | None = None,
        progress: Listener | None = None,
        **options: Unpack[AlignOptions],
    ) -> Self:
        """Learn from a corpus, in any form that `isogloss.train` takes for one language pair.

        `dictionary` and `encoder` are as for `isogloss.align`.
        """
        entry = ALIGNERS[aligner or DEFAULT_ALIGNER]
        job = Aligning(
            _sources(corpus, langs, options), options, _encoder(encoder, entry), dictionary
        )
        with start_run(
            ScaleSettings.pick(options), progress, repeatable=True, tokenizers=tokenizers
        ) as run:
            return cls(job.train(entry, run), tokenizers, job.encoder)

    @classmethod
    @public()
    def load(cls, path: StrPath, *, tokenizers: Tokenizers | None = None) -> Self:
        """Read the folder that `save` wrote."""
        return cls(TrainedAligner.open(path), tokenizers)

    @public()
    def save(self, path: StrPath) -> None:
        """Write the aligner to a folder."""
        self._trained.save(path)

    @public(CorpusSettings, ScaleSettings)
    def align(
        self,
        pairs: CorpusLike,
        *,
        direction: str | None = None,
        encoder: StrPath | None = None,
        progress: Listener | None = None,
        **options: Unpack[CorpusOptions],
    ) -> Alignment:
        """Link the words of each pair. A side is a text or a list of tokens."""
        return align(
            pairs, load=self, direction=direction, encoder=encoder, progress=progress, **options
        )


@public(CorpusSettings, *ALIGNERS.settings(), TrainingRunSettings)
def align(
    corpus: CorpusLike,
    *,
    langs: Langs | None = None,
    aligner: str | None = None,
    direction: str | None = None,
    dictionary: FileOrData | None = None,
    encoder: StrPath | None = None,
    save: OutputPath | None = None,
    load: Aligner | StrPath | None = None,
    table: OutputPath | None = None,
    tokenizers: Tokenizers | None = None,
    progress: Listener | None = None,
    **options: Unpack[ResumedAlignOptions],
) -> Alignment:
    """Link the words of each input line. A side of a pair may be a list of tokens.

    The aligner is trained on `corpus` and kept in the folder `save`, if one is named; or it is
    read from the folder `load`. Its translation table is written to the file `table`.
    `dictionary` holds known word pairs. `encoder` is a multilingual encoder's name at
    Hugging Face, or its folder; `"none"` does without the one that a saved aligner records.
    """
    running = TrainingRunSettings.pick(options)
    _check_folders(save, load, dictionary, running)
    if table is not None:
        writable_file(table)
    if load is None:
        entry, sources = ALIGNERS[aligner or DEFAULT_ALIGNER], _sources(corpus, langs, options)
    else:
        load = load if isinstance(load, Aligner) else Aligner.load(load)
        entry, sources = ALIGNERS[load._trained.name], _sources(corpus, langs, options, load.langs)
        _check_use(load._trained, aligner, sources[0].langs, options)
        sources = [replace(source, langs=load.langs) for source in sources]
        encoder, tokenizers = encoder or load.encoder, tokenizers or load._tokenizers
    _check_direction(direction, entry)
    job = Aligning(sources, options, _encoder(encoder, entry, load), dictionary, direction)
    needs_whole_run = load is None or job.encoder or running.cluster or running.memory
    if _are_few(corpus, sources) and not needs_whole_run:
        starting = _run_on_this_thread(progress, tokenizers)
    else:
        starting = start_run(running, progress, repeatable=True, tokenizers=tokenizers)
    with ALIGNER_FOLDER.claimed(save), starting as run:
        alignment = Alignment(
            job.link(load._trained, run) if load else job.train_and_link(entry, save, run)
        )
    if table is not None:
        _write_table(alignment, sources[0].langs, table)
    return alignment


def _are_few(corpus: CorpusLike, sources: list[ParallelSource]) -> bool:
    has_files = any(source.files for source in sources)
    return isinstance(corpus, list | tuple) and len(corpus) <= _FEW_PAIRS and not has_files


def _run_on_this_thread(
    progress: Listener | None, tokenizers: Tokenizers | None
) -> AbstractContextManager[Run]:
    """Do without threads and a working folder, which take longer to set up than a pair to link."""
    run = run_in_memory(RunSettings(threads=1), progress)
    return nullcontext(replace(run, tokenizers=tokenizers or {}))


def _check_folders(
    save: StrPath | None, load: object, dictionary: object, running: TrainingRunSettings
) -> None:
    if load is not None and dictionary is not None:
        raise IsoglossError(
            f"{option('dictionary')} serves training, so it cannot go with {option('load')}"
        )
    if load is not None and save is not None:
        raise IsoglossError(
            f"{option('save')} and {option('load')} exclude each other: {option('load')} trains "
            "nothing"
        )
    if running.resume and save is None:
        raise IsoglossError(
            f"{option('resume', True)} needs the {option('save')} folder of the unfinished run"
        )


def _check_direction(direction: str | None, entry: Entry) -> None:
    if direction in (GROUPS, POSSIBLE):
        _require_joint(entry, option("direction", direction))
    elif direction not in (None, *DIRECTIONS):
        raise unknown_name("direction", str(direction), (GROUPS, *DIRECTIONS, POSSIBLE))


def _write_table(alignment: Alignment, langs: tuple[str, str], path: StrPath) -> None:
    rows = ((a, b, Number(p, ".4g"), Number(q, ".4g")) for a, b, p, q in alignment.table())
    header = [*langs, f"p({langs[1]}|{langs[0]})", f"p({langs[0]}|{langs[1]})"]
    write_table(Sheet(header, rows), "Translations", langs, path, has_header=False)


def _sources(
    corpus: CorpusLike,
    langs: Langs | None,
    options: Mapping[str, Any],
    default_langs: tuple[str, str] | None = None,
) -> list[ParallelSource]:
    reading = CorpusSettings.pick(options)
    if not (langs or default_langs):
        default_langs = stated_languages(corpus, reading)
    sources = open_sources(corpus, langs, reading, default_langs or UNNAMED)
    if len({source.langs for source in sources}) != 1:
        raise IsoglossError("align takes one language pair at a time")
    return sources


def _require_joint(entry: Entry, wish: str) -> None:
    if entry.name != DEFAULT_ALIGNER:
        raise IsoglossError(f"{wish} needs the aligner {DEFAULT_ALIGNER}, not {entry.name}")


def _encoder(name: StrPath | None, entry: Entry, owner: Aligner | None = None) -> Encoder | None:
    """Load an encoder, unless the `owner` has loaded it before."""
    if name is None or name == "none":
        return None
    _require_joint(entry, option("encoder"))
    loaded, name = owner._encoders if owner else {}, recorded_name(name)
    if name not in loaded:
        loaded[name] = Encoder(name)
    return loaded[name]


def _check_use(
    trained: TrainedAligner, name: str | None, langs: tuple[str, str], options: Mapping[str, Any]
) -> None:
    warn_of_unused(options, option("load"), CorpusSettings, ScaleSettings)
    if name not in (None, trained.name):
        raise IsoglossError(f"{trained.place} holds a {trained.name} aligner, not {name}")
    if list(map(normal_code, trained.langs)) != list(map(normal_code, langs)):
        order = ",".join(trained.langs)
        raise IsoglossError(f"{trained.place} aligns {order}, in that order, not {','.join(langs)}")
    if options.get("word_characters"):
        log.warning(
            f"{option('load')} does not use {option('word_characters')}: text is read as it was "
            "in training"
        )
