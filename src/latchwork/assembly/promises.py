"""What `[progression]`, `[[area]]` and `[plan]` promise, checked on each finished level.

The planner keeps these promises on its own graph. The tiles may still break them: by a jump across
a doorway, or by an item that is drawn in a room, comes from a random tile or is placed as loot.
"""

from collections.abc import Callable, Collection, Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING

from latchwork.assembly.level_queries import key_doors, places_of
from latchwork.assembly.lock_rooms import lock_rooms
from latchwork.assembly.plan_promises import PlanPromises
from latchwork.assembly.tile_map import TileMap
from latchwork.errors import Failure, Setback
from latchwork.kit import Kit
from latchwork.layouts.layout import Demand
from latchwork.logic.network import KeyCost
from latchwork.logic.prerequisites import LockId, Prerequisites
from latchwork.logic.prover import prove, without_items
from latchwork.phrases import listing
from latchwork.planning.place_graph import blaming
from latchwork.planning.progression import KEY

if TYPE_CHECKING:
    from latchwork.assembly.directed_promises import DirectedPromises

TooEarly = Callable[[int, int, int], Collection[str]]
"""For a room and a tile in it, the items and switches of which no extra copy may lie there."""


class Promises:
    """One stage's promises. `ordered` are the items and switches that may not lie everywhere."""

    def __init__(self, kit: Kit, demand: Demand, loot: Collection[str]) -> None:
        self._progression = progression = demand.wishes.progression
        self._needed = (*progression.abilities, *progression.switch_names)
        self._of_plan = PlanPromises(kit, demand, loot)
        self._directed = directed = _directed_promises(kit, demand)
        self._has_locks = bool(self._needed or progression.optional or progression.keys or directed)
        self._choices = progression.either
        self._lock_of: dict[str, LockId] = {n: n for n in (*self._needed, *self._of_plan.ordered)}
        """The lock that an item would open too soon."""
        for items in self._choices:
            self._lock_of |= dict.fromkeys(items, frozenset(items))
        self.ordered = tuple(
            dict.fromkeys(chain(self._lock_of, directed.confined if directed else ()))
        )

    def check(self, tile_map: TileMap) -> None:
        """Raise `Setback` if the level breaks a promise."""
        for failure in self._failures(tile_map) if self._has_locks else ():
            raise Setback(failure)
        self._of_plan.check(tile_map)
        if tile_map.graph.network.expert:
            try:
                self.check(tile_map.of_expert())
            except Setback as broken:
                raise Setback(Failure("assembly.expert_breaks", why=broken.cause)) from None

    def too_early(self, tile_map: TileMap) -> TooEarly:
        """An extra copy of an ability or a switch may lie only where the first is needed."""
        prerequisites = Prerequisites(tile_map.graph.network, self._lock_of.values())
        allowed = self._directed.allowed_rooms(tile_map) if self._directed else {}

        def names(room: int, x: int, y: int) -> Collection[str]:
            places = tile_map.graph.places(room, x, y)
            needed = prerequisites.needed(places) if prerequisites.reaches(places) else ()
            early = [name for name, lock in self._lock_of.items() if lock not in needed]
            return early + [name for name, rooms in allowed.items() if room not in rooms]

        return names

    def _failures(self, tile_map: TileMap) -> Iterator[Failure]:
        optional, directed, network = (
            self._progression.optional,
            self._directed,
            tile_map.graph.network,
        )
        if directed:
            yield from directed.placement_failures(tile_map)
        # A lock of a role or an area guards its rooms, even if they hold nothing.
        asked_for = directed.own_locks(tile_map) if directed else ()
        doors = [
            door for door in key_doors(tile_map) if door.spends == KEY and door not in asked_for
        ]
        locks: list[LockId] = [*self._needed, *optional, *doors, *map(frozenset, self._choices)]
        prerequisites = Prerequisites(network, locks)
        to_win = prerequisites.needed([network.goal])
        for name in self._needed:
            if name not in to_win:
                yield blaming("assembly.won_without", lock_rooms(tile_map, name), name=name)
        needs = [prerequisites.needed(places_of(tile_map, thing)) for thing in tile_map.pickups]
        yield from self._order_failures(tile_map, needs)
        guarding = {*to_win, *asked_for}.union(*needs)
        for name in optional:
            if name not in guarding:
                yield blaming("assembly.lock_bypassed", lock_rooms(tile_map, name), name=name)
        yield from self._key_failures(tile_map, doors, guarding)
        if optional and not prove(without_items(network, optional)).softlock_free:
            rooms, names = lock_rooms(tile_map, *optional), listing(map(repr, optional))
            yield blaming("assembly.optional_needed", rooms, names=names)
        if directed:
            yield from directed.route_failures(tile_map, prerequisites)

    def _order_failures(self, tile_map: TileMap, needs: list[list[LockId]]) -> Iterator[Failure]:
        """`needs` has the locks that are needed for each pickup."""
        if self._progression.order != "given":
            return
        before = {second: first for first, second in pairwise(self._progression.abilities)}
        for thing, needed in zip(tile_map.pickups, needs, strict=True):
            if (first := before.get(thing.name)) and first not in needed:
                rooms = tile_map.names_of(thing.room)
                yield Failure("assembly.found_early", rooms, name=thing.name, first=first)

    def _key_failures(
        self, tile_map: TileMap, doors: list[KeyCost], guarding: Collection[LockId]
    ) -> Iterator[Failure]:
        """A written plan may have key doors besides those of `keys`. They need guard nothing."""
        idle = [door for door in doors if door not in guarding]
        if len(doors) - len(idle) < self._progression.keys:
            rooms = tile_map.passages[int(idle[0].door)].rooms if idle else ()
            yield blaming("assembly.key_door_bypassed", tile_map.names_of(*rooms))


def _directed_promises(kit: Kit, demand: Demand) -> "DirectedPromises | None":
    if not (demand.wishes.is_directed or demand.progression.order == "open"):
        return None
    from latchwork.assembly.directed_promises import DirectedPromises  # Most recipes need none.

    return DirectedPromises(kit, demand)
