"""What one attempt must build, where each seed draws its plan from a template.

Weights and chances must hold over finished levels. So a seed keeps its first draw until that has
used half of the budget, or has given many levels that were rejected.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from latchwork.errors import Failure, Impossible, OutOfBudget, Setback
from latchwork.layouts.graph.order import Skeleton
from latchwork.layouts.graph.plan_checks import check_plan, checked_draw
from latchwork.layouts.graph.plan_source import LayoutTask, PlanShape, StepBuilder, WrittenSource
from latchwork.layouts.graph.settings import layout_budget
from latchwork.layouts.graph.template_slots import TemplateSlots
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.layouts.graph.written_demand import WrittenDemand
from latchwork.layouts.layout import Attempt
from latchwork.logic.plan import Plan
from latchwork.logic.plan_template import DrawnPlan, PlanChoice

if TYPE_CHECKING:
    from latchwork.layouts.graph.plan_director import PlanDirector

_SHARES_OF_THE_BUDGET, _SHARES_FOR_THE_FIRST_DRAW = 16, 8
_REJECTIONS_OF_THE_FIRST_DRAW, _REJECTIONS_OF_A_LATER_DRAW = 24, 2
_ROUNDS_WITH_ONE_CHOICE = 3
_DRAWS_IN_A_ROUND = 64
_DRAWING_WORK, _PROVING_WORK = 2, 30
"""For each node."""
_NODES_KEPT, _NODES_TRIED_AT_FIRST = 20_000, 6_000


class DrawFlaw(NamedTuple):
    """Why a drawn plan is not laid out: it `is_unsound`, or else the rooms cannot fill it."""

    why: Failure | str
    is_unsound: bool


class TemplateSource:
    """Making one raises `Impossible` if some plan, or some node of one, is never laid out."""

    def __init__(
        self, demand: WrittenDemand, builder: StepBuilder, director: "PlanDirector | None"
    ) -> None:
        self._demand, self._template = demand, demand.template
        self._builder, self._director = builder, director
        slots = TemplateSlots(demand.template, builder.table)
        self.nodes, self.passages = slots.nodes, slots.passages
        self.most_by_role, self.feasibility = slots.most_by_role, slots.feasibility
        self._budget = layout_budget(self.nodes)
        kept = lru_cache(_NODES_KEPT // self.nodes + 1)
        self._prepared, self._shapes = kept(self._prepare), kept(self._shape)
        slots.check()
        for choice in self._template.choices:
            self._check_possible(choice)

    def task(self, attempt: Attempt) -> LayoutTask:
        drawn, prepared, warnings = self._draw(attempt)
        if isinstance(prepared, Plan):
            undirected = self._directed(prepared, attempt)
            prepared = WrittenSource(undirected, self._builder, self._shape_of)
        return prepared.task(attempt)._replace(plan_name=drawn.choice.name, warnings=warnings)

    def plan(self, attempt: Attempt) -> Plan:
        drawn = self._draw(attempt)[0]
        return self._directed(drawn.plan, attempt).plan if self._director else drawn.plan

    def flaw(self, drawn: DrawnPlan) -> DrawFlaw | None:
        prepared = self._prepared(drawn)
        return prepared if isinstance(prepared, DrawFlaw) else None

    def _draw(self, attempt: Attempt) -> tuple[DrawnPlan, WrittenSource | Plan, tuple[str, ...]]:
        """The first draw of this attempt's round that has no flaw, and why it is not the first."""
        template, warnings = self._template, list[str]()
        for_work, for_rejections = self._rounds(attempt) if template.varies else (0, 0)
        if for_work and not for_rejections:
            warnings.append(str(Failure("graph.drawn_again", why=Failure("graph.hard_draw"))))
        number = for_work + for_rejections
        choosing = 0 if number < _ROUNDS_WITH_ONE_CHOICE else number
        choice = template.choose(attempt.seeded.fork(f"plan/{choosing}"))
        chance = attempt.seeded.fork(f"variant/{number}")
        for _ in range(_DRAWS_IN_A_ROUND):
            drawn = template.draw(choice, chance)
            prepared = self._prepared(drawn)
            attempt.budget -= _DRAWING_WORK * drawn.size
            if not isinstance(prepared, DrawFlaw):
                return drawn, prepared, tuple(warnings)
            # The work is charged even if it was done before, or seeds would depend on each other.
            attempt.budget -= _PROVING_WORK * drawn.size
            warnings = warnings or [str(Failure("graph.drawn_again", why=prepared.why))]
            if attempt.budget <= 0:
                break
        assert isinstance(prepared, DrawFlaw)
        raise Setback(prepared.why, Failure("graph.last_draw", drawn=str(drawn)))

    def _rounds(self, attempt: Attempt) -> tuple[int, int]:
        """How often the seed has given up a draw: for the work that it took, and for its levels."""
        shares = _SHARES_OF_THE_BUDGET * (self._budget - attempt.budget) // self._budget
        rejections = attempt.number - attempt.failed + attempt.unfurnished
        over = rejections - _REJECTIONS_OF_THE_FIRST_DRAW
        return (
            max(0, shares - _SHARES_FOR_THE_FIRST_DRAW + 1),
            max(0, over // _REJECTIONS_OF_A_LATER_DRAW + 1),
        )

    def _prepare(self, drawn: DrawnPlan) -> WrittenSource | Plan | DrawFlaw:
        """A source for a plan that is complete, or else the plan that is to be directed."""
        try:
            undirected = checked_draw(drawn, self._demand)
        except (Impossible, OutOfBudget) as error:
            return DrawFlaw(error.args[0], is_unsound=True)
        try:
            if not self._director:
                return WrittenSource(undirected, self._builder, self._shape_of)
            self._director.check(undirected, self._builder.table)
        except Impossible as error:
            return DrawFlaw(error.failure, is_unsound=False)
        return undirected.plan

    def _directed(self, plan: Plan, attempt: Attempt) -> UndirectedPlan:
        assert self._director
        undirected = UndirectedPlan(self._director.directed(plan, attempt))
        attempt.budget -= _PROVING_WORK * len(plan.nodes)
        try:
            check_plan(undirected)
        except OutOfBudget as error:
            attempt.budget = 0  # The prover spent its own, far larger budget.
            raise Setback(error.args[0]) from None
        return undirected

    def _shape_of(self, skeleton: Skeleton) -> PlanShape:
        return self._shapes(tuple(map(tuple, skeleton.neighbours)))

    def _shape(self, neighbours: tuple[tuple[int, ...], ...]) -> PlanShape:
        return PlanShape(Skeleton(neighbours), is_one_of_many=self._template.varies)

    def _check_possible(self, choice: PlanChoice) -> None:
        """Where all variants can be tried, each written node must be in one that has no flaw."""
        template, served = self._template, set[tuple[str, str]]()
        most = _NODES_TRIED_AT_FIRST // (template.extents[choice].nodes * len(template.choices))
        if not template.is_small(choice, most := max(most, 1)):
            return
        flawed: list[tuple[DrawnPlan, DrawFlaw]] = []
        for drawn in _with_new_nodes(template.trials(choice, most), served, choice):
            if flaw := self.flaw(drawn):
                flawed.append((drawn, flaw))
            else:
                served |= drawn.expansion.written_nodes
        for drawn, (why, is_unsound) in flawed:
            if not served or not (is_unsound or drawn.expansion.written_nodes <= served):
                raise Impossible(drawn.blamed(why) if template.varies else why)


def _with_new_nodes(
    trials: Iterator[DrawnPlan], served: set[tuple[str, str]], choice: PlanChoice
) -> Iterator[DrawnPlan]:
    """The trials that have a node which is not yet `served`. The caller adds to that set."""
    nodes = sum(len(part.nodes) for part in choice.parts)
    for drawn in trials:
        if not drawn.expansion.written_nodes <= served:
            yield drawn
        if len(served) == nodes:
            return
