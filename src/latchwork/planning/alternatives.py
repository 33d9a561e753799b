"""The ways of `either`: routes that part and meet again, each behind an item of its own.

One way is a stretch of the route to the goal. Each of the others is a detour round that stretch:

    start ── o ══hook══ o ─────── o ── goal
             ║                    │
           wings                  │
             ║                    │
             o ──────── o ─────── o

Only the first door of a way is locked. Whoever has come through one way may explore the others.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.logic.requirements import ALWAYS, Has
from latchwork.phrases import listing
from latchwork.planning.directions import Directions
from latchwork.planning.place_graph import NO_PLACE, TERRAIN, Exit, Routes, route_to

_MOST_FORKS = 16
_MOST_PLACES_SEARCHED = 80
"""From each fork."""
_MOST_TRIES = 6
_FORK_DEPTH = 2
"""A fork nearer to the start leaves few rooms in which the items could lie."""


class Alternatives(NamedTuple):
    """One list of `either`. Item `n` opens the first door of way `n`."""

    items: tuple[str, ...]
    ways: list[list[Exit]]

    @property
    def places(self) -> set[int]:
        return {place for way in self.ways for _, _, place in way}


class _Detour(NamedTuple):
    """Steps that leave a route after `fork` of its steps, and rejoin it after `join` of them."""

    fork: int
    join: int
    steps: list[Exit]


def open_alternatives(directions: Directions, chance: Chance) -> list[Alternatives]:
    """Ways for each list. Their gates, and the spare doors that they open, go into `directions`."""
    found: list[Alternatives] = []
    taken: set[int] = set()
    for items in sorted(directions.progression.either, key=len, reverse=True):
        ways = _WayFinder(directions, taken, chance).ways(len(items))
        if not ways:
            raise Setback(Failure("planning.no_loop", names=listing(map(repr, items)))).final()
        found.append(Alternatives(tuple(chance.shuffled(items)), ways))
        taken |= found[-1].places
        opened = {door for way in ways for _, door, _ in way}
        graph = directions.graph
        directions.graph = structs.replace(graph, spare=set(graph.spare) - opened)
        del directions.steps
    for items, ways in found:
        for name, [(_, door, place), *_] in zip(items, ways, strict=True):
            directions.gates[door, place] = Has(name)
    return found


class _WayFinder:
    def __init__(self, directions: Directions, taken: set[int], chance: Chance) -> None:
        self.directions, self.taken, self.chance = directions, taken, chance
        self.graph = graph = directions.graph
        self.routes = directions.routes(directions.all_held(directions.progression.optional))
        self.exits = [[way for way, needs in own if needs is ALWAYS] for own in directions.steps]
        for door in sorted(graph.spare):
            a, b = graph.doors[door]
            self.exits[a].append((a, door, b))
            self.exits[b].append((b, door, a))

    def ways(self, count: int) -> list[list[Exit]]:
        """The best ways toward the goal; or else toward a loop, where a needed item will lie."""
        for target in self.targets():
            route = route_to(target, self.routes)
            forks = self.chance.sample(range(len(route)), _MOST_FORKS)
            for first in self.best_detours(route, forks, set())[:_MOST_TRIES]:
                if ways := self.completed(route, forks, first, count):
                    return ways
        return []

    def targets(self) -> Iterator[int]:
        graph, routes = self.graph, self.routes
        if graph.goal not in routes:
            raise self.directions.no_way_to_goal(routes)
        yield graph.goal
        in_tree = {door for _, door, _ in routes.values()}
        ends = [p for door, own in enumerate(graph.doors) if door not in in_tree for p in own]
        yield from self.chance.sample([place for place in ends if place in routes], _MOST_TRIES)

    def completed(
        self, route: list[Exit], forks: Sequence[int], first: _Detour, count: int
    ) -> list[list[Exit]]:
        """`count` ways, if enough more detours go round a door that the first one goes round."""
        detours = [first]
        while len(detours) < count - 1:
            used = {place for detour in detours for _, _, place in detour.steps[:-1]}
            options = self.best_detours(route, forks, used)
            more = (d for d in options if d not in detours and _stretch(route, [*detours, d]))
            if not (detour := next(more, None)):
                return []
            detours.append(detour)
        return [_stretch(route, detours), *(_from_first_door(d.steps) for d in detours)]

    def best_detours(
        self, route: list[Exit], forks: Sequence[int], used: set[int]
    ) -> list[_Detour]:
        joins = {place: number for number, (_, _, place) in enumerate(route, 1)}
        used = used | self.taken | {self.graph.start}
        # For each step, where the run of steps ends that have no gate and belong to no other way.
        ends = [len(route)] * (len(route) + 1)
        for number, way in reversed([*enumerate(route)]):
            is_free = self.directions.is_plain(way) and way[2] not in self.taken
            ends[number] = ends[number + 1] if is_free else number
        detours = [d for n in forks for d in self.detours(route, n, ends[n], joins, used)]
        depths = [0, *accumulate(door != TERRAIN for _, door, _ in route)]
        return sorted(detours, key=lambda detour: self.merit(route, depths, detour), reverse=True)

    def detours(
        self, route: list[Exit], fork: int, last: int, joins: dict[int, int], used: set[int]
    ) -> Iterator[_Detour]:
        """The shortest detour from a fork to each place up to the `last`, past no gate or toll."""
        is_plain, origin = self.directions.is_plain, route[fork][0]
        routes: Routes = {origin: (NO_PLACE, TERRAIN, origin)}
        todo = [origin] if last > fork else []
        for source in todo:
            for way in self.exits[source] if len(todo) < _MOST_PLACES_SEARCHED else ():
                place = way[2]
                if place in routes or place in used or way == route[fork] or not is_plain(way):
                    continue
                if place not in joins:
                    routes[place] = way
                    todo.append(place)
                elif fork < joins[place] <= last:
                    detour = _Detour(fork, joins[place], [*route_to(source, routes), way])
                    if _doors(detour.steps) and _stretch(route, [detour]):
                        yield detour

    def merit(self, route: list[Exit], depths: Sequence[int], detour: _Detour) -> float:
        """Best are two ways with rooms of their own, one short and one long, and no new door."""
        graph, stretch = self.graph, route[detour.fork : detour.join]
        direct, around = depths[detour.join] - depths[detour.fork], _doors(detour.steps)
        new_doors = sum(door in graph.spare for _, door, _ in detour.steps)
        inner = {place for _, _, place in stretch[:-1]}
        beside = (way for _, _, place in detour.steps[:-1] for way in self.exits[place])
        is_linked = any(place in inner and door not in graph.spare for _, door, place in beside)
        return (
            6 * (min(direct, around) > 1)
            + 2 * min(abs(around - direct), 2)
            - 5 * is_linked
            - 5 * (new_doors > 0 and around < direct)  # It would bring the goal nearer.
            - 4 * (depths[detour.join] == depths[-1])
            - 3 * max(_FORK_DEPTH - depths[detour.fork], 0) ** 2
            - 0.5 * new_doors
            - 0.3 * direct
            + 1.5 * self.chance.fraction()
        )


def _doors(steps: Sequence[Exit]) -> int:
    return len([door for _, door, _ in steps if door != TERRAIN])


def _from_first_door(steps: list[Exit]) -> list[Exit]:
    return next((steps[n:] for n, (_, door, _) in enumerate(steps) if door != TERRAIN), [])


def _stretch(route: list[Exit], detours: Sequence[_Detour]) -> list[Exit]:
    """The route from a door that every detour goes round, up to the last join. It may be empty."""
    joins = [detour.join for detour in detours]
    shared = _from_first_door(route[max(detour.fork for detour in detours) : min(joins)])
    return shared and shared + route[min(joins) : max(joins)]
