"""Levels and hand-made maps as subjects: proven from their tiles, with plays drawn on them."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, cached_property
from itertools import islice

import numpy as np
from msgspec import structs

from latchwork.checking.subject import Play, deeds, misspellings
from latchwork.errors import Fault
from latchwork.geometry import Point, points
from latchwork.level.soundness import Target, out_of_reach
from latchwork.logic.network import Step
from latchwork.movement import nav_graph
from latchwork.movement.map_input import MapInput
from latchwork.movement.side.setup import start_faults

MOST_FAULTS = 20
SHOWN_WIDTH, SHOWN_HEIGHT, SHOWN_MARGIN = 160, 100, 12
TRAIL, END = "*", "X"


class TileSubject:
    """`rows` draws the map. With `strict`, a target out of reach is a fault and not a warning."""

    def __init__(
        self,
        scene: MapInput,
        targets: Sequence[Target],
        rows: Callable[[], Sequence[str]],
        strict: bool,
    ) -> None:
        self.scene, self._targets, self._rows, self._strict = scene, targets, rows, strict
        self.atlas = nav_graph(
            structs.replace(scene, sights=[t.at for t in targets if not t.tiles])
        )
        self.network, self._trace = self.atlas.network, cache(self.atlas.trace)

    def name(self, place: int) -> str | None:
        tile = self._tiles.get(place) or self._barriers.get(place)
        return str(tile) if tile else None

    def end_of(self, steps: Sequence[Step]) -> str:
        return str(self.route(steps)[-1])

    def unreachable(self, places: Collection[int]) -> list[Point]:
        return list(dict.fromkeys(t.at for t in out_of_reach(self.atlas, places, self._targets)))

    def faults(self, unreachable: Collection[int] | None) -> list[Fault]:
        # Terrain that no item opens is common in a legend, so only a likely slip is told of.
        faults = [fault for fault in misspellings(self.network) if fault.message.endswith("?")]
        if self.scene.movement.view == "side":
            faults += start_faults(self.scene)
        if unreachable is not None:
            lost = islice(out_of_reach(self.atlas, unreachable, self._targets), MOST_FAULTS)
            faults += (Fault(f"no play reaches {s.what} at {s.at}", not self._strict) for s in lost)
        return faults

    def play(self, steps: Sequence[Step]) -> Play:
        return [
            {"toggle": step} if isinstance(step, str) else {"to": list(step)}
            for step in self._trace(tuple(steps))
        ]

    def route(self, steps: Sequence[Step]) -> list[Point]:
        return [tile for tile in self._trace(tuple(steps)) if not isinstance(tile, str)]

    def told(self, steps: Sequence[Step], *, losing: bool) -> list[str]:
        route = self.route(steps)
        lines = [
            f"at {where}: {deed}" if (where := self.name(step.to)) else deed
            for step, deed in zip(steps, deeds(self.network, steps), strict=True)
            if deed
        ]
        end = route[-1] if route else self.scene.start
        lines.append(f"go to {end}, marked {END}" if losing else f"go to the goal at {end}")
        numbered = [f"{number:>3}. {line}" for number, line in enumerate(lines, 1)]
        return [*numbered, *(f"     {row}".rstrip() for row in self._drawn(route, end, losing))]

    @cached_property
    def _tiles(self) -> dict[int, Point]:
        scene = self.scene
        tiles = (scene.goal, *scene.items, *scene.switches)
        return {place: tile for tile in tiles for place in self.atlas.places(tile)}

    @cached_property
    def _barriers(self) -> dict[int, Point]:
        """The first tile of each door, and of each patch of terrain that needs something."""
        scene = self.scene
        if scene.movement.view != "top":  # A jump's needs belong to no one tile.
            return {}
        gated = np.array([bool(kind.needs) for kind in scene.terrain])[scene.tiles]
        tiles = [*(tile for gate in scene.gates for tile in gate.tiles), *points(gated)]
        return {place: tile for tile in reversed(tiles) for place in self.atlas.places(tile)}

    def _drawn(self, route: Sequence[Point], end: Point, losing: bool) -> list[str]:
        """The map with a route on its plain floor; of a large map, the part near the end."""
        rows, (end_x, end_y) = self._rows(), end
        xs, ys = zip(self.scene.start, *route, strict=True)
        across, down = _window(xs, end_x, SHOWN_WIDTH), _window(ys, end_y, SHOWN_HEIGHT)
        trail = set(route)

        def shown(x: int, y: int, char: str) -> str:
            if losing and (x, y) == end:
                return END
            return TRAIL if char == "." and (x, y) in trail else char

        return [
            "".join(shown(x, y, char) for x, char in enumerate(row[across], across.start))
            for y, row in enumerate(rows[down], down.start)
        ]


def _window(spots: Sequence[int], focus: int, most: int) -> slice:
    low, high = max(0, min(spots) - SHOWN_MARGIN), max(spots) + SHOWN_MARGIN + 1
    low = max(low, min(focus - most // 2, high - most))
    return slice(low, min(high, low + most))
