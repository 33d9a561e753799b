"""The plan of one seed's level."""

from latchwork.assembly.level_plan import level_plan
from latchwork.chance import Chance, Seed
from latchwork.errors import OutOfBudget
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.graph.layout import GraphLayout
from latchwork.layouts.graph.settings import PLANNED_ROOMS
from latchwork.logic.plan import Plan
from latchwork.planning.planner import make_plan
from latchwork.recipe.pipeline import make_map_and_level
from latchwork.recipe.stage import Stage


def plan_of(stage: Stage, seed: Seed) -> Plan:
    """The written plan, or else the one that the seed's level has.

    A `graph` plan comes before its rooms, so it is there even if none are drawn or they do not fit.
    """
    graph, demand = stage.settings.graph, stage.demand
    if demand.plan:
        return demand.plan
    chance = Chance(f"plan/{stage.number}/{seed}")
    if graph and not stage.kit.templates:
        rooms, loops = graph.rooms or PLANNED_ROOMS, graph.loops or 0
        return make_plan(rooms, loops, demand.progression, demand.has, chance)[1]
    try:
        tile_map, _ = make_map_and_level(stage, seed)
    except OutOfBudget:
        if not isinstance(stage.layout, GraphLayout):
            raise
        return stage.layout.first_plan(chance)
    return plan_behind(stage, tile_map.arrangement)


def plan_behind(stage: Stage, arrangement: Arrangement) -> Plan:
    """The plan of a level that is already made."""
    known = stage.demand.plan or arrangement.plan
    return known or level_plan(arrangement, stage.demand.has)
