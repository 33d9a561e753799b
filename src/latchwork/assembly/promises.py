"""What `[progression]` and `[plan]` promise, checked on each finished level.

The planner keeps these promises on its own graph. The tiles may still break them: by a jump across
a doorway, or by an item that is drawn in a room, comes from a random tile or is placed as loot.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

from msgspec import structs

from latchwork.assembly.lock_rooms import lock_rooms
from latchwork.assembly.plan_promises import PlanPromises
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Failure, Setback
from latchwork.kit import Kit
from latchwork.layouts.arrangement import Thing
from latchwork.layouts.layout import Demand
from latchwork.logic.network import KeyCost, Network
from latchwork.logic.prerequisites import LockId, Prerequisites
from latchwork.logic.prover import prove
from latchwork.phrases import listing
from latchwork.planning.place_graph import blaming

TooEarly = Callable[[int, int, int], Collection[str]]
"""For a room and a tile in it, the items and switches that would open a lock too soon there."""


class Promises:
    """One stage's promises. `ordered` are the items and switches that may not be found early."""

    def __init__(self, kit: Kit, demand: Demand, loot: Collection[str]) -> None:
        self._progression = progression = demand.progression.beyond(demand.has)
        self.ordered = (*progression.abilities, *progression.switch_names)
        self._has_locks = progression.lock_count > 0
        self._of_plan = PlanPromises(kit, demand, loot)
        self.ordered += self._of_plan.ordered

    def check(self, tile_map: TileMap) -> None:
        """Raise `Setback` if the level breaks a promise."""
        if self._has_locks:
            self._check_progression(tile_map)
        self._of_plan.check(tile_map)

    def too_early(self, tile_map: TileMap) -> TooEarly:
        """An extra copy of an ability or a switch may lie only where the first is needed."""
        prerequisites = Prerequisites(tile_map.graph.network, self.ordered)

        def names(room: int, x: int, y: int) -> Collection[str]:
            places = tile_map.graph.places(room, x, y)
            needed = prerequisites.needed(places) if prerequisites.reaches(places) else ()
            return [name for name in self.ordered if name not in needed]

        return names

    def _check_progression(self, tile_map: TileMap) -> None:
        progression, network = self._progression, tile_map.graph.network
        key_doors = [KeyCost(str(door.id), door.spends) for door in tile_map.doors if door.spends]
        locks: list[LockId] = [*self.ordered, *progression.optional, *key_doors]
        prerequisites = Prerequisites(network, locks)
        to_win = prerequisites.needed([network.goal])
        for name in self.ordered:
            if name not in to_win:
                raise Setback(
                    blaming("assembly.won_without", lock_rooms(tile_map, name), name=name)
                )
        needs = [
            (thing, prerequisites.needed(_places(tile_map, thing))) for thing in tile_map.pickups
        ]
        if progression.order == "given":
            before = {second: first for first, second in pairwise(progression.abilities)}
            for thing, needed in needs:
                first, name = before.get(thing.name), thing.name
                if first and first not in needed:
                    rooms = tile_map.names_of(thing.room)
                    raise Setback(Failure("assembly.found_early", rooms, name=name, first=first))
        guarding = set(to_win).union(*(needed for _, needed in needs))
        for lock in locks:
            if lock not in guarding:
                raise Setback(_bypassed(tile_map, lock))
        optional = progression.optional
        if optional and not prove(_without(network, optional)).softlock_free:
            rooms, names = lock_rooms(tile_map, *optional), listing(map(repr, optional))
            raise Setback(blaming("assembly.optional_needed", rooms, names=names))


def _bypassed(tile_map: TileMap, lock: LockId) -> Failure:
    if isinstance(lock, KeyCost):
        rooms = tile_map.names_of(*tile_map.doors[int(lock.door)].rooms)
        return blaming("assembly.key_door_bypassed", rooms)
    return blaming("assembly.lock_bypassed", lock_rooms(tile_map, lock), name=lock)


def _places(tile_map: TileMap, thing: Thing) -> Sequence[int]:
    return tile_map.graph.places(thing.room, thing.x, thing.y)


def _without(network: Network, items: Collection[str]) -> Network:
    """The network in which these items are of no use. A blank name keeps each one's spot."""
    gives = {
        place: ["" if name in items else name for name in names]
        for place, names in network.gives.items()
    }
    return structs.replace(network, gives=gives)
