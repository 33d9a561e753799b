"""What one attempt must build, and roughly where, and how a written plan gives that."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, TypeVar

from latchwork.chance import Chance
from latchwork.errors import Impossible
from latchwork.geometry import Point
from latchwork.graphs import DisjointSets, neighbours
from latchwork.layouts.graph.apart import check_apart
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpaces
from latchwork.layouts.graph.fallbacks.grid_embedding import CellSearch, may_fit_cells
from latchwork.layouts.graph.feasibility import check_rooms_and_doors, written_feasibility
from latchwork.layouts.graph.loop_checks import check_loops
from latchwork.layouts.graph.order import Skeleton
from latchwork.layouts.graph.placement_steps import PlacementSteps
from latchwork.layouts.graph.preassignment import Preassignment
from latchwork.layouts.graph.room_requests import RequestMaker
from latchwork.layouts.graph.stress_layout import Sketch, Sketches, turned
from latchwork.layouts.graph.terrain_locks import RequestedPlan, TerrainLocks
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.layouts.graph.written_demand import template_of
from latchwork.layouts.layout import Attempt, Demand
from latchwork.placement.feasibility import Feasibility

T = TypeVar("T")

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
    plan_name: str | None = None
    warnings: tuple[str, ...] = ()


class StepBuilder:
    """Turns plans into steps for one kit. Raises `Impossible` for a plan that no seed can meet."""

    def __init__(self, table: CandidateTable, spaces: ConfigurationSpaces, demand: Demand) -> None:
        self.table, self._spaces, self._is_written = table, spaces, bool(template_of(demand))
        self.maker = RequestMaker(table.candidates, table.doors, table.doors_in_a_passage, demand)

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
        # A generated plan lies in a lattice, so its loops are even.
        if self._is_written and not self.table.settings.carves:
            check_loops(steps)
        return steps


class PlanShape:
    """Rough sketches and exact cells for one graph. They are the same whatever the seed."""

    def __init__(self, skeleton: Skeleton, *, is_one_of_many: bool = False) -> None:
        self._skeleton, self._nodes = skeleton, len(skeleton.neighbours)
        self._sketches = Sketches(skeleton.neighbours)
        self._is_one_of_many = is_one_of_many
        self._cells: dict[int, tuple[list[Point] | None, int]] = {}

    @cached_property
    def may_fit_cells(self) -> bool:
        return may_fit_cells(self._skeleton)

    def sketch(self, attempt: Attempt) -> Sketch:
        chance = attempt.chance
        if attempt.number == 0 and self._is_one_of_many:
            return turned(self._sketches.quick, chance)
        if attempt.number < _ATTEMPTS_WITH_SHARED_SKETCHES:
            return turned(self._sketches.draw(chance), chance)
        attempt.budget -= self._sketches.work
        return turned(self._sketches.draw_new(chance), chance)

    def cells(self, attempt: Attempt) -> list[Point] | None:
        """One of a few sets of cells."""
        is_small = self._nodes <= _SMALL_PLAN
        number = attempt.chance.below(_CELL_SETS_OF_A_SMALL_PLAN if is_small else _CELL_SETS)
        if number not in self._cells:
            chance = Chance(f"cells/{number}")
            search = CellSearch(self._skeleton, self._sketches.draw(chance), chance)
            self._cells[number] = search.run(_CELL_WORK * self._nodes), search.work
        cells, work = self._cells[number]
        # The work is charged even if it was done before, or a level would depend on earlier seeds.
        attempt.budget -= work
        return cells and turned(cells, attempt.chance)


class WrittenSource:
    """Tasks for one sound plan. Making one raises `Impossible` if the rooms cannot fill it."""

    def __init__(
        self,
        undirected: UndirectedPlan,
        builder: StepBuilder,
        shape_of: Callable[[Skeleton], PlanShape] = PlanShape,
        name: str | None = None,
    ) -> None:
        table, self._builder, self._name = builder.table, builder, name
        self.nodes, self.passages = len(undirected.names), len(undirected.pairs)
        self._locks = TerrainLocks(undirected, builder.maker, table)
        self.steps = builder.steps(self._locks, Attempt(0, Chance("locks"), Chance("locks"), 0))
        if table.candidates.limited or table.bounds:
            self.feasibility.check()
            if not self._locks.options:  # Terrain locks change which rooms a node can have.
                check_apart(self.steps, table)
            if table.has_counts:
                Preassignment(self.steps, table, Chance("counts")).rooms()
        skeleton, self._points = self.steps.skeleton, None
        if undirected.portals:
            skeleton, self._points = _seen_from_above(undirected)
        self._shape = shape_of(skeleton)
        # A large plan always has some dense part that a rough sketch cannot fit fixed doors to.
        self._cells_first = self.nodes > _SMALL_PLAN and (
            table.clearance is not None or table.settings.carves
        )

    @cached_property
    def feasibility(self) -> Feasibility:
        return written_feasibility(self._locks, self._builder.maker, self._builder.table)

    @property
    def most_by_role(self) -> Counter[str]:
        return Counter(request.slot.role for request in self.steps.requests)

    def task(self, attempt: Attempt) -> LayoutTask:
        """Attempts take turns to follow a rough sketch, which varies more, and exact cells."""
        steps, shape = self.steps, self._shape
        if self._locks.options:
            with suppress(Impossible):
                steps = self._builder.steps(self._locks, attempt)
        if attempt.number % 2 != self._cells_first and shape.may_fit_cells:
            for _ in range(_TRIES_FOR_CELLS):
                if cells := shape.cells(attempt):
                    cells = self._for_nodes(cells)
                    return LayoutTask(steps, cells, cells, self._name)
        return LayoutTask(steps, self._for_nodes([*shape.sketch(attempt)]), None, self._name)

    def _for_nodes(self, drawn: list[T]) -> list[T]:
        return [drawn[point] for point in self._points] if self._points else drawn


def _seen_from_above(undirected: UndirectedPlan) -> tuple[Skeleton, list[int]]:
    """The graph in which the two ends of stairs or a pit are one point, and each node's point."""
    stacked = ((portal.a, portal.b) for portal in undirected.portals if portal.via != "teleporter")
    numbers: dict[int, int] = {}
    leaders = DisjointSets(len(undirected.names), stacked).leaders()
    points = [numbers.setdefault(leader, len(numbers)) for leader in leaders]
    joined = (*undirected.pairs, *((p.a, p.b) for p in undirected.spanning_portals))
    pairs = {(min(points[a], points[b]), max(points[a], points[b])): None for a, b in joined}
    return Skeleton(neighbours(len(numbers), ((a, b) for a, b in pairs if a != b))), points
