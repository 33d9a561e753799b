"""The `graph` layout, stage by stage."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from msgspec import structs

from latchwork.errors import Failure, Fault, Impossible, Setback
from latchwork.kit import ORDINARY, Kit, Template
from latchwork.kit.lint import never_used
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.graph.backtracking import ruler
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.configuration_spaces import ConfigurationSpaces
from latchwork.layouts.graph.door_clearance import CorridorSpacing
from latchwork.layouts.graph.door_rules import DoorRules
from latchwork.layouts.graph.failure_report import setback
from latchwork.layouts.graph.fallbacks.pinned_search import PinnedSearch, draw_cell_model
from latchwork.layouts.graph.feasibility import no_room
from latchwork.layouts.graph.partial_layout import PartialLayout
from latchwork.layouts.graph.plan_checks import check_plan
from latchwork.layouts.graph.plan_floors import with_floors
from latchwork.layouts.graph.plan_source import LayoutTask, StepBuilder, WrittenSource
from latchwork.layouts.graph.preassignment import Preassignment
from latchwork.layouts.graph.room_requests import RoomRequest
from latchwork.layouts.graph.search import LayoutSearch
from latchwork.layouts.graph.settings import CORRIDOR, MOST_CORRIDORS, ROLES, Graph, layout_budget
from latchwork.layouts.graph.template_source import DrawFlaw, TemplateSource
from latchwork.layouts.graph.undirected_plan import OPEN, UndirectedPlan
from latchwork.layouts.graph.written_demand import WrittenDemand, is_directed, template_of
from latchwork.layouts.layout import Attempt, Demand, Layout
from latchwork.logic.plan import Plan
from latchwork.logic.plan_template import DrawnPlan
from latchwork.placement.constraints import Constraint
from latchwork.placement.markers import marker_merit
from latchwork.placement.picker import Picker
from latchwork.placement.room_rules import WithinBounds
from latchwork.placement.slot import Slot

if TYPE_CHECKING:
    from latchwork.layouts.graph.planned_source import PlannedSource

_LEAST_PATIENCE, _PATIENCE_FOR_A_NODE = 1_000, 40
_MORE_PATIENCE = 3
"""With exact cells, and with carved corridors, a search that goes on is likely to end."""
_WORK_FOR_AN_ATTEMPT, _WORK_FOR_A_NODE = 30, 2
_MOST_FLAWED_PLANS = 200
_MOST_DRAWS_FOR_BOUNDS = 16


class GraphLayout(Layout):
    name = "graph"
    exact = True
    locks_itself = True
    strict_roles = (CORRIDOR,)

    def __init__(self, settings: Graph, kit: Kit, demand: Demand) -> None:
        bounds = WithinBounds("graph.bounds", settings.bounds) if settings.bounds else None
        constraints: list[Constraint] = [bounds] if bounds else []
        if settings.spacing > 1 and not settings.carves:
            constraints.append(CorridorSpacing(kit, settings.spacing))
        if not template_of(demand) and kit.movement.with_items:
            from latchwork.planning.needed_abilities import with_moves_for_rooms

            progression = with_moves_for_rooms(kit, demand.progression, demand.has)
            demand = structs.replace(demand, progression=progression)
        super().__init__(kit, demand, constraints)
        doors = DoorRules(self.candidates, settings, demand)
        self._table = CandidateTable(self.candidates, settings, bounds, doors)
        self._check_corridors()
        self._carving = None
        if settings.carves:  # Other recipes need not load it.
            from latchwork.layouts.graph.carving.digger import Carving
            from latchwork.layouts.graph.carving.search import CarvingSearch

            self._carving = partial(CarvingSearch, Carving(self._table))
        self._spaces = ConfigurationSpaces(self._table)
        self._source = self._new_source(StepBuilder(self._table, self._spaces, demand))
        self.budget = layout_budget(self._source.nodes)
        self._count_rooms()

    def arrange(self, attempt: Attempt) -> Arrangement:
        attempt.budget -= _WORK_FOR_AN_ATTEMPT + _WORK_FOR_A_NODE * self._source.nodes
        try:
            task = self._source.task(attempt)
            search = self._search(task, attempt)
        except Impossible as flaw:
            raise self._flawed(flaw, attempt) from None
        nodes = len(task.steps.order)
        # A search ends soon or never, so most are cut short: 1, 1, 2, 2, 1, 1, 4, 4 and so on.
        patience = (_LEAST_PATIENCE + _PATIENCE_FOR_A_NODE * nodes) * ruler(attempt.number // 2 + 1)
        patience *= _MORE_PATIENCE if task.cells or self._carving else 1
        is_solved = search.run(attempt.budget, patience)
        attempt.budget -= search.work
        if not is_solved:
            raise setback(search)
        made = search.arrangement()
        if task.plan_name or task.warnings:
            return structs.replace(made, plan_name=task.plan_name, warnings=task.warnings)
        return made

    def picker(self, attempt: Attempt) -> Picker:
        """Within `bounds`, later attempts favour small rooms more and more."""
        for_bounds = min(attempt.number // 2, _MOST_DRAWS_FOR_BOUNDS) if self._table.bounds else 0
        if not for_bounds:
            return super().picker(attempt)
        markers = marker_merit(self.demand.needs if attempt.unfurnished else ())

        def merit(room: Template) -> float:
            return markers(room) / room.area

        return Picker(attempt.chance, self.candidates.new_state(), merit, 1 + for_bounds)

    def lint(self) -> Iterator[Fault]:
        feasibility = self._source.feasibility
        yield from feasibility.unused()
        asked = (self.candidates.of_role(role) for role, most in self._most_nodes().items() if most)
        served = {rooms[0].role for rooms in asked if rooms}
        if self._table.settings.draws_corridors:
            served.add(CORRIDOR)
        for room in self.kit.templates:
            if room.weight and room.role in (ORDINARY, *ROLES) and room.role not in served:
                why = feasibility.why_unused(room)
                if room.role == CORRIDOR:
                    why = Failure("graph.corridors_off", mode=self._table.settings.corridors)
                yield never_used(room, why)

    def plan(self, attempt: Attempt) -> Plan:
        """The plan that `arrange` would try to lay out, where seeds differ in their plans."""
        assert not isinstance(self._source, WrittenSource)
        try:
            return self._source.plan(attempt)
        except Impossible as flaw:
            raise self._flawed(flaw, attempt) from None

    def flaw(self, drawn: DrawnPlan) -> DrawFlaw | None:
        """Why a plan that is drawn from the recipe's template is never laid out."""
        return self._source.flaw(drawn) if isinstance(self._source, TemplateSource) else None

    def _flawed(self, flaw: Impossible, attempt: Attempt) -> Setback:
        """Only this attempt's plan has the flaw, since a written plan has been checked."""
        attempt.budget -= self.budget // _MOST_FLAWED_PLANS
        why = flaw.args[0]
        rooms = why.rooms if isinstance(why, Failure) else ()
        return Setback(Failure("graph.in_planned", rooms, why=why))

    def _new_source(self, builder: StepBuilder) -> "WrittenSource | TemplateSource | PlannedSource":
        """The planner is loaded only where it is used."""
        demand = self.demand
        if not isinstance(demand, WrittenDemand):
            from latchwork.layouts.graph import planned_source

            return planned_source.PlannedSource(demand, builder)
        if is_directed(demand):
            from latchwork.layouts.graph.plan_director import PlanDirector

            return TemplateSource(demand, builder, PlanDirector(demand, self.area_rule))
        if not demand.plan:
            return TemplateSource(demand, builder, None)
        undirected = UndirectedPlan(with_floors(demand.plan, demand.floors))
        check_plan(undirected)
        return WrittenSource(undirected, builder, name=demand.template.choices[0].name)

    def _check_corridors(self) -> None:
        if self._table.least_corridors and not self._table.has_corridors:
            if not self.kit.of_role(CORRIDOR):
                raise Impossible(Failure("graph.no_corridor"))
            request = RoomRequest(Slot(CORRIDOR, exits=2), (OPEN, OPEN))
            raise no_room("a corridor", request, self._table)

    def _search(self, task: LayoutTask, attempt: Attempt) -> LayoutSearch:
        (steps, sketch, cells), preassigned = task[:3], {}
        if self._table.has_counts:
            preassignment = Preassignment(steps, self._table, attempt.chance)
            preassigned = preassignment.rooms()
            attempt.budget -= preassignment.work
        layout = PartialLayout(self._table, len(steps.order), self.picker(attempt), preassigned)
        if self._carving:
            return self._carving(steps, sketch, layout, self._spaces, attempt)
        if cells and (model := draw_cell_model(steps, layout)):
            return PinnedSearch(steps, cells, model, layout, self._spaces, attempt)
        return LayoutSearch(steps, sketch, layout, self._spaces, attempt)

    def _most_nodes(self) -> Counter[str]:
        """The most nodes of each role that a plan has."""
        if isinstance(self._source, WrittenSource | TemplateSource):
            return self._source.most_by_role.copy()
        counts = self._source.plans.slots.counts
        return Counter({role: counts[role].most for role in counts if role != CORRIDOR})

    def _count_rooms(self) -> None:
        table, roles = self._table, self._most_nodes()
        in_a_passage = table.doors_in_a_passage - 1 or MOST_CORRIDORS * table.has_corridors
        corridors = self._source.passages * in_a_passage
        roles[CORRIDOR] += corridors
        self.most_rooms = self._source.nodes + corridors
        self.most_by_role = {role: roles[role] for role in (ORDINARY, *ROLES, *roles)}
