"""The settings of the skip-gram methods, and those that every method shares."""

from typing import Any, ClassVar

from isogloss.aligners.catalogue import ALIGNERS, DEFAULT_ALIGNER
from isogloss.aligners.settings import DIRECTIONS
from isogloss.core.messages import option
from isogloss.core.settings import FileOrData, Settings, setting

MOST_PARTS = 1024


class MethodSettings(Settings):
    dim: int = setting(300, "Length of each vector.", minimum=1, maximum=10_000)
    min_count: int = setting(5, "Leave out words seen fewer times.", minimum=1)
    seed: int = setting(1, "Seed of all random choices.", minimum=0)

    tables_held: ClassVar[int] = 3
    """At its peak the method holds this many matrices of words by dimensions."""
    bytes_per_token: ClassVar[int] = 0

    @staticmethod
    def adapted(tokens: int) -> dict[str, Any]:
        """The defaults that depend on the corpus's size."""
        return {}


class LinkSettings(Settings):
    """A method whose settings include these is given word links."""

    aligner: str = setting(DEFAULT_ALIGNER, "Aligner that links the words.", choices=ALIGNERS)
    direction: str = setting(
        "intersect", "Which of the aligner's links to keep.", choices=DIRECTIONS
    )
    links: FileOrData | None = setting(
        None, f"Take the links from this file; needs {option('pretokenized', True)}."
    )
    links_base: int | None = setting(
        None, "Whether the links file counts tokens from 0 or from 1.", minimum=0, maximum=1
    )
    examples: bool = setting(True, "Keep example sentences of the corpus in the model.")
    sentences: bool | None = setting(
        None, "Train vectors for whole sentences as well; by default, only tandem does."
    )


class SkipGramSettings(MethodSettings):
    window: int = setting(10, "Context words on each side.", minimum=1, maximum=1000)
    negative: int = setting(15, "Negative samples for each context word.", minimum=1)
    shared_negatives: int = setting(
        80,
        "Different negatives that a sentence's words share; more is slower and less noisy.",
        minimum=1,
        maximum=1024,
    )
    epochs: int = setting(5, "Passes over the corpus.", minimum=1)
    sample: float = setting(
        1e-3, "Thin out words more frequent than this; 0 keeps all.", minimum=0, maximum=1
    )
    rate: float = setting(0.025, "Learning rate at the start.", minimum=1e-9)
    deterministic: bool = setting(False, "Give the same vectors at any number of threads.")
    parts: int | None = setting(
        None,
        f"Shards that train at once with {option('deterministic', ...)} or {option('cluster')}; "
        "by default it follows the corpus's size.",
        minimum=1,
        maximum=MOST_PARTS,
    )
    dictionary: FileOrData | None = setting(None, "File of word pairs to learn from as well.")

    most_tokens_for_a_draw: ClassVar[int] = 32
    """Only short texts share a draw of negatives, since longer sharing costs bicin .01 of MRR."""


class LinkedSkipGramSettings(LinkSettings, SkipGramSettings):
    """Skip-gram that is given word links."""


class TandemSettings(LinkedSkipGramSettings):
    direction: str = "union"
    min_count: int = setting(
        2, "Leave out words seen fewer times; tandem raises it for millions of words.", minimum=1
    )
    epochs: int = setting(
        20, "Passes over the corpus; tandem makes fewer as the corpus grows.", minimum=1
    )
    sample: float = setting(
        1e-3,
        "Thin out words more frequent than this; 0 keeps all. tandem lowers it for large corpora.",
        minimum=0,
        maximum=1,
    )
    window: int = 8
    shared_negatives: int = 24
    rate: float = 0.1
    sentences: bool | None = True

    # Its translations come mostly from the links, and lose nothing by longer sharing.
    most_tokens_for_a_draw: ClassVar[int] = 224

    @staticmethod
    def adapted(tokens: int) -> dict[str, Any]:
        """Small corpora need more passes and have no word to spare; huge ones are full of typos."""
        size = tokens / 5e6
        return {
            "epochs": min(max(round(4 * size**-0.35), 1), 20),
            "sample": min(max(round(5e-5 / size, 4), 1e-4), 1e-3),
            "min_count": min(max(round(3 * size**0.3), 2), 20),
        }


class BilbowaSettings(SkipGramSettings):
    cross_weight: float = setting(16.0, "Weight of the cross-language loss.", minimum=0)
