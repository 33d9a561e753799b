"""Rules about a whole level, as constraints."""

from latchwork.errors import Failure, Setback
from latchwork.level import Level
from latchwork.level.clearing import clearing_route
from latchwork.placement.constraints import Constraint


def far_enough(deepest: int) -> int:
    """The least depth of a goal that is far from the start: two thirds of the deepest room's."""
    return (2 * deepest + 2) // 3


class FarGoal(Constraint):
    def check(self, level: Level) -> Setback | None:
        goal = level.rooms[level.goal.room]
        if (goal.depth or 0) < far_enough(max([room.depth or 0 for room in level.rooms])):
            return Setback(Failure("level.goal_too_near"))
        return None


class MaxRoute(Constraint):
    def __init__(self, most: int) -> None:
        self._most = most

    def check(self, level: Level) -> Setback | None:
        cause = Failure("level.route_too_long", most=self._most)
        if (route := clearing_route(level)) is None:
            return Setback(cause)
        if (steps := len(route) - 1) > self._most:
            return Setback(cause, Failure("level.shortest_route", steps=steps), -steps)
        return None
