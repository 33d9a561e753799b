"""The single steps that a body of one shape can take."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from operator import and_, or_, xor

import numpy as np
from numpy.typing import NDArray

from latchwork.bitsets import indexes
from latchwork.geometry import DIRECTIONS, EAST, NORTH, SOUTH, STEP, WEST, Direction
from latchwork.movement.side.bodies import BodySize, Shape
from latchwork.movement.side.clearances import NO_HAZARD, WALL, Clearances
from latchwork.movement.side.collision_rows import FREE, CollisionRows, Crossing, Rows
from latchwork.movement.side.lanes import LayerKey, Layers
from latchwork.movement.side.moves import DOWN, IN_PLACE, LEFT, RIGHT, SIDEWAYS, UP
from latchwork.movement.side.phases import Phases, PhaseStep, phases
from latchwork.movement.side.positions import BodyPositions
from latchwork.movement.side.requirement_masks import RequirementMask

_LONGEST_SAFE_DROP = 32
"""A longer one is followed step by step, if falls can kill."""
_KINDS = {
    EAST: (SIDEWAYS, RIGHT),
    WEST: (SIDEWAYS, LEFT),
    NORTH: (UP,),
    SOUTH: (DOWN,),
    None: (IN_PLACE,),
}

# The layers that a sweep reads. Each clearance is also a layer.
FITS, GROUND, AIR = "fits", "ground", "air"
"""Where the body fits; where it stands, if not in an outlet; and where it is in the air."""
OUTLET = "outlet"
"""Where it touches an outlet."""
PLAIN_GROUND = "plain ground"
"""Where it stands and touches no feature."""
EASTWARD, WESTWARD, NORTHWARD, SOUTHWARD = "east", "west", "north", "south"
"""Where a free step in that direction arrives."""
COSTLY = "costly"
"""Where a step begins that is not free."""
TOUCH_SAFE, TOUCH_RISKY = "safe touch", "risky touch"
"""Where the body touches a query tile. That is safe if it can then drop straight to the ground."""
LADDER, WEST_EDGE = "ladder", "west edge"
"""Where the body is in a ladder; and the map's first column."""


