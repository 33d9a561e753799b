"""The recipe's `[graph]`."""

from collections.abc import Iterator

from latchwork.errors import BadInput, Fault
from latchwork.kit import Kit
from latchwork.layouts.graph.options import MAX_NODES, ROLES, GraphOptions
from latchwork.layouts.layout import Demand, Layout
from latchwork.logic.written_plan import WrittenPlan


class Graph(GraphOptions, frozen=True, kw_only=True):
    """Lay out a plan: the one under `[plan]`, or else one made for each seed."""

    def roles(self) -> tuple[str, ...]:
        return ROLES

    def faults_beside(self, plan: WrittenPlan, has: tuple[str, ...]) -> Iterator[Fault]:
        """What is wrong with a written plan, or with these keys when there is one."""
        for key in ("rooms", "loops"):
            if getattr(self, key) is not None:
                yield Fault("it is for a generated plan, but [plan] is written", key=f"graph.{key}")
        if len(plan.nodes) > MAX_NODES:
            message = f"{len(plan.nodes):,} nodes are past the limit of {MAX_NODES:,} for [graph]"
            yield Fault(message, key="plan.nodes")
        try:
            plan.spelled_out(has, "plan.")
        except BadInput as error:
            yield from error.faults

    def layout(self, kit: Kit, demand: Demand) -> Layout:
        from latchwork.layouts.graph.layout import GraphLayout

        return GraphLayout(self, kit, demand)
