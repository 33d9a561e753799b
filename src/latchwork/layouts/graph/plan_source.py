"""What one attempt must build, and roughly where, and how a written plan gives that."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.errors import Impossible
from latchwork.geometry import Point
from latchwork.layouts.graph.apart import check_apart
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpaces
from latchwork.layouts.graph.fallbacks.grid_embedding import CellSearch, may_fit_cells
from latchwork.layouts.graph.feasibility import check_rooms_and_doors, written_feasibility
from latchwork.layouts.graph.loop_checks import check_loops
from latchwork.layouts.graph.placement_steps import PlacementSteps
from latchwork.layouts.graph.plan_checks import check_plan
from latchwork.layouts.graph.room_requests import RequestMaker
from latchwork.layouts.graph.stress_layout import Sketch, Sketches, turned
from latchwork.layouts.graph.terrain_locks import RequestedPlan, TerrainLocks
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.layouts.layout import Attempt, Demand
from latchwork.logic.plan import Plan

_DRAWS_OF_LOCKS = 8
_ATTEMPTS_WITH_SHARED_SKETCHES = 4
_STEP_WORK, _CELL_WORK = 8, 300
"""For each node."""
_SMALL_PLAN = 64
_CELL_SETS, _CELL_SETS_OF_A_SMALL_PLAN, _TRIES_FOR_CELLS = 8, 64, 3


class LayoutTask(NamedTuple):
    """`cells` are given where the sketch is an exact lattice, to which rooms may be pinned."""

    steps: PlacementSteps
    sketch: Sketch
    cells: Sequence[Point] | None = None


class StepBuilder:
    """Turns plans into steps for one kit. Raises `Impossible` for a plan that no seed can meet."""

    def __init__(self, table: CandidateTable, spaces: ConfigurationSpaces, demand: Demand) -> None:
        self.table, self._spaces, self._is_written = table, spaces, bool(demand.plan)
        self.maker = RequestMaker(table.candidates, table.least_corridors, demand)

    def steps(self, locks: TerrainLocks, attempt: Attempt) -> PlacementSteps:
        """Steps in which terrain makes the locks that it can, and doors make the rest."""
        for _ in range(_DRAWS_OF_LOCKS if locks.options else 0):
            with suppress(Impossible):
                return self._checked(locks.draw(attempt.chance, attempt.number), attempt)
        return self._checked(locks.with_doors, attempt)

    def _checked(self, plan: RequestedPlan, attempt: Attempt) -> PlacementSteps:
        attempt.budget -= _STEP_WORK * len(plan.requests)
        steps = PlacementSteps(plan, self.maker, self.table, self._spaces)
        check_rooms_and_doors(steps, self.maker, self.table)
        if self._is_written:  # A generated plan lies in a lattice, so its loops are even.
            check_loops(steps)
        return steps


class WrittenSource:
    """Tasks for a written plan, which is checked once."""

    def __init__(self, plan: Plan, builder: StepBuilder) -> None:
        undirected, table = UndirectedPlan(plan), builder.table
        check_plan(undirected)
        self.nodes, self.passages, self._builder = len(plan.nodes), len(undirected.pairs), builder
        self._locks = TerrainLocks(undirected, builder.maker, table)
        self.steps = builder.steps(self._locks, Attempt(0, Chance("locks"), Chance("locks"), 0))
        self.feasibility = written_feasibility(self._locks, builder.maker, table)
        self.feasibility.check()
        if not self._locks.options:  # Terrain locks change which rooms a node can have.
            check_apart(self.steps, table)
        self._sketches = Sketches(undirected.neighbours)
        self._may_fit_cells = may_fit_cells(self.steps.skeleton)
        # A large plan always has some dense part that a rough sketch cannot fit fixed doors to.
        self._cells_first = self.nodes > _SMALL_PLAN and table.clearance is not None
        self._cells: dict[int, tuple[list[Point] | None, int]] = {}

    def task(self, attempt: Attempt) -> LayoutTask:
        """Attempts take turns to follow a rough sketch, which varies more, and exact cells."""
        steps, chance = self.steps, attempt.chance
        if self._locks.options:
            with suppress(Impossible):
                steps = self._builder.steps(self._locks, attempt)
        if self._may_fit_cells and attempt.number % 2 != self._cells_first:
            for _ in range(_TRIES_FOR_CELLS):
                if cells := self._draw_cells(attempt):
                    return LayoutTask(steps, cells, cells)
        if attempt.number < _ATTEMPTS_WITH_SHARED_SKETCHES:
            return LayoutTask(steps, turned(self._sketches.draw(chance), chance))
        attempt.budget -= self._sketches.work
        return LayoutTask(steps, turned(self._sketches.draw_new(chance), chance))

    def _draw_cells(self, attempt: Attempt) -> list[Point] | None:
        """One of a few sets of cells, which are the same whatever the seed."""
        is_small = self.nodes <= _SMALL_PLAN
        number = attempt.chance.below(_CELL_SETS_OF_A_SMALL_PLAN if is_small else _CELL_SETS)
        if number not in self._cells:
            chance = Chance(f"cells/{number}")
            search = CellSearch(self.steps.skeleton, self._sketches.draw(chance), chance)
            self._cells[number] = search.run(_CELL_WORK * self.nodes), search.work
        cells, work = self._cells[number]
        # The work is charged even if it was done before, or a level would depend on earlier seeds.
        attempt.budget -= work
        return cells and turned(cells, attempt.chance)
