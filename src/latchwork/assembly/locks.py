"""The lock step: the planner's objectives, put onto arranged rooms."""

from msgspec import structs

from latchwork.assembly.arena_moves import with_move_items
from latchwork.assembly.planner_graph import PlannerGraph
from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.kit.held import with_optional
from latchwork.kit.template import UNLIMITED
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.layout import Layout
from latchwork.planning.by_terrain import check_by_terrain
from latchwork.planning.needed_abilities import with_needed_abilities
from latchwork.planning.planner import check_depths, objectives_for
from latchwork.planning.wishes import Wishes


class LockPlacer:
    """Locks the arrangements of one recipe. It is made once, for all seeds.

    Items that the layout counted on being `held`, but that the progression does not list, become
    abilities in those levels whose terrain asks for them.
    """

    def __init__(self, layout: Layout) -> None:
        """Raises `Impossible` if no seed could have the locks."""
        kit, demand = layout.kit, layout.demand
        self._wishes, progression = demand.wishes, demand.progression
        self.progression, self.has = demand.wishes.progression, demand.has
        self._kit, self._needs = kit, demand.needs
        if layout.most_rooms is not None:
            doors = max(len(template.doors) for template in kit.templates)
            self.progression.check_fit(layout.most_rooms, layout.most_rooms * doors // 2)
        self._structure = structure = demand.structure
        listed = {*demand.has, *progression.abilities, *progression.optional}
        listed.update(progression.switch_names, progression.either_items)
        self.unlisted = [name for name in with_optional(demand.held) if name not in listed]
        check_by_terrain(kit, self.progression, demand.has, demand.hoped)
        # A wall lengthens the way to the rooms behind it, which could break their `depth`.
        self.may_wall = all(template.max_depth == UNLIMITED for template in kit.templates)
        depths = (rule.depth[1] for rule in structure.special.values() if rule.depth)
        self._deepest_special = min(depths, default=UNLIMITED)

    def lock(self, arrangement: Arrangement, chance: Chance) -> Arrangement:
        """The same rooms with locked doors, items and switches, or a `Setback` with the cause."""
        if self._kit.rules.blocks:
            return with_move_items(self._kit, arrangement, self.has, self.unlisted, chance)
        if arrangement.rooms[-1].sealed:  # They come last, and are no concern of the planner.
            rooms = [room for room in arrangement.rooms if not room.sealed]
            locked = self._planned(structs.replace(arrangement, rooms=rooms), chance)
            return structs.replace(locked, rooms=[*locked.rooms, *arrangement.rooms[len(rooms) :]])
        return self._planned(arrangement, chance)

    def _planned(self, arrangement: Arrangement, chance: Chance) -> Arrangement:
        rooms, progression, wishes = arrangement.rooms, self.progression, self._wishes
        if progression.lock_count >= len(rooms):
            raise Setback(
                Failure("assembly.too_few_rooms", locks=progression.lock_count),
                Failure("assembly.rooms_made", count=len(rooms)),
            )
        joined = PlannerGraph(
            arrangement,
            may_wall=self.may_wall and self._deepest_special >= len(rooms) - 1,
            structure=self._structure if wishes.is_directed else None,
        )
        if self.unlisted:
            must_reach = list(joined.must_reach(self._needs))
            progression = with_needed_abilities(
                joined.graph, progression, self.has, self.unlisted, chance, must_reach
            )
            wishes = Wishes(progression, self._structure, self.has)
        objectives = objectives_for(joined.graph, wishes, chance)
        things = [*arrangement.things, *joined.things(objectives, chance)]
        links = joined.locked_links(objectives)
        locked = structs.replace(arrangement, links=links, things=things, spare_links=())
        if not (objectives.walled or joined.graph.spare):
            return locked
        locked = locked.with_depths()
        if joined.graph.spare:
            self._check_depths(arrangement, locked)
        return locked

    def _check_depths(self, before: Arrangement, after: Arrangement) -> None:
        """A spare door may have brought rooms nearer to the start than they may be."""
        check_depths(self._structure, ((room.role, room.depth or 0) for room in after.rooms))
        for number, (old, room) in enumerate(zip(before.rooms, after.rooms, strict=True)):
            template = room.variant.template
            # A grid's goal was put at least `min_distance` away.
            is_far = number == after.goal.room and room.cell is not None
            if (room.depth or 0) < (old.depth or 0 if is_far else template.min_depth):
                raise Setback(Failure("planning.loop_changes_depth", what=f"room.{template.name}"))
