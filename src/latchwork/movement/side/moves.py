"""Every move, as a table of single steps. docs/side-view.md describes each one.

The sweep, the trace and the studio's play all follow this table, through `phases`. To add a move,
add its rows here, and a clearance if it asks something new about the tiles.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from latchwork.movement.side.clearances import (
    ABOVE,
    CLIMB,
    FAR_ABOVE,
    FAR_ROOF,
    ROOF,
    STOP_EAST,
    STOP_WEST,
    WALL,
    WALL_ABOVE,
    WALL_BELOW,
    Clearance,
    at_start,
    no_roof,
    roof_near,
    spring,
)
from latchwork.movement.side.flight import AT_LIP, DASHING, RISING, Flight, Moment, MovesUsed
from latchwork.movement.side.timing import SLACK, TILE

UP, SIDEWAYS, DOWN, RIGHT, LEFT, IN_PLACE, ALSO = range(-1, 6)
"""The kinds of step. `ALSO` is none: where it has what that needs, the body may take the steps of
another state."""
_DX = {RIGHT: 1, LEFT: -1}
_FROM_THE_EDGE = -TILE
"""A jump from the ground starts with the body's front over the next tile, so it is ready."""


class StepRule(NamedTuple):
    """`when` a body is in some state, it can take a `kind` of step `to` another state."""

    kind: int
    when: Callable[[Moment], object]
    to: Callable[[Moment], Flight]
    needs: Callable[[Moment], Clearance] = lambda m: 0


def _stepped(m: Moment, begun: int) -> Flight:
    return m.level._replace(ready=max(m.ready, begun) + TILE)


def _to_turn(m: Moment) -> Clearance:
    """What keeps a jump from going on to its real height."""
    return roof_near(m.columns_behind(m.state)) if m.row == m.jump else ROOF


def _air_jump(m: Moment) -> Flight:
    """The state in which the body takes off."""
    return Flight(RISING, 0, m.wait, MovesUsed(m.leg.air_jumps + 1, m.leg.dashed))


def _dashed(m: Moment, dx: int) -> Flight:
    """The state after one more tile of a dash."""
    leg, done = MovesUsed(m.leg.air_jumps, dashed=True), m.state.dash + dx
    if abs(done) == m.body.dash:
        return Flight(0, 0, m.wait, leg)
    return Flight(DASHING, 0, m.wait, leg, dash=done)


def _dash(kind: int, dx: int, stop: Clearance) -> list[StepRule]:
    def dashes(m: Moment) -> object:
        return m.state.dash * dx > 0 or (m.body.dash and m.can_act and not m.leg.dashed)

    return [
        StepRule(kind, dashes, lambda m: _dashed(m, dx)),
        StepRule(
            kind,
            lambda m: dashes(m) and _dashed(m, dx).dash,
            lambda m: Flight(0, 0, max(m.wait, SLACK), _dashed(m, dx).leg),
            lambda m: stop,
        ),
    ]


