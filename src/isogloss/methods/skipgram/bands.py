"""The tables on a cluster: each worker owns a band of rows, and has a replica of those it uses."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from isogloss.cluster.member import Member, get_value
from isogloss.cluster.node import Kept
from isogloss.core.arrays import Floats, Ints
from isogloss.methods.skipgram.changes import RowIndex, Selection, copy_rows
from isogloss.methods.skipgram.update import Tables

Patch = list[tuple[Ints, Floats]]
"""For each table, some rows of a band and their new values."""

# A lock of its own would keep a band from being sent.
_patching = threading.Lock()


class Band:
    """One owner's rows of both tables."""

    def __init__(self, tables: Sequence[Floats]) -> None:
        self._tables = tables
        self.waiting: dict[int, Patch] = {}

    def after(self, round_number: int) -> Sequence[Floats]:
        with _patching:
            if patch := self.waiting.get(round_number):
                for table, (rows, values) in zip(self._tables, patch, strict=True):
                    table[rows] = values
                self.waiting = {}
        return self._tables


class Layout(NamedTuple):
    """Row r is row r // n of band r % n, so that all n owners have frequent words."""

    bands: list[Kept]
    shape: tuple[int, ...]
    last_round: int

    def read(self, member: Member, wanted: Sequence[Ints], out: Sequence[Floats]) -> None:
        """Some rows of each table, from their owners."""
        count, shares, asked = len(self.bands), [], []
        for number, band in enumerate(self.bands):
            shares.append(share := [np.flatnonzero(rows % count == number) for rows in wanted])
            rows_there = [rows[own] // count for rows, own in zip(wanted, share, strict=True)]
            asked.append((member.holder(band.shelf), (band, self.last_round, rows_there)))
        for share, found in zip(shares, member.call_all(rows_of, asked), strict=True):
            for source, target in zip(found, map(Selection, out, share), strict=True):
                copy_rows(source, target)


def rows_of(member: Member, band: Kept, last_round: int, wanted: Sequence[Ints]) -> list[Selection]:
    return list(map(Selection, get_value(member, band).after(last_round), wanted))


class Replica:
    """The rows that a worker's parts have used in this round, each fetched once."""

    def __init__(self, member: Member, shape: tuple[int, ...]) -> None:
        self._member, self._lock = member, threading.Lock()
        self._places = [RowIndex(shape[0]) for _ in Tables._fields]
        self._tables = [np.empty(shape, np.float32) for _ in Tables._fields]

    def clear(self) -> None:
        for places in self._places:
            places.clear()

    def lookup(self, layout: Layout, wanted: Sequence[Ints]) -> list[Selection]:
        with self._lock:
            new = list(map(RowIndex.add, self._places, wanted))
            room = [
                table[places.count - len(rows) : places.count]
                for table, places, rows in zip(self._tables, self._places, new, strict=True)
            ]
            layout.read(self._member, new, room)
        return [
            Selection(table, places.of_row[rows])
            for table, places, rows in zip(self._tables, self._places, wanted, strict=True)
        ]
