"""The promises about ways into rooms: `progression.locks`, and an area's `entry`."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice, product

from latchwork.assembly.level_graph import LevelGraph
from latchwork.assembly.level_queries import (
    places_inside,
    places_of,
    rooms_in,
    rooms_of,
    with_doors_shut,
)
from latchwork.assembly.lock_rooms import lock_rooms, named_by_door
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Failure
from latchwork.kit import Kit
from latchwork.layouts.arrangement import Link
from latchwork.layouts.layout import Demand
from latchwork.logic.network import KeyCost
from latchwork.logic.prerequisites import LockId, Prerequisites
from latchwork.logic.requirements import (
    ALWAYS,
    NEVER,
    All,
    AnyOf,
    Has,
    Off,
    Requirement,
    names_of,
    parse,
    rewritten,
)
from latchwork.planning.place_graph import blaming
from latchwork.planning.progression import KEY

_MOST_CUTS = 16


class EntryPromises:
    """`named` are the items and switches that the locks and entries need."""

    def __init__(self, kit: Kit, demand: Demand) -> None:
        progression, has = demand.progression, demand.has
        locks, areas = progression.locks.items(), demand.structure.areas
        self._needs = {role: _beyond(lock, has) for role, lock in locks if isinstance(lock, str)}
        self._spends = {role: lock.spends for role, lock in locks if not isinstance(lock, str)}
        self._entries = {area.name: _beyond(area.entry, has) for area in areas if area.entry}
        self._keys = progression.keys
        self._by_terrain = {*kit.gate_keys, *kit.movement.with_items}
        by_areas = {name for area in areas for name in names_of(parse(area.entry or ""))}
        by_roles = {role: names_of(parse(lock)) for role, lock in locks if isinstance(lock, str)}
        self.named = by_areas.union(*by_roles.values())
        # What the recipe itself puts on other doors is a wish too.
        edges = demand.plan.edges if demand.plan else ()
        elsewhere = by_areas.union(has, *(names_of(edge.requirement) for edge in edges))
        self._only_for = {
            name: roles
            for name in progression.abilities
            if (roles := [role for role in by_roles if name in by_roles[role]])
            and name not in elsewhere
        }
        """For an ability that may lock nothing else, the roles that it locks."""

    def failures(self, tile_map: TileMap) -> Iterator[Failure]:
        yield from self._role_failures(tile_map)
        yield from self._count_failures(tile_map)
        for name, roles in self._only_for.items():
            if rooms := self._also_locked(tile_map, name, rooms_of(tile_map, *roles)):
                yield Failure("assembly.locks_more", rooms, name=name)
        for area, needs in self._entries.items():
            if rooms := self._entered_without(tile_map, rooms_in(tile_map, area), needs):
                yield blaming("assembly.area_open", rooms, area=area, needs=str(needs))

    def paid_doors(self, tile_map: TileMap) -> set[KeyCost]:
        """The doors that spend an item because of `locks`."""
        return {
            KeyCost(str(number), item)
            for role, item in self._spends.items()
            for number, _, _ in _ways_in(tile_map, rooms_of(tile_map, role))
        }

    def _role_failures(self, tile_map: TileMap) -> Iterator[Failure]:
        for role in (*self._needs, *self._spends):
            rooms = rooms_of(tile_map, role)
            needs, item = self._needs.get(role, ALWAYS), self._spends.get(role)
            ways = [*_ways_in(tile_map, rooms)]
            for _, link, entering in ways:
                if not _implies(entering, needs) or (item and link.spends != item):
                    names = tile_map.names_of(link.a, link.b)
                    yield blaming("assembly.role_open", names, role=role)
            # Rooms that are joined room by room have no other way in than their doors.
            if not isinstance(tile_map.graph, LevelGraph):
                paid = frozenset(KeyCost(str(number), item or "") for number, _, _ in ways)
                if names := _reached_past(tile_map, rooms, [paid] if item else _cuts(needs)):
                    yield blaming("assembly.role_open", names, role=role)

    def _count_failures(self, tile_map: TileMap) -> Iterator[Failure]:
        wanted = Counter[str]()
        for role, item in self._spends.items():
            wanted[item] += len(rooms_of(tile_map, role))
        for item, count in wanted.items():
            count += self._keys if item == KEY else 0
            found = tile_map.has.count(item) + sum(t.name == item for t in tile_map.pickups)
            if found < count:
                yield Failure("assembly.too_few_to_spend", name=item, found=found, count=count)

    def _also_locked(self, tile_map: TileMap, name: str, rooms: Collection[int]) -> list[str]:
        """The rooms at which an ability locks something besides these."""
        for link in tile_map.arrangement.links:
            is_locked = link.forward is not ALWAYS or link.back is not ALWAYS
            is_elsewhere = link.a not in rooms and link.b not in rooms
            if is_locked and is_elsewhere and name in named_by_door(link):
                return tile_map.names_of(link.a, link.b)
        if name not in self._by_terrain:
            return []
        shut = with_doors_shut(tile_map, rooms)
        prerequisites = Prerequisites(shut.graph.network, [name])
        for places in (places_of(shut, thing) for thing in shut.things):
            if prerequisites.reaches(places) and prerequisites.needed(places):
                return lock_rooms(tile_map, name)
        return []

    def _entered_without(self, tile_map: TileMap, rooms: set[int], needs: Requirement) -> list[str]:
        """Where an area can be entered without its `entry`. Terrain may be the lock."""
        open_links = [
            link
            for _, link, entering in _ways_in(tile_map, rooms)
            if not ({link.a, link.b} <= rooms or _implies(entering, needs))
        ]
        if open_links and self._by_terrain.isdisjoint(names_of(needs)):
            return tile_map.names_of(open_links[0].a, open_links[0].b)
        if open_links or not isinstance(tile_map.graph, LevelGraph):
            return _reached_past(tile_map, rooms, _cuts(needs))
        return []


def _ways_in(tile_map: TileMap, rooms: Collection[int]) -> Iterator[tuple[int, Link, Requirement]]:
    """Each door that leads into one of the rooms: its number, its link and what it needs."""
    for number, link in enumerate(tile_map.arrangement.links):
        if link.b in rooms and link.forward is not NEVER:
            yield number, link, link.forward
        if link.a in rooms and link.back is not NEVER:
            yield number, link, link.back


def _reached_past(tile_map: TileMap, rooms: set[int], locks: Sequence[LockId]) -> list[str]:
    """One of the rooms, if the player can stand in it while one of the locks stays shut."""
    prerequisites = Prerequisites(tile_map.graph.network, locks)
    for room in sorted(rooms - {tile_map.arrangement.start.room}):
        if len(prerequisites.needed(places_inside(tile_map, room))) < len(locks):
            return tile_map.names_of(room)
    return []


def _beyond(text: str, has: Sequence[str]) -> Requirement:
    """What is left of a requirement for a player who starts with `has`."""
    held = Counter(has)
    return rewritten(parse(text), lambda t: ALWAYS if isinstance(t, Has) and t.met(held) else t)


def _implies(given: Requirement, wanted: Requirement) -> bool:
    """Whether a player who meets the first surely meets the second."""
    if isinstance(wanted, All):
        return all(_implies(given, part) for part in wanted.parts)
    if isinstance(given, AnyOf):
        return all(_implies(part, wanted) for part in given.parts)
    if isinstance(given, All) and any(_implies(part, wanted) for part in given.parts):
        return True
    if isinstance(wanted, AnyOf):
        return any(_implies(given, part) for part in wanted.parts)
    if isinstance(given, Has) and isinstance(wanted, Has):
        return given.name == wanted.name and given.count >= wanted.count
    return given == wanted


def _cuts(needs: Requirement) -> list[frozenset[str | KeyCost]]:
    """Sets of items and switches. A player who has none of a set cannot meet the requirement."""
    if isinstance(needs, Has | Off):
        return [frozenset([needs.name])] if isinstance(needs, Has) else []
    parts = [_cuts(part) for part in needs.parts]
    if isinstance(needs, All):
        return list(dict.fromkeys(cut for part in parts for cut in part))
    choices = islice(product(*parts), _MOST_CUTS)
    return list(dict.fromkeys(frozenset().union(*choice) for choice in choices))
