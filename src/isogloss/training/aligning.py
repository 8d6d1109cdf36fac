"""From parallel text to its word links, by an aligner that is trained on it or was saved."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from isogloss.aligners.encoder import Encoder
from isogloss.aligners.joint.model import Joint
from isogloss.aligners.link_model import LinkModel, link_shards, link_with_encoder
from isogloss.aligners.links import Links
from isogloss.aligners.shards import Shards
from isogloss.aligners.stored import TrainedAligner
from isogloss.aligners.translation_table import TranslationTable
from isogloss.core.catalogue import Entry
from isogloss.core.messages import log, option
from isogloss.core.settings import FileOrData, StrPath, TrainingRunSettings
from isogloss.corpus.encoded import Bitext, Corpus
from isogloss.corpus.encoding import encode, require_pairs
from isogloss.corpus.pairs import ParallelSource
from isogloss.corpus.settings import CorpusSettings
from isogloss.corpus.vocabulary import Vocabularies
from isogloss.run import Run
from isogloss.store.checkpoint import Checkpoint
from isogloss.text.offsets import serialised
from isogloss.training.extra_text import with_extra_text


class AlignedCorpus(NamedTuple):
    corpus: Corpus
    links: Links
    table: TranslationTable
    vocabularies: Vocabularies
    """Those by which the table is numbered."""


class Aligning(NamedTuple):
    """What a call asks of an aligner."""

    sources: list[ParallelSource]
    options: Mapping[str, Any]
    encoder: Encoder | None
    dictionary: FileOrData | None = None
    direction: str | None = None

    def train(self, entry: Entry, run: Run) -> TrainedAligner:
        return self._train(entry, self._encode(run), run)[0]

    def train_and_link(self, entry: Entry, folder: StrPath | None, run: Run) -> AlignedCorpus:
        """Train an aligner and link its text. It is saved in `folder`, as are its checkpoints."""
        corpus = self._encode(run, keep=serialised)
        if folder is not None:
            run = replace(run, checkpoint=self._checkpoint(Path(folder), entry, corpus, run))
        aligner, model = self._train(entry, corpus, run)
        if folder is not None:
            aligner.save(folder)
        (bitext,) = corpus.bitexts
        if self.dictionary is not None:
            # Its entries follow the corpus, and need no links.
            bitext = bitext.part(slice(0, corpus.places[0].starts[len(self.sources)]))
        aligned = self._link(aligner, corpus, model, bitext, run)
        if run.checkpoint:
            run.checkpoint.discard()
        return aligned

    def link(self, aligner: TrainedAligner, run: Run) -> AlignedCorpus:
        """Link the text with a trained aligner, which reads it as it read its training text."""
        pipelines = {words.pipeline.lang: words.pipeline for words in aligner.vocabularies}
        corpus = encode(
            self.sources, CorpusSettings.pick(self.options), run, pipelines, keep=serialised
        )
        return self._link(aligner, corpus, *aligner.prepare_for(corpus, run), run)

    def _encode(self, run: Run, **keeping: Any) -> Corpus:
        reading = CorpusSettings.pick(self.options)
        sources = with_extra_text(self.sources, None, self.dictionary, None, reading.encoding)
        corpus = encode(sources, reading, run, **keeping)
        require_pairs(corpus, sources)
        return corpus

    def _train(self, entry: Entry, corpus: Corpus, run: Run) -> tuple[TrainedAligner, LinkModel]:
        encoder_name = self.encoder.name if self.encoder else None
        settings = entry.settings.pick(self.options)
        return TrainedAligner.train(entry, corpus, settings, encoder_name, run)

    def _checkpoint(self, folder: Path, entry: Entry, corpus: Corpus, run: Run) -> Checkpoint:
        running = TrainingRunSettings.pick(self.options)
        checkpoint = Checkpoint(
            folder, resume=running.resume, least_seconds=run.executor.seconds_between_saves
        )
        text = f"{corpus.token_count:,} tokens with the fingerprint {corpus.fingerprint:.12}"
        checkpoint.begin(
            {option("aligner"): entry.name, "the corpus": text, option("memory"): running.memory}
        )
        return checkpoint

    def _link(
        self,
        aligner: TrainedAligner,
        corpus: Corpus,
        model: LinkModel,
        bitext: Bitext,
        run: Run,
    ) -> AlignedCorpus:
        direction = self.direction or aligner.default_direction
        corpus = run.executor.fetch(replace(corpus, bitexts=[]))
        if self.encoder and isinstance(model, Joint):
            bitext = run.executor.fetch(bitext)
            links = link_with_encoder(model, self.encoder, bitext, corpus, direction, run)
        else:
            (links,) = link_shards(model, Shards(bitext), [direction], run)
            links = run.executor.fetch(links)
        log.info("found %s links (%s, %s)", f"{len(links.first):,}", aligner.name, direction)
        return AlignedCorpus(corpus, links, aligner.table, aligner.vocabularies)
