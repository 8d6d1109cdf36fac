"""A made-up language pair whose true dictionary is known, and small hand-built structures."""

import json

import numpy as np
from safetensors.numpy import load_file

from isogloss.core.arrays import starts_of
from isogloss.corpus.encoded import Sentences
from isogloss.corpus.vocabulary import Vocabulary
from isogloss.methods.skipgram.noise import Masses, Noise, text_masses
from isogloss.methods.skipgram.sampling import Sample, SampledPairs
from isogloss.store.parts import Arrays, write_part
from isogloss.text.pipeline import TextPipeline
from isogloss.vectors.embedding import Embedding

WORDS = 60
SCATTERED = (0, 1, 4, 9, 15, 22)
"""No two of these offsets are equally far apart, so no two words keep the same company."""


def toy_pairs(count=1500, seed=0, marks="ed", offsets=range(12)):
    """`e7` translates as `d7`. A sentence's words lie at some of `offsets` from a random word."""
    random = np.random.default_rng(seed)
    pairs = []
    for _ in range(count):
        words = (random.integers(WORDS) + random.choice(offsets, random.integers(2, 7))) % WORDS
        pairs.append(tuple(" ".join(f"{mark}{word}" for word in words) for mark in marks))
    return pairs


def in_any_order(pairs):
    random = np.random.default_rng(0)
    return [(first, " ".join(random.permutation(second.split()))) for first, second in pairs]


def accuracy(space, source="en", target="de", marks="ed"):
    best = [
        space.translate(f"{marks[0]}{n}", source=source, target=target, rank="cosine")[0]
        for n in range(WORDS)
    ]
    return np.mean([found.word == f"{marks[1]}{n}" for n, found in enumerate(best)])


def sentences(*token_lists):
    tokens = np.array([token for tokens in token_lists for token in tokens], np.int64)
    return Sentences(tokens, starts_of([len(tokens) for tokens in token_lists]))


def sampled(first, second, links=None, dropped=(), seed=0):
    """Pairs of table rows, in which every occurrence of the `dropped` rows was subsampled."""

    def sample(lang, side):
        original = sentences(*side)
        kept = sentences(*([row for row in rows if row not in dropped] for rows in side))
        return Sample(lang, kept, original, ~np.isin(original.tokens, dropped))

    return SampledPairs(
        sample("en", first), sample("zh", second), links, np.random.default_rng(seed)
    )


def noise_of(texts, sampler, window, shared, draw_tokens=1):
    """As if `texts` were the whole corpus."""
    masses = Masses(sampler.row_count)
    masses.add(text_masses(texts, window, sampler.row_count))
    return Noise(sampler, masses, shared, draw_tokens, pooled=False)


def vocabulary(lang, words, counts=None):
    pipeline = TextPipeline.for_language(lang)
    counts = np.arange(len(words), 0, -1) if counts is None else np.array(counts)
    return Vocabulary(pipeline, list(map(pipeline.fold, words)), list(words), counts)


def embedding(lang, vectors_by_word):
    return Embedding(
        vocabulary(lang, list(vectors_by_word)), np.array(list(vectors_by_word.values()))
    )


def as_tsv(pairs):
    return "".join(f"{first}\t{second}\n" for first, second in pairs)


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


HOSTILE = "<script>alert(1)</script>"


def toy_text():
    pairs = toy_pairs(offsets=SCATTERED)
    return [(f"{a} {HOSTILE}", f"{b} 電腦") if "e7" in a.split() else (a, b) for a, b in pairs]


def rewrite_part(folder, name, change):
    """Changes a part's arrays under a name that fits them, as a faulty writer would."""
    manifest = json.loads((folder / "isogloss.json").read_bytes())
    arrays = Arrays(change(load_file(folder / manifest["parts"][name])))
    manifest["parts"][name] = write_part(folder / "isogloss.json", name, arrays)
    (folder / "isogloss.json").write_text(json.dumps(manifest))
