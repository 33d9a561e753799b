"""The demand of a recipe whose plans are written."""

from latchwork.layouts.layout import Demand
from latchwork.logic.network import named_by
from latchwork.logic.plan import Plan
from latchwork.logic.plan_template import PlanTemplate
from latchwork.planning.progression import Progression


class WrittenDemand(Demand, frozen=True, kw_only=True):
    """Each seed draws its plan from the `template`. `plan` is given only if all seeds have it."""

    template: PlanTemplate
    floors: int | None = None
    """The recipe's `graph.floors`."""


def template_of(demand: Demand) -> PlanTemplate | None:
    return demand.template if isinstance(demand, WrittenDemand) else None


def is_directed(demand: Demand) -> bool:
    """Whether objectives or areas are put on the written plans."""
    return demand.progression != Progression() or bool(demand.structure.areas)


def awaits_objectives(plan: Plan, demand: Demand) -> bool:
    """Whether a plan needs something that only `[progression]` gives, and so has no proof yet."""
    if not is_directed(demand):
        return False
    progression, network = demand.progression, plan.network
    given = {*plan.has, *network.toggles.values()}.union(*network.gives.values())
    planned = {*progression.item_names, *progression.switch_names}
    return not planned.isdisjoint(named_by(network.arcs) - given)
