"""The plan of one seed's level."""

from latchwork.assembly.level_plan import level_plan
from latchwork.chance import Chance, Seed
from latchwork.errors import Impossible, OutOfBudget, Setback
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.graph.layout import GraphLayout
from latchwork.layouts.graph.plan_checks import check_plan, checked_draw
from latchwork.layouts.graph.settings import PLANNED_ROOMS
from latchwork.layouts.graph.undirected_plan import UndirectedPlan
from latchwork.layouts.graph.written_demand import WrittenDemand, is_directed
from latchwork.logic.plan import Plan
from latchwork.planning.area_placement import in_order_of_entry, place_areas
from latchwork.planning.on_plan import with_objectives
from latchwork.planning.planner import make_plan
from latchwork.recipe.pipeline import make_map_and_level
from latchwork.recipe.stage import Stage

_DRAWS = 200


def plan_of(stage: Stage, seed: Seed) -> Plan:
    """The written plan, or else the one that the seed's level has.

    A `graph` plan comes before its rooms, so it is there even if none are drawn or they do not fit.
    """
    graph, demand = stage.settings.graph, stage.demand
    if demand.plan:
        return demand.plan
    chance = Chance(f"plan/{stage.number}/{seed}")
    if stage.kit.templates or not graph:
        try:
            return plan_behind(stage, make_map_and_level(stage, seed)[0].arrangement)
        except OutOfBudget:
            if not isinstance(stage.layout, GraphLayout):
                raise
            if not isinstance(demand, WrittenDemand):
                return stage.layout.first_plan(chance)
    if isinstance(demand, WrittenDemand):
        return _sound_draw(demand, chance)
    assert graph
    rooms, loops = graph.rooms or PLANNED_ROOMS, graph.loops or 0
    return make_plan(rooms, loops, demand.progression, demand.has, chance)[1]


def plan_behind(stage: Stage, arrangement: Arrangement) -> Plan:
    """The plan of a level that is already made."""
    return arrangement.plan or level_plan(arrangement, stage.demand.has)


def _sound_draw(demand: WrittenDemand, chance: Chance) -> Plan:
    """A plan from a template, with no thought of rooms."""
    template, progression, structure = demand.template, demand.progression, demand.structure
    choice, areas = template.choose(chance), in_order_of_entry(structure.areas, progression)
    for _ in range(_DRAWS):
        try:
            plan = checked_draw(template.draw(choice, chance), demand).plan
            if areas and not any(node.area for node in plan.nodes):
                plan = place_areas(plan, areas, lambda *_: True, chance)
            if is_directed(demand):
                plan = with_objectives(plan, progression, structure, demand.has, chance)
                check_plan(UndirectedPlan(plan))
        except (Impossible, Setback) as flaw:
            why = flaw.args[0]
        else:
            return plan
    raise OutOfBudget(f"no sound plan in {_DRAWS} draws: {why}")
