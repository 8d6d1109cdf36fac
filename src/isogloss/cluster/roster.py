"""Who takes part in a run, and who holds what.

All that a run stores lies on shelves. Each worker brings a shelf to write to, and each shelf is
held by two workers, so that either may die.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from isogloss.core.errors import IsoglossError
from isogloss.core.messages import option

COPIES = 2


class Roster(NamedTuple):
    version: int
    threads: Mapping[str, int]
    """By the address of each living worker."""
    own_shelves: Mapping[str, int]
    shelves: tuple[tuple[str, ...], ...]
    """The holders of each."""

    @classmethod
    def empty(cls) -> "Roster":
        return cls(0, {}, {}, ())

    def seats(self) -> list[str]:
        """Each worker once for each of its threads, with neighbours on different workers."""
        turns = range(max(self.threads.values()))
        return [own for turn in turns for own, count in self.threads.items() if turn < count]

    def holders(self, shelf: int) -> tuple[str, ...]:
        if not self.shelves[shelf]:
            raise IsoglossError(
                "every worker that held some of this run's data has died; start the run again, "
                f"with {option('resume', True)} if it has an output folder"
            )
        return self.shelves[shelf]

    def of_survivors(self, threads: Mapping[str, int]) -> "Roster":
        """With these workers, of whom any new one has a shelf, but nothing has been copied."""
        shelves = [tuple(own for own in holders if own in threads) for holders in self.shelves]
        own_shelves = {own: self.own_shelves.get(own, -1) for own in sorted(threads)}
        for worker in threads.keys() - self.own_shelves.keys():
            own_shelves[worker] = len(shelves)
            shelves.append((worker,))
        return Roster(self.version + 1, dict(sorted(threads.items())), own_shelves, tuple(shelves))

    def with_copies(self) -> "Roster":
        """A second holder is on another machine if possible, and has few shelves."""
        load, shelves = Counter(own for holders in self.shelves for own in holders), []
        for holders in self.shelves:
            others = [own for own in self.threads if own not in holders]
            if others and 0 < len(holders) < COPIES:
                host = _host(holders[0])
                partner = min(others, key=lambda own: (_host(own) == host, load[own]))
                holders, load[partner] = (*holders, partner), load[partner] + 1
            shelves.append(holders)
        return self._replace(version=self.version + 1, shelves=tuple(shelves))


def _host(address: str) -> str:
    return address.rpartition(":")[0]
