"""The filters and constraints of mixed recipes. Each filter is also written out in Python."""

from latchwork.errors import Failure, Setback
from latchwork.placement.constraints import Constraint


def _uses(level, name):
    return sum(room.template == name for room in level.rooms)


REQUIRED = {
    "width >= height": lambda level: level.width >= level.height,
    "uses(room_1) or rooms < 4": lambda level: _uses(level, "room_1") or len(level.rooms) < 4,
    "not uses(room_2) > 1": lambda level: _uses(level, "room_2") <= 1,
    "route > 0 and size / rooms > 12": lambda level: level.walkable.sum() > 12 * len(level.rooms),
}


def goal_to_the_right(level):
    return "the goal lay left of the start" if level.goal.x < level.start.x else None


class NeverTheGoal(Constraint):
    def rejects(self, template, slot):
        is_refused = (template.name, slot.role) == ("room_1", "goal")
        return Failure("room.no_position", role="goal") if is_refused else None

    def check(self, level):
        is_refused = level.rooms[level.goal.room].template == "room_1"
        return Setback("the goal lay in room_1") if is_refused else None


CONSTRAINTS = [goal_to_the_right, NeverTheGoal()]
