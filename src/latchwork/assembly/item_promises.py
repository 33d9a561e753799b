"""The promises about where items lie: `found_in`, `never_in`, and what an area `holds`."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain

from msgspec import structs

from latchwork.assembly.level_queries import can_win, places_of, rooms_in, rooms_of
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Failure
from latchwork.layouts.arrangement import Thing
from latchwork.layouts.layout import Demand
from latchwork.logic.network import Network

RoomsByItem = dict[str, set[int]]


class ItemPromises:
    """`confined` are the items and switches that may lie only in some rooms."""

    def __init__(self, demand: Demand) -> None:
        progression, has = demand.progression, demand.has
        needed = (*progression.abilities, *progression.switch_names, *chain(*progression.either))
        self._needed = {name for name in needed if name not in has}
        self._never_in = progression.never_in
        self._found_in = {i: role for i, role in progression.found_in.items() if i not in has}
        self._single = self._needed.union(progression.optional)
        """The items of which the planner places only one."""
        self._spent = {
            lock.spends for lock in progression.locks.values() if not isinstance(lock, str)
        }
        self._holds = {
            area.name: Counter(item for item in area.holds if item not in has)
            for area in demand.structure.areas
        }
        held = (item for items in self._holds.values() for item in items if item in self._single)
        self.confined = (*self._found_in, *held)

    def failures(self, tile_map: TileMap) -> Iterator[Failure]:
        for item, role in self._found_in.items():
            yield from self._found_in_failures(tile_map, item, role)
        for area, items in self._holds.items():
            rooms = rooms_in(tile_map, area) if items else set()
            for item, count in items.items():
                copies = [thing for thing in tile_map.pickups if thing.name == item]
                outside = [thing.room for thing in copies if thing.room not in rooms]
                if len(copies) - len(outside) < count or (outside and item in self._single):
                    yield Failure("assembly.not_held", area=area, name=item)
        if self._never_in:
            yield from self._never_in_failures(tile_map)

    def allowed_rooms(self, tile_map: TileMap) -> RoomsByItem:
        """For each item that may not lie everywhere, the rooms that may have extra copies."""
        every = set(range(len(tile_map.rooms))) - rooms_of(tile_map, *self._never_in)
        allowed = dict.fromkeys(sorted(self._needed), every) if self._never_in else {}
        for item in self.confined:
            is_single = item in self._single
            allowed[item] = set() if is_single else rooms_of(tile_map, self._found_in[item])
        return allowed

    def _found_in_failures(self, tile_map: TileMap, item: str, role: str) -> Iterator[Failure]:
        rooms = rooms_of(tile_map, role)
        copies = [thing for thing in tile_map.pickups if thing.name == item]
        if outside := [thing.room for thing in copies if thing.room not in rooms]:
            names = tile_map.names_of(*outside)
            yield Failure("assembly.found_elsewhere", names, name=item, role=role)
        # What locks spend is left out of a level that has none of their rooms.
        if not copies and item not in self._spent:
            yield Failure("assembly.not_found", name=item, role=role)
        is_placed = any(thing.name == item for thing in tile_map.arrangement.things)
        if is_placed and len(copies) > 1 and item in self._single:
            names = tile_map.names_of(*(thing.room for thing in copies))
            yield Failure("assembly.found_twice", names, name=item)

    def _never_in_failures(self, tile_map: TileMap) -> Iterator[Failure]:
        rooms = rooms_of(tile_map, *self._never_in)
        inside = [thing for thing in tile_map.pickups if thing.room in rooms]
        needed = [thing for thing in inside if thing.name in self._needed]
        if inside and not needed:
            openers = tile_map.named()
            useful = [thing for thing in inside if thing.name in openers]
            needed = useful if useful and not can_win(_without(tile_map, useful)) else []
        if needed:
            names = tile_map.names_of(*(thing.room for thing in needed))
            yield Failure("assembly.needed_in", names, name=needed[0].name)


def _without(tile_map: TileMap, things: Collection[Thing]) -> Network:
    """The network in which these very items and switches are gone."""
    network = tile_map.graph.network
    gives, toggles = (
        {place: [*names] for place, names in network.gives.items()},
        {**network.toggles},
    )
    for thing in things:
        room = tile_map.rooms[thing.room]
        tile = room.x + thing.x, room.y + thing.y
        for place in places_of(tile_map, thing):
            if toggles.get(place) == thing.name:
                del toggles[place]
            spots = network.spots.get(place)
            for number, name in enumerate(gives.get(place, ())):
                if name == thing.name and (not spots or spots[number] == tile):
                    gives[place][number] = ""
    return structs.replace(network, gives=gives, toggles=toggles)
