"""The table of moves for one body, with its states numbered. A numbered state is a *phase*."""

from collections.abc import Collection, Iterable
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from latchwork.graphs import reached
from latchwork.movement.side.bodies import BodySize
from latchwork.movement.side.clearances import Clearance
from latchwork.movement.side.flight import (
    AT_LIP,
    AT_WALL,
    DASHING,
    FALLING_IN,
    RISING,
    STANDS,
    Flight,
    Moment,
    MovesUsed,
)
from latchwork.movement.side.moves import MOVES, spring_jump, steps_from
from latchwork.movement.side.timing import SLACK, TILE, timing

_GROUP = 64 * TILE
"""A phase's number is its group's number times this, plus the wait until the body is ready."""
_ROWS = 64
"""More than the rows of the highest jump, and than the tiles of a dash east and west."""
_LEG = 1 << 32
"""More than the groups of one leg."""
_FIRST_GROUP = {STANDS: 0, AT_LIP: 1, AT_WALL: 2, DASHING: 3, RISING: _ROWS}

STANDING = 0
ON_WALL = _FIRST_GROUP[AT_WALL] * _GROUP
"""Holding a wall, with all of the body's air jumps and its dash still to use."""
JUMP_START = (_FIRST_GROUP[RISING] + 1) * _GROUP
"""The first tile of a jump, where the body may let go of a ladder to jump off it."""

PhaseStep = tuple[int, int, Clearance]
"""A kind of step, the phase after it, and the clearance that it needs."""


class Phase(NamedTuple):
    """A stage of a move, `drop` rows below where its `leg` began.

    The phases of a `group` differ only in when the body is ready, so each can do all that the
    later ones can. `steps` stay within the leg. `branches` begin a new one, or end on a wall.
    """

    drop: int
    group: int
    steps: tuple[PhaseStep, ...]
    branches: tuple[PhaseStep, ...]
    leg: int
    state: Flight


class Phases(dict[int, Phase]):
    """A body's phases by number, computed when first used.

    Each step leads to a higher one, unless it ends on a wall. A body that is let go in mid-air is
    `dropping`. One from an unknown room above is `falling_in`: it may be falling at any speed, so
    it gets only one sideways step. `springs` are the strengths of the map's springs.
    """

    def __init__(self, body: BodySize, springs: tuple[int, ...]) -> None:
        self.body, self._springs = body, springs
        self._table = [*chain(*MOVES.values()), *map(spring_jump, springs)]
        self._plain = phases(body, ()) if springs else None
        """Springs change only the steps from the ground, so the other phases are shared."""
        first = {STANDING: Flight(STANDS), ON_WALL: Flight(AT_WALL)}
        self._states: dict[int, Flight] = first if self._plain is None else self._plain._states
        self.dropping = self._number(Flight(0, 0, SLACK))
        self.falling_in = self._number(Flight(FALLING_IN, 0, -1))
        self.max_drift = cache(self._max_drift)

    def __missing__(self, number: int) -> Phase:
        if self._plain is not None and number != STANDING:
            return self.setdefault(number, self._plain[number])
        state, group = self._states[number], number // _GROUP
        steps: list[PhaseStep] = []
        branches: list[PhaseStep] = []
        for kind, to, needs in steps_from(Moment(self.body, state), self._table):
            goes_on = to.leg == state.leg and to.apex != AT_WALL
            (steps if goes_on else branches).append((kind, self._number(to), needs))
        phase = Phase(-state.row, group, (*steps,), (*branches,), group // _LEG, state)
        return self.setdefault(number, phase)

    def most_able(self, best: "Phases", springs: Collection[int]) -> list[int]:
        """Phases in the air, which together can do all that any can after one of some springs.

        They are taken from those of the `best` body, which flies alike and has all of its moves.
        """
        body, found = self.body, []
        for number in best._most_able:
            state = best._states[number]
            can_be = (body.dash or not state.leg.dashed) and (
                body.wall_jump or state.apex != AT_WALL
            )
            if can_be and state.leg.spring in (0, *springs):
                found.append(number)
        self.learn(best, found)
        return found

    @cached_property
    def _most_able(self) -> list[int]:
        """A longer fall is only faster, and an air jump does no more than one from the ground."""

        def onward(number: int) -> list[int]:
            after = (phase for _, phase, _ in self[number].steps + self[number].branches)
            states = ((n, self._states[n]) for n in after)
            return [n for n, state in states if state.row >= -1 and not state.leg.air_jumps]

        found = sorted(reached([STANDING, self.dropping], onward), reverse=True)
        return [*{number // _GROUP: number for number in found if number != STANDING}.values()]

    def learn(self, other: "Phases", numbers: Iterable[int]) -> None:
        """Take over some phases of a body that flies alike. Such bodies number them alike."""
        for number in numbers:
            self._states[number] = other._states[number]

    def holding_wall(self, used: MovesUsed) -> int:
        return self._number(Flight(AT_WALL, leg=used))

    def body_on_wall(self, phase: int) -> BodySize | None:
        """In a phase that holds a wall: a body that can do from there just what this one can."""
        if (state := self._states[phase]).apex != AT_WALL:
            return None
        air_jumps, dash = self.body.air_jumps - state.leg.air_jumps, self.body.dash
        return self.body._replace(
            air_jumps=air_jumps, dash=0 if state.leg.dashed else dash, coyote=False
        )

    def _max_drift(self, drop: int) -> int:
        """No move takes more sideways steps than this before it is `drop` rows below its start."""
        body, springs = self.body, (0, *self._springs)
        legs = 1 + body.air_jumps + bool(body.dash)
        depth = drop + (legs - 1) * max(body.jump, *springs)
        timings = (timing(body.jump, body.reach, spring) for spring in springs)
        longest = max(times.falling(times.full, -depth).end for times in timings)
        return legs * (longest // TILE + 2) + body.dash

    def _number(self, state: Flight) -> int:
        apex, row, ready, (air_jumps, dashed, spring), top, dash = state
        if apex in _FIRST_GROUP:
            group = _FIRST_GROUP[apex] + row + 2 * abs(dash) + (dash < 0)
        else:
            group = ((_ROWS - row) * _ROWS + apex) * _ROWS + top
        group += ((2 * air_jumps + dashed) * _ROWS + spring) * _LEG
        number = group * _GROUP
        if apex not in (AT_LIP, AT_WALL):
            number += ready - (Moment(self.body, state).times(state).early - 1)
        self._states[number] = state
        return number


def is_waiting(phase: int) -> bool:
    """Whether the body was ready before it came to this row. It is the first of its group."""
    return not phase % _GROUP


phases = lru_cache(maxsize=256)(Phases)
