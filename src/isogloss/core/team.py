"""Tables that change step by step, with their rows dealt out among the members of a team.

Of n members, the one of rank k owns the rows k, k + n, k + 2n and so on. Each is made as
`kind(peers, its_rows_of_each_table, number_of_all_rows, *shared)`. On one machine n is 1.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from isogloss.core.arrays import Array

if TYPE_CHECKING:
    from isogloss.core.executor import ThreadExecutor


class TeamMember(Protocol):
    """Steps have rising numbers. One begins only when all members have ended the one before."""

    def step(self, number: int, items: Sequence[Any]) -> Any:
        """Work on this member's share of a step's items, which may be none."""
        ...

    def tables_before(self, number: int) -> Sequence[Array]:
        """Return this member's rows, as the steps before this one have left them."""
        ...


class Peers(Protocol):
    """What a member knows of its team."""

    rank: int
    size: int
    threads: "ThreadExecutor"

    def call_each(self, method: str, arguments: Sequence[Sequence[Any]]) -> list[Any]:
        """Call a quick method of every member, this one too, with the arguments for its rank."""
        ...


class Team(Protocol):
    def step(self, items: Sequence[Any]) -> list[Any]:
        """Share out the items, and return each member's result. A step may be repeated."""
        ...

    def collect(self) -> None:
        """Bring the tables that the team was given up to date."""
        ...


class TeamOfOne:
    """A member that works on the tables in place. This is also its Peers."""

    rank = 0
    size = 1

    def __init__(
        self,
        threads: "ThreadExecutor",
        kind: Callable[..., TeamMember],
        tables: Sequence[Array],
        shared: Sequence[Any],
    ) -> None:
        self.threads, self._steps_done = threads, 0
        self._member = kind(self, tables, len(tables[0]), *shared)

    def call_each(self, method: str, arguments: Sequence[Sequence[Any]]) -> list[Any]:
        return [getattr(self._member, method)(*arguments[0])]

    def step(self, items: Sequence[Any]) -> list[Any]:
        self._steps_done += 1
        return [self._member.step(self._steps_done - 1, items)]

    def collect(self) -> None:
        self._member.tables_before(self._steps_done)

    def close(self) -> None:
        # The two refer to each other, which would keep the member's memory in use.
        del self._member
