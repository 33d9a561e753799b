"""The moves of the cuts that have been met. A cut and its mirror image share them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import json

from latchwork.geometry import EAST, WEST, Point
from latchwork.movement.side.room_cut import RoomCut
from latchwork.movement.side.room_moves import RoomMoves, room_moves
from latchwork.movement.terrain import Movement, Terrain, first_alike

_TILES_KEPT, _TILES_FOR_A_CUT = 4_000_000, 300


class CutMoves(NamedTuple):
    """A cut's `moves`, and the place of each of its `outlets` among them.

    If they are those of its mirror image, `last_column` is that of the cut, and else 0.
    """

    moves: RoomMoves
    outlets: Sequence[int]
    last_column: int = 0

    def places(self, x: int, y: int) -> list[int]:
        """The places from which a body touches a query tile, or covers a tile as it stands."""
        x = self.last_column - x if self.last_column else x
        if (x, y) in self.moves.touched:
            return self.moves.touched[x, y]
        return [
            place
            for height, rows in self.moves.ledges.items()
            for feet in range(y, y + height)
            for place, columns in rows.get(feet, ())
            if columns >> x & 1
        ]

    def ledges(self) -> Iterator[tuple[int, Point]]:
        """The place of each ledge, with one of its tiles."""
        for rows in self.moves.ledges.values():
            for y, row in rows.items():
                for place, columns in row:
                    x = columns.bit_length() - 1
                    yield place, (self.last_column - x if self.last_column else x, y)

    def standing(self, x: int, y: int, height: int) -> int | None:
        """The place of a body whose feet are on a tile, if it stands there."""
        x = self.last_column - x if self.last_column else x
        ledges = self.moves.ledges[height].get(y, ())
        return next((place for place, columns in ledges if columns >> x & 1), None)


class KnownCuts:
    """For one legend and one player. A cut's tiles must be the first that are `alike`."""

    def __init__(self, terrain: Sequence[Terrain], movement: Movement) -> None:
        self._terrain, self._movement = terrain, movement
        self.alike = first_alike(terrain)
        self._arrows = [n for n, kind in enumerate(terrain) if kind.way in (EAST, WEST)]
        self._known: dict[RoomCut, CutMoves] = {}
        self._tiles = 0

    def moves(self, cuts: Sequence[RoomCut]) -> list[CutMoves]:
        """The moves of each cut. Those that are new are charted together."""
        if self._tiles > _TILES_KEPT:  # Another thread may be reading the old ones.
            self._known, self._tiles = {}, 0
        known = self._known
        if originals := {cut: self._original(cut) for cut in cuts if cut not in known}:
            new = [cut for cut in dict.fromkeys(originals.values()) if cut not in known]
            for cut, moves in zip(new, room_moves(new, self._terrain, self._movement), strict=True):
                known[cut] = CutMoves(moves, range(len(cut.outlets)))
        for cut, original in originals.items():
            self._tiles += len(cut.tiles) + _TILES_FOR_A_CUT
            if original != cut:
                outlets = [original.outlets.index(way.mirrored(cut.width)) for way in cut.outlets]
                known[cut] = CutMoves(known[original].moves, outlets, cut.width - 1)
        return [known[cut] for cut in cuts]

    def _original(self, cut: RoomCut) -> RoomCut:
        """The one of a cut and its mirror image that is charted, whichever is met first."""
        if any(number in cut.tiles for number in self._arrows):
            return cut
        return min(cut, cut.mirrored(), key=_order)


def _order(cut: RoomCut) -> tuple[object, ...]:
    return cut.tiles, cut.outlets, cut.event_tiles, cut.query_tiles


def known_cuts(terrain: Sequence[Terrain], movement: Movement) -> KnownCuts:
    return _by_rules((*terrain,), json.encode(movement))  # A `Movement` has no hash.


@lru_cache(maxsize=8)
def _by_rules(terrain: tuple[Terrain, ...], movement: bytes) -> KnownCuts:
    return KnownCuts(terrain, json.decode(movement, type=Movement))
