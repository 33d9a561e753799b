"""The results of consecutive seeds, in arrays that are cheap to send, keep and count."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec
import numpy as np
import zstandard
from msgspec import Struct
from numpy.typing import NDArray

from latchwork.filters.language import Column
from latchwork.geometry import Mask
from latchwork.survey.placements import Codes, room_numbers


class Note(Struct, frozen=True, array_like=True, gc=False):
    """A "setback", "failure" or "warning" of a row, and the room at fault if that is known."""

    row: int
    kind: str
    cause: str
    room: str | None = None


class PlacementRows(NamedTuple):
    """Placements, and the row that each belongs to."""

    rows: Codes
    codes: Codes


class Batch(Struct, frozen=True, dict=True):
    """Rows for `count` seeds from `first` on. The bytes are little-endian arrays.

    `values` has a column for each of `names`. `digests` has a map's and a whole level's for each
    row. `placed` and `tried` pair rows with placements: those of the level, and those of a first
    arrangement that was thrown away. `matches` are the rows that passed the filter.
    """

    stage: int
    first: int
    count: int
    names: Sequence[str]
    values: bytes
    digests: bytes
    placed: bytes
    tried: bytes
    notes: Sequence[Note]
    matches: Sequence[int] = ()

    @staticmethod
    def unpacked(packed: bytes) -> "Batch":
        return msgspec.msgpack.decode(zstandard.decompress(packed), type=Batch)

    def packed(self) -> bytes:
        return zstandard.compress(msgspec.msgpack.encode(self), 1)

    def cut(self, count: int) -> "Batch":
        """The first `count` rows."""
        notes = [note for note in self.notes if note.row < count]
        matches = [row for row in self.matches if row < count]
        return msgspec.structs.replace(self, count=count, notes=notes, matches=matches)

    @cached_property
    def table(self) -> NDArray[np.float64]:
        """As `[row, column]`, with NaN for a missing value."""
        return np.frombuffer(self.values, "<f8").reshape(-1, len(self.names))[: self.count]

    @cached_property
    def columns(self) -> dict[str, Column]:
        return dict(zip(self.names, self.table.T, strict=True))

    @cached_property
    def made(self) -> Mask:
        made: Mask = self.columns["failed"] == 0
        return made

    @cached_property
    def rooms(self) -> PlacementRows:
        return self._rooms(self.placed)

    def first_rooms(self) -> PlacementRows:
        """The rooms of each seed's first arrangement, if it got as far as one."""
        kept = self.columns["attempts"][self.rooms.rows] == 1
        both = zip(self.rooms, self._rooms(self.tried), strict=True)
        return PlacementRows(*(np.concatenate([placed[kept], tried]) for placed, tried in both))

    def uses(self, room: int) -> Column:
        rows = self.rooms.rows[room_numbers(self.rooms.codes) == room]
        return np.where(self.made, np.bincount(rows, minlength=self.count), np.nan)

    def digest_pairs(self) -> NDArray[np.uint64]:
        return np.frombuffer(self.digests, "<u8").reshape(-1, 2)[: self.count]

    def seeds(self, chosen: Mask, most: int) -> list[int]:
        return [self.first + row for row in np.flatnonzero(chosen)[:most].tolist()]

    def records(self, rows: Sequence[int]) -> Iterator[tuple[float | None, ...]]:
        """Some rows' values, with whole numbers as integers and `None` for missing values."""
        return zip(*map(_plain, self.table[list(rows)].T), strict=True)

    def _rooms(self, pairs: bytes) -> PlacementRows:
        rows, codes = np.frombuffer(pairs, "<i8").reshape(2, -1)
        end = rows.searchsorted(self.count)
        return PlacementRows(rows[:end], codes[:end])


def plain(value: float) -> float | None:
    if value != value:
        return None
    return int(value) if abs(value) < 1e15 and value == int(value) else value


def _plain(column: Column) -> list[float | None]:
    if ((np.abs(column) < 1e15) & (column == np.rint(column))).all():
        return list(column.astype(np.int64).tolist())
    return list(map(plain, column.tolist()))
