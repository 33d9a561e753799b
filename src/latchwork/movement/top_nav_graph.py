"""Top-down maps and rooms as networks, and plays on those networks as steps over tiles."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from latchwork.geometry import Mask, Point, Tiles
from latchwork.graphs import shortest_path
from latchwork.logic.network import Network, Step
from latchwork.movement.map_input import MapInput, OpenDoor, RoomInside
from latchwork.movement.terrain import Movement, Terrain
from latchwork.movement.top import NOWHERE, PLAIN, RegionMap, crossing, steps

_BEYOND = (-1, -1)
"""Stands for all the tiles of the place that is walked to."""


class TopNavGraph:
    """A whole top-down map, charted at once."""

    def __init__(self, scene: MapInput) -> None:
        self._scene = scene
        stops = [scene.start, scene.goal, *scene.items, *scene.switches]
        self._chart = chart = RegionMap(
            scene.tiles, scene.terrain, scene.movement, stops, scene.gates
        )
        self.places = chart.places
        self.network = Network(
            chart.size,
            chart.place_at(*scene.start),
            chart.place_at(*scene.goal),
            arcs=chart.arcs,
            gives={p: (name,) for tile, name in scene.items.items() for p in self.places(tile)},
            toggles={p: name for tile, name in scene.switches.items() for p in self.places(tile)},
            has=scene.has,
        )

    def covered(self, lost: Collection[int]) -> Mask:
        return np.isin(self._chart.place, [NOWHERE, *lost], invert=True)

    def trace(self, play: Sequence[Step]) -> list[Point | str]:
        here, held = self._scene.start, Counter(self._scene.has)
        uncollected = dict(self._scene.items)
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
        """The shortest walk across the place that holds `start`, and one step into `target`."""
        chart, moves = self._chart, steps(self._scene.movement)
        source, place_at = chart.place_at(*start), chart.place_at
        here, there = chart.grounds[source], chart.grounds[target]
        ways_in = [step for step in moves if crossing(here, step, there).met(held)]

        def onward(tile: Point) -> Iterator[Point]:
            x, y = tile
            if place_at(x, y) == target:
                yield _BEYOND
                return
            for step in moves:
                place = place_at(x + step[0], y + step[1])
                if place == source or (place == target and step in ways_in):
                    yield x + step[0], y + step[1]

        walk = shortest_path(start, _BEYOND, onward)
        assert walk, f"the play leaves {start} by a move that the map does not have"
        return walk[:-1]


def top_inside(
    tiles: Tiles,
    terrain: Sequence[Terrain],
    movement: Movement,
    doors: Sequence[OpenDoor],
    stops: Sequence[Point],
) -> RoomInside:
    """The ways through a top-down room whose doors are drawn shut."""
    chart = RegionMap(tiles, terrain, movement, stops)
    places = range(chart.size, chart.size + len(doors))
    arcs = list(chart.arcs)
    for place, door in zip(places, doors, strict=True):
        arcs += chart.door_arcs(door, chart.threshold(door.tiles), place, 0)

    def stands(tile: Point) -> bool:
        return any(chart.grounds[place] == PLAIN for place in chart.places(tile))

    return RoomInside(places.stop, arcs, places, chart.places, stands)
