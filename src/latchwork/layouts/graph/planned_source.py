"""What one attempt must build, where each seed has a plan of its own."""

from latchwork.layouts.graph.plan_source import LayoutTask, StepBuilder
from latchwork.layouts.graph.random_plans import RandomPlans
from latchwork.layouts.graph.stress_layout import turned
from latchwork.layouts.graph.terrain_locks import TerrainLocks
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.layouts.layout import Attempt, Demand
from latchwork.logic.plan import Plan

_ATTEMPTS_AT_A_PLAN = 2


class PlannedSource:
    """Tasks for each seed's own plan. The plan changes only if it cannot be laid out."""

    def __init__(self, demand: Demand, builder: StepBuilder) -> None:
        self._builder, self.plans = builder, RandomPlans(builder.table, demand)
        self.nodes, self.passages = self.plans.rooms, self.plans.slots.passages
        self.feasibility = self.plans.slots.feasibility

    def plan(self, attempt: Attempt) -> Plan:
        return self.plans.draw(attempt.number, attempt)[0]

    def task(self, attempt: Attempt) -> LayoutTask:
        builder, tries = self._builder, attempt.number % _ATTEMPTS_AT_A_PLAN
        plan, cells = self.plans.draw(attempt.number // _ATTEMPTS_AT_A_PLAN, attempt)
        locks = TerrainLocks(UndirectedPlan(plan), builder.maker, builder.table)
        cells = turned(cells, attempt.chance)
        return LayoutTask(builder.steps(locks, attempt), cells, cells if tries else None)
