"""Keys for the locks that are drawn in rooms: terrain that `spends`, and doors that do.

Each lock has a key of its own in the *zone* before it: the places to and from which the player
walks freely. So no key can be wasted, since whoever spends another key on it still finds that one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from latchwork.assembly.level_queries import places_of, rooms_of
from latchwork.assembly.tile_map import TileMap
from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.layouts.arrangement import Thing
from latchwork.logic.network import Arc, KeyCost
from latchwork.logic.prerequisites import Prerequisites
from latchwork.logic.requirements import may_be_met
from latchwork.movement.drawn_locks import drawn_locks
from latchwork.planning.progression import Progression

_FLOOR_TILES_IN_A_REGION = 6


class _DrawnLock(NamedTuple):
    cost: KeyCost
    rooms: tuple[int, ...]


class _KeySpot(NamedTuple):
    room: int
    x: int
    y: int
    is_marked: bool


def with_keys(tile_map: TileMap, progression: Progression, chance: Chance) -> TileMap:
    """The map with a key for each drawn lock that a player can get to and that has none yet."""
    if not (locks := list(_locks(tile_map))):
        return tile_map
    placer = _KeyPlacer(tile_map, progression, chance)
    keys = [placer.key_for(lock) for lock in placer.without_key(locks)]
    return tile_map.with_things(keys) if keys else tile_map


def _locks(tile_map: TileMap) -> Iterator[_DrawnLock]:
    arrangement, terrain = tile_map.arrangement, tile_map.kit.legend.terrain
    for number, link in enumerate(arrangement.links):
        if link.spends and link.lacks_key:
            yield _DrawnLock(KeyCost(str(number), link.spends), (link.a, link.b))
    for patch in drawn_locks(tile_map.tiles, terrain):
        x, y = patch.tiles[0]
        boxes = (r for r in tile_map.rooms if r.box_holds(x, y))
        tiles = {r.id: arrangement.rooms[r.id].variant.tiles[y - r.y, x - r.x] for r in boxes}
        assert patch.key_cost
        yield _DrawnLock(patch.key_cost, tuple(r for r in tiles if terrain[tiles[r]].spends))


class _KeyPlacer:
    def __init__(self, tile_map: TileMap, progression: Progression, chance: Chance) -> None:
        self._map, self._progression, self._chance = tile_map, progression, chance
        self._network = network = tile_map.graph.network
        self._zones = network.regions
        self._came_from: dict[int, int | None] = {self._zones.of[network.start]: None}
        self._front: dict[KeyCost, int] = {}
        """The zone from which each lock is first met."""
        self._explore()
        self._filled = {thing.room for thing in tile_map.things}
        self._spots: defaultdict[int, list[_KeySpot]] = defaultdict(list)
        for spot in self._free_spots():
            for zone in {self._zones.of[place] for place in tile_map.graph.places(*spot[:3])}:
                self._spots[zone].append(spot)
        self._used: set[_KeySpot] = set()

    def without_key(self, locks: list[_DrawnLock]) -> list[_DrawnLock]:
        """A spare key serves a lock in its own room, or else in its zone; and so do `has`."""
        tile_map, zone_of = self._map, self._zones.of
        locks = [lock for lock in locks if lock.cost in self._front]
        links = tile_map.arrangement.links
        planned = Counter(link.spends for link in links if not link.lacks_key)
        spare = Counter([*tile_map.has, *(thing.name for thing in tile_map.pickups)])
        spare.subtract({item: count for item, count in planned.items() if item})
        has, placed = Counter(tile_map.has), tile_map.arrangement.things
        keys = [t for t in tile_map.pickups if not (planned[t.name] and t in placed)]
        spent = [*tile_map.kit.legend.spent]
        with_keys = structs.replace(self._network, has=[*tile_map.has, *spent])
        prerequisites = Prerequisites(with_keys, [lock.cost for lock in locks])

        def serves(key: Thing, lock: _DrawnLock, *, in_room: bool) -> bool:
            places = places_of(tile_map, key)
            if in_room:
                return key.room in lock.rooms and lock.cost not in prerequisites.needed(places)
            return any(zone_of[place] == self._front[lock.cost] for place in places)

        for in_room in (True, False):
            for lock in [*locks]:
                item = lock.cost.spends
                found = (k for k in keys if k.name == item and serves(k, lock, in_room=in_room))
                if spare[item] < 1:
                    continue
                if key := next(found, None):
                    keys.remove(key)
                elif has[item] and not in_room:
                    has[item] -= 1
                else:
                    continue
                spare[item] -= 1
                locks.remove(lock)
        return locks

    def key_for(self, lock: _DrawnLock) -> Thing:
        """If the zone before the lock has no place for it, one further back takes it."""
        tile_map, item, rooms = self._map, lock.cost.spends, self._map.arrangement.rooms
        allowed = set(range(len(rooms))) - rooms_of(tile_map, *self._progression.never_in)
        if role := self._progression.found_in.get(item):
            allowed = rooms_of(tile_map, role)

        def rank(spot: _KeySpot) -> tuple[bool, ...]:
            is_aside = rooms[spot.room].path is not None
            return spot.room in lock.rooms, is_aside, spot.room in self._filled, not spot.is_marked

        zone: int | None = self._front[lock.cost]
        while zone is not None:
            if spots := [s for s in self._spots[zone] if s.room in allowed and s not in self._used]:
                best = min(map(rank, spots))
                spot = self._chance.pick([spot for spot in spots if rank(spot) == best])
                self._used.add(spot)
                self._filled.add(spot.room)
                return Thing("item", item, *spot[:3])
            zone = self._came_from[zone]
        names = tile_map.names_of(*lock.rooms)
        raise Setback(Failure("assembly.no_place_for_key", names, name=item))

    def _explore(self) -> None:
        """Spread from the start as a player would who never lacks a key."""
        network, zones, held = self._network, self._zones, Counter(self._network.has)
        lying: defaultdict[int, dict[object, str]] = defaultdict(dict)
        for place in network.gives:
            lying[zones.of[place]] |= network.items_at(place).items()
        for place, switch in network.toggles.items():
            lying[zones.of[place]][switch] = switch
        entered, arcs = [*self._came_from], list[Arc]()
        while entered:
            for zone in entered:
                held.update(lying[zone].values())
                arcs += zones.leaving.get(zone, ()) if zone != zones.of[network.goal] else ()
            waiting, arcs, entered = arcs, [], []
            for arc in waiting:
                source, target = zones.of[arc.source], zones.of[arc.target]
                if not may_be_met(arc.needs, held):
                    arcs.append(arc)
                    continue
                for cost in arc.key_costs:
                    self._front.setdefault(cost, source)
                if target not in self._came_from:
                    self._came_from[target] = source
                    entered.append(target)

    def _free_spots(self) -> Iterator[_KeySpot]:
        """Each `$`, and a few tiles of floor in each part of each room."""
        arrangement = self._map.arrangement
        taken = {*arrangement.portal_ends(), *((t.room, t.x, t.y) for t in self._map.things)}
        for number, room in enumerate(arrangement.rooms):
            if number in arrangement.itemless:
                continue
            variant = room.variant
            marked = {(spot.x, spot.y) for spot in variant.markers}
            tiles = dict.fromkeys(variant.marked("item"), True)
            for floor in variant.merged_regions().floor.values():
                tiles |= ((t, False) for t in floor[:_FLOOR_TILES_IN_A_REGION] if t not in marked)
            spots = (_KeySpot(number, *tile, is_marked) for tile, is_marked in tiles.items())
            yield from (spot for spot in spots if spot[:3] not in taken)
