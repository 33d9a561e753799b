"""Where a body of one height fits, and the single steps that it can take.

A position is the tile of the feet. The rest of the body is in the tiles above.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import and_, or_, xor

from latchwork.bitsets import slid
from latchwork.geometry import DIRECTIONS, EAST, NORTH, SOUTH, STEP, WEST, Direction
from latchwork.movement.side.collision_rows import (
    FREE,
    CollisionRows,
    Contact,
    Crossing,
    Rows,
    overlaid,
)
from latchwork.movement.side.lanes import LayerKey, Layers
from latchwork.movement.side.requirement_masks import RequirementMask

Clearance = int
"""What a step needs of the tiles around it, as a sum of these flags."""
ABOVE, BELOW = 1, 2
"""In the column where the step ends, the body would also fit one row higher, or one row lower."""
NO_ROOF, NO_HAZARD = 4, 8
"""The body is still partly in a column beside it, where it must not hit a roof, or come down on
something deadly."""
ROOF, LADDER = 16, 32
"""The body is right under a roof, or in a ladder."""

PhaseStep = tuple[int, int, Clearance]
"""What a step adds to y, the phase after it, and the clearance that it needs."""

# The layers that a sweep reads. Each clearance is also a layer.
FITS, GROUND, AIR = "fits", "ground", "air"
"""Where the body fits; where it stands; and where it fits but does not stand."""
PLAIN_GROUND = "plain ground"
"""Where it stands and touches no feature."""
EASTWARD, WESTWARD, NORTHWARD, SOUTHWARD = "east", "west", "north", "south"
"""Where a free step in that direction arrives."""
COSTLY = "costly"
"""Where a step begins that is not free."""
TOUCH_SAFE, TOUCH_RISKY = "safe touch", "risky touch"
"""Where the body touches a query tile. That is safe if it can then drop straight to the ground."""
SPECIAL = "special"
"""Costly or risky."""


class Space:
    """Steps are listed a row at a time.

    `free` holds the positions at which a step arrives that needs nothing. `costly_steps` holds the
    other steps, with what they need and the positions where they begin. `queried` are the positions
    at which the body touches a query tile.
    """

    def __init__(self, collision: CollisionRows, height: int, queried: Rows) -> None:
        self.collision, self.height = collision, height
        self.contacts: list[dict[Contact, int]] = [
            reduce(overlaid, collision.contacts[y + 1 - height : y + 1]) if y + 1 >= height else {}
            for y in range(collision.height + 1)
        ]
        """For each row, the positions at which the body fits, grouped by what it touches there."""
        self.fits: Rows = [sum(row.values()) for row in self.contacts]
        self.footholds: Rows = [*map(and_, self.fits, collision.footholds)]
        self.free: dict[Direction, Rows] = {}
        self.costly_steps: list[list[tuple[Direction, Crossing, int]]] = [[] for _ in self.fits]
        self.costly_from: Rows = [0] * len(self.fits)
        featured = [y for y, row in enumerate(self.contacts) if any(row)]
        for step in DIRECTIONS:
            self._list_steps(step, featured)
        self.clear: dict[Clearance, Rows] = {0: self.fits, LADDER: collision.ladders}
        """The positions that have each clearance."""
        self._list_clearances()
        self.has_queries = any(queried)
        self.hazard_tops: dict[RequirementMask, LayerKey] = {
            mask: f"hazard top {mask}" for tops in collision.supports for mask in tops
        }
        """The layer of the positions where only a player who meets a mask can stand."""
        self.layers = Layers(self._layers(queried), collision.width)

    def contact(self, x: int, y: int) -> Contact | None:
        """What the body touches at a position, or None if it does not fit there."""
        return next((contact for contact, row in self.contacts[y].items() if row >> x & 1), None)

    def crossing(self, x: int, y: int, step: Direction) -> Crossing | None:
        """What a step from a position needs, or None if it cannot be made."""
        dx, dy = STEP[step]
        if self.free[step][y + dy] & slid(1 << x, dx):
            return FREE
        for direction, crossing, origins in self.costly_steps[y]:
            if direction is step and origins >> x & 1:
                return crossing
        return None

    def steps(
        self, y: int, steps: Iterable[PhaseStep], direction: Direction
    ) -> Iterator[tuple[int, int]]:
        """For each of a phase's steps in one direction: the next phase, and where it may begin."""
        dx, dy = STEP[direction]
        for kind, after, clearance in steps:
            if kind == dy:
                yield after, slid(self.clear[clearance][y], -dx)

    def _layers(self, queried: Rows) -> dict[LayerKey, Rows]:
        safe = self._safe_drops() if self.has_queries else self.footholds
        risky = [row & ~safe_row for row, safe_row in zip(queried, safe, strict=True)]
        plain = [row.get(0, 0) for row in self.contacts]
        layers: dict[LayerKey, Rows] = {
            FITS: self.fits,
            GROUND: self.footholds,
            AIR: [*map(xor, self.fits, self.footholds)],
            PLAIN_GROUND: [*map(and_, plain, self.footholds)],
            EASTWARD: self.free[EAST],
            WESTWARD: self.free[WEST],
            NORTHWARD: self.free[NORTH],
            SOUTHWARD: self.free[SOUTH],
            COSTLY: self.costly_from,
            TOUCH_SAFE: [*map(and_, queried, safe)],
            TOUCH_RISKY: risky,
            SPECIAL: [*map(or_, risky, self.costly_from)],
        }
        for mask, layer in self.hazard_tops.items():
            layers[layer] = [tops.get(mask, 0) for tops in self.collision.supports]
        for clearance, rows in self.clear.items():
            layers[clearance] = [*rows[: self.collision.height], 0]
        return layers

    def _safe_drops(self) -> Rows:
        """The positions from which a body in any phase can drop to the ground by free steps."""
        safe = self.footholds.copy()
        for y in reversed(range(self.collision.height)):
            falls = self.fits[y] & self.clear[NO_HAZARD][y] & self.free[SOUTH][y + 1]
            on_hazard = sum(self.collision.supports[y].values())
            safe[y] |= falls & safe[y + 1] & ~on_hazard
        return safe

    def _list_clearances(self) -> None:
        fits, deadly, hazards = self.fits, self.collision.deadly, self.collision.hazards
        rows, clear = range(self.collision.height), self.clear
        above = clear[ABOVE] = [self._fits_too(y, y - 1) for y in rows]
        clear[BELOW] = [self._fits_too(y, y + 1) for y in rows]
        clear[NO_ROOF] = [~_beside(fits[y] & ~above[y]) for y in rows]
        # A body that goes down into a hazard has what it needs, so more of it does no harm.
        clear[NO_HAZARD] = [
            ~_beside(fits[y] & deadly[y + 1])
            & (~_beside(fits[y] & hazards[y + 1]) | hazards[y + 1])
            for y in rows
        ]
        clear[ROOF] = [~row for row in above]
        for one, other in ((ABOVE, BELOW), (ABOVE, NO_HAZARD), (ROOF, NO_HAZARD)):
            clear[one | other] = [*map(and_, clear[one], clear[other])]

    def _fits_too(self, y: int, other: int) -> int:
        """The positions where the body also fits in another row, with no new obstacle."""
        obstacles, found = self.collision.obstacles, 0
        for here, row in self.contacts[y].items():
            for there, other_row in self.contacts[other].items():
                if not there & ~here & obstacles:
                    found |= row & other_row
        return found

    def _list_steps(self, step: Direction, featured: list[int]) -> None:
        collision, (dx, dy) = self.collision, STEP[step]
        free = self.free[step] = self.fits.copy()
        if step is SOUTH:
            free[:] = [
                row & ~platforms for row, platforms in zip(free, collision.platforms, strict=True)
            ]
        for y in {*featured, *(y + dy for y in featured)}:
            allowed = free[y]
            for here, row in self.contacts[y - dy].items() if allowed else ():
                moved = allowed & slid(row, dx)
                for there, ahead in self.contacts[y].items():
                    if not here | there or not (arrived := moved & ahead):
                        continue
                    crossing = collision.crossing(here, step, there)
                    if crossing != FREE:
                        free[y] &= ~arrived
                        if crossing:
                            leaving = slid(arrived, -dx)
                            self.costly_steps[y - dy].append((step, crossing, leaving))
                            self.costly_from[y - dy] |= leaving


def _beside(row: int) -> int:
    return row << 1 | row >> 1
