"""The promises about other ways: `either`, `order = "open"`, and a room that `touches` others."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from latchwork.assembly.level_queries import (
    can_win,
    has_way_to,
    key_doors,
    places_inside,
    places_of,
    rooms_of,
    with_doors_shut,
)
from latchwork.assembly.lock_rooms import lock_rooms, named_by_door, named_by_terrain
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Failure
from latchwork.layouts.layout import Demand
from latchwork.logic.prerequisites import LockId, Prerequisites
from latchwork.logic.requirements import ALWAYS
from latchwork.phrases import listing
from latchwork.planning.place_graph import blaming


class RoutePromises:
    def __init__(self, demand: Demand) -> None:
        progression = demand.wishes.progression
        self._choices, self._touching = progression.either, sorted(demand.wishes.touching)
        self._in_any_order = progression.abilities if progression.order == "open" else ()

    def failures(self, tile_map: TileMap, prerequisites: Prerequisites) -> Iterator[Failure]:
        """`prerequisites` knows of each ability, and of each choice as a set."""
        for items in self._choices:
            yield from _either_failures(tile_map, prerequisites, items)
        names = self._in_any_order
        if len(names) > 1 and not _has_two_orders(tile_map, prerequisites, names):
            yield Failure("assembly.one_order")
        if self._touching and (rooms := rooms_of(tile_map, *self._touching)):
            yield from self._touches_failures(tile_map, rooms)

    def _touches_failures(self, tile_map: TileMap, rooms: set[int]) -> Iterator[Failure]:
        """The level is compared with one in which the rooms are shut."""
        shut, names = with_doors_shut(tile_map, rooms), tile_map.names_of(*rooms)
        role = listing(map(repr, self._touching))
        if not can_win(shut.graph.network):
            yield Failure("assembly.touching_needed", names, role=role)
        locks: list[LockId] = [*sorted(shut.named()), *key_doors(shut)]
        locks += map(frozenset, self._choices)
        if not locks:
            return
        doors = (door.rooms for door in tile_map.passages if not rooms.isdisjoint(door.rooms))
        beside = sorted({room for pair in doors for room in pair} - rooms)
        with_rooms, without = (
            Prerequisites(each.graph.network, locks) for each in (tile_map, shut)
        )
        for near, far in zip(_landmarks(tile_map, beside), _landmarks(shut, beside), strict=True):
            if without.reaches(far) and {*without.needed(far)}.difference(with_rooms.needed(near)):
                yield Failure("assembly.touching_bypasses", names, role=role)


def _landmarks(tile_map: TileMap, rooms: Sequence[int]) -> list[Sequence[int]]:
    """The places of each thing, and of each of these rooms."""
    things = [places_of(tile_map, thing) for thing in tile_map.things]
    return things + [[*places_inside(tile_map, room)] for room in rooms]


def _either_failures(
    tile_map: TileMap, prerequisites: Prerequisites, items: Sequence[str]
) -> Iterator[Failure]:
    network = tile_map.graph.network
    if frozenset(items) not in prerequisites.needed([network.goal]):
        names = listing(map(repr, items))
        yield blaming("assembly.neither_needed", lock_rooms(tile_map, *items), names=names)
    ways = _ways(tile_map, items)
    for name in items:
        others = [other for other in items if other != name]
        if not can_win(network, without=others):
            yield blaming("assembly.not_enough", lock_rooms(tile_map, *others), name=name)
        if not ways[name].difference(*(ways[other] for other in others)):
            yield blaming("assembly.no_own_way", lock_rooms(tile_map, name), name=name)


def _ways(tile_map: TileMap, items: Sequence[str]) -> dict[str, set[frozenset[int]]]:
    """What each item opens: doors, as their two rooms, and the terrain of single rooms."""
    arrangement, kit = tile_map.arrangement, tile_map.kit
    ways: list[tuple[Collection[str], frozenset[int]]] = [
        (named_by_door(link), frozenset([link.a, link.b]))
        for link in arrangement.links
        if link.forward is not ALWAYS or link.back is not ALWAYS
    ]
    if not {*kit.gate_keys, *kit.movement.with_items}.isdisjoint(items):
        ways += ((named_by_terrain(r), frozenset([n])) for n, r in enumerate(arrangement.rooms))
    return {item: {rooms for names, rooms in ways if item in names} for item in items}


def _has_two_orders(tile_map: TileMap, prerequisites: Prerequisites, names: Sequence[str]) -> bool:
    """Whether some two abilities can each be fetched without the other."""
    places: dict[str, list[int]] = {name: [] for name in names}
    for thing in tile_map.pickups:
        places.get(thing.name, []).extend(places_of(tile_map, thing))
    needed = {name: prerequisites.needed(places[name]) for name in names}
    network = tile_map.graph.network
    return any(
        has_way_to(network, places[a], without=[b]) and has_way_to(network, places[b], without=[a])
        for a, b in combinations(names, 2)
        if a not in needed[b] and b not in needed[a]
    )
