"""The lock step: the planner's objectives put onto arranged rooms."""

from msgspec import structs

from latchwork.assembly.interiors import Interiors
from latchwork.assembly.planner_graph import PlannerGraph
from latchwork.chance import Chance
from latchwork.errors import Impossible, Setback
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.layout import Layout
from latchwork.logic.network import named_by
from latchwork.planning.needed_abilities import with_gates
from latchwork.planning.planner import plan_objectives
from latchwork.planning.progression import Progression


class LockPlacer:
    """Locks the arrangements of one recipe. It is made once, for all seeds.

    Items that the layout counted on being `held`, but that the progression does not list, become
    abilities in those levels whose terrain asks for them.
    """

    def __init__(self, layout: Layout, progression: Progression, interiors: Interiors) -> None:
        """Raises `Impossible` if no seed could have the locks."""
        kit, demand = layout.kit, layout.demand
        self.progression, self.has = progression.beyond(demand.has), demand.has
        if layout.most_rooms is not None:
            doors = max(len(v.doors) for template in kit.templates for v in template.variants)
            self.progression.check_fit(layout.most_rooms, layout.most_rooms * doors // 2)
        for name in self.progression.by_terrain:
            if name not in demand.held:
                raise Impossible(
                    f"progression.by_terrain: no terrain in the legend needs {name!r}, "
                    "and [movement.with] does not name it"
                )
            # A random tile, or a hatch that is walled up, may make a way that the drawing lacks.
            rooms = [template.drawn for template in kit.templates if template.weight]
            may_differ = kit.has_random_tiles or any(room.hatches for room in rooms)
            if not (may_differ or any(name in named_by(room.inside().arcs) for room in rooms)):
                raise Impossible(f"progression.by_terrain: no room has a way that needs {name!r}")
        listed = {*demand.has, *progression.abilities, *progression.optional}
        listed.update(progression.switch_names)
        self.unlisted = [name for name in demand.held if name not in listed]
        # A wall lengthens the way to the rooms behind it, which could break their `depth`.
        self.may_wall = all(template.max_depth == UNLIMITED for template in kit.templates)
        self._interiors = interiors

    def lock(self, arrangement: Arrangement, chance: Chance) -> Arrangement:
        """The same rooms with locked doors, items and switches, or a `Setback` with the cause."""
        rooms, progression = arrangement.rooms, self.progression
        if progression.locks >= len(rooms):
            raise Setback(
                f"progression: {progression.locks} locks need more rooms than the layout made",
                f"it made {len(rooms)}",
            )
        parts = PlannerGraph(arrangement, self._interiors.of(arrangement), may_wall=self.may_wall)
        progression = with_gates(parts.frame, progression, self.has, self.unlisted, chance)
        objectives = plan_objectives(parts.frame, progression, self.has, chance)
        things = [*arrangement.things, *parts.things(objectives, chance)]
        locked = structs.replace(arrangement, links=parts.locked_links(objectives), things=things)
        return locked.with_depths() if objectives.walled else locked
