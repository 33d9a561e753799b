"""Levels and hand-made maps as subjects: proven from their tiles, with plays drawn on them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice, pairwise

import numpy as np
from msgspec import structs

from latchwork.checking.how_far import HowFar
from latchwork.checking.subject import Play, actions, misspellings, numbered
from latchwork.errors import Fault
from latchwork.geometry import Point, points
from latchwork.level import FloorBox
from latchwork.level.soundness import Target, out_of_reach
from latchwork.logic.expert import skipped_locks
from latchwork.logic.network import Step
from latchwork.movement import nav_graph
from latchwork.movement.map_input import MapInput, Pose
from latchwork.movement.side import SideNavGraph
from latchwork.movement.side.setup import start_faults

MOST_FAULTS = 20
SHOWN_WIDTH, SHOWN_HEIGHT, SHOWN_MARGIN = 160, 100, 12
TRAIL, END = "*", "X"


class TileSubject:
    """`rows` draws the map, and `key` explains the letters in a part of it.

    With `strict`, a target out of reach is a fault and not a warning.
    """

    def __init__(
        self,
        map_input: MapInput,
        targets: Sequence[Target],
        rows: Callable[[], Sequence[str]],
        strict: bool,
        floors: tuple[FloorBox, ...] = (),
        key: Callable[[Sequence[str]], list[str]] = lambda rows: [],
    ) -> None:
        self.map_input, self._targets, self._rows, self._strict = map_input, targets, rows, strict
        self.floors, self._key = floors, key
        self.graph = nav_graph(
            structs.replace(map_input, query_tiles=[t.at for t in targets if not t.tiles])
        )
        self.network, self._trace = self.graph.network, cache(self.graph.trace)

    def name(self, place: int) -> str | None:
        tile = self._tiles.get(place) or self._barriers.get(place)
        return str(tile) if tile else None

    def end_of(self, steps: Sequence[Step]) -> str:
        return str(self.route(steps)[-1])

    def unreachable(self, places: Collection[int]) -> list[Point]:
        return list(dict.fromkeys(t.at for t in out_of_reach(self.graph, places, self._targets)))

    def faults(self, unreachable: Collection[int] | None) -> list[Fault]:
        # Terrain that no item opens is common in a legend, so only a likely typo is reported.
        faults = misspellings(self.network, only_typos=True)
        if self.map_input.movement.view == "side":
            faults += (*start_faults(self.map_input), *islice(self._skips(), MOST_FAULTS))
        if unreachable is not None:
            lost = islice(out_of_reach(self.graph, unreachable, self._targets), MOST_FAULTS)
            faults += (Fault(f"no play reaches {s.what} at {s.at}", not self._strict) for s in lost)
        return faults

    def _skips(self) -> Iterator[Fault]:
        """Where the expert gets past a lock. If only loot lies there, that is a warning."""
        if not self.network.expert:
            return
        map_input, useful = self.map_input, set[str]().union(*self.network.gives.values())
        things = {map_input.goal: "the goal"}
        things |= {tile: f"the item {name!r}" for tile, name in map_input.items.items()}
        things |= {tile: f"the switch {name!r}" for tile, name in map_input.switches.items()}
        places = {tile: self.graph.places(tile) for tile in things}
        for tile, lock in skipped_locks(self.network, places):
            is_loot = tile in map_input.items and map_input.items[tile] not in useful
            problem = (
                f"the expert skips a lock, and reaches {things[tile]} at {tile} without {lock}"
            )
            yield Fault(problem, is_loot, key="movement.expert")

    def play(self, steps: Sequence[Step]) -> Play:
        return [
            {"toggle": step} if isinstance(step, str) else {"to": list(step)}
            for step in self._trace(tuple(steps))
        ]

    def poses(self, steps: Sequence[Step]) -> list[Pose | str]:
        """A play with its bodies, which decide what it touches."""
        if isinstance(self.graph, SideNavGraph):
            return self.graph.poses(steps)
        return [step if isinstance(step, str) else Pose(step) for step in self._trace(tuple(steps))]

    def route(self, steps: Sequence[Step]) -> list[Point]:
        return [tile for tile in self._trace(tuple(steps)) if not isinstance(tile, str)]

    def play_lines(self, steps: Sequence[Step], *, losing: bool) -> list[str]:
        route = self.route(steps)
        lines, trips = [], self._trips_by_step(steps)
        for number, action in enumerate(actions(self.network, steps)):
            lines += [trips[number]] if number in trips else []
            if action:
                where = self.name(steps[number].to)
                lines.append(f"at {where}: {action}" if where else action)
        end = route[-1] if route else self.map_input.start
        lines.append(f"go to {end}, marked {END}" if losing else f"go to the goal at {end}")
        return [*numbered(lines), *self._route_lines(route, end, losing)]

    def _trips_by_step(self, steps: Sequence[Step]) -> dict[int, str]:
        """Words for each trip through a portal, by the number of the step that takes it."""
        map_input, found = self.map_input, dict[int, str]()
        places = [self.network.start, *(step.to for step in steps)]
        # The steps are searched once, in order, since a portal may be taken many times.
        moves = enumerate(pairwise(places))
        for move in pairwise([map_input.start, *self.route(steps)]) if map_input.portals else ():
            if trip := map_input.trip_between(*move):
                portal, here, there = trip
                near, far = self.graph.places(here), self.graph.places(there)
                for number, (before, after) in moves:
                    onward = places[number + 2 : number + 3]
                    is_inside = map_input.movement.view == "side" and not {*onward}.isdisjoint(far)
                    if before in near and (after in far or is_inside or number + 1 == len(steps)):
                        found[number] = f"at {here}: take the {portal.kind} to {there}"
                        break
        return found

    def reach_lines(self, how_far: HowFar) -> list[str]:
        """The map with the reached floor and the nearest miss marked."""
        end = how_far.marked
        left, top, width, height = how_far.box
        across = _window([left, left + width, self.map_input.goal[0]], end[0], SHOWN_WIDTH)
        down = _window([top, top + height, self.map_input.goal[1]], end[1], SHOWN_HEIGHT)
        trail = {
            (x + across.start, y + down.start) for x, y in points(how_far.reached[down, across])
        }
        return self._marked(across, down, trail, end)

    @cached_property
    def _tiles(self) -> dict[int, Point]:
        map_input = self.map_input
        tiles = (map_input.goal, *map_input.items, *map_input.switches, *map_input.portal_ends)
        return {place: tile for tile in tiles for place in self.graph.places(tile)}

    @cached_property
    def _barriers(self) -> dict[int, Point]:
        """The first tile of each door, and of each patch of terrain that needs something."""
        map_input = self.map_input
        if map_input.movement.view != "top":  # A jump's needs belong to no one tile.
            return {}
        gated = np.array([bool(kind.needs or kind.spends) for kind in map_input.terrain])[
            map_input.tiles
        ]
        tiles = [*(tile for door in map_input.doors for tile in door.tiles), *points(gated)]
        return {place: tile for tile in reversed(tiles) for place in self.graph.places(tile)}

    def _route_lines(self, route: Sequence[Point], end: Point, losing: bool) -> list[str]:
        """The map with a route on it; of a large map, the part near the end."""
        xs, ys = zip(self.map_input.start, *route, strict=True)
        across, down = _window(xs, end[0], SHOWN_WIDTH), _window(ys, end[1], SHOWN_HEIGHT)
        return self._marked(across, down, set(route), end if losing else None)

    def _marked(
        self, across: slice, down: slice, trail: Collection[Point], end: Point | None
    ) -> list[str]:
        """A part of the map, with a trail on its plain floor."""

        def shown(x: int, y: int, char: str) -> str:
            if (x, y) == end:
                return END
            return TRAIL if char == "." and (x, y) in trail else char

        rows = [
            "".join(shown(x, y, char) for x, char in enumerate(row[across], across.start))
            for y, row in enumerate(self._rows()[down], down.start)
        ]
        return [f"     {row}".rstrip() for row in (*rows, *self._key(rows))]


def _window(spots: Sequence[int], focus: int, most: int) -> slice:
    low, high = max(0, min(spots) - SHOWN_MARGIN), max(spots) + SHOWN_MARGIN + 1
    low = max(low, min(focus - most // 2, high - most))
    return slice(low, min(high, low + most))
