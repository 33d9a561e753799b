"""A top-down map as a network, and plays on that network as steps over tiles."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from latchwork.geometry import Mask, Point
from latchwork.graphs import shortest_path
from latchwork.logic.network import Arc, Network, Step
from latchwork.movement.map_input import MapInput, trips_by_tile
from latchwork.movement.top import NOWHERE, RegionMap, crossing, steps


class TopNavGraph:
    """The places and arcs of a whole top-down map."""

    def __init__(self, map_input: MapInput) -> None:
        self._input = map_input
        event_tiles = [map_input.start, map_input.goal, *map_input.items, *map_input.switches]
        self._trips = trips_by_tile(map_input.portals)
        event_tiles += self._trips
        self._region_map = region_map = RegionMap(
            map_input.tiles, map_input.terrain, map_input.movement, event_tiles, map_input.doors
        )
        self.places = region_map.places
        start, goal = (region_map.place_at(*tile) for tile in (map_input.start, map_input.goal))
        items, switches = map_input.items.items(), map_input.switches.items()
        self.network = Network(
            region_map.size,
            start,
            goal,
            arcs=self._arcs() if self._trips else region_map.arcs,
            gives={place: (name,) for tile, name in items for place in self.places(tile)},
            toggles={place: name for tile, name in switches for place in self.places(tile)},
            has=map_input.has,
        )

    def _arcs(self) -> list[Arc]:
        """The steps and the trips. No step leaves the source of a forced portal."""
        place_at = self._region_map.place_at
        forced = {place_at(*portal.source) for portal in self._input.portals if portal.forced}
        return [arc for arc in self._region_map.arcs if arc.source not in forced] + [
            Arc(place_at(*tile), place_at(*trip.to), trip.needs, trip.portal.key_cost)
            for tile, trips in self._trips.items()
            for trip in trips
        ]

    def covered(self, lost: Collection[int]) -> Mask:
        return np.isin(self._region_map.place, [NOWHERE, *lost], invert=True)

    def trace(self, play: Sequence[Step]) -> list[Point | str]:
        here, held = self._input.start, Counter(self._input.has)
        uncollected = dict(self._input.items)
        traced: list[Point | str] = []
        for step in play:
            if step.toggle:
                held[step.toggle] ^= 1
                traced.append(step.toggle)
                continue
            traced += (walk := self._walk(here, step.to, held))
            here = walk[-1]
            if here in uncollected:
                held[uncollected.pop(here)] += 1
        return traced

    def _walk(self, start: Point, target: int, held: Counter[str]) -> list[Point]:
        """The shortest walk across the place that holds `start`, and one step into `target`.

        That step may be a trip through a portal.
        """
        region_map, moves = self._region_map, steps(self._input.movement)
        source, place_at = region_map.place_at(*start), region_map.place_at
        for trip in self._trips.get(start, ()):
            if place_at(*trip.to) == target and trip.needs.met(held):
                return [trip.to]
        here, there = region_map.grounds[source], region_map.grounds[target]
        ways_in = [step for step in moves if crossing(here, step, there).met(held)]

        def onward(tile: Point) -> Iterator[Point]:
            x, y = tile
            for dx, dy in moves:
                place = place_at(x + dx, y + dy)
                if place == source or (place == target and (dx, dy) in ways_in):
                    yield x + dx, y + dy

        walk = shortest_path(start, lambda tile: place_at(*tile) == target, onward)
        assert walk is not None, f"the play leaves {start} by a move that the map does not have"
        return walk
