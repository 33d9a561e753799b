"""What a step needs of the tiles around it, and the positions that have that."""

from collections.abc import Callable
from functools import reduce
from operator import and_, or_

from latchwork.bitsets import each
from latchwork.movement.side.collision_rows import Rows
from latchwork.movement.side.positions import BodyPositions

Clearance = int
"""A sum of these flags. They are tested in the column where the step ends, and the row where it
begins."""
ABOVE, BELOW = 1, 2
"""The body would also fit one row higher, or one row lower."""
NO_HAZARD = 4
"""The body is still partly in a column beside it, and must not come down on a hazard there."""
ROOF, CLIMB = 1 << 3, 1 << 4
"""The body is right under a roof; or it can go up without a jump."""
WALL, WALL_ABOVE, WALL_BELOW = 1 << 5, 1 << 6, 1 << 7
"""The feet are in the air beside a wall: in this row, the one above, or the one below."""
STOP_EAST, STOP_WEST = 1 << 8, 1 << 9
"""Something harmless keeps the body from going further that way."""
SOFT, SOFT_BELOW = 1 << 10, 1 << 11
"""The body does not land, unless in a liquid: in this row, or the one below."""
FAR_ABOVE, FAR_ROOF = 1 << 12, 1 << 13
"""From one row higher, the body could go up one more; or it could not."""
_SPRINGS, _ROOFS, _FLAGS = 13, 45, 128


def spring(rows: int) -> Clearance:
    """The feet are in a spring of this strength."""
    return 1 << (_SPRINGS + rows)


def no_roof(columns: int) -> Clearance:
    """The body would hit no roof in this many columns to either side."""
    return 1 << (_ROOFS + 2 * columns) if columns else 0


def roof_near(columns: int) -> Clearance:
    """There is such a roof, or one right above the body."""
    return no_roof(columns) << 1 if columns else ROOF


def at_start(clearance: Clearance, dx: int) -> Clearance:
    """The same, but tested in the column where a step of `dx` columns begins."""
    return clearance << (_FLAGS * (dx % 3))


class Clearances(dict[Clearance, Rows]):
    """The positions that have each clearance, worked out when first used."""

    def __init__(self, body: BodyPositions) -> None:
        self._body, self._collision = body, body.collision
        self[0] = body.fits

    def __missing__(self, clearance: Clearance) -> Rows:
        first, *others = each(clearance)
        if others:
            rows = [*map(and_, self[first], self[clearance ^ first])]
        else:
            rows = [*map(self._test(first), range(self._collision.height)), 0]
        return self.setdefault(clearance, rows)

    def _test(self, flag: Clearance) -> Callable[[int], int]:
        """From a row's number to its positions that have one flag."""
        body, collision = self._body, self._collision
        tests: dict[Clearance, Callable[[int], int]] = {
            ABOVE: lambda y: self._fits_too(y, y - 1),
            BELOW: lambda y: self._fits_too(y, y + 1),
            NO_HAZARD: self._no_hazard,
            ROOF: lambda y: ~self[ABOVE][y],
            FAR_ABOVE: lambda y: self[ABOVE][y - 1],
            FAR_ROOF: lambda y: ~self[ABOVE][y - 1],
            CLIMB: lambda y: body.ladders[y] | (self._in_liquid(y) & self._in_liquid(y - 1)),
            WALL: self._by_wall,
            WALL_ABOVE: lambda y: self[WALL][y - 1],
            WALL_BELOW: lambda y: self[WALL][y + 1],
            STOP_EAST: lambda y: self._stopped(y, 1),
            STOP_WEST: lambda y: self._stopped(y, -1),
            SOFT: lambda y: ~sum(body.grounds[y].values()) | self._in_liquid(y),
            SOFT_BELOW: lambda y: self[SOFT][y + 1],
        }
        if flag in tests:
            return tests[flag]
        side, number = divmod(flag.bit_length() - 1, _FLAGS)
        if side:
            return lambda y: collision.slid(self[1 << number][y], 1 if side == 1 else -1)
        if number > _ROOFS:
            columns, has_roof = divmod(number - _ROOFS, 2)
            if has_roof:
                return lambda y: ~self[ABOVE | no_roof(columns)][y]
            return lambda y: self._no_roof(y, columns)
        return body.over(collision.springs[number - _SPRINGS]).__getitem__

    def _no_roof(self, y: int, columns: int) -> int:
        fits, beside = self._body.fits[y], self._collision.beside
        near = beside(fits & ~self[ABOVE][y])
        for _ in range(1, columns):
            near |= beside(near & fits)
        return ~near

    def _fits_too(self, y: int, other: int) -> int:
        """The positions where the body also fits in another row, with no new obstacle."""
        contacts, obstacles, found = self._body.contacts, self._collision.obstacles, 0
        for here, row in contacts[y].items():
            for there, other_row in contacts[other].items():
                if not there & ~here & obstacles:
                    found |= row & other_row
        return found

    def _no_hazard(self, y: int) -> int:
        """A body that goes down into a hazard has what it needs, so more of it does no harm."""
        body, beside = self._body, self._collision.beside
        fits, deadly, hazards = body.fits[y], body.deadly[y + 1], body.hazards[y + 1]
        return ~beside(fits & deadly) & (~beside(fits & hazards) | hazards)

    def _in_liquid(self, y: int) -> int:
        return self._collision.widened(self._collision.liquids[y], self._body.width)

    def _by_wall(self, y: int) -> int:
        body, collision = self._body, self._collision
        walls = collision.columns & ~(collision.open[y] | collision.deadly[y])
        beside = collision.slid(walls, 1) | collision.slid(walls, -body.width)
        return beside & body.fits[y] & ~body.footholds[y]

    def _stopped(self, y: int, dx: int) -> int:
        body = self._body
        deadly = reduce(or_, body.deadly[max(y + 1 - body.height, 0) : y + 1])
        return ~self._collision.slid(body.fits[y] | deadly, -dx)