MOVES: dict[str, list[StepRule]] = {
    "walk": [
        StepRule(
            SIDEWAYS,
            lambda m: m.stands,
            lambda m: Flight(AT_LIP) if m.body.coyote and m.jump else m.let_go(),
        ),
        StepRule(DOWN, lambda m: m.stands, lambda m: m.entering(Flight(0, -1, SLACK))),
    ],
    "drift": [
        # A step that starts early also passes through the row that the body is leaving.
        StepRule(
            SIDEWAYS,
            lambda m: m.is_early,
            lambda m: _stepped(m, m.times(m.level).early),
            lambda m: m.to_step | m.behind | FAR_ABOVE * bool(m.held_back),
        ),
        StepRule(
            SIDEWAYS,
            lambda m: m.held_back,
            lambda m: _stepped(m, m.held_back),
            lambda m: m.to_step | ABOVE | FAR_ROOF,
        ),
        # Where the early step can be taken, the late one would only be more work.
        StepRule(
            SIDEWAYS,
            lambda m: m.has_time,
            lambda m: _stepped(m, m.times(m.level).start),
            lambda m: m.to_step | ROOF * (m.is_early and m.behind == ABOVE),
        ),
    ],
    "fall": [
        # A jump that is cut short comes down slowly. That counts only after it meets a roof, and
        # only down to the row where it began. To follow each such descent would be expensive.
        StepRule(DOWN, lambda m: m.turns, Moment.lower, lambda m: m.to_descend | _to_turn(m)),
        StepRule(
            DOWN,
            lambda m: m.turns and m.row < m.jump,
            Moment.lower_as_full,
            lambda m: m.to_descend | ABOVE,
        ),
        StepRule(
            DOWN,
            lambda m: m.flies and not m.turns,
            lambda m: m.lower_as_full() if m.row == 0 < m.apex else m.lower(),
            lambda m: m.to_descend,
        ),
    ],
    "jump": [
        StepRule(UP, lambda m: m.stands and m.jump, lambda m: m.jumping(_FROM_THE_EDGE)),
        StepRule(
            UP,
            lambda m: m.rises,
            lambda m: m.entering(m.state._replace(row=m.row + 1)),
            lambda m: no_roof(m.columns_behind(m.state)),
        ),
        # In its top row, a jump goes on to its real height wherever the row above is clear.
        StepRule(
            ALSO,
            lambda m: m.turns and m.row == m.jump,
            lambda m: m.descent._replace(apex=m.full),
            lambda m: ABOVE | no_roof(m.columns_behind(m.state)),
        ),
    ],
    "climb": [
        StepRule(
            UP,
            lambda m: m.stands and not m.jump,
            lambda m: m.jumping(_FROM_THE_EDGE),
            lambda m: CLIMB,
        ),
    ],
    "hop": [
        # A jump of less than a tile still crosses a gap, though the feet never leave the row.
        StepRule(
            SIDEWAYS,
            lambda m: m.stands and not m.jump,
            lambda m: Flight(m.full, 0, SLACK),
            lambda m: ABOVE,
        ),
    ],
    "coyote": [
        StepRule(ALSO, lambda m: m.apex == AT_LIP, Moment.let_go),
        StepRule(UP, lambda m: m.apex == AT_LIP, lambda m: m.jumping(SLACK)),
    ],
    "air_jump": [
        StepRule(
            UP,
            lambda m: m.leg.air_jumps < m.body.air_jumps and m.body.jump and m.can_act,
            lambda m: m.jumping(m.wait, _air_jump(m).leg),
            lambda m: no_roof(m.columns_behind(_air_jump(m))),
        ),
    ],
    "dash": [*_dash(RIGHT, 1, STOP_EAST), *_dash(LEFT, -1, STOP_WEST)],
    "wall_jump": [
        StepRule(
            IN_PLACE,
            lambda m: m.body.wall_jump and m.body.jump and m.can_act and m.has_time,
            Moment.holding_wall,
            lambda m: WALL,
        ),
        StepRule(UP, lambda m: m.at_wall, lambda m: m.jumping(SLACK)),
        StepRule(ALSO, lambda m: m.at_wall, Moment.let_go),
        # A short jump or a short fall brings the body back to the same wall.
        StepRule(UP, lambda m: m.at_wall, Moment.holding_wall, lambda m: WALL_ABOVE),
        StepRule(DOWN, lambda m: m.at_wall, Moment.holding_wall, lambda m: WALL_BELOW),
    ],
}


def spring_jump(rows: int) -> StepRule:
    """The row for the springs of one strength."""
    return StepRule(
        UP,
        lambda m: m.stands,
        lambda m: m.jumping(_FROM_THE_EDGE, MovesUsed(spring=rows)),
        lambda m: spring(rows),
    )


def steps_from(moment: Moment, table: list[StepRule]) -> Iterator[tuple[int, Flight, Clearance]]:
    """Each step that a table allows: its kind, the state after it, and what it needs."""
    for kind, when, to, needs in table:
        if not when(moment):
            continue
        if kind == ALSO:
            for step, after, more in steps_from(Moment(moment.body, to(moment)), table):
                is_split = step == SIDEWAYS and needs(moment)
                for way in (RIGHT, LEFT) if is_split else (step,):
                    yield way, after, at_start(needs(moment), _DX.get(way, 0)) | more
        else:
            yield kind, to(moment), needs(moment)
