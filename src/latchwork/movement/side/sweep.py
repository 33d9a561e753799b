"""Every move from a stretch of one row, followed all at once."""

from collections.abc import Iterator
from heapq import heappop, heappush
from typing import NamedTuple

from latchwork.bitsets import slid
from latchwork.errors import BadInput
from latchwork.geometry import EAST, NORTH, SOUTH, STEP, WEST, Direction
from latchwork.logic.network import KeyCost
from latchwork.movement.side.bodies import BodySize
from latchwork.movement.side.collision_rows import Rows
from latchwork.movement.side.phases import ASIDE, DOWN, SPRINGING, STANDING, phases
from latchwork.movement.side.requirement_masks import RequirementMask
from latchwork.movement.side.space import Space

MAX_PRICES = 256

Air = dict[int, int]
"""For each phase of a move, positions in the row that it has come to by then."""


class Halt(NamedTuple):
    """Positions in a row at which moves touch a stop or come to a door that takes a key."""

    price: RequirementMask
    key_costs: tuple[KeyCost, ...]
    y: int
    row: int
    phase: int


class Sweep:
    """Moves are followed until they land or halt. Those that can do neither are no moves.

    Moves that have paid the same price are followed together, as one row of positions for each
    phase. A position is not followed again in a phase that can do less. A landing may be left
    out if the body gets there by falling on from another.
    """

    def __init__(self, space: Space, shape: BodySize, watched: Rows) -> None:
        self.space, self.shape, self._watched = space, shape, watched
        self.phases = phases(shape.jump, shape.reach)
        east, west, north, south = (space.free[step] for step in (EAST, WEST, NORTH, SOUTH))
        self._rows = [
            (east[y], west[y], north[y - 1], south[y + 1], self._notable(y))
            for y in range(space.land.height)
        ]
        """For each row, where free steps arrive, and the positions that need a closer look."""
        self.landings: dict[tuple[RequirementMask, int], int] = {}
        """For a price and a row's number, positions in that row."""
        self.halts: list[Halt] = []
        self.sightings: list[tuple[RequirementMask, int, int, int]] = []
        """The `watched` positions that were passed: a price, a phase, a row's number, positions."""
        self.passed: dict[RequirementMask, Air] = {}
        """For each price, the positions that were passed."""
        self._ground = 0

    def run(self, y: int, row: int, phase: int = STANDING) -> None:
        """Follow the moves from these positions, in place of those that were followed before."""
        self._ground = y - self.phases[phase].drop
        self.resume(0, {phase: row})

    def resume(self, paid: RequirementMask, air: Air) -> None:
        """Follow only what comes after some moments of the last run."""
        self.landings, self.halts, self.sightings = {}, [], []
        self.passed, price = {paid: air}, -1
        # A price only gains bits, so in this order each is complete before it is followed.
        while (price := min((p for p in self.passed if p > price), default=-1)) >= 0:
            self._follow(price, self._ground)
            if len(self.passed) > MAX_PRICES:
                raise BadInput(
                    f"the jumps and falls from row {self._ground + 1} cross gated terrain in more"
                    f" combinations than the limit of {MAX_PRICES}"
                )

    def steps(self, y: int, phase: int, step: Direction) -> Iterator[tuple[int, int]]:
        """Each phase that a step may lead to, and the positions of a row that it may leave."""
        dx, dy = STEP[step]
        for kind, after, clearance in self.phases[phase].steps:
            if kind == dy:
                yield after, slid(self.space.clear[clearance][y], -dx)

    def drops_safely(self, air: Air) -> bool:
        """Whether a body that lets itself drop, at one of some moments of the last run, lands."""
        table, footholds, south = self.phases, self.space.footholds, self.space.free[SOUTH]
        for phase, row in air.items():
            y = self._ground + table[phase].drop
            while not row & footholds[y]:
                downs = self.steps(y, phase, SOUTH)
                phase, row = next(
                    ((to, row & able) for to, able in downs if row & able), (phase, 0)
                )
                y += 1
                if not (row := row & south[y]):
                    break
            else:
                return True
        return False

    def _notable(self, y: int) -> int:
        space = self.space
        tops = sum(space.land.supports[y].values())
        return space.footholds[y] | tops | space.barriers[y] | self._watched[y]

    def _follow(self, price: RequirementMask, ground: int) -> None:
        space, air, table, landings = self.space, self.passed[price], self.phases, self.landings
        footholds, barriers, supports = space.footholds, space.barriers, space.land.supports
        clear, watched, rows = space.clear, self._watched, self._rows
        todo, y, last_group = sorted(air), -1, -1
        # The shadow is where the body could fall on to from ledges that it has landed on. That
        # is found when the moves from those ledges are followed, so the work is not done twice.
        shadow: dict[int, int] = {}
        while todo:
            drop, group, steps = table[phase := heappop(todo)]
            if group != last_group:
                if y != ground + drop:
                    east, west, north, south, notable = rows[y := ground + drop]
                    if shaded := shadow.get(y, 0):
                        self._shade(shadow, y, shaded, 1)
                last_group, fresh = group, ~shaded
            if not (row := air[phase] & fresh):
                continue
            fresh ^= row
            if row & notable:
                if row & watched[y]:
                    self.sightings.append((price, phase, y, row & watched[y]))
                if phase and (landed := row & footholds[y]):
                    landings[price, y] = landings.get((price, y), 0) | landed
                    if drop > 0 and table.settling:
                        plain = landed & space.contacts[y].get(0, 0)
                        if edges := (plain << 1 & east | plain >> 1 & west) & ~footholds[y]:
                            self._shade(shadow, y, edges, table.settling)
                    row ^= landed & ~space.land.ladders[y] if phase == SPRINGING else landed
                    if not row:
                        continue
                if supports[y] and phase:
                    self._land_on_hazards(price, y, row)
                if row & barriers[y]:
                    self._cross(price, y, row, phase, todo)
            for kind, after, clearance in steps:
                if kind == ASIDE:
                    moved = (row << 1 & east | row >> 1 & west) & fresh
                else:
                    moved = row & (south if kind == DOWN else north)
                if not moved or (clearance and not (moved := moved & clear[clearance][y])):
                    continue
                if after in air:
                    air[after] |= moved
                else:
                    air[after] = moved
                    heappush(todo, after)

    def _shade(self, shadow: dict[int, int], y: int, row: int, rows: int) -> None:
        """Add to the shadow where some positions have come to after falling that many rows."""
        footholds, south = self.space.footholds, self.space.free[SOUTH]
        for above in range(y, y + rows):
            if not (row := row & ~footholds[above] & south[above + 1]):
                return
        shadow[y + rows] = shadow.get(y + rows, 0) | row

    def _land_on_hazards(self, price: RequirementMask, y: int, row: int) -> None:
        """Whoever cannot pay for such a landing is still in the air, so the move goes on too."""
        for due, tops in self.space.land.supports[y].items():
            if landed := row & tops:
                self.landings[price | due, y] = self.landings.get((price | due, y), 0) | landed

    def _cross(self, price: RequirementMask, y: int, row: int, phase: int, todo: list[int]) -> None:
        """Take the steps that are not free. `todo` is the heap of phases left at this price."""
        for step, crossing, barred in self.space.barred[y]:
            for after, able in self.steps(y, phase, step) if row & barred else ():
                if not (leaving := row & barred & able):
                    continue
                (dx, dy), paid = STEP[step], price | crossing.price
                if crossing.halts:
                    self.halts.append(
                        Halt(paid, crossing.key_costs, y + dy, slid(leaving, dx), after)
                    )
                    continue
                air = self.passed.setdefault(paid, {})
                if paid == price and after not in air:
                    heappush(todo, after)
                air[after] = air.get(after, 0) | slid(leaving, dx)
