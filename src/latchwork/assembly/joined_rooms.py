"""The graphs of a level's rooms, joined at their doors. The planner and the proof both use this."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Protocol

from latchwork.kit import Doorway
from latchwork.layouts.arrangement import Link
from latchwork.logic.network import Arc, KeyCost
from latchwork.movement.top import NOWHERE

NO_ENDS = (NOWHERE, NOWHERE)


class RoomPlaces(Protocol):
    """One room's places, numbered from 0, and the arcs between them."""

    @property
    def size(self) -> int: ...

    @property
    def arcs(self) -> Sequence[Arc]: ...

    @property
    def door_places(self) -> Mapping[Doorway, int]:
        """The one place that each opening leads to freely, or `NOWHERE` if there is none."""


class JoinedRooms:
    """All the rooms' places, numbered room by room. Room `n` begins at `bases[n]`.

    `arcs` are those inside the rooms. `door_ends` has the two places that each door joins, or
    `NO_ENDS` for a door that does not simply open onto one place on each side.
    """

    def __init__(self, rooms: Sequence[RoomPlaces], links: Sequence[Link]) -> None:
        self.bases = bases = [0]
        self.arcs: list[Arc] = []
        base = 0
        for room in rooms:
            for arc in room.arcs:
                cost = arc.key_cost and KeyCost(f"{base} {arc.key_cost.door}", arc.key_cost.spends)
                self.arcs.append(Arc(base + arc.source, base + arc.target, arc.needs, cost))
            base += room.size
            bases.append(base)
        self.door_ends: list[tuple[int, int]] = []
        for link in links:
            here = rooms[link.a].door_places[link.door_a]
            there = rooms[link.b].door_places[link.door_b]
            if here == NOWHERE or there == NOWHERE:
                self.door_ends.append(NO_ENDS)
            else:
                self.door_ends.append((bases[link.a] + here, bases[link.b] + there))

    def room_of(self, place: int) -> int | None:
        """None for a place that was added after those of the rooms."""
        return bisect_right(self.bases, place) - 1 if 0 <= place < self.bases[-1] else None

    def places_of(self, room: int) -> range:
        return range(self.bases[room], self.bases[room + 1])
