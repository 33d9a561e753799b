"""The routes that the player must walk: to each needed item that has a home, and to the goal."""

from collections.abc import Sequence
from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.planning.edges import PlaceEdges
from latchwork.planning.lock_order import ZoneLock, holders
from latchwork.planning.place_graph import TERRAIN, Exit, route_to
from latchwork.planning.stock import Stock


class Leg(NamedTuple):
    """A route from the start. Its `end` lies in `zone`; or in an earlier one, unless `exact`."""

    zone: int
    end: int
    route: list[Exit]
    exact: bool = True


def first_on_leg(locks: Sequence[ZoneLock], zone: int) -> int:
    """The first of the zones that must begin on a leg which ends in `zone`.

    That zone must. A key door leads out of the zone that holds its key, so that no key can be
    spent too soon, which binds the zone before a bound key door as well.
    """
    while locks[zone].follows:
        zone -= 1
    return max(zone, 1)


def earliest_zone(edges: PlaceEdges, zone: int) -> int:
    """The first zone for the items of a lock. In a given order, they follow the ability before."""
    directions, locks = edges.directions, edges.locks
    if directions.progression.order != "given" or locks[zone].name not in directions.ordered:
        return 0
    return max((z for z in range(zone) if locks[z].name in directions.ordered), default=0)


class Legs:
    """The `legs` in order, the goal's last. Making them puts the items with homes into `stock`."""

    def __init__(self, edges: PlaceEdges, chance: Chance) -> None:
        self.edges, self.chance, self.stock = edges, chance, Stock(edges.directions)
        self.legs: list[Leg] = []
        self.housed: dict[int, list[int]] = {}
        """For each lock, the places of its items that have homes."""
        self.name_at: dict[int, str] = {}
        self.walked = {edges.graph.start}
        if edges.directions.homes:
            self._visit_homes()
        self.legs.append(Leg(edges.last, edges.graph.goal, edges.critical_path))
        self.legs.sort(key=lambda leg: leg.zone)

    def surplus_keys(self) -> set[int]:
        """The key zones for which their leg has no door."""
        edges, locks, walked, surplus = self.edges, self.edges.locks, set[int](), set[int]()
        for zone, _, route, exact in self.legs:
            if exact and zone:
                first = first_on_leg(locks, zone)
                doors = self._doors_for(first, route, walked) - edges.fixed_end(route, zone)
                keys = [z for z in range(zone, first - 1, -1) if locks[z].kind == "key"]
                surplus.update(keys[: max(zone - first + 1 - doors, 0)])
            walked.update(place for _, _, place in route)
        return surplus

    def _doors_for(self, first: int, route: list[Exit], walked: set[int]) -> int:
        """How many of a route's doors the zones from `first` on can have."""
        lock, doors = self.edges.locks[first], 0
        ways = {place for way in lock.ways for _, _, place in way}
        for _, door, place in reversed(route):
            gate = self.edges.gates.get((door, place))
            if place in walked:
                break
            if place in ways or (gate and gate.opens == first):
                return doors + 1
            doors += door != TERRAIN
        is_gated = lock.doorless and lock.name not in self.edges.directions.progression.by_terrain
        return 0 if is_gated else doors

    def _visit_homes(self) -> None:
        edges, homes = self.edges, self.edges.directions.homes
        holder, wanted = holders(edges.locks), []
        for zone, lock in enumerate(edges.locks):
            for number, name in enumerate(lock.items + lock.loose):
                if name in homes:
                    exact = number < len(lock.items) and not lock.follows
                    earliest = holder[zone] if exact else earliest_zone(edges, zone)
                    wanted.append((zone, name, earliest, exact))
                    if len(homes[name]) == len(homes[name][0]) == 1:
                        edges.delay(homes[name][0][0], earliest)  # Earlier legs must go round it.
        for zone, name, earliest, exact in wanted:
            place, route = self._choose_home(name, holder[zone])
            self.stock.put(place, name)
            edges.delay(place, earliest)
            self.name_at[place] = name
            self.housed.setdefault(zone, []).append(place)
            self.legs.append(Leg(holder[zone], place, route, exact))
            self.walked.update(place for _, _, place in route)
        for (place, name), spare in self.stock.drawn.items():
            if spare:
                edges.delay(place, edges.zone_of.get(name, 0))

    def _choose_home(self, name: str, zone: int) -> tuple[int, list[Exit]]:
        """A place for an item that is in reach by some zone, and the route to it."""
        edges, stock, directions = self.edges, self.stock, self.edges.directions
        on_path = {place for _, _, place in edges.critical_path}
        for through_tolls in (False, True):
            routes = edges.routes(zone, through_tolls=through_tolls)
            places = [p for p in stock.available(name, routes) if p not in directions.barred]
            if places:
                places = [place for place in places if place not in self.walked] or places
                places = stock.best(
                    places,
                    lambda place: place not in on_path,
                    lambda place: len(edges.exits[place]) <= 1,
                )
                place = self.chance.pick(places[len(places) // 2 :])  # They are nearest first.
                return place, route_to(place, routes)
        key = directions.wishes.key_of(name)
        raise Setback(Failure("planning.home_out_of_reach", key=key, name=name))
