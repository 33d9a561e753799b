"""The part of a long fall that a sweep need not follow.

Suppose that a falling body lands on a ledge. From there it can walk off and fall again, more
slowly than a body that missed the ledge. Wherever the slower body is ready for a sideways step, it
can do all that the faster one can. The sweep from that ledge finds those moves, so the sweep from
above leaves them out.
"""

from typing import NamedTuple

from latchwork.movement.side.lanes import LaneRow, Lanes
from latchwork.movement.side.moves import DOWN, SIDEWAYS
from latchwork.movement.side.phases import Phases
from latchwork.movement.side.space import AIR, EASTWARD, PLAIN_GROUND, SOUTHWARD, WESTWARD

_WALK = 6
"""How many tiles a body is followed along a ledge. Any number gives the same reachable places."""


class Pruning(NamedTuple):
    """How much a sweep leaves out. This changes the arcs, but never what can be reached.

    Only landings more than `below` rows under the start count. If `wide`, the slower body also
    walks along ledges, drifts and lands again, which ends long falls through open air much sooner.
    """

    below: int = 0
    wide: bool = True


class AlreadyCovered:
    """Follows, one row at a time, bodies that walk off the ledges which a sweep has landed on."""

    def __init__(self, lanes: Lanes, phases: Phases, wide: bool) -> None:
        self._lanes, self._phases = lanes, phases
        self._wide = wide and not phases.body.max_fall  # It might not survive to land again.
        self._drop = 0
        self._ready = 0
        """The positions in the current row at which such a body is ready."""
        self._falling: dict[int, int] = {}
        """For each phase, the positions of the bodies that drift sideways as fast as they can."""

    def at(self, drop: int) -> int:
        """The positions to leave out of a row."""
        return self._ready if drop == self._drop else 0

    def leave_row(self, drop: int, landed: int) -> None:
        """Go down to the next row, given where the sweep has landed in this one."""
        if drop != self._drop:
            self._ready, self._falling = 0, {}
        self._drop = drop + 1
        if not (landed or self._ready or self._falling):
            return
        row, below = self._lanes.row(drop), self._lanes.row(drop + 1)
        arrived, steps = (landed | self._ready, _WALK) if self._wide else (landed, 1)
        if edges := _walked_off(arrived, row, steps):
            self._falling[self._phases.dropping] = edges
        falling, self._falling = self._falling, {}
        can_fall = row[AIR] & below[SOUTHWARD]
        uncovered = row[AIR] ^ (row[AIR] & self._ready)
        for phase, bits in falling.items():
            self._drift(phase, bits & uncovered, row, can_fall)
        self._ready &= can_fall

    def _drift(self, phase: int, bits: int, row: LaneRow, can_fall: int) -> None:
        """Take the sideways steps that a phase has time for in this row, and then a step down."""
        while bits:
            kind, phase, clearance = self._phases[phase].steps[0]
            if kind == SIDEWAYS:
                # A body that has time for this step and skips it is ready in the next row.
                self._ready |= bits
                if not self._wide:
                    return
                bits = _stepped_sideways(bits, row) & row[AIR]
                bits ^= bits & self._ready
            if clearance:
                bits &= row[clearance]
            if kind == DOWN:
                if bits := bits & can_fall:
                    self._falling[phase] = self._falling.get(phase, 0) | bits
                return


def _walked_off(positions: int, row: LaneRow, steps: int) -> int:
    """The positions in the air that a body on some positions can walk to in N steps."""
    ground = row[PLAIN_GROUND]
    standing, beside = positions & ground, 0
    for _ in range(steps if standing else 0):
        beside = _stepped_sideways(standing, row)
        standing |= beside & ground
    return beside & row[AIR]


def _stepped_sideways(bits: int, row: LaneRow) -> int:
    return (bits << 1) & row[EASTWARD] | (bits >> 1) & row[WESTWARD]
