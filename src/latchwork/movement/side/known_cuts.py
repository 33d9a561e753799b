"""Remembers what has been worked out for each cut. A cut and its mirror image share that."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import json

from latchwork.geometry import EAST, WEST
from latchwork.movement.side.bodies import body_sizes
from latchwork.movement.side.room_cut import RoomCut
from latchwork.movement.terrain import Movement, Terrain, first_alike

T = TypeVar("T")
Charter = Callable[[Sequence[RoomCut], Sequence[Terrain], Movement], Iterable[T]]
"""Works out something for each of some cuts."""

_TILES_KEPT = 3_000_000
_TILES_FOR_A_CUT = 500
"""What a cut counts for, besides its own tiles."""


class KnownCut(NamedTuple, Generic[T]):
    """A cut's `chart`, and the number that each of its `outlets` has there.

    If that is the chart of its mirror image, `last_column` is that of the cut, and else 0.
    """

    chart: T
    outlets: Sequence[int]
    last_column: int = 0

    def column(self, x: int) -> int:
        """From the cut's columns to the chart's, or back."""
        return self.last_column - x if self.last_column else x


class KnownCuts(Generic[T]):
    """For one legend and one player. A cut's tiles must be the first that are `alike`."""

    def __init__(self, charter: Charter[T], terrain: Sequence[Terrain], movement: Movement) -> None:
        self._charter, self._terrain, self._movement = charter, terrain, movement
        self.alike = first_alike(terrain)
        self.is_narrow = all(body.width == 1 for body in body_sizes(movement, expert=True))
        self._one_sided = [n for n, k in enumerate(terrain) if k.way in (EAST, WEST) or k.spends]
        """Terrain whose mirror image is another, or whose lock is named by its place."""
        self._known: dict[RoomCut, KnownCut[T]] = {}
        self._tiles = 0

    def charts(self, cuts: Sequence[RoomCut]) -> list[KnownCut[T]]:
        """One for each cut. Those that are new are charted together."""
        if self._tiles > _TILES_KEPT:  # Another thread may be reading the old ones.
            self._known, self._tiles = {}, 0
        known = self._known
        originals = {cut: self._original(cut) for cut in cuts if cut not in known}
        new = [cut for cut in dict.fromkeys(originals.values()) if cut not in known]
        for cut, chart in zip(new, self._charter(new, self._terrain, self._movement), strict=True):
            known[cut] = KnownCut(chart, range(len(cut.outlets)))
        for cut, original in originals.items():
            self._tiles += len(cut.tiles) + _TILES_FOR_A_CUT
            if original != cut:
                outlets = [original.outlets.index(way.mirrored(cut.width)) for way in cut.outlets]
                known[cut] = KnownCut(known[original].chart, outlets, cut.width - 1)
        return [known[cut] for cut in cuts]

    def _original(self, cut: RoomCut) -> RoomCut:
        """The one of a cut and its mirror image that is charted, whichever is met first."""
        if not self.is_narrow or any(number in cut.tiles for number in self._one_sided):
            return cut
        return min(cut, cut.mirrored(), key=_order)


def _order(cut: RoomCut) -> tuple[object, ...]:
    return cut.tiles, cut.outlets, cut.event_tiles, cut.query_tiles


def known_cuts(charter: Charter[T], terrain: Sequence[Terrain], movement: Movement) -> KnownCuts[T]:
    return _by_rules(charter, (*terrain,), json.encode(movement))  # A `Movement` has no hash.


@lru_cache(maxsize=8)
def _by_rules(
    charter: Charter[Any], terrain: tuple[Terrain, ...], movement: bytes
) -> KnownCuts[Any]:
    return KnownCuts(charter, terrain, json.decode(movement, type=Movement))
