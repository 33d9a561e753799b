"""`grid.never`, where the player must fetch items on the way to the goal."""

from collections.abc import Collection

from msgspec import structs

from latchwork.errors import Failure, Setback
from latchwork.geometry import Direction
from latchwork.graphs import reached
from latchwork.layouts.arrangement import Arrangement
from latchwork.level import Door, Level
from latchwork.level.route import winning_route
from latchwork.logic.requirements import NEVER
from latchwork.placement.constraints import Constraint


class NeverNeeded(Constraint):
    """The level can be won with no step through a door in some directions, its keys fetched."""

    def __init__(self, directions: Collection[Direction]) -> None:
        self._directions = directions

    def with_itemless_rooms(self, arrangement: Arrangement) -> Arrangement:
        """No item may go where a player cannot come by, or go on from, without those directions."""
        rooms = [number for number, room in enumerate(arrangement.rooms) if not room.sealed]
        onward: list[list[int]] = [[] for _ in rooms]
        backward: list[list[int]] = [[] for _ in rooms]
        for link in arrangement.links:
            ways = (
                (link.a, link.b, link.door_a, link.forward),
                (link.b, link.a, link.door_b, link.back),
            )
            for here, there, door, needs in ways:
                if needs is not NEVER and (link.via or door.side not in self._directions):
                    onward[here].append(there)
                    backward[there].append(here)
        on_a_way = reached([arrangement.start.room], onward.__getitem__)
        on_a_way &= reached([arrangement.goal.room], backward.__getitem__)
        return structs.replace(arrangement, itemless=[n for n in rooms if n not in on_a_way])

    def check(self, level: Level) -> Setback | None:
        if winning_route(structs.replace(level, doors=tuple(map(self._barred, level.doors)))):
            return None
        return Setback(Failure("grid.never_needed", never=" or ".join(self._directions)))

    def _barred(self, door: Door) -> Door:
        forward = "never" if door.facing in self._directions else door.forward
        back = "never" if door.facing.opposite in self._directions else door.back
        return structs.replace(door, forward=forward, back=back)
