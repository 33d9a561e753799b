"""A top-down map as a network, and plays on that network as steps over tiles."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from latchwork.errors import BadInput, Fault
from latchwork.geometry import Mask, Point
from latchwork.logic.network import Arc, Network, Step
from latchwork.movement.map_input import MapInput, trips_by_tile
from latchwork.movement.pickups import with_pickups
from latchwork.movement.top import NOWHERE, RegionMap, crossing, steps
from latchwork.movement.top_body import square, swept
from latchwork.movement.top_walk import PlaceWalker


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
        start, ends = self._place_for(map_input.start, "start"), self.places(map_input.goal)
        size, arcs = region_map.size, self._arcs() if self._trips else region_map.arcs
        if len(ends) != 1:  # A wide body wins in any of several places, which lead on to one.
            arcs = [*(arc for arc in arcs if arc.source not in ends), *(Arc(p, size) for p in ends)]
            size, ends = size + 1, [size]
        network = Network(size, start, ends[0], arcs=arcs, has=map_input.has, once=map_input.once)
        touching = {tile: self.places(tile) for tile in (*map_input.items, *map_input.switches)}
        self.network = with_pickups(network, touching, map_input.items, map_input.switches)

    def _place_for(self, position: Point, what: str) -> int:
        """The place of a position in which the body appears."""
        place, width = self._region_map.place_at(*position), self._region_map.width
        if place == NOWHERE and width > 1:
            problem = f"the {what} at {position} has no room for a body {width} tiles wide"
            raise BadInput(
                Fault(f"{problem}; it is the body's top left tile", key="movement.width")
            )
        return place

    def _arcs(self) -> list[Arc]:
        """The steps and the trips. No step leaves the source of a forced portal."""
        sources = (portal.source for portal in self._input.portals if portal.forced)
        forced = {place for tile in sources for place in self.places(tile)}
        return [arc for arc in self._region_map.arcs if arc.source not in forced] + [
            Arc(place, self._place_for(trip.to, "portal"), trip.needs, trip.portal.key_cost)
            for tile, trips in self._trips.items()
            for trip in trips
            for place in self.places(tile)
        ]

    def covered(self, lost: Collection[int]) -> Mask:
        positions = np.isin(self._region_map.place, [NOWHERE, *lost], invert=True)
        return swept(positions, self._region_map.width)

    def trace(self, play: Sequence[Step]) -> list[Point | str]:
        network, here = self.network, self._input.start
        taken = network.items_at(network.start)
        held = Counter([*network.has, *taken.values()])
        traced: list[Point | str] = []
        for step in play:
            if step.toggle:
                held[step.toggle] ^= 1
                traced.append(step.toggle)
            # The other places exist only for the prover. Going to one, or back, moves nobody.
            elif self._region_map.place_at(*here) != step.to < self._region_map.size:
                traced += (walk := self._walk(here, step.to, held))
                here, items = walk[-1], network.items_at(step.to)
                held.update(item for spot, item in items.items() if spot not in taken)
                taken |= items
        return traced

    def _walk(self, start: Point, target: int, held: Counter[str]) -> list[Point]:
        """The shortest walk across the place that holds `start`, and one step into `target`.

        That step may be a trip through a portal.
        """
        region_map, moves = self._region_map, steps(self._input.movement)
        source, place_at = region_map.place_at(*start), region_map.place_at
        for tile in square(start, region_map.width):
            for trip in self._trips.get(tile, ()):
                if place_at(*trip.to) == target and trip.needs.met(held):
                    return [trip.to]
        here, there = region_map.grounds[source], region_map.grounds[target]
        ways_in = [step for step in moves if crossing(here, step, there).met(held)]
        return self._walker.walk(start, target, ways_in)

    @cached_property
    def _walker(self) -> PlaceWalker:
        return PlaceWalker(self._region_map.place, steps(self._input.movement))
