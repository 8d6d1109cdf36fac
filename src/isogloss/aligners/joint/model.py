"""The `joint` aligner: its training, its links, and what it stores."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from isogloss.aligners.iterations import run_iterations
from isogloss.aligners.joint.groups import (
    ENCODER_CHANNELS,
    HMM_CHANNELS,
    CellInputs,
    feature_count,
    group_links,
)
from isogloss.aligners.joint.hmms import JUMPS_SHAPE, Counts, JointHmms, decode
from isogloss.aligners.joint.morphology import WORD, Morphology
from isogloss.aligners.joint.network import FORMAT_2_VERSION, GroupNetworks, packaged_networks
from isogloss.aligners.joint.priors import encoder_priors
from isogloss.aligners.joint.word_features import WordFeatures, measure_attachments, sample_shards
from isogloss.aligners.links import Links
from isogloss.aligners.settings import GROUPS, POSSIBLE, AlignerSettings
from isogloss.aligners.shards import Shards
from isogloss.aligners.symmetrise import symmetrise
from isogloss.aligners.table_limit import TableLimit
from isogloss.aligners.translation_table import TranslationTable
from isogloss.aligners.word_pairs import pairs_of
from isogloss.core.arrays import Array, Floats, Ints, arrays_under
from isogloss.core.summation import Summation
from isogloss.corpus.encoded import Bitext
from isogloss.corpus.vocabulary import Vocabularies
from isogloss.run import Run

DIAGONAL_PASSES = 2
MARKOV_PASSES = 3
STRIDES = 8, 8, 8, 8, 4
"""On a large corpus the first passes see one shard in so many, and only WHOLE_PASSES see all."""
WHOLE_PASSES = 2
SAMPLE_SIZES = 3, 64
"""About the fewest and the most shards in a sample."""

# With its stems a pair takes up to 64 bytes, and pairs may have half the memory.
_MEMORY_PER_PAIR = 128
_NETWORK_PREFIX = "network."


@dataclass(frozen=True)
class Joint:
    hmms: JointHmms
    attachments: Sequence[Floats]
    """By language and word; see `measure_attachments`."""
    networks: GroupNetworks
    features: Sequence[Floats] | None = None
    """By language and word, if the words are not those of training."""

    @functools.cached_property
    def table(self) -> TranslationTable:
        links = self.hmms.counts.links
        table = TranslationTable.filled(pairs_of(links), 0)
        table.pairs[:-1] = links.data[:, None]
        table.estimate()
        return table

    def arrays(self) -> dict[str, Array]:
        return {
            "links": self.hmms.counts.links.data,
            "jumps": self.hmms.counts.jumps,
            "first_attachment": self.attachments[0],
            "second_attachment": self.attachments[1],
            "transliterates": np.array([self.hmms.morphology.transliterates], np.uint8),
            **_network_arrays(self.networks),
        }

    def for_words(self, keys: Sequence[Sequence[str]]) -> Self:
        """Give the aligner of a text whose tokens are places in each side's `keys`."""
        hmms = self.hmms.for_words(keys)
        return replace(self, hmms=hmms, features=self._features_of(keys, hmms.morphology))

    @functools.cached_property
    def _word_features(self) -> list[WordFeatures]:
        links, vocabularies = self.hmms.counts.links, self.hmms.morphology.vocabularies
        totals = links.sum(axis=1), links.sum(axis=0)
        return list(map(WordFeatures, vocabularies, totals, self.attachments))

    @functools.cached_property
    def _features_of_training(self) -> list[Floats]:
        morphology = self.hmms.morphology
        return self._features_of([words.keys for words in morphology.vocabularies], morphology)

    def _features_of(self, keys: Sequence[Sequence[str]], morphology: Morphology) -> list[Floats]:
        numbers = (groups[:, WORD] for groups in morphology.groups)
        return list(map(WordFeatures.of, self._word_features, keys, numbers))

    def cell_inputs(self, shard: Bitext, cosines: Floats | None = None) -> CellInputs:
        """Gather what the network sees. An encoder's `cosines` are the HMMs' priors as well."""
        odds, encoder_channels = (None, ()) if cosines is None else encoder_priors(shard, cosines)
        expected = self.hmms.expect(shard, markov=True, priors=odds)
        forward, reverse = expected.posteriors
        first, second = self.features or self._features_of_training
        return CellInputs(
            shard.first.starts,
            shard.second.starts,
            expected.cell_starts,
            (forward.cells, reverse.cells, *expected.ratios, *encoder_channels),
            first[shard.first.tokens],
            second[shard.second.tokens],
        )

    def link(self, shard: Bitext, direction: str, cosines: Floats | None = None) -> Links:
        inputs, thresholds = self.cell_inputs(shard, cosines), self.networks.thresholds
        if direction in (GROUPS, POSSIBLE):
            least = thresholds.likely if direction == GROUPS else thresholds.possible
            return group_links(inputs, self.networks, least)
        return symmetrise(*decode(shard, inputs.cell_starts, inputs.channels), direction)

    def align(self, shard: Bitext) -> tuple[Links, Links]:
        expected = self.hmms.expect(shard, markov=True)
        forward, reverse = expected.posteriors
        return decode(shard, expected.cell_starts, (forward.cells, reverse.cells))


