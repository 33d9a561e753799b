"""`grid.never`, as a rule about the finished level."""

from collections.abc import Collection

from msgspec import structs

from latchwork.errors import Failure, Setback
from latchwork.geometry import Direction
from latchwork.level import Door, Level
from latchwork.level.route import winning_route
from latchwork.placement.constraints import Constraint


class NeverNeeded(Constraint):
    """The level can be won with no step through a door in some directions, its keys fetched."""

    def __init__(self, directions: Collection[Direction]) -> None:
        self._directions = directions

    def check(self, level: Level) -> Setback | None:
        if winning_route(structs.replace(level, doors=tuple(map(self._barred, level.doors)))):
            return None
        return Setback(Failure("grid.never_needed", never=" or ".join(self._directions)))

    def _barred(self, door: Door) -> Door:
        forward = "never" if door.facing in self._directions else door.forward
        back = "never" if door.facing.opposite in self._directions else door.back
        return structs.replace(door, forward=forward, back=back)
