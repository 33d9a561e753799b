"""What one attempt is to build, and roughly where: from a written plan, or from a fresh one."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.errors import Impossible
from latchwork.geometry import Point
from latchwork.layouts.graph import feasibility
from latchwork.layouts.graph.candidates import NodeCandidates
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpaces
from latchwork.layouts.graph.grid_embedding import CellSearch, may_fit_cells
from latchwork.layouts.graph.node_requirements import NodeRequirements, RequirementReader
from latchwork.layouts.graph.placement_steps import PlacementSteps
from latchwork.layouts.graph.plan_checks import check_soundness
from latchwork.layouts.graph.settings import Graph
from latchwork.layouts.graph.stress_layout import Sketch, Sketchbook, turned
from latchwork.layouts.graph.terrain_locks import Gates, Tunnels
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.layouts.layout import Attempt, Demand
from latchwork.logic.plan import Plan

_DRAWS_OF_GATES = 8
_ATTEMPTS_AT_A_PLAN = 2
_ATTEMPTS_BY_EYE = 2
_PLANNING_WORK, _UNTANGLING_WORK, _CELL_WORK = 20, 150, 300
"""For each node."""
_SMALL_PLAN = 64
_PAGES, _TRIES_FOR_CELLS = 8, 3


class LayoutTask(NamedTuple):
    """`cells` are given where the sketch is exact, and may be fallen back on."""

    jobs: PlacementSteps
    sketch: Sketch
    cells: Sequence[Point] | None = None


class StepBuilder:
    """Turns plans into jobs for one kit. Raises `Impossible` for a plan that no seed could meet."""

    def __init__(
        self,
        settings: Graph,
        candidates: NodeCandidates,
        reach: ConfigurationSpaces,
        *,
        is_written: bool,
    ) -> None:
        self.settings, self.candidates, self.reach = settings, candidates, reach
        doors_in_a_passage = 2 if settings.corridors == "always" else 1
        self._script = RequirementReader(candidates.kit, doors_in_a_passage, is_written=is_written)

    def gates(self, undirected: UndirectedPlan) -> Gates:
        parts, corridors = self._script.parts(undirected), self.settings.corridors != "never"
        return Gates(undirected, parts, self.candidates, corridors=corridors)

    def jobs(self, gates: Gates, chance: Chance, attempt: int) -> PlacementSteps:
        """Jobs in which terrain meets the locks that it can, and doors the rest."""
        for _ in range(_DRAWS_OF_GATES if gates.options else 0):
            with suppress(Impossible):
                return self._checked(*gates.draw(chance, attempt))
        return self._checked(gates.undirected, gates.parts, {})

    def _checked(
        self, undirected: UndirectedPlan, parts: list[NodeRequirements], tunnels: Tunnels
    ) -> PlacementSteps:
        jobs = PlacementSteps(
            undirected, parts, self.candidates, self.reach, self.settings, tunnels
        )
        feasibility.check_casting(jobs, self.candidates)
        feasibility.check_area(
            (candidate_list.of_template for candidate_list in jobs.candidate_lists),
            self.settings.bounds,
        )
        feasibility.check_parity(jobs)
        return jobs


class FixedPlan:
    """Commissions for a written plan, which is checked once."""

    def __init__(self, plan: Plan, builder: StepBuilder) -> None:
        undirected = UndirectedPlan(plan)
        check_soundness(undirected)
        feasibility.check_flat(undirected)
        self.nodes, self._builder, self.gates = len(plan.nodes), builder, builder.gates(undirected)
        self.jobs = builder.jobs(self.gates, Chance("gates"), 0)
        self.sketchbook = Sketchbook(undirected.neighbours)
        self._may_fit_cells = may_fit_cells(self.jobs.skeleton)
        # A large plan is sure to have some knot that fixed doors cannot be led through by eye.
        self._is_knotty = self.nodes > _SMALL_PLAN and builder.candidates.clearance is not None
        self._cells: dict[int, list[Point] | None] = {}

    def task(self, attempt: Attempt) -> LayoutTask:
        """Attempts take turns to follow a rough sketch, which varies more, and exact cells."""
        jobs, chance = self.jobs, attempt.chance
        if self.gates.options:
            with suppress(Impossible):
                jobs = self._builder.jobs(self.gates, chance, attempt.number)
        if self._may_fit_cells and attempt.number % 2 != self._is_knotty:
            for _ in range(_TRIES_FOR_CELLS):
                if cells := self._page(
                    chance.below(_PAGES if self.nodes > _SMALL_PLAN else 8 * _PAGES)
                ):
                    cells = turned(cells, chance)
                    return LayoutTask(jobs, cells, cells)
        if attempt.number >= _ATTEMPTS_BY_EYE and chance.below(3):
            attempt.budget -= _UNTANGLING_WORK * self.nodes
            return LayoutTask(jobs, turned(self.sketchbook.draw_flat(chance), chance))
        return LayoutTask(jobs, turned(self.sketchbook.draw(chance), chance))

    def _page(self, number: int) -> list[Point] | None:
        """One of a few sets of cells, which are the same whatever the seed."""
        if number not in self._cells:
            chance = Chance(f"cells/{number}")
            search = CellSearch(self.jobs.skeleton, self.sketchbook.draw(chance), chance)
            self._cells[number] = search.run(_CELL_WORK * self.nodes)
        return self._cells[number]


class RandomPlan:
    """Commissions for a plan of each seed's own. It changes only if it cannot be laid out."""

    def __init__(self, demand: Demand, builder: StepBuilder) -> None:
        from latchwork.layouts.graph.random_plans import Plans

        self._builder, self._plans = builder, Plans(builder.settings, builder.candidates, demand)
        self.nodes = self._plans.rooms

    def task(self, attempt: Attempt) -> LayoutTask:
        number, tries = divmod(attempt.number, _ATTEMPTS_AT_A_PLAN)
        plan, cells = self._plans.draw(attempt.seeded.fork(f"plan/{number}"), number)
        attempt.budget -= _PLANNING_WORK * self.nodes
        jobs = self._builder.jobs(
            self._builder.gates(UndirectedPlan(plan)), attempt.chance, attempt.number
        )
        cells = turned(cells, attempt.chance)
        return LayoutTask(jobs, cells, cells if tries else None)