class Space(BodyPositions):
    """Steps are listed a row at a time.

    `free` holds the positions at which a step arrives that needs nothing. `costly_steps` holds the
    other steps, with what they need and the positions where they begin. `queried` are the positions
    at which the body touches a query tile.
    """

    def __init__(self, collision: CollisionRows, shape: Shape, queried: Rows) -> None:
        super().__init__(collision, shape)
        self.free: dict[Direction, Rows] = {}
        self.costly_steps: list[list[tuple[Direction, Crossing, int]]] = [[] for _ in self.fits]
        self.costly_from: Rows = [0] * len(self.fits)
        self.at_outlet, self._inner_ground = [0] * len(self.fits), self.footholds
        if collision.outlets:
            self.at_outlet = self.touching(collision.outlets)
            self._inner_ground = [*map(_without, self.footholds, self.at_outlet)]
        others = ~collision.outlets
        featured = [y for y, row in enumerate(self.contacts) if any(c & others for c in row)]
        for step in DIRECTIONS:
            self._list_steps(step, featured)
        self.clear = Clearances(self)
        self.has_queries = any(queried)
        self.hazard_tops: dict[RequirementMask, LayerKey] = {
            mask: f"hazard top {mask}" for tops in collision.supports for mask in tops
        }
        """The layer of the positions where only a player who meets a mask can stand."""
        self._named = named = self._layers(queried)
        clear = self.clear
        self.layers = Layers(
            lambda key: clear[key] if isinstance(key, int) else named[key], collision.width
        )
        self._springs = (*collision.springs,)

    def phases(self, body: BodySize) -> Phases:
        return phases(body, self._springs)

    def safe_within(self, rows: int) -> LayerKey:
        """The part of the layer `TOUCH_SAFE` that is at most some rows above the ground."""
        rows = min(max(rows, 0), _LONGEST_SAFE_DROP)
        if (layer := f"safe within {rows}") not in self._named:
            near = self.footholds
            for _ in range(rows):
                near = [*map(or_, self.footholds, [*near[1:], 0])]
            self._named[layer] = [*map(and_, near, self._named[TOUCH_SAFE])]
        return layer

    @cached_property
    def wall_feet(self) -> NDArray[np.intp]:
        """For each position at a wall, the lowest row of the stretch that is climbed freely."""
        collision, walls = self.collision, self.clear[WALL]
        feet = np.arange(collision.height)[:, None].repeat(collision.width, axis=1)
        for y in reversed(range(collision.height - 1)):
            joined = walls[y] & walls[y + 1] & self.free[NORTH][y] & self.free[SOUTH][y + 1]
            below = self.contacts[y + 1]
            alike = sum(row & below.get(contact, 0) for contact, row in self.contacts[y].items())
            if xs := [*indexes(joined & alike)]:
                feet[y, xs] = feet[y + 1, xs]
        return feet

    def crossing(self, x: int, y: int, step: Direction) -> Crossing | None:
        """What a step from a position needs, or None if it cannot be made."""
        dx, dy = STEP[step]
        if self.free[step][y + dy] & self.collision.slid(1 << x, dx):
            return FREE
        for direction, crossing, origins in self.costly_steps[y]:
            if direction is step and origins >> x & 1:
                return crossing
        return None

    def steps(
        self, y: int, steps: Iterable[PhaseStep], direction: Direction | None
    ) -> Iterator[tuple[int, int]]:
        """For each of a phase's steps in one direction: the next phase, and where it may begin."""
        dx, kinds = STEP[direction][0] if direction else 0, _KINDS[direction]
        for kind, after, clearance in steps:
            if kind in kinds:
                yield after, self.collision.slid(self.clear[clearance][y], -dx)

    def _layers(self, queried: Rows) -> dict[LayerKey, Rows]:
        safe = self._safe_drops() if self.has_queries else self.footholds
        risky = [*map(_without, queried, safe)]
        plain = [row.get(0, 0) for row in self.contacts]
        layers: dict[LayerKey, Rows] = {
            FITS: self.fits,
            GROUND: self._inner_ground,
            OUTLET: self.at_outlet,
            AIR: [*map(xor, self.fits, self.footholds)],
            PLAIN_GROUND: [*map(and_, plain, self.footholds)],
            EASTWARD: self.free[EAST],
            WESTWARD: self.free[WEST],
            NORTHWARD: self.free[NORTH],
            SOUTHWARD: self.free[SOUTH],
            COSTLY: self.costly_from,
            TOUCH_SAFE: [*map(and_, queried, safe)],
            TOUCH_RISKY: risky,
            LADDER: self.ladders,
            WEST_EDGE: [1] * len(self.fits),
        }
        for mask, layer in self.hazard_tops.items():
            layers[layer] = [tops.get(mask, 0) for tops in self.grounds]
        return layers

    def _safe_drops(self) -> Rows:
        """The positions from which a body in any phase can drop to the ground by free steps."""
        safe = self._inner_ground.copy()
        for y in reversed(range(self.collision.height)):
            falls = self.fits[y] & self.clear[NO_HAZARD][y] & self.free[SOUTH][y + 1]
            safe[y] |= falls & safe[y + 1] & ~(sum(self.grounds[y].values()) | self.at_outlet[y])
        return safe

    def _list_steps(self, step: Direction, featured: list[int]) -> None:
        collision, (dx, dy) = self.collision, STEP[step]
        free = self.free[step] = self.fits.copy()
        if step is SOUTH:
            free[:] = map(_without, self.fits, self.platforms)
        for y in {*featured, *(y + dy for y in featured)}:
            allowed = free[y]
            for here, row in self.contacts[y - dy].items() if allowed else ():
                moved = allowed & collision.slid(row, dx)
                for there, ahead in self.contacts[y].items():
                    if not here | there or not (arrived := moved & ahead):
                        continue
                    crossing = collision.crossing(here, step, there)
                    if crossing != FREE:
                        free[y] &= ~arrived
                        if crossing:
                            leaving = collision.slid(arrived, -dx)
                            self.costly_steps[y - dy].append((step, crossing, leaving))
                            self.costly_from[y - dy] |= leaving


def _without(row: int, other: int) -> int:
    return row & ~other
