"""Word alignment of a corpus, with no vectors."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, Unpack

from isogloss.aligners.catalogue import ALIGNERS, DEFAULT_ALIGNER
from isogloss.aligners.encoder import Encoder, recorded_name
from isogloss.aligners.joint.model import Joint
from isogloss.aligners.link_model import LinkModel, link_shards, link_with_encoder
from isogloss.aligners.settings import DEFAULT_DIRECTION, DIRECTIONS, GROUPS, POSSIBLE
from isogloss.aligners.shards import Shards
from isogloss.aligners.stored import ALIGNER_FOLDER, TrainedAligner
from isogloss.api.alignment import Alignment
from isogloss.api.options import AlignOptions, CorpusOptions, ResumedAlignOptions
from isogloss.api.public import public
from isogloss.core.catalogue import Entry
from isogloss.core.errors import IsoglossError, unknown_name
from isogloss.core.mapped import brought_here
from isogloss.core.messages import log, option
from isogloss.core.progress import Listener
from isogloss.core.settings import ScaleSettings, StrPath, TrainingRunSettings, warn_of_unused
from isogloss.corpus.encoded import Corpus
from isogloss.corpus.encoding import encode, require_pairs
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.sources import CorpusLike, Langs, open_sources
from isogloss.formats.output import ending_of, writing
from isogloss.formats.spreadsheets import Number, write_csv, write_tsv
from isogloss.run import Run, start_run
from isogloss.store.atomic import writable_file
from isogloss.store.checkpoint import Checkpoint
from isogloss.text.languages import UNNAMED
from isogloss.text.offsets import serialised
from isogloss.text.pipeline import Tokenizers
from isogloss.training.extra_text import with_extra_text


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
        dictionary: StrPath | None = None,
        encoder: StrPath | None = None,
        tokenizers: Tokenizers | None = None,
        progress: Listener | None = None,
        **options: Unpack[AlignOptions],
    ) -> Self:
        """Learn from a corpus, in any form that `isogloss.train` takes for one language pair.

        `dictionary` and `encoder` are as for `isogloss.align`.
        """
        entry, sources = ALIGNERS[aligner or DEFAULT_ALIGNER], _sources(corpus, langs, options)
        sources, loaded = _with_dictionary(sources, dictionary, options), _encoder(encoder, entry)
        with start_run(ScaleSettings.pick(options), progress, tokenizers=tokenizers) as run:
            encoded = encode(sources, CorpusSettings.pick(options), run)
            trained, _ = _trained(entry, encoded, sources, loaded, options, run)
        return cls(trained, tokenizers, loaded)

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
    dictionary: StrPath | None = None,
    encoder: StrPath | None = None,
    save: StrPath | None = None,
    load: Aligner | StrPath | None = None,
    table: StrPath | None = None,
    tokenizers: Tokenizers | None = None,
    progress: Listener | None = None,
    **options: Unpack[ResumedAlignOptions],
) -> Alignment:
    """Link the words of each input line. A side of a pair may be a list of tokens.

    The aligner is trained on `corpus` and kept in the folder `save`, if one is named; or it is
    read from the folder `load`. Its translation table is written to the file `table`.
    `dictionary` is a file of known word pairs. `encoder` is a multilingual encoder's name at
    Hugging Face, or its folder; `"none"` does without the one that a saved aligner records.
    """
    if direction not in (None, GROUPS, POSSIBLE, *DIRECTIONS):
        raise unknown_name("direction", str(direction), (GROUPS, *DIRECTIONS, POSSIBLE))
    if dictionary is not None and load is not None:
        raise IsoglossError(
            f"{option('dictionary')} serves training, so it cannot go with {option('load')}"
        )
    if save is not None and load is not None:
        raise IsoglossError(
            f"{option('save')} and {option('load')} exclude each other: {option('load')} trains "
            "nothing"
        )
    running = TrainingRunSettings.pick(options)
    if running.resume and save is None:
        raise IsoglossError(
            f"{option('resume', True)} needs the {option('save')} folder of the unfinished run"
        )
    if table is not None:
        writable_file(table)
    if load is not None and not isinstance(load, Aligner):
        load = Aligner.load(load)
    trained, tokenizers = (
        (load._trained, tokenizers or load._tokenizers) if load else (None, tokenizers)
    )
    entry, reading = (
        ALIGNERS[trained.name if trained else aligner or DEFAULT_ALIGNER],
        CorpusSettings.pick(options),
    )
    sources = _sources(corpus, langs, options, trained.langs if trained else UNNAMED)
    if trained:
        _check_use(trained, aligner, sources[0].langs, options)
    if direction in (GROUPS, POSSIBLE):
        _require_joint(entry, option("direction", direction))
    own_sources, sources = len(sources), _with_dictionary(sources, dictionary, options)
    loaded = _encoder(encoder or (load.encoder if load else None), entry, load)

    with (
        ALIGNER_FOLDER.claimed(save),
        start_run(running, progress, tokenizers=tokenizers) as run,
    ):
        known = {own.pipeline.lang: own.pipeline for own in trained.vocabularies} if trained else {}
        encoded = encode(sources, reading, run, known, keep=serialised)
        if save is not None:
            run = replace(run, checkpoint=_checkpoint(Path(save), entry, encoded, running))
        if trained:
            model, vocabularies, bitext = trained.fitted_to(encoded, run)
        else:
            trained, model = _trained(entry, encoded, sources, loaded, options, run)
            vocabularies, (bitext,) = trained.vocabularies, encoded.bitexts
        if save is not None:
            trained.save(save)
        direction = direction or trained.origin.get("direction", DEFAULT_DIRECTION)
        if dictionary is not None:
            # Its entries follow the corpus, and need no links.
            bitext = bitext.part(slice(0, encoded.places[0].starts[own_sources]))
        encoded = brought_here(replace(encoded, bitexts=[]), run.scratch)
        if loaded and isinstance(model, Joint):
            bitext = brought_here(bitext, run.scratch)
            links = link_with_encoder(model, loaded, bitext, encoded, direction, run)
        else:
            (links,) = link_shards(model, Shards(bitext), [direction], run)
            links = brought_here(links, run.scratch)
        log.info("found %s links (%s, %s)", f"{len(links.first):,}", trained.name, direction)
        if run.checkpoint:
            run.checkpoint.discard()
    alignment = Alignment(encoded, links, model.table, vocabularies)
    if table is not None:
        _write_table(alignment, trained.langs, table)
    return alignment


def _checkpoint(
    folder: Path, entry: Entry, corpus: Corpus, running: TrainingRunSettings
) -> Checkpoint:
    checkpoint = Checkpoint(folder, running)
    text = f"{corpus.token_count:,} tokens with the fingerprint {corpus.fingerprint:.12}"
    checkpoint.begin(
        {option("aligner"): entry.name, "the corpus": text, option("memory"): running.memory}
    )
    return checkpoint


def _write_table(alignment: Alignment, langs: tuple[str, str], path: StrPath) -> None:
    rows = ((a, b, Number(p, ".4g"), Number(q, ".4g")) for a, b, p, q in alignment.table())
    with writing(path) as file:
        if ending_of(path) == "csv":
            chances = ("p({1}|{0})".format(*own) for own in (langs, langs[::-1]))
            write_csv(file, [*langs, *chances], rows, langs)
        else:
            write_tsv(file, rows, path)


def _sources(
    corpus: CorpusLike,
    langs: Langs | None,
    options: Mapping[str, Any],
    default_langs: tuple[str, str] = UNNAMED,
) -> list[ParallelSource]:
    sources = open_sources(corpus, langs, CorpusSettings.pick(options), default_langs)
    if len({source.langs for source in sources}) != 1:
        raise IsoglossError("align takes one language pair at a time")
    return sources


def _with_dictionary(
    sources: list[ParallelSource], dictionary: StrPath | None, options: Mapping[str, Any]
) -> list[ParallelSource]:
    path = None if dictionary is None else os.fspath(dictionary)
    return with_extra_text(sources, None, path, None, options.get("encoding"))


def _require_joint(entry: Entry, wish: str) -> None:
    if entry.name != DEFAULT_ALIGNER:
        raise IsoglossError(f"{wish} needs the aligner {DEFAULT_ALIGNER}, not {entry.name}")


def _encoder(name: StrPath | None, entry: Entry, owner: Aligner | None = None) -> Encoder | None:
    """An aligner keeps those that it has loaded."""
    if name is None or name == "none":
        return None
    _require_joint(entry, option("encoder"))
    loaded, name = owner._encoders if owner else {}, recorded_name(name)
    if name not in loaded:
        loaded[name] = Encoder(name)
    return loaded[name]


def _trained(
    entry: Entry,
    corpus: Corpus,
    sources: list[ParallelSource],
    encoder: Encoder | None,
    options: Mapping[str, Any],
    run: Run,
) -> tuple[TrainedAligner, LinkModel]:
    require_pairs(corpus, sources)
    (bitext,), settings = corpus.bitexts, entry.settings.pick(options)
    first, second = (corpus.vocabularies[lang] for lang in bitext.langs)
    model = entry.load()(Shards(bitext), (first, second), settings, run)
    origin: dict[str, Any] = {
        "aligner": entry.name,
        "settings": settings.as_dict(),
        "corpus": corpus.fingerprint,
    }
    origin |= {"direction": GROUPS} if isinstance(model, Joint) else {}
    origin |= {"encoder": encoder.name} if encoder else {}
    return TrainedAligner((first, second), model.table, model.arrays(), origin), model


def _check_use(
    trained: TrainedAligner, name: str | None, langs: tuple[str, str], options: Mapping[str, Any]
) -> None:
    warn_of_unused(options, option("load"), CorpusSettings, ScaleSettings)
    if name not in (None, trained.name):
        raise IsoglossError(f"{trained.place} holds a {trained.name} aligner, not {name}")
    if trained.langs != langs:
        order = ",".join(trained.langs)
        raise IsoglossError(f"{trained.place} aligns {order}, in that order, not {','.join(langs)}")
    if options.get("word_characters"):
        log.warning(
            f"{option('load')} does not use {option('word_characters')}: text is read as it was "
            "in training"
        )
