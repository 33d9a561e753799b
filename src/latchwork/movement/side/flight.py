"""The state of a body during a move, and what the table of moves asks about that state.

A body is in the column that its front has reached. It is `ready` for a sideways step at the time
when its front can reach the next column, and may take the step in any row that it has not left by
then. So steps cannot be saved up, and a fast fall has few of them.

A move is made of *legs*. A jump in the air, a dash and a spring each begin a new one, and rows and
times are counted from where the leg began.
"""

from functools import cached_property
from itertools import compress
from math import ceil
from typing import NamedTuple

from latchwork.movement.side.bodies import BodySize
from latchwork.movement.side.clearances import ABOVE, BELOW, NO_HAZARD, SOFT, SOFT_BELOW, Clearance
from latchwork.movement.side.timing import SLACK, TILE, RowTimes, Timing, timing

RISING, FALLING_IN, STANDS, AT_LIP, AT_WALL, DASHING = range(-1, -7, -1)
"""What a body does when it is not coming down from an apex."""


class MovesUsed(NamedTuple):
    """What has been used since the body last stood, and the spring that it has just left."""

    air_jumps: int = 0
    dashed: bool = False
    spring: int = 0

    def is_within(self, other: "MovesUsed") -> bool:
        return self.air_jumps <= other.air_jumps and self.dashed <= other.dashed


class Flight(NamedTuple):
    """`apex` is as in `Timing`, or one of the constants above.

    `top` is the row from which a fall is counted, if falls can kill. `dash` is the number of tiles
    dashed so far, negative to the west.
    """

    apex: int
    row: int = 0
    ready: int = 0
    leg: MovesUsed = MovesUsed()
    top: int = 0
    dash: int = 0

    @property
    def uses(self) -> list[str]:
        """The moves beyond a plain jump that this state shows to have been made."""
        names = "air_jump", "dash", "spring", "wall_jump"
        return [*compress(names, (*self.leg, self.apex == AT_WALL))]


class Moment:
    """One body in one state. Its methods give the states that can follow."""

    def __init__(self, body: BodySize, state: Flight) -> None:
        self.body, self.state = body, state
        self.apex, self.row, self.ready, self.leg = state[:4]
        self.jump = self.leg.spring or body.jump
        self.full = self.jump + 1
        self.stands, self.at_wall = self.apex == STANDS, self.apex == AT_WALL
        self.rises = self.apex == RISING and self.row < self.jump
        self.flies = (
            self.apex >= 0 or self.apex == FALLING_IN or (self.apex == RISING and self.jump)
        )
        self.descent = state
        """The same state, or that of a rising body which turns back now."""
        if self.apex == RISING:
            self.descent = state._replace(apex=self.row, top=self.row if body.max_fall else 0)

    def times(self, state: Flight) -> RowTimes:
        if state.apex == RISING:
            return self._timing(state.leg).rising(state.row)
        if state.apex < 0:
            return RowTimes(0, 0, 0, 0)
        return self._timing(state.leg).falling(state.apex, state.row)

    def entering(self, state: Flight) -> Flight:
        """All bodies that were ready before they left the last row are alike."""
        return state._replace(ready=max(state.ready, self.times(state).early - 1))

    def let_go(self, ready: int = SLACK) -> Flight:
        return Flight(0, 0, ready, self.leg)

    def jumping(self, ready: int, leg: MovesUsed | None = None) -> Flight:
        return self.entering(Flight(RISING, 1, ready, leg or self.leg))

    def holding_wall(self) -> Flight:
        return Flight(AT_WALL, leg=self.leg._replace(spring=0))

    @cached_property
    def level(self) -> Flight:
        """The state whose times count for a sideways step."""
        return (
            self.state if self.rises and self.ready < self.times(self.state).end else self.descent
        )

    @property
    def has_time(self) -> bool:
        """Whether the body can reach the next column before it leaves this row."""
        return bool(self.flies) and self.ready < self.times(self.level).end

    @property
    def is_early(self) -> bool:
        """Whether it can step sideways while it is still partly in the row before."""
        early, start, _, _ = self.times(self.level)
        return self.has_time and max(self.ready, early) < start

    @cached_property
    def held_back(self) -> int:
        """If a roof two rows up would delay the highest jump's early step: until when. Else 0."""
        if not (self.apex == self.full and 0 <= self.row < self.jump and self.is_early):
            return 0
        until = self._timing(self.leg).within_a_row(self.row)
        return until if until > max(self.ready, self.times(self.state).early) else 0

    @property
    def is_at_top(self) -> bool:
        """Whether a jump that nothing cut short is in its highest row."""
        return self.apex == self.full and self.row == self.jump

    @property
    def behind(self) -> Clearance:
        """The row that the body is leaving."""
        return BELOW if self.is_at_top or self.level.apex in (RISING, self.row) else ABOVE

    @property
    def to_step(self) -> Clearance:
        """What every sideways step needs."""
        return ABOVE * self.is_at_top | SOFT * self.is_fatal(self.row)

    @property
    def to_descend(self) -> Clearance:
        """What every step down needs."""
        # To clear a hazard with nothing to spare, the body must have begun beyond the very edge.
        is_late = self.ready - SLACK >= max(self.times(self.descent).end, 1)
        return NO_HAZARD * is_late | SOFT_BELOW * self.is_fatal(self.row - 1)

    @property
    def turns(self) -> bool:
        """Whether the body is in the row where its jump turns back."""
        return bool(self.flies) and self.descent.apex == self.row > 0

    @property
    def can_act(self) -> bool:
        """Whether it may jump, dash or take hold of a wall."""
        return bool(self.flies) and not self.is_fatal(self.row)

    @property
    def wait(self) -> int:
        """How long it is until it is ready, if it begins a new leg as it leaves this row.

        That is rounded up to a quarter of a tile, which keeps the states few.
        """
        left = max(self.ready - self.times(self.descent).end, 0)
        return -(-left // SLACK) * SLACK

    def columns_behind(self, state: Flight) -> int:
        """How many columns back the body may still be when the highest jump leaves this row."""
        last = self._timing(state.leg).rising(state.row).last
        return max(ceil((state.ready - SLACK - last) / TILE), 0)

    def is_fatal(self, row: int) -> bool:
        return 0 < self.body.max_fall < self.descent.top - row

    def lower(self) -> Flight:
        return self.entering(self.descent._replace(row=self.row - 1))

    def lower_as_full(self) -> Flight:
        """The state one row lower, timed as a full jump, with no more time left in any row."""
        falling, apex = self._timing(self.leg).falling, self.descent.apex
        ahead = max(falling(self.full, n).end - falling(apex, n).end for n in range(self.row + 1))
        lower = self.descent._replace(apex=self.full, row=self.row - 1, ready=self.ready + ahead)
        return self.entering(lower)

    def _timing(self, leg: MovesUsed) -> Timing:
        return timing(self.body.jump, self.body.reach, leg.spring)
