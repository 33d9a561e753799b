"""Tiles off the ground that halt no move, though it is wanted whether they can be touched."""

from collections.abc import Iterable

from latchwork.geometry import Point
from latchwork.movement.side.land import Land, bits, rows_with
from latchwork.movement.side.prices import Prices, cheapest
from latchwork.movement.side.sweep import Sweep


class Glances:
    """`found` holds, for a perch and a tile, what it takes to touch the tile from the perch."""

    def __init__(self, land: Land, tiles: Iterable[Point]) -> None:
        self.rows = rows_with([(x, y) for x, y in tiles if not land.is_on_rock(x, y)])
        self.found: dict[tuple[int, Point], Prices] = {}
        self._near: dict[int, list[int]] = {}
        self._land = land

    def __contains__(self, tile: Point) -> bool:
        return bool(self.rows.get(tile[1], 0) >> tile[0] & 1)

    def look(self, perch: int, outfits: Prices, sweep: Sweep) -> None:
        height = sweep.shape.height
        for price, feet, row in sweep.positions(self._near_for(height)):
            self.note(perch, tuple([outfit | price for outfit in outfits]), height, feet, row)

    def note(self, perch: int, prices: Prices, height: int, feet: int, row: int) -> None:
        for y in range(feet + 1 - height, feet + 1):
            for x in bits(row & self.rows.get(y, 0)):
                self.found[perch, (x, y)] = cheapest(self.found.get((perch, (x, y)), ()), prices)

    def _near_for(self, height: int) -> list[int]:
        """The positions at which a body touches any of the tiles."""
        if height not in self._near:
            near = self._near[height] = [0] * (self._land.height + height)
            for y, row in self.rows.items():
                for feet in range(y, y + height):
                    near[feet] |= row
        return self._near[height]
