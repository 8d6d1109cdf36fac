"""Whether a term's translations are rivals: different words, each of them in established use."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from isogloss.text.word_forms import are_variants

_LEAST_USES = 2
_LEAST_SHARE = 0.12
"""Of the term's uses."""

Item = TypeVar("Item")


class Usage(NamedTuple):
    """How a translation is used, and its content words."""

    uses: int
    share: float
    keys: Sequence[str]
    stems: Sequence[str]

    @property
    def is_established(self) -> bool:
        return self.uses >= _LEAST_USES and self.share >= _LEAST_SHARE

    def is_variant_of(self, other: "Usage") -> bool:
        pairs = (self.keys, other.keys), (self.stems, other.stems)
        return any(are_variants(" ".join(ours), " ".join(theirs)) for ours, theirs in pairs)


def find_rivals(ranked: Iterable[Item], usage_of: Callable[[Item], Usage]) -> list[Item]:
    """Find the rivals of the first translation.

    A rival differs from each earlier one by more than an ending, spacing or an added word.
    """
    distinct: list[tuple[Item, Usage]] = []
    for translation in ranked:
        usage = usage_of(translation)
        if not distinct or (
            usage.is_established and not any(usage.is_variant_of(other) for _, other in distinct)
        ):
            distinct.append((translation, usage))
    return [translation for translation, _ in distinct[1:]]
