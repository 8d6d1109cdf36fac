"""A Summation among the workers: each adds up a stretch of the shards, and they merge in a tree."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from isogloss.cluster.member import Member
from isogloss.cluster.node import Kept
from isogloss.core.summation import Summation


class Stretches(NamedTuple):
    workers: list[str]
    stops: list[int]

    @classmethod
    def of(cls, count: int, threads: Mapping[str, int]) -> "Stretches":
        shares = list(accumulate(threads.values()))
        return cls(list(threads), [count * share // shares[-1] for share in shares])

    def worker_of(self, shard: int) -> str:
        return self.workers[bisect(self.stops, shard)]


class Job(NamedTuple):
    key: int
    kind: type[Summation[Any]]
    arguments: Sequence[Any]
    stretches: Stretches

    def summation(self, member: Member) -> Summation[Any]:
        return member.derived(self.key, "", lambda: self.kind(*map(member.opened, self.arguments)))


def store_sum(member: Member, job: Job, result: Kept) -> None:
    total = _total(member, job, 0, job.stretches.stops[-1])
    member.store(result, job.summation(member).result(total))


def _total(member: Member, job: Job, start: int, stop: int) -> Any:
    """Asked of the worker that has the first of these shards, which asks others for the rest."""
    stops = job.stretches.stops
    first, last = bisect(stops, start), bisect(stops, stop - 1)
    if first == last:
        summation = job.summation(member)
        with member.whole_machine:
            terms = member.threads.map(summation.term, range(start, stop))
            return summation.total(terms, stop - start)
    middle = stops[(first + last) // 2] if job.kind.is_exact else (start + stop) // 2
    second_half = member.ask(job.stretches.worker_of(middle), _total, job, middle, stop)
    first_half = _total(member, job, start, middle)
    return job.summation(member).merged(first_half, member.hear(second_half))
