"""One body's share of a sweep that followed the moves of several bodies.

Bodies that differ only in air jumps, a dash or wall jumps fly alike. So one sweep follows a body
that has all of their moves, and each body takes the legs that it could have made.
"""

from collections.abc import Iterable

from latchwork.movement.side.bodies import BodySize
from latchwork.movement.side.flight import MovesUsed
from latchwork.movement.side.phases import Phases
from latchwork.movement.side.sweep import DropRows, LegRows, Sweep, add_row


def swept_as(bodies: Iterable[BodySize]) -> dict[BodySize, BodySize]:
    """For each of some bodies, the one of them with the most moves that flies like it."""
    by_moves = sorted(bodies, key=lambda body: body.legs, reverse=True)
    return {
        body: next((b for b in by_moves if b.outdoes(body) and b.coyote == body.coyote), body)
        for body in by_moves
    }


class BodyMoves:
    """What a `Sweep` found, for the body of `phases` and in its own lanes."""

    def __init__(self, sweep: Sweep, phases: Phases, lanes: set[int], every_lane: bool) -> None:
        self.lanes, self._swept, self._phases = sweep.lanes, sweep.phases, phases
        self._own = -1 if every_lane else sweep.lanes.filled(lanes)
        self.landings = self._merged(sweep.landings)
        self.departures = self._merged(sweep.departures)
        self.safe_touches = self._merged(sweep.safe_touches)
        self.risky_touches = [
            each for each in sweep.risky_touches if each.lane in lanes and self._has(each.phase)
        ]
        self.interruptions = [
            each for each in sweep.interruptions if each.lane in lanes and self._has(each.phase)
        ]
        self.walls = {
            phase: self._merged(rows)
            for phase, rows in sweep.walls.items()
            if phases.body.wall_jump and self._has(phase)
        }

    def _has(self, phase: int) -> bool:
        if is_own := self._can_use(self._swept[phase].state.leg):
            self._phases.learn(self._swept, [phase])
        return is_own

    def _can_use(self, used: MovesUsed) -> bool:
        body = self._phases.body
        return used.is_within(MovesUsed(body.air_jumps, bool(body.dash)))

    def _merged(self, legs: LegRows) -> DropRows:
        found: DropRows = {}
        for (mask, used), rows in legs.items():
            for drop, bits in rows.items() if self._can_use(used) else ():
                if own := bits & self._own:
                    add_row(found.setdefault(mask, {}), drop, own)
        return found
