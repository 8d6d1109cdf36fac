"""The settings of the skip-gram methods, and those that every method shares."""

from dataclasses import dataclass

from isogloss.aligners.catalogue import ALIGNERS, DEFAULT_ALIGNER
from isogloss.aligners.settings import DIRECTIONS, LinkFileSettings
from isogloss.core.settings import Settings, setting


@dataclass(frozen=True, kw_only=True)
class MethodSettings(Settings):
    dim: int = setting(300, "Length of each vector.", minimum=1, maximum=10_000)
    min_count: int = setting(5, "Leave out words seen fewer times.", minimum=1)
    seed: int = setting(1, "Seed of all random choices.", minimum=0)


@dataclass(frozen=True, kw_only=True)
class LinkSettings(LinkFileSettings):
    """A method whose settings include these is given word links."""

    aligner: str = setting(DEFAULT_ALIGNER, "Aligner that links the words.", choices=ALIGNERS)
    direction: str = setting("intersect", "Which of its links to keep.", choices=DIRECTIONS)
    links: str | None = setting(None, "Take the links from this file; needs --pretokenized.")


@dataclass(frozen=True, kw_only=True)
class SkipGramSettings(MethodSettings):
    window: int = setting(10, "Context words on each side.", minimum=1, maximum=1000)
    negative: int = setting(15, "Negative samples for each context word.", minimum=1)
    epochs: int = setting(5, "Passes over the corpus.", minimum=1)
    sample: float = setting(
        1e-3, "Thin out words more frequent than this; 0 keeps all.", minimum=0, maximum=1
    )
    rate: float = setting(0.025, "Learning rate at the start.", minimum=1e-9)
    deterministic: bool = setting(False, "Give the same vectors at any number of threads.")


@dataclass(frozen=True, kw_only=True)
class LinkedSkipGramSettings(LinkSettings, SkipGramSettings):
    pass


@dataclass(frozen=True, kw_only=True)
class BilbowaSettings(SkipGramSettings):
    cross_weight: float = setting(1.0, "Weight of the cross-language loss.", minimum=0)
