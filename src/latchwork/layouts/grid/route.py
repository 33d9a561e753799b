"""Laying the way from the start to the goal, before any other room is grown."""

from collections.abc import Sequence

from latchwork.chance import Chance
from latchwork.kit import ORDINARY
from latchwork.layouts.grid.ends import EndCells
from latchwork.layouts.grid.parts import Part
from latchwork.layouts.grid.ports import side_of
from latchwork.layouts.grid.room_growth import RoomGrowth

_TRIES_A_ROOM, _MORE_TRIES = 8, 40
_WANDERING = 2.5
"""How much chance counts in choosing the next cell, in cells of straying from the even course."""


class WayToGoal:
    """A random walk with one room in each of the `parts`, which backs out of dead ends.

    Its last rooms have the roles of the `ending`. It nears the goal's cells at an even pace, and
    keeps away from itself, so that loops do not cut it short.
    """

    def __init__(
        self,
        growth: RoomGrowth,
        ends: EndCells,
        parts: Sequence[Part],
        ending: Sequence[str],
        chance: Chance,
    ) -> None:
        self._growth, self._tree, self._ends, self._chance = growth, growth.tree, ends, chance
        self._parts = parts
        self._roles = [*[ORDINARY] * (len(parts) - len(ending)), *ending]

    def lay(self, start: int) -> bool:
        """Whether it reached the goal from a cell."""
        growth, parts = self._growth, self._parts
        if not growth.begin(start, parts[0]):
            return False
        pace = (self._ends.steps(start) or 0) / (len(parts) - 1)
        untried = [self._ways_on(0, pace)]
        for _ in range(_MORE_TRIES + _TRIES_A_ROOM * len(parts)):
            room = len(untried)
            if not untried[-1]:
                if room == 1:
                    break
                del untried[-1]
                growth.detach()
            elif growth.add(
                room - 1, untried[-1].pop(), parts[room], self._roles[room], on_route=True
            ):
                if room + 1 < len(parts):
                    untried.append(self._ways_on(room, pace))
                elif self._is_at_goal(room):
                    return True
                else:
                    growth.detach()
        return False

    def _ways_on(self, room: int, pace: float) -> list[int]:
        """The ports at which the next room may lie, the best last."""
        tree, ends, parts = self._tree, self._ends, self._parts
        array, status, first = tree.array, tree.status, tree.cell[room]
        later = len(parts) - room - 2
        is_down = parts[room + 1].floor > parts[room].floor
        most_steps = (later + 1) * array.widest_room - 1
        (north, east, south, west), fraction = tree.steps[:4], self._chance.fraction
        ranked = []
        for port, step in (array.stairs if is_down else array.exits)[tree.back[room]]:
            is_barred = ends.never and side_of(port) in ends.never
            if status[at := first + step] and not is_barred and self._growth.may_go_on(room, port):
                steps = ends.steps(at) if ends.goals else 0
                if steps is not None and steps <= most_steps:
                    free = status[at + north] + status[at + east]
                    free += status[at + south] + status[at + west]
                    ranked.append(
                        (abs(steps - pace * later) - free + _WANDERING * fraction(), port)
                    )
        return [port for _, port in sorted(ranked, reverse=True)]

    def _is_at_goal(self, room: int) -> bool:
        return any(self._ends.steps(at) == 0 for at in self._tree.cells_of(room))
