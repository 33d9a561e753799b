"""The plan of one seed's level."""

from msgspec import structs

from latchwork.assembly.level_plan import level_plan
from latchwork.chance import Seed
from latchwork.errors import OutOfBudget
from latchwork.kit import Kit, Room, Rules
from latchwork.kit.legend import Legend
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.graph.layout import GraphLayout
from latchwork.layouts.graph.settings import Graph
from latchwork.logic.plan import Plan
from latchwork.movement.terrain import Movement
from latchwork.recipe.pipeline import make_map_and_level
from latchwork.recipe.retries import Retries
from latchwork.recipe.stage import Stage

_PLAIN_ROOM = "\n".join(["#" * 25, *["#" + "." * 23 + "#"] * 23, "#" * 25])


def plan_of(stage: Stage, seed: Seed) -> Plan:
    """The written plan, or else the one that the seed's level has.

    A `graph` plan comes before its rooms, so it is there even if none are drawn or they do not fit.
    """
    if stage.demand.plan:
        return stage.demand.plan
    if stage.settings.graph and not stage.kit.templates:
        _ = stage.wishes  # Raises `Impossible` if they contradict each other.
        layout = _with_plain_rooms(stage, stage.settings.graph)
    else:
        try:
            return plan_behind(stage, make_map_and_level(stage, seed)[0].arrangement)
        except OutOfBudget:
            if not isinstance(stage.layout, GraphLayout):
                raise
            layout = stage.layout
    return Retries(seed, stage.number, layout).until_done(layout.plan)


def plan_behind(stage: Stage, arrangement: Arrangement) -> Plan:
    """The plan of a level that is already made."""
    return arrangement.plan or level_plan(arrangement, stage.demand.has)


def _with_plain_rooms(stage: Stage, graph: Graph) -> GraphLayout:
    """The layout of a recipe that has no rooms yet. For each area, one room suits every node."""
    areas = [area.room_tags for area in stage.settings.area]
    parts = stage.settings.template.parts if stage.settings.template else ()
    tags = {tag for part in parts for node in part.nodes for tag in node.tags}.difference(*areas)
    rooms = {
        f"plain_{number}": Room(map=_PLAIN_ROOM, doors="anywhere", tags=(*own, *sorted(tags)))
        for number, own in enumerate([(), *areas])
    }
    kit = Kit(rooms, Rules(Legend({}), Movement()), {})
    return GraphLayout(structs.replace(graph, corridors="never", bounds=None), kit, stage.demand)
