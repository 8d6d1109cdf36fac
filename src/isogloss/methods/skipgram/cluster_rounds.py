"""Rounds on a cluster. Each row has an owner, and rows and changes go from worker to worker.

A round has two steps. First each worker trains its parts, on a replica of the rows that they use
(as in Gill et al. 2019). Then each owner collects the changes to its rows and merges them. The new
values wait until a later step names their round, so a round that fails has changed nothing.
"""

import itertools
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from isogloss.cluster.coordinator import Coordinator
from isogloss.cluster.member import Member, get_value
from isogloss.cluster.node import Kept, WorkerLostError
from isogloss.core.arrays import Floats
from isogloss.methods.skipgram.bands import Band, Layout, Patch, Replica, rows_of
from isogloss.methods.skipgram.changes import Changes, Selection, Sums, merge
from isogloss.methods.skipgram.rounds import Workshop
from isogloss.methods.skipgram.schedule import ShardPass
from isogloss.methods.skipgram.shard_passes import Learner
from isogloss.methods.skipgram.update import Tables


class _Bench:
    """All that a worker needs for its rounds."""

    def __init__(self, member: Member, learner: Learner, shape: tuple[int, ...]) -> None:
        self.workshop = Workshop(learner, shape, member.threads)
        self.replica = Replica(member, shape)
        self.collected = [Changes(*shape) for _ in Tables._fields]
        self.round_number = 0


class Round(NamedTuple):
    number: int
    layout: Layout
    learner: Kept
    passes: dict[str, list[ShardPass]]
    """By worker."""

    def bench(self, member: Member) -> _Bench:
        """Refused to an attempt that has been given up, which could spoil the next."""
        learner = member.opened(self.learner)
        bench = member.derived(
            self.learner.key, "bench", lambda: _Bench(member, learner, self.layout.shape)
        )
        if bench.round_number > self.number:
            raise WorkerLostError
        bench.round_number = self.number
        return bench


class ClusterRounds:
    def __init__(self, tables: Tables, learner: Kept, node: Coordinator) -> None:
        self._tables, self._learner = tables, learner
        self._node, self._attempts = node, itertools.count(1)
        self._layout = self._node.surely(self._sent)

    def train(self, passes: Sequence[ShardPass]) -> Floats:
        """One round; returns its tally."""

        def attempt() -> Floats:
            self._follow_roster()
            seats, number = self._node.roster.seats(), next(self._attempts)
            shares: dict[str, list[ShardPass]] = {}
            for shard_pass in passes:
                shares.setdefault(seats[shard_pass.part % len(seats)], []).append(shard_pass)
            this_round = Round(number, self._layout, self._learner, shares)
            tally = self._node.call(next(iter(shares)), _lead, this_round)
            self._layout = self._layout._replace(last_round=number)
            return tally

        return self._node.surely(attempt)

    def collect(self) -> None:
        """Bring this machine's tables up to date."""
        bands, (row_count, _), last_round = self._layout
        for number, band in enumerate(bands):
            rows = np.arange(len(range(number, row_count, len(bands))))
            found = self._node.from_shelf(band.shelf, rows_of, band, last_round, [rows, rows])
            for table, values in zip(self._tables, found, strict=True):
                table[number :: len(bands)] = values.matrix

    def _sent(self) -> Layout:
        workers = list(self._node.roster.threads)
        bands = list(map(self._node.new_stand_in, workers))
        for number, (worker, band) in enumerate(zip(workers, bands, strict=True)):
            rows = [np.ascontiguousarray(table[number :: len(bands)]) for table in self._tables]
            self._node.call(worker, Member.store, band, Band(rows))
        return Layout(bands, self._tables.inputs.shape, 0)

    def _follow_roster(self) -> None:
        """After a worker has died or joined, the workers deal out the rows again."""
        node, old = self._node, self._layout
        if [band.shelf for band in old.bands] != list(node.roster.own_shelves.values()):
            bands = {worker: node.new_stand_in(worker) for worker in node.roster.own_shelves}
            new = old._replace(bands=list(bands.values()))
            node.hear_all(
                [node.ask(own, _adopt, old, new, number) for number, own in enumerate(bands)]
            )
            self._layout = new


def _adopt(member: Member, old: Layout, new: Layout, number: int) -> None:
    rows = np.arange(number, old.shape[0], len(new.bands))
    tables = [np.empty((len(rows), old.shape[1]), np.float32) for _ in Tables._fields]
    old.read(member, [rows, rows], tables)
    member.store(new.bands[number], Band(tables))


def _lead(member: Member, this_round: Round) -> Floats:
    """One worker calls the steps, which spares the coordinator a message for each of the others."""
    tallies = member.call_all(_train, [(own, (this_round,)) for own in this_round.passes])
    holders = (member.roster.holders(band.shelf) for band in this_round.layout.bands)
    member.call_all(_merge_band, [(own[0], (this_round, band)) for band, own in enumerate(holders)])
    return np.sum(tallies, axis=0)


def _train(member: Member, this_round: Round) -> Floats:
    with member.whole_machine:
        bench = this_round.bench(member)
        bench.replica.clear()
        lookup = partial(bench.replica.lookup, this_round.layout)
        return bench.workshop.train(this_round.passes[member.address], lookup)


def _changes_to(member: Member, this_round: Round, band: int) -> list[Sums]:
    count, found = len(this_round.layout.bands), []
    for sums in map(Changes.sums, this_round.bench(member).workshop.changes):
        own = sums.only(np.flatnonzero(sums.rows % count == band))
        found.append(own._replace(rows=own.rows // count))
    return found


def _merge_band(member: Member, this_round: Round, number: int) -> None:
    band, patch = this_round.layout.bands[number], []
    shares = member.call_all(
        _changes_to, [(own, (this_round, number)) for own in this_round.passes]
    )
    with member.whole_machine:
        tables = get_value(member, band).after(this_round.layout.last_round)
        for table, changes, *sums in zip(
            tables, this_round.bench(member).collected, *shares, strict=True
        ):
            changes.clear()
            for own in sums:
                changes.add(own)
            total = changes.sums()
            values = np.empty((len(total.rows), table.shape[1]), np.float32)
            merge(table, total, Selection(values, np.arange(len(values))))
            patch.append((total.rows.copy(), values))
    member.to_holders(
        band.shelf, _hold_patch, band, this_round.layout.last_round, this_round.number, patch
    )


def _hold_patch(
    member: Member, _: int, band: Kept, last_round: int, number: int, patch: Patch
) -> None:
    held: Band = get_value(member, band)
    held.after(last_round)
    held.waiting[number] = patch
