"""The cells in which `grid.start` and `grid.goal` let the way through a level begin and end."""

from latchwork.errors import Failure, Impossible
from latchwork.geometry import DIRECTIONS
from latchwork.graphs import distances
from latchwork.layouts.grid.mask import CellArray
from latchwork.layouts.grid.ports import SIDES
from latchwork.layouts.grid.settings import SIDE_NAMES, End, Grid
from latchwork.placement.level_rules import far_enough


class EndCells:
    """The cells of the top floor that suit the `starts`, and the `goals` on any floor.

    `goals` is empty if any cell will do. `longest` is the most steps from cell to cell that the way
    to the goal can take. Raises `Impossible` if that is too few.
    """

    def __init__(self, settings: Grid, array: CellArray, longest: int) -> None:
        self._array = array
        self.never = [DIRECTIONS.index(direction) for direction in settings.never]
        """The sides by which the way to the goal may not leave a room."""
        self.goals = frozenset(() if settings.goal == "far" else self._cells(settings.goal))
        self._steps = self._steps_to_goal() if self.goals else {}
        self.starts = starts = self._cells(settings.start)
        if not self.goals:
            self.starts = [at for at in starts if self._onward(at)]
        else:
            taken = self.goals if len(self.goals) == array.floors == 1 else ()
            others = (at for at in starts if at in self._steps and at not in taken)
            self.starts = [at for at in others if self._steps[at] <= longest]
        if not self.starts:
            never = f" without going {' or '.join(settings.never)}" if settings.never else ""
            facts = {"start": settings.start, "goal": settings.goal, "never": never}
            raise Impossible(Failure("grid.ends_not_joined", (), steps=longest, **facts))
        if settings.start == "far" and self.goals:
            least = far_enough(max(map(self._steps.__getitem__, self.starts)))
            self.starts = [at for at in self.starts if self._steps[at] >= least]

    def steps(self, at: int) -> int | None:
        """The fewest steps from a cell to one of the `goals`, or `None` if there is no way."""
        return self._steps.get(at % self._array.floor_size) if self.goals else 0

    def _cells(self, end: End) -> list[int]:
        if end == "centre":
            return [self._array.centre]
        sides = SIDES if end == "far" else [SIDE_NAMES.index(end)]
        return [at for side in sides for at in self._array.outermost[side]]

    def _onward(self, at: int, sign: int = 1) -> list[int]:
        cells = (at + sign * self._array.steps[side] for side in SIDES if side not in self.never)
        return [cell for cell in cells if self._array.status[cell]]

    def _steps_to_goal(self) -> dict[int, int]:
        beyond = -1  # A cell that lies one step past every goal.
        found = distances(beyond, lambda at: self.goals if at == beyond else self._onward(at, -1))
        return {at: steps - 1 for at, steps in found.items()}
