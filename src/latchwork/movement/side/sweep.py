"""Every move from a stretch of one row, followed all at once."""

from collections.abc import Iterator
from typing import NamedTuple

from latchwork.bitsets import slid
from latchwork.errors import BadInput
from latchwork.geometry import EAST, NORTH, SOUTH, STEP, WEST
from latchwork.logic.network import Toll
from latchwork.movement.side.land import Rows
from latchwork.movement.side.phases import SPRINGING, STANDING, Phase, phases
from latchwork.movement.side.prices import Price
from latchwork.movement.side.shapes import Shape
from latchwork.movement.side.space import Space

MAX_PRICES = 256

Air = dict[int, int]
"""For each phase of a move, positions in the row that it has come to by then."""


class Halt(NamedTuple):
    """Positions in a row at which moves touch a stop or come to a door that takes a key."""

    price: Price
    tolls: tuple[Toll, ...]
    y: int
    row: int
    phase: int


class Sweep:
    """Moves are followed until they land or halt. Those that can do neither are no moves.

    Moves that have paid the same price are followed together, as one row of positions for each
    phase. A landing may be left out if the body gets there by falling on from another.
    """

    def __init__(self, space: Space, shape: Shape) -> None:
        self.space, self.shape = space, shape
        self.phases = phases(shape.jump, shape.reach, space.land.height + 1)
        self._free = [space.free[step] for step in (EAST, WEST, NORTH, SOUTH)]
        self.landings: list[tuple[Price, int, int]] = []
        """Each as a price, a row's number and positions in it."""
        self.halts: list[Halt] = []
        self.passed: dict[Price, Air] = {}
        """For each price, the positions that were passed."""
        self._ground = 0

    def run(self, y: int, row: int, phase: int = STANDING) -> None:
        """Follow the moves from these positions, in place of those that were followed before."""
        self._ground = y - self.phases.table[phase].drop
        self.resume(0, {phase: row})

    def resume(self, paid: Price, air: Air) -> None:
        """Follow only what comes after some moments of the last run."""
        self.landings, self.halts, self.passed, price = [], [], {paid: air}, -1
        # A price only gains bits, so in this order each is complete before it is followed.
        while (price := min((p for p in self.passed if p > price), default=-1)) >= 0:
            self._follow(price, self._ground)
            if len(self.passed) > MAX_PRICES:
                raise BadInput(
                    f"the jumps and falls from row {self._ground + 1} cross gated terrain in more"
                    f" combinations than the limit of {MAX_PRICES}"
                )

    def lift(self, y: int) -> int:
        """The positions in a row from which the body can rise at all."""
        return (self.space.fits if self.shape.jump else self.space.land.ladders)[y]

    def drops_safely(self, air: Air) -> bool:
        """Whether a body that lets itself drop, at one of some moments of the last run, lands."""
        table, footholds, south = self.phases.table, self.space.footholds, self.space.free[SOUTH]
        for phase, row in air.items():
            y = self._ground + table[phase].drop
            while row:
                if row & footholds[y]:
                    return True
                y, phase = y + 1, table[phase].down
                row &= south[y] if phase else 0
        return False

    def positions(self, among: Rows) -> Iterator[tuple[Price, int, int, int]]:
        """Which of some positions were passed: a price, a phase, a row's number and positions."""
        table = self.phases.table
        for price, air in self.passed.items():
            for phase, row in air.items():
                if row & among[y := self._ground + table[phase].drop]:
                    yield price, phase, y, row & among[y]

    def _follow(self, price: Price, ground: int) -> None:
        space, air, table = self.space, self.passed[price], self.phases.table
        east, west, north, south = self._free
        footholds, barriers = space.footholds, space.barriers
        # The shadow is where the body could fall on to from ledges that it has landed on. That
        # is found when the moves from those ledges are followed, so the work is not done twice.
        shadow = 0
        last_entry = max(*air, self.phases.falling + 1)
        for phase in range(min(air), len(table)):
            drop, aside, up, down = table[phase]
            y, row = ground + drop, air.get(phase)
            if shadow:
                if aside:
                    shadow &= south[y]
                else:
                    shadow |= shadow << 1 & east[y] | shadow >> 1 & west[y]
                row = row and row ^ row & shadow
            if row and phase and (landed := row & footholds[y]):
                self.landings.append((price, y, landed))
                row ^= landed & ~space.land.ladders[y] if phase == SPRINGING else landed
                if drop > 0 and (plain := landed & space.contacts[y].get(0, 0)):
                    shadow |= (
                        plain if aside else plain | plain << 1 & east[y] | plain >> 1 & west[y]
                    )
            if not row:
                if phase > last_entry and phase + 1 not in air and phase + 2 not in air:
                    return
                continue
            if aside and (moved := row << 1 & east[y] | row >> 1 & west[y]):
                air[aside] = air[aside] | moved if aside in air else moved
            if up and (moved := row & north[y - 1] & self.lift(y)):
                air[up] = air[up] | moved if up in air else moved
            if down and (moved := row & south[y + 1]):
                air[down] = air[down] | moved if down in air else moved
            if barriers[y] and row & barriers[y]:
                self._cross(price, y, row, table[phase])

    def _cross(self, price: Price, y: int, row: int, phase: Phase) -> None:
        """Take the steps that are not free."""
        for step, crossing, barred in self.space.barred[y]:
            (dx, dy), after = STEP[step], phase.after(step)
            leaving = row & barred & (self.lift(y) if step is NORTH else barred)
            if after and leaving:
                moved, paid = slid(leaving, dx), price | crossing.price
                if crossing.halts:
                    self.halts.append(Halt(paid, crossing.tolls, y + dy, moved, after))
                else:
                    air = self.passed.setdefault(paid, {})
                    air[after] = air.get(after, 0) | moved
