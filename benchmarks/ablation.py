"""What each of tandem's steps adds, on the French corpus that it was tuned on."""

import dataclasses
from collections.abc import Iterator
from functools import partial
from unittest import mock

import numpy as np

from benchmarks.corpora import corpus
from benchmarks.harness import DATA
from benchmarks.stages import linked_corpus
from benchmarks.word_translation import vector_scores
from isogloss import Space
from isogloss.core.arrays import unit_rows
from isogloss.formats.files import InputFile
from isogloss.methods import bicin, tandem
from isogloss.methods.inputs import LinkedCorpus
from isogloss.methods.settings import SkipGramSettings, TandemSettings
from isogloss.methods.skipgram.trainer import Trainer
from isogloss.run import Run
from isogloss.vectors.embedding import Embedding

QUERY_WORDS = 10
PASSAGE_SENTENCES = 5
HEADINGS = "MRR en-fr    MRR fr-en    relatedness  NTREX"


def ntrex_retrieval(space: Space) -> float:
    """Seek French passages by each English sentence's first words, and return the MRR."""
    english, french = (
        list(InputFile(DATA / f"retrieval/ntrex/newstest2019-{name}").lines())
        for name in ("src.eng.txt", "ref.fra.txt.xz")
    )
    queries = [" ".join(sentence.split()[:QUERY_WORDS]) for sentence in english]
    starts = range(0, len(french), PASSAGE_SENTENCES)
    passages = [" ".join(french[start : start + PASSAGE_SENTENCES]) for start in starts]
    scores = unit_rows(space["en"].encode(queries)) @ unit_rows(space["fr"].encode(passages)).T
    numbers = np.arange(len(queries))
    right = scores[numbers, numbers // PASSAGE_SENTENCES]
    return float(np.mean(1 / (scores >= right[:, None]).sum(axis=1)))


def stages(data: LinkedCorpus, run: Run) -> Iterator[tuple[str, Space]]:
    """Yield the model after each step. A step keeps all those before it."""
    yield "bicin", bicin.learn(data, SkipGramSettings(), run)
    adapted = TandemSettings.adapted(data.corpus.token_count)
    settings = dataclasses.replace(TandemSettings(**adapted), min_count=5)
    with mock.patch.object(tandem, "LINK_WEIGHT", 0):
        trainer = Trainer(data, settings, tandem.contexts)
        trainer.train(run)
    yield "tandem's settings", trainer.space()

    sides, words = tandem.summed_vectors(trainer), trainer.vocabularies
    alike = {lang: tandem.find_look_alikes(words[lang]) for lang in words}
    masses = {lang: tandem.masses_in_sums(words[lang]) for lang in words}
    pull_to_look_alikes = partial(tandem.pull_to_look_alikes, sides, words, alike)
    steps = {
        "input plus output vectors": lambda: None,
        "whitening": lambda: tandem.whiten(sides),
        "pull toward words spelt alike": partial(
            pull_to_look_alikes, tandem.FIRST_LOOK_ALIKE_WEIGHT
        ),
        "pull toward translations": lambda: tandem.pull(sides, words, data.evidence),
        "whitening again": lambda: tandem.whiten(sides, masses),
        "words spelt alike again": partial(pull_to_look_alikes, tandem.SECOND_LOOK_ALIKE_WEIGHT),
        "lengths and the common direction": lambda: tandem.prepare_for_sums(sides, words),
    }
    for name, step in steps.items():
        step()
        yield name, Space(Embedding(words[lang], sides[lang]) for lang in sides)
    yield "links weighted as contexts", tandem.learn(data, settings, run)


def row_of_scores(space: Space) -> str:
    scores = vector_scores(space, "fr")
    figures = [scores[key] for key in ("mrr_forward", "mrr_backward", "relatedness")]
    return "".join(f"{figure:<13.3f}" for figure in [*figures, ntrex_retrieval(space)]).rstrip()


def main() -> None:
    print(f"  {'':34}{HEADINGS}")
    with linked_corpus(corpus("fr"), "fr", TandemSettings(min_count=5)) as (data, run):
        for name, space in stages(data, run):
            print(f"  {name:34}{row_of_scores(space)}", flush=True)
