"""Where a body of one height fits, and the single steps that it can take.

A position is the tile of the feet. The rest of the body is in the tiles above.
"""

from functools import reduce

from latchwork.bitsets import slid
from latchwork.geometry import DIRECTIONS, SOUTH, STEP, Direction
from latchwork.movement.side.collision_rows import (
    FREE,
    CollisionRows,
    Contact,
    Crossing,
    Rows,
    overlaid,
)

Clearance = int
"""What a step needs of the tiles around it, as a sum of these flags."""
ABOVE, BELOW = 1, 2
"""In the column where the step ends, the body would also fit one row higher, or one row lower."""
NO_ROOF, NO_HAZARD = 4, 8
"""The body is still partly in a column beside it, where it must not hit a roof, or come down on
something deadly."""
ROOF, LADDER = 16, 32
"""The body is right under a roof, or in a ladder."""


class Space:
    """Steps are listed a row at a time.

    `free` holds the positions that are come to by a step which takes nothing. `barred` holds the
    other steps, with what they take and the positions that they leave.
    """

    def __init__(self, land: CollisionRows, height: int) -> None:
        self.land, self.height = land, height
        self.contacts: list[dict[Contact, int]] = [
            reduce(overlaid, land.contacts[y + 1 - height : y + 1]) if y + 1 >= height else {}
            for y in range(land.height + 1)
        ]
        """For each row, the positions at which the body fits, sorted by what it touches there."""
        self.fits: Rows = [sum(row.values()) for row in self.contacts]
        self.footholds: Rows = [a & b for a, b in zip(self.fits, land.footholds, strict=True)]
        self.free: dict[Direction, Rows] = {}
        self.barred: list[list[tuple[Direction, Crossing, int]]] = [[] for _ in self.fits]
        self.barriers: Rows = [0] * len(self.fits)
        """The positions that some barred step leaves."""
        featured = [y for y, row in enumerate(self.contacts) if any(row)]
        for step in DIRECTIONS:
            self._list_steps(step, featured)
        self.clear: dict[Clearance, Rows] = {0: self.fits, LADDER: land.ladders}
        """The positions that have each clearance."""
        self._list_clearances()

    def contact(self, x: int, y: int) -> Contact | None:
        """What the body touches at a position, or None if it does not fit there."""
        return next((contact for contact, row in self.contacts[y].items() if row >> x & 1), None)

    def crossing(self, x: int, y: int, step: Direction) -> Crossing | None:
        """What a step from a position takes, or None if it cannot be made."""
        dx, dy = STEP[step]
        if self.free[step][y + dy] & slid(1 << x, dx):
            return FREE
        return next((c for way, c, row in self.barred[y] if way is step and row >> x & 1), None)

    def _list_clearances(self) -> None:
        fits, deadly, hazards = self.fits, self.land.deadly, self.land.hazards
        rows, clear = range(self.land.height), self.clear
        above = clear[ABOVE] = [self._fits_too(y, y - 1) for y in rows]
        clear[BELOW] = [self._fits_too(y, y + 1) for y in rows]
        clear[NO_ROOF] = [~_beside(fits[y] & ~above[y]) for y in rows]
        # A body that goes down into a hazard pays for it, and so need not fear more of it.
        clear[NO_HAZARD] = [
            ~_beside(fits[y] & deadly[y + 1])
            & (~_beside(fits[y] & hazards[y + 1]) | hazards[y + 1])
            for y in rows
        ]
        clear[ROOF] = [~row for row in above]
        for one, other in ((ABOVE, BELOW), (ABOVE, NO_HAZARD), (ROOF, NO_HAZARD)):
            clear[one | other] = [a & b for a, b in zip(clear[one], clear[other], strict=True)]

    def _fits_too(self, y: int, other: int) -> int:
        """The positions of a row from which nothing more might bar the body in another row."""
        bars, found = self.land.bars, 0
        for here, row in self.contacts[y].items():
            for there, other_row in self.contacts[other].items():
                if not there & ~here & bars:
                    found |= row & other_row
        return found

    def _list_steps(self, step: Direction, featured: list[int]) -> None:
        land, (dx, dy) = self.land, STEP[step]
        free = self.free[step] = self.fits.copy()
        if step is SOUTH:
            free[:] = [
                row & ~platforms for row, platforms in zip(free, land.platforms, strict=True)
            ]
        for y in {*featured, *(y + dy for y in featured)}:
            allowed = free[y]
            for here, row in self.contacts[y - dy].items() if allowed else ():
                moved = allowed & slid(row, dx)
                for there, ahead in self.contacts[y].items():
                    if not here | there or not (arrived := moved & ahead):
                        continue
                    crossing = land.crossing(here, step, there)
                    if crossing != FREE:
                        free[y] &= ~arrived
                        if crossing:
                            leaving = slid(arrived, -dx)
                            self.barred[y - dy].append((step, crossing, leaving))
                            self.barriers[y - dy] |= leaving


def _beside(row: int) -> int:
    return row << 1 | row >> 1
