"""Tiles off the ground that halt no move, though it is wanted whether they can be touched."""

from collections.abc import Iterable, Iterator

from latchwork.bitsets import indexes
from latchwork.geometry import Point
from latchwork.movement.side.collision_rows import CollisionRows, Rows, rows_with
from latchwork.movement.side.requirement_masks import RequirementMask
from latchwork.movement.side.sweep import Air, Sweep


class MidairTouches:
    """Tells which of the tiles a body touches."""

    def __init__(self, land: CollisionRows, tiles: Iterable[Point]) -> None:
        self.rows = rows_with([(x, y) for x, y in tiles if not land.is_on_rock(x, y)])
        self._land = land

    def __contains__(self, tile: Point) -> bool:
        return bool(self.rows.get(tile[1], 0) >> tile[0] & 1)

    def during(self, sweep: Sweep) -> dict[tuple[Point, RequirementMask], Air]:
        """The moments of a sweep at which each tile is touched, by what was paid to come there."""
        height = sweep.shape.height
        found: dict[tuple[Point, RequirementMask], Air] = {}
        for price, phase, feet, row in sweep.sightings:
            for tile in self.touched(height, feet, row):
                found.setdefault((tile, price), {})[phase] = 1 << tile[0]
        return found

    def touched(self, height: int, feet: int, row: int) -> Iterator[Point]:
        for y in range(feet + 1 - height, feet + 1):
            if near := row & self.rows.get(y, 0):
                yield from ((x, y) for x in indexes(near))

    def near(self, height: int) -> Rows:
        """The positions at which a body touches any of the tiles."""
        near = [0] * (self._land.height + height)
        for y, row in self.rows.items():
            for feet in range(y, y + height):
                near[feet] |= row
        return near
