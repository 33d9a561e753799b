"""What one attempt is to build, and roughly where: from a written plan, or from a fresh one."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.errors import Impossible
from latchwork.geometry import Point
from latchwork.layouts.graph import obstacles
from latchwork.layouts.graph.blueprint import Blueprint
from latchwork.layouts.graph.cells import CellSearch, may_fit_cells
from latchwork.layouts.graph.gates import Gates, Tunnels
from latchwork.layouts.graph.jobs import Jobs
from latchwork.layouts.graph.parts import Part, Script
from latchwork.layouts.graph.reach import Reach
from latchwork.layouts.graph.settings import Graph
from latchwork.layouts.graph.sketch import Sketch, Sketchbook, turned
from latchwork.layouts.graph.soundness import check_soundness
from latchwork.layouts.graph.troupe import Troupe
from latchwork.layouts.layout import Attempt, Demand
from latchwork.logic.plan import Plan

_DRAWS_OF_GATES = 8
_ATTEMPTS_AT_A_PLAN = 2
_ATTEMPTS_BY_EYE = 2
_PLANNING_WORK, _UNTANGLING_WORK, _CELL_WORK = 20, 150, 300
"""For each node."""
_SMALL_PLAN = 64
_PAGES, _TRIES_FOR_CELLS = 8, 3


class Commission(NamedTuple):
    """`cells` are given where the sketch is exact, and may be fallen back on."""

    jobs: Jobs
    sketch: Sketch
    cells: Sequence[Point] | None = None


class Office:
    """Turns plans into jobs for one kit. Raises `Impossible` for a plan that no seed could meet."""

    def __init__(self, settings: Graph, troupe: Troupe, reach: Reach, *, is_written: bool) -> None:
        self.settings, self.troupe, self.reach = settings, troupe, reach
        doors_in_a_passage = 2 if settings.corridors == "always" else 1
        self._script = Script(troupe.kit, doors_in_a_passage, is_written=is_written)

    def gates(self, blueprint: Blueprint) -> Gates:
        parts, corridors = self._script.parts(blueprint), self.settings.corridors != "never"
        return Gates(blueprint, parts, self.troupe, corridors=corridors)

    def jobs(self, gates: Gates, chance: Chance, attempt: int) -> Jobs:
        """Jobs in which terrain meets the locks that it can, and doors the rest."""
        for _ in range(_DRAWS_OF_GATES if gates.options else 0):
            with suppress(Impossible):
                return self._checked(*gates.draw(chance, attempt))
        return self._checked(gates.blueprint, gates.parts, {})

    def _checked(self, blueprint: Blueprint, parts: list[Part], tunnels: Tunnels) -> Jobs:
        jobs = Jobs(blueprint, parts, self.troupe, self.reach, self.settings, tunnels)
        obstacles.check_casting(jobs, self.troupe)
        obstacles.check_area((roster.of_template for roster in jobs.rosters), self.settings.bounds)
        obstacles.check_parity(jobs)
        return jobs


class Written:
    """Commissions for a written plan, which is checked once."""

    def __init__(self, plan: Plan, office: Office) -> None:
        blueprint = Blueprint(plan)
        check_soundness(blueprint)
        obstacles.check_flat(blueprint)
        self.nodes, self._office, self.gates = len(plan.nodes), office, office.gates(blueprint)
        self.jobs = office.jobs(self.gates, Chance("gates"), 0)
        self.sketchbook = Sketchbook(blueprint.neighbours)
        self._may_fit_cells = may_fit_cells(self.jobs.skeleton)
        # A large plan is sure to have some knot that fixed doors cannot be led through by eye.
        self._is_knotty = self.nodes > _SMALL_PLAN and office.troupe.aprons is not None
        self._cells: dict[int, list[Point] | None] = {}

    def commission(self, attempt: Attempt) -> Commission:
        """Attempts take turns to follow a rough sketch, which varies more, and exact cells."""
        jobs, chance = self.jobs, attempt.chance
        if self.gates.options:
            with suppress(Impossible):
                jobs = self._office.jobs(self.gates, chance, attempt.number)
        if self._may_fit_cells and attempt.number % 2 != self._is_knotty:
            for _ in range(_TRIES_FOR_CELLS):
                if cells := self._page(
                    chance.below(_PAGES if self.nodes > _SMALL_PLAN else 8 * _PAGES)
                ):
                    cells = turned(cells, chance)
                    return Commission(jobs, cells, cells)
        if attempt.number >= _ATTEMPTS_BY_EYE and chance.below(3):
            attempt.budget -= _UNTANGLING_WORK * self.nodes
            return Commission(jobs, turned(self.sketchbook.draw_flat(chance), chance))
        return Commission(jobs, turned(self.sketchbook.draw(chance), chance))

    def _page(self, number: int) -> list[Point] | None:
        """One of a few sets of cells, which are the same whatever the seed."""
        if number not in self._cells:
            chance = Chance(f"cells/{number}")
            search = CellSearch(self.jobs.skeleton, self.sketchbook.draw(chance), chance)
            self._cells[number] = search.run(_CELL_WORK * self.nodes)
        return self._cells[number]


class Planned:
    """Commissions for a plan of each seed's own. It changes only if it cannot be laid out."""

    def __init__(self, demand: Demand, office: Office) -> None:
        from latchwork.layouts.graph.planned import Plans

        self._office, self._plans = office, Plans(office.settings, office.troupe, demand)
        self.nodes = self._plans.rooms

    def commission(self, attempt: Attempt) -> Commission:
        number, tries = divmod(attempt.number, _ATTEMPTS_AT_A_PLAN)
        plan, cells = self._plans.draw(attempt.seeded.fork(f"plan/{number}"), number)
        attempt.budget -= _PLANNING_WORK * self.nodes
        jobs = self._office.jobs(
            self._office.gates(Blueprint(plan)), attempt.chance, attempt.number
        )
        cells = turned(cells, attempt.chance)
        return Commission(jobs, cells, cells if tries else None)