def train(
    shards: Shards,
    vocabularies: Vocabularies,
    settings: AlignerSettings,
    run: Run,
    earlier: sparse.csr_array | None = None,
    used: Sequence[Ints] | None = None,
) -> Joint:
    """Train the HMMs. `earlier` holds the links that other text has given these words.

    If the text has only a few of the words, time is saved by naming them in `used`.
    """
    morphology, sizes = Morphology(vocabularies, used), (len(vocabularies[0]), len(vocabularies[1]))
    no_links = sparse.csr_array(sizes, dtype=np.float32)
    start = Counts(no_links if earlier is None else earlier, np.zeros(JUMPS_SHAPE))
    constants = _Constants(morphology, TableLimit(vocabularies, run, _MEMORY_PER_PAIR), earlier)
    samples = samples_by_pass(len(shards))
    counts = run_iterations(
        "Aligning", _Pass, len(samples), lambda: start, shards, run, constants, samples
    )
    attachments = run.executor.apply(measure_attachments, sample_shards(shards), vocabularies)
    return Joint(JointHmms(counts, morphology), attachments, packaged_networks())


def samples_by_pass(shards: int) -> list[list[int]]:
    """Choose each pass's shards.

    Samples teach the jumps and the common words, but a rare word needs two passes over its pairs.
    """
    whole, (fewest, most) = list(range(shards)), SAMPLE_SIZES
    # With fewer shards, the samples would save little.
    if shards < 4 * fewest:
        return [whole] * (DIAGONAL_PASSES + MARKOV_PASSES)
    strides = np.clip(STRIDES, shards // most, shards // fewest).tolist()
    # Each sample starts at another shard. All hold the last, where a user's dictionary stands.
    samples = [
        [*whole[number % stride : -1 : stride], whole[-1]]
        for number, stride in enumerate(strides, 1)
    ]
    return samples + [whole] * WHOLE_PASSES


class _Constants(NamedTuple):
    morphology: Morphology
    limit: TableLimit
    earlier: sparse.csr_array | None


class _Pass(Summation[Counts]):
    def __init__(self, shards: Shards, counts: Counts, number: int, constants: _Constants) -> None:
        morphology, self._limit, self._earlier = constants
        self._shards = shards
        # Merging needs no model, and this one takes long to make.
        if len(shards):
            self._hmms = JointHmms(counts, morphology)
        self._markov = number >= DIAGONAL_PASSES

    def term(self, number: int) -> Counts:
        return self._hmms.count(self._shards[number], markov=self._markov)

    def merged(self, first: Counts, second: Counts) -> Counts:
        return Counts(self._limit.enforce(first.links + second.links), first.jumps + second.jumps)

    def result(self, total: Counts) -> Counts:
        links = self._limit.enforce(total.links)
        return Counts(links if self._earlier is None else links + self._earlier, total.jumps)


def _network_arrays(networks: GroupNetworks) -> dict[str, Array]:
    return {_NETWORK_PREFIX + name: array for name, array in networks.arrays.items()}


def migrate(arrays: dict[str, Array], *, transliterates: bool) -> dict[str, Array]:
    """Bring the arrays of formats 1 and 2 up to date. Format 1 has no attachments."""
    no_attachments = np.zeros(0, np.float32)
    return {
        "links": arrays["links"],
        "jumps": arrays["jumps"],
        "first_attachment": arrays.get("first_leaning", no_attachments),
        "second_attachment": arrays.get("second_leaning", no_attachments),
        "transliterates": np.array([transliterates], np.uint8),
        **_network_arrays(packaged_networks(FORMAT_2_VERSION)),
    }


def restore(table: TranslationTable, arrays: dict[str, Array], vocabularies: Vocabularies) -> Joint:
    """Make the aligner from what it stored. It links only by way of `for_words`."""
    links, jumps = arrays["links"].astype(np.float32), arrays["jumps"]
    if jumps.shape != JUMPS_SHAPE or (links < 0).any() or (jumps < 0).any():
        raise ValueError("its counts are negative or of the wrong shape")
    starts, seconds, second_words = table.words
    shape = len(starts) - 1, second_words
    counts = Counts(sparse.csr_array((links, seconds, starts), shape=shape), jumps)
    no_words = [np.zeros(0, int)] * 2
    transliterates = bool(arrays["transliterates"].any())
    morphology = Morphology(vocabularies, no_words, transliterates=transliterates)
    attachments = [
        arrays["first_attachment"].ravel()[: shape[0]],
        arrays["second_attachment"].ravel()[: shape[1]],
    ]
    networks = GroupNetworks(arrays_under(_NETWORK_PREFIX, arrays))
    for channels in (HMM_CHANNELS, HMM_CHANNELS + ENCODER_CHANNELS):
        networks.check_shapes(channels, feature_count(channels))
    return Joint(JointHmms(counts, morphology), attachments, networks)
