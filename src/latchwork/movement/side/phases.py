"""The phases of a move: walking, climbing, jumping and falling, as one table of single steps.

A body is in the column that its front has reached. It is `ready` for a sideways step at the time
when its front can reach the next column, and may take the step in any row that it has not left by
then. So steps cannot be saved up, and a fast fall has few of them.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from latchwork.movement.side.space import (
    ABOVE,
    BELOW,
    LADDER,
    NO_HAZARD,
    NO_ROOF,
    ROOF,
    Clearance,
    PhaseStep,
)
from latchwork.movement.side.timing import SLACK, TILE, RowTimes, Timing

_GROUP = 64 * TILE
"""A phase's number is its group's number times this, plus the wait until the body is ready."""
_APEXES = 64
"""More than the rows of the highest jump."""

STANDING = 0
JUMP_START = _GROUP
"""The first tile of a jump, where the body may let go of a ladder to jump off it."""
UP, SIDEWAYS, DOWN = -1, 0, 1
"""The kinds of step, by what each adds to y."""


class Phase(NamedTuple):
    """A stage of a move, `drop` rows below where it began.

    Each of its `steps` is a kind of step, the phase after it, and the clearance that it needs.
    The phases of a `group` differ only in when the body is ready, so each can do all that the
    later ones can.
    """

    drop: int
    group: int
    steps: tuple[PhaseStep, ...]


class _PhaseState(NamedTuple):
    """What a phase's number stands for. `apex` is as in `Timing`, or one of the two below."""

    apex: int
    row: int
    ready: int


_RISING, _FALLING_IN = -1, -2
_STANDING = _PhaseState(_RISING, 0, 0)
_LET_GO = _PhaseState(0, 0, SLACK)
_StateStep = tuple[int, _PhaseState, Clearance]


class Phases(dict[int, Phase]):
    """A body's phases by number, computed when first used. Each step leads to a higher one.

    A body that is let go in mid-air is `dropping`. One from an unknown room above is `falling_in`:
    it may be falling at any speed, so it gets only one sideways step.
    """

    def __init__(self, jump: int, reach: int) -> None:
        self._timing = Timing(jump, reach)
        self._jump, self._full = jump, self._timing.full
        self._times = cache(self._times_of)
        self._waiting = cache(self._waiting_in)
        self._states = {STANDING: _STANDING}
        self.dropping = self._number(_LET_GO)
        self.falling_in = self._number(self._waiting(_FALLING_IN, 0))
        self.max_drift = cache(self._max_drift)

    def __missing__(self, number: int) -> Phase:
        state = self._states[number]
        steps = tuple((kind, self._number(to), needs) for kind, to, needs in self._steps(state))
        return self.setdefault(number, Phase(-state.row, number // _GROUP, steps))

    def _max_drift(self, drop: int) -> int:
        """No move takes more sideways steps than this before it is `drop` rows below its start."""
        return self._timing.falling(self._full, -drop).end // TILE + 2

    def _number(self, state: _PhaseState) -> int:
        apex, row, ready = state
        group = row if apex == _RISING else (_APEXES - row) * _APEXES + apex
        number = group * _GROUP + ready - self._waiting(apex, row).ready
        self._states[number] = state
        return number

    def _steps(self, state: _PhaseState) -> Iterator[_StateStep]:
        apex, row, ready = state
        turned = _PhaseState(row, row, ready)
        if state == _STANDING:
            yield from self._from_standing()
        elif apex != _RISING:
            yield from self._descending(state)
        elif row < self._jump:
            times = self._times(apex, row)
            yield from self._sideways_steps(state if ready < times.end else turned)
            yield from self._down_steps(turned)
            clearance = NO_ROOF if ready - SLACK > times.last else 0
            yield UP, self._entering(apex, row + 1, ready), clearance
        elif self._jump:
            yield from self._descending(turned)

    def _from_standing(self) -> Iterator[_StateStep]:
        yield SIDEWAYS, _LET_GO, 0
        yield from self._down_steps(_LET_GO)
        yield UP, self._waiting(_RISING, 1), 0 if self._jump else LADDER
        if not self._jump:
            # A jump of less than a tile still crosses a gap, though the feet never leave the row.
            yield SIDEWAYS, _LET_GO._replace(apex=self._full), ABOVE

    def _descending(self, state: _PhaseState) -> Iterator[_StateStep]:
        yield from self._sideways_steps(state)
        yield from self._down_steps(state)
        if state.apex == state.row == self._jump > 0:
            # In its top row, a jump goes on to its real height wherever the row above is clear.
            full = state._replace(apex=self._full)
            yield from ((kind, to, needs | ABOVE) for kind, to, needs in self._descending(full))

    def _sideways_steps(self, state: _PhaseState) -> Iterator[_StateStep]:
        """A step that starts early also passes through the row that the body is leaving."""
        apex, row, ready = state
        early, start, end, _ = self._times(apex, row)
        if ready < end:
            is_top = apex == self._full and row == self._jump
            needs = ABOVE if is_top else 0
            if max(ready, early) < start:
                behind = BELOW if is_top or apex in (_RISING, row) else ABOVE
                yield SIDEWAYS, _PhaseState(apex, row, max(ready, early) + TILE), needs | behind
                # Where the early step can be taken, the late one would only be more work.
                needs |= ROOF if behind == ABOVE else 0
            yield SIDEWAYS, _PhaseState(apex, row, max(ready, start) + TILE), needs

    def _down_steps(self, state: _PhaseState) -> Iterator[_StateStep]:
        """A jump that is cut short comes down slowly.

        That counts only after it meets a roof, and only down to the row where it began. It would
        be expensive to follow each such descent separately.
        """
        apex, row, ready = state
        needs = NO_HAZARD if ready - SLACK > self._times(apex, row).end else 0
        if apex == row > 0:
            yield DOWN, self._entering(apex, row - 1, ready), needs | ROOF
            if row < self._jump:
                yield DOWN, self._as_full(state), needs | ABOVE
        elif row == 0 < apex:
            yield DOWN, self._as_full(state), needs
        else:
            yield DOWN, self._entering(apex, row - 1, ready), needs

    def _as_full(self, state: _PhaseState) -> _PhaseState:
        """The state one row lower, timed as a full jump, with no more time left in any row."""
        apex, row, ready = state
        rows = range(row + 1)
        ahead = max(self._times(self._full, n).end - self._times(apex, n).end for n in rows)
        return self._entering(self._full, row - 1, ready + ahead)

    def _entering(self, apex: int, row: int, ready: int) -> _PhaseState:
        return max(_PhaseState(apex, row, ready), self._waiting(apex, row))

    def _waiting_in(self, apex: int, row: int) -> _PhaseState:
        """All bodies that were ready before they left the last row are alike."""
        return _PhaseState(apex, row, self._times(apex, row).early - 1)

    def _times_of(self, apex: int, row: int) -> RowTimes:
        if apex == _FALLING_IN:
            return RowTimes(0, 0, 0, 0)
        return self._timing.rising(row) if apex == _RISING else self._timing.falling(apex, row)


phases = lru_cache(maxsize=256)(Phases)
