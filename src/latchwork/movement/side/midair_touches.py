"""Query tiles off the ground. They interrupt no move, but the proof says if they can be touched."""

from collections.abc import Iterable, Iterator

from latchwork.bitsets import indexes
from latchwork.geometry import Point
from latchwork.movement.side.collision_rows import CollisionRows, Rows, rows_with


class MidairTouches:
    """Finds which of the tiles a body touches."""

    def __init__(self, collision: CollisionRows, tiles: Iterable[Point]) -> None:
        self._rows = rows_with([(x, y) for x, y in tiles if not collision.is_on_solid_ground(x, y)])
        self._map_height = collision.height

    def __contains__(self, tile: Point) -> bool:
        x, y = tile
        return bool(self._rows.get(y, 0) >> x & 1)

    def touched(self, height: int, feet: int, row: int) -> Iterator[Point]:
        """The tiles that a body touches from some positions in the row `feet`."""
        for y in range(feet + 1 - height, feet + 1):
            if near := row & self._rows.get(y, 0):
                for x in indexes(near):
                    yield x, y

    def positions(self, height: int) -> Rows:
        """The positions at which a body touches any of the tiles."""
        found = [0] * (self._map_height + 1)
        for y, row in self._rows.items():
            for feet in range(y, min(y + height, self._map_height)):
                found[feet] |= row
        return found
