"""Shortest walks from one place of a top-down map into the next."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from latchwork.geometry import Point
from latchwork.movement.top import NOWHERE


class PlaceWalker:
    """A breadth-first search on the map as one flat list, since a place may have millions of tiles.

    A visited tile's place is overwritten by a mark for the step that led to it, and restored
    afterwards. So a walk costs the tiles that it visits, and not the whole map.
    """

    def __init__(self, places: NDArray[np.int32], steps: Sequence[Point]) -> None:
        self._stride: int = places.shape[1] + 2
        self._places: list[int] = np.pad(places, 1, constant_values=NOWHERE).ravel().tolist()
        self._shifts = {NOWHERE - n: self._shift(step) for n, step in enumerate(steps, 1)}
        """For each mark, how far its step moves in the list."""

    def walk(self, start: Point, target: int, ways_in: Collection[Point]) -> list[Point]:
        """The tiles after `start`, across its place and into `target` by one of the `ways_in`."""
        places, first = self._places, self._shift((start[0] + 1, start[1] + 1))
        source, visited = places[first], [first]
        places[first] = NOWHERE
        last, arrival = self._search(visited, source, target, set(map(self._shift, ways_in)))
        walk = [arrival]
        while last != first:
            walk.append(last)
            last -= self._shifts[places[last]]
        for tile in visited:
            places[tile] = source
        return [(tile % self._stride - 1, tile // self._stride - 1) for tile in reversed(walk)]

    def _search(
        self, visited: list[int], source: int, target: int, ways_in: Collection[int]
    ) -> tuple[int, int]:
        """Extend `visited` until a step leads into the target. Returns both tiles of that step."""
        places, moves = self._places, list(self._shifts.items())
        for here in visited:
            for mark, shift in moves:
                place = places[here + shift]
                if place == source:
                    places[here + shift] = mark
                    visited.append(here + shift)
                elif place == target and shift in ways_in:
                    return here, here + shift
        raise AssertionError("the play takes a move that the map does not have")

    def _shift(self, step: Point) -> int:
        return step[1] * self._stride + step[0]
