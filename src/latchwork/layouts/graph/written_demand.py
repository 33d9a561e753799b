"""The demand of a recipe whose plans are written."""

from latchwork.layouts.layout import Demand
from latchwork.logic.plan_template import PlanTemplate


class WrittenDemand(Demand, frozen=True, kw_only=True):
    """Each seed draws its plan from the `template`. `plan` is given only if that has just one."""

    template: PlanTemplate


def template_of(demand: Demand) -> PlanTemplate | None:
    return demand.template if isinstance(demand, WrittenDemand) else None
