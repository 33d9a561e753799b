"""A top-down level's network, made by joining rooms' charts at doors, and blocks' at rims.

The result is that of charting the whole map, but it costs rooms and not area.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import chain, repeat

from latchwork.assembly.ring import columns_and_rows
from latchwork.geometry import Point
from latchwork.kit import Held, Rules
from latchwork.kit.block_edges import block_edges, neighbours
from latchwork.layouts.arrangement import Arrangement, Link, Placed, Thing
from latchwork.logic.network import Arc, KeyCost, Network
from latchwork.logic.requirements import ALWAYS
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.top import NOWHERE, RegionMap


def gate(number: int, link: Link, tiles: Sequence[Point] = ()) -> OpenDoor:
    """A level's door as the moves see it."""
    key_cost = KeyCost(str(number), link.spends) if link.spends else None
    return OpenDoor(tiles, link.door_a.side, link.forward, link.back, key_cost)


class LevelGraph:
    """`pickups` are all of the level's items and switches."""

    def __init__(
        self, arrangement: Arrangement, pickups: Sequence[Thing], has: Held, rules: Rules
    ) -> None:
        rooms, goal = arrangement.rooms, arrangement.goal
        stops: dict[int, tuple[Point, ...]] = {}
        for thing in (goal, *arrangement.things):
            stops[thing.room] = (*stops.get(thing.room, ()), (thing.x, thing.y))
        self._charts = charts = [room.variant.chart for room in rooms]
        for number, tiles in stops.items():
            charts[number] = rooms[number].variant.chart_with(tiles)
        self._bases = bases = [size := 0]
        arcs: list[Arc] = []
        for chart in charts:
            for arc in chart.arcs:
                arcs.append(Arc(size + arc.source, size + arc.target, arc.needs))
            bases.append(size := size + chart.size)
        joins: list[tuple[int, int]] = []
        self._has_blocks = rules.blocks
        if rules.blocks:
            self._join_blocks(rooms, rules.movement.diagonal, joins, arcs)
        for number, link in enumerate(arrangement.links):
            a, b = link.a, link.b
            here, there = charts[a].thresholds[link.door_a], charts[b].thresholds[link.door_b]
            free = link.forward is ALWAYS is link.back and not link.spends
            if free and here.plain != NOWHERE != there.plain:
                joins.append((bases[a] + here.plain, bases[b] + there.plain))
            else:
                door = gate(number, link)
                arcs += charts[a].door_arcs(door, here, size, bases[a])
                arcs += charts[b].door_arcs(door, there, size, bases[b])
                size += 1
        gives: dict[int, tuple[str]] = {}
        toggles: dict[int, str] = {}
        for thing in pickups:
            if thing.kind == "item":
                gives[self._place(thing)] = (thing.name,)
            else:
                toggles[self._place(thing)] = thing.name
        start = self._place(arrangement.start)
        self.network = Network(size, start, self._place(goal), joins, arcs, gives, toggles, has)

    def places(self, room: int, x: int, y: int) -> Sequence[int]:
        place = self._charts[room].place_at(x, y)
        return () if place == NOWHERE else (self._bases[room] + place,)

    def reaches_every_room_and_door(self, lost: frozenset[int]) -> bool:
        bases, network = self._bases, self.network
        if self._has_blocks:
            return all(map(partial(_is_entered, lost), self._charts, bases))
        return (
            lost.isdisjoint(chain.from_iterable(network.joins))
            and lost.isdisjoint(range(bases[-1], network.size))
            and not any(map(lost.issuperset, map(range, bases, bases[1:])))
        )

    def room_of(self, place: int) -> int | None:
        return bisect_right(self._bases, place) - 1 if place < self._bases[-1] else None

    def _join_blocks(
        self,
        blocks: Sequence[Placed],
        diagonal: bool,
        joins: list[tuple[int, int]],
        arcs: list[Arc],
    ) -> None:
        bases, edges = self._bases, list(map(block_edges, self._charts, repeat(diagonal)))
        for a, near, b, far in neighbours(*columns_and_rows(blocks), diagonal):
            contact = edges[a][near].meets(edges[b][far])
            for here, there in contact.joins:
                joins.append((bases[a] + here, bases[b] + there))
            if contact.forward or contact.back:
                for way, source, target in (contact.forward, a, b), (contact.back, b, a):
                    arcs += (
                        Arc(bases[source] + arc.source, bases[target] + arc.target, arc.needs)
                        for arc in way
                    )

    def _place(self, thing: Thing) -> int:
        return self._bases[thing.room] + self._charts[thing.room].place_at(thing.x, thing.y)


def _is_entered(lost: frozenset[int], chart: RegionMap, base: int) -> bool:
    """Whether the player gets into a block: past its rim, if it has any floor there."""
    inner = set(chart.place[1:-1, 1:-1].ravel().tolist()) - {NOWHERE}
    return any(base + place not in lost for place in inner or range(chart.size))
