"""Query tiles off the ground. They interrupt no move, but the proof says if they can be touched."""

from collections.abc import Iterable, Iterator

from latchwork.bitsets import indexes
from latchwork.geometry import Point
from latchwork.movement.side.bodies import Shape
from latchwork.movement.side.collision_rows import CollisionRows, Rows, rows_with


class MidairTouches:
    """Finds which of the tiles a body touches.

    A tile on solid ground is known by its ledge, unless a `wide` body can touch it from the side.
    """

    def __init__(self, collision: CollisionRows, tiles: Iterable[Point], *, wide: bool) -> None:
        on_ground = collision.on_solid_ground
        self._rows = rows_with([(x, y) for x, y in tiles if wide or not on_ground(y) >> x & 1])
        self._collision = collision

    def __contains__(self, tile: Point) -> bool:
        x, y = tile
        return bool(self._rows.get(y, 0) >> x & 1)

    def tiles(self) -> list[Point]:
        return [(x, y) for y, row in self._rows.items() for x in indexes(row)]

    def touched(self, shape: Shape, feet: int, row: int) -> Iterator[Point]:
        """The tiles that a body touches from some positions in the row `feet`."""
        (height, width), collision = shape, self._collision
        columns = collision.widened(collision.slid(row, width - 1), width) if width > 1 else row
        for y in range(feet + 1 - height, feet + 1):
            if near := columns & self._rows.get(y, 0):
                for x in indexes(near):
                    yield x, y

    def positions(self, shape: Shape) -> Rows:
        """The positions at which a body touches any of the tiles."""
        (height, width), collision = shape, self._collision
        found = [0] * (collision.height + 1)
        for y, row in self._rows.items():
            for feet in range(y, min(y + height, collision.height)):
                found[feet] |= collision.widened(row, width)
        return found
