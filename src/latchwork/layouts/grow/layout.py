"""The `grow` layout, step by step."""

from collections import deque
from collections.abc import Iterator
from math import fsum, isqrt
from typing import NamedTuple

from latchwork.errors import Failure, Fault, Impossible, Setback
from latchwork.kit import ORDINARY, Held, Kit
from latchwork.layouts.arrangement import ANY_TILE, Arrangement, Link, Thing, link, portal
from latchwork.layouts.door_kinds import with_door_kinds
from latchwork.layouts.grow.areas import GrowingAreas
from latchwork.layouts.grow.close_exits import cap_with_loot, close_required_exits
from latchwork.layouts.grow.entries import EntryIndex, RoomEntry
from latchwork.layouts.grow.feasibility import GrowFeasibility, start_entries
from latchwork.layouts.grow.grown_room import GrownRoom
from latchwork.layouts.grow.growth import Growth
from latchwork.layouts.grow.loops import join_loops, loop_chances, meetings
from latchwork.layouts.grow.paths import PathRule, path_rules, rooms_for_paths
from latchwork.layouts.grow.replacements import Replacements
from latchwork.layouts.grow.settings import Grow
from latchwork.layouts.grow.special_rooms import SpecialGrowth, add_second_way
from latchwork.layouts.grow.tree import GrownTree
from latchwork.layouts.layout import Attempt, Demand, Layout
from latchwork.placement.level_rules import far_enough
from latchwork.placement.room_rules import WithinBounds
from latchwork.placement.slot import Slot, SlotCount
from latchwork.placement.spatial_index import Floor
from latchwork.placement.weighted_choice import RoomShares, WeightedChoice

_STRICT_ATTEMPTS = 12


class _Usable(NamedTuple):
    """The rooms that a player can use who holds certain items."""

    starts: WeightedChoice[RoomEntry]
    replacements: Replacements


class GrowLayout(Layout):
    name = "grow"
    exact = True

    def __init__(self, settings: Grow, kit: Kit, demand: Demand) -> None:
        bounds = settings.bounds
        super().__init__(kit, demand, [WithinBounds("grow.bounds", bounds)] if bounds else [])
        self.settings, self.further_portals = settings, settings.portals.kinds()
        self.budget = 200_000 + 100 * settings.core_rooms
        self._paths = path_rules(settings, lenient=False)
        self._lenient_paths = path_rules(settings, lenient=True)
        self.paths = [path.name for path in self._paths]
        slots = self._slots()
        caps = slots[-1].most
        self.most_rooms = settings.core_rooms + 1 + caps
        self.most_by_role = {"start": 1, "goal": 1, "loot": caps} | self.special_rule.most
        self.most_of_other_roles = settings.core_rooms - 1
        # Where items drawn in rooms open terrain, attempts take turns to count on them or not.
        usable = [self._usable_with(held) for held in dict.fromkeys([demand.hoped, demand.held])]
        starts, replacements = usable[0]
        self._feasibility = GrowFeasibility(
            settings, self._lenient_paths, slots, replacements.index, starts.choices
        )
        self._feasibility.check()
        if demand.structure.areas:
            self.area_rule.check_possible(settings.core_rooms + 1, self.most_rooms)
        self._usable = [rooms for rooms in usable if rooms.starts.choices]
        self._limiting_rules = self._feasibility.limiting_rules()
        needed = [*(t for t in self.candidates.limited if t.min), *kit.serving("goal")]
        depths = [rule.depth[0] for rule in demand.structure.special.values() if rule.depth]
        self._needs_depth = max([*depths, *(template.min_depth for template in needed)]) > 1
        ordinary = kit.of_role(ORDINARY)
        self._loop_chances = loop_chances(settings.loop_chance, ordinary)
        shares = RoomShares(ordinary)
        can_differ = len(ordinary) > 2 and not (shares.commonest or shares.large)
        self._loops_are_likely = can_differ and self._loop_chances.twins > 0

    def lint(self) -> Iterator[Fault]:
        return self._feasibility.unused()

    def arrange(self, attempt: Attempt) -> Arrangement:
        settings, core = self.settings, self.settings.core_rooms
        starts, replacements = self._usable[attempt.number % len(self._usable)]
        floor, picker = Floor(self.kit, settings.bounds), self.picker(attempt)
        special = SpecialGrowth(self.demand.structure, self.special_rule.counts(attempt.seeded))
        second_ways = self._second_ways(attempt)
        paths = self._paths if attempt.number < _STRICT_ATTEMPTS else self._lenient_paths
        kept = sum(map(special.rooms_for, special.to_place)) + len(special.before_goal)
        kept += len(second_ways) + sum(path.least for path in paths)
        areas = self._areas(core - kept, special, attempt)
        tree = GrownTree(
            replacements, floor, picker, attempt, areas, loops_are_likely=self._loops_are_likely
        )
        most = core - kept - self._rooms_toward_goal(tree, paths)
        # The rooms that are kept may come too late to begin a floor, so retries do not count them.
        shared_out = most if attempt.failed % 2 else core
        floors = settings.floors or 1
        stairs_at = [max(n, n * shared_out // floors) for n in range(1, floors)]
        growth = Growth(tree, self._compactness(attempt), self._limiting_rules, stairs_at)

        _grow_core(growth, starts.draw(attempt.chance), most, core, paths, special)
        if tree.lowest < len(stairs_at):
            raise Setback(Failure("grow.too_few_floors", floors=floors, rules=self._limiting_rules))
        join_loops(tree, self._loop_chances)
        goal = growth.reach_goal(core - len(second_ways), special.before_goal)
        if second_ways:
            tree.most = core
            for part_of_the_way in second_ways:
                add_second_way(tree, goal, part_of_the_way)
            growth.grow_to(core, core)
        if tree.core != core:
            raise growth.stopped_short(core)
        warnings = self._judge_distance(tree, goal)
        cap_with_loot(tree, settings.loot_share)
        close_required_exits(tree)

        if missing := tree.state.missing():
            rooms = [template.name for template in missing]
            raise Setback(Failure("grow.below_min", rooms, rules=self._limiting_rules))
        made = _arrangement(tree, goal, warnings, has_spare_links=bool(second_ways))
        return with_door_kinds(made, self.demand.structure) if settings.special else made

    def _second_ways(self, attempt: Attempt) -> list[float]:
        """For each further way that `either` needs, how far along the way to the goal it lies."""
        lists = self.demand.progression.either
        parts = [
            (n + 0.4 + 0.5 * attempt.chance.fraction()) / len(lists) for n in range(len(lists))
        ]
        return [part for part, items in zip(parts, lists, strict=True) for _ in items[1:]]

    def _areas(self, rooms: int, special: SpecialGrowth, attempt: Attempt) -> GrowingAreas | None:
        if not self.demand.structure.areas:
            return None
        roles = ["goal", *special.to_place, *special.before_goal]
        return GrowingAreas(self.area_rule, rooms, roles, attempt.chance)

    def _slots(self) -> list[SlotCount]:
        settings, kit, core = self.settings, self.kit, self.settings.core_rooms
        depth, on_paths = (1, core), []
        # A path whose role no room has is made of ordinary rooms, and so is counted with those.
        for path in self._lenient_paths:
            if rooms := kit.of_role(path.role):
                most = max(path.least, min(path.most, sum(template.max for template in rooms)))
                on_paths.append(SlotCount(Slot(path.role, depth=depth), path.least, most))
        special = sum(self.special_rule.most.values())
        fewest = sum(self.special_rule.least.values())
        if special >= core:
            facts = {"special": special, "needed": special + 1, "total": core}
            raise Impossible(Failure("grow.too_many_special", (), **facts))
        least = max(0, core - 1 - special - sum(count.most for count in on_paths))
        most = max(0, core - 1 - fewest - sum(count.least for count in on_paths))
        is_loot_needed = any(template.min for template in kit.of_role("loot"))
        is_capped = settings.loot_share or is_loot_needed or any(t.required for t in kit.templates)
        doors = max(len(template.doors) for template in kit.templates) if is_capped else 0
        # Each door of the tree takes two exits, and those that are left may get a loot room.
        caps = max((core + 1) * doors - 2 * core, 0)
        return [
            SlotCount(Slot("start", depth=(0, 0)), 1, 1),
            SlotCount(Slot(ORDINARY, depth=depth), least, most),
            SlotCount(Slot("goal", depth=depth), 1, 1),
            *on_paths,
            *self.special_rule.slots(core - 1),
            SlotCount(Slot("loot", depth=(1, core + 1)), 0, caps),
        ]

    def _usable_with(self, held: Held) -> _Usable:
        index = EntryIndex(self.candidates, held)
        starts = [e for e in start_entries(index) if self.settings.has_space_for(e.variant)]
        if areas := self.demand.structure.areas:
            names = [None, *(area.name for area in areas)]
            suits = self.area_rule.suits_start
            starts = [e for e in starts if any(suits(e.template, name) for name in names)]
        needed = [e for e in starts if e.template.min and e.template.role == "start"]
        return _Usable(WeightedChoice(needed or starts), Replacements(index))

    def _judge_distance(self, tree: GrownTree, goal: GrownRoom) -> tuple[str, ...]:
        """A goal near the start is tried again. If it cannot be helped, the level has a warning."""
        template = goal.entry.template
        deepest = max([room.depth for room in tree.rooms if not room.path])
        if goal.depth >= far_enough(min(deepest, template.max_depth)):
            return ()
        problem = Failure("grow.goal_near_start", [template.name], rules=self._limiting_rules)
        if tree.attempt.number < _STRICT_ATTEMPTS or tree.attempt.budget > self.budget * 3 // 4:
            raise Setback(problem)
        return (str(problem),)

    def _compactness(self, attempt: Attempt) -> float:
        """A room that must lie deep may need the tree to reach further than it would."""
        if self._needs_depth:
            return max(self.settings.compactness - attempt.number / 10, -1.0)
        return self.settings.compactness

    def _rooms_toward_goal(self, tree: GrownTree, paths: list[PathRule]) -> int:
        """How many core rooms to save for the way to the goal, where drops can be used."""
        index, core = tree.index, self.settings.core_rooms
        if not (index.drops or index.few_fit_goal):
            return 0
        ordinary = self.kit.of_role(ORDINARY)
        drops = [template for template in ordinary if template in index.drops]
        share = fsum(t.weight for t in drops) / fsum(t.weight for t in ordinary)
        drawn = sum(tree.chance.happens(share) for _ in range(isqrt(core)))
        wanted = max(drawn, sum(template.min for template in index.only_drops))
        return max(0, min(wanted + index.few_fit_goal, core - rooms_for_paths(paths)))


def _grow_core(
    growth: Growth,
    start: RoomEntry,
    most: int,
    core: int,
    paths: list[PathRule],
    special: SpecialGrowth,
) -> None:
    """The start, paths, areas and special rooms. `most` rooms are left once those have theirs."""
    tree = growth.tree
    areas = tree.areas.in_order if tree.areas else []
    first_area = tree.areas.of_start(start.template) if tree.areas else None
    areas = [area for area in areas if area is not first_area]
    most -= sum(area.target for area in areas)
    growth.open_start(start, most)
    if tree.rooms[0].entry.to_goal:
        # The goal can lie only beyond that door, so enough rooms must be left to make it far.
        spare = most - max(tree.core, rooms_for_paths(paths))
        most -= max(0, min(spare, core // 3, 3 * isqrt(core)))
    waiting = deque(paths)

    def begin_paths(*, are_last: bool) -> None:
        nonlocal most
        while waiting and (are_last or waiting[0].after <= most):
            growth.grow_to(waiting[0].after, most)
            most += waiting[0].least
            growth.begin_path(waiting.popleft(), most)

    for area in areas:
        begin_paths(are_last=False)
        growth.grow_to(
            max((tree.core + most + 1) // 2, first_area.target if first_area else 0), most
        )
        most += area.target
        growth.begin_area(area, most)
    for role in special.to_place:
        begin_paths(are_last=False)
        growth.grow_to((tree.core + 2 * most) // 3, most)
        tree.most = most = most + special.rooms_for(role)
        before = len(tree.rooms)
        special.place(tree, role)
        growth.keep_and_open(before)
    begin_paths(are_last=True)
    growth.grow_to(most, most)


def _arrangement(
    tree: GrownTree, goal: GrownRoom, warnings: tuple[str, ...], *, has_spare_links: bool
) -> Arrangement:
    rooms, held, links = tree.rooms, tree.index.held, []
    for room in rooms[1:]:
        if room.via is ANY_TILE:
            links.append(portal(room.parent, room.number))
            continue
        parent, via = rooms[room.parent], room.via
        if parent.new_doors is not None:  # Below stairs, a room's entrance is an exit too.
            via = parent.new_doors.get(via, parent.entrance)
        links.append(link(room.parent, via, room.number, room.entrance))
    for a, door_a, b, door_b in tree.loops:
        door_a = (a.new_doors or {}).get(door_a, door_a)
        door_b = (b.new_doors or {}).get(door_b, door_b)
        links.append(link(a.number, door_a, b.number, door_b))

    first, last = rooms[0].entry, goal.entry
    starts = first.template.routes(held).start_tiles(first.entrance.index)
    goals = last.template.routes(held).goal_tiles(last.entrance.index)
    return Arrangement(
        [room.placed() for room in rooms],
        links,
        Thing("start", "start", 0, *first.variant.locate(tree.chance.pick(starts))),
        Thing("goal", "goal", goal.number, *last.variant.locate(tree.chance.pick(goals))),
        warnings=warnings,
        spare_links=list(_spare_links(tree)) if has_spare_links else (),
    )


def _spare_links(tree: GrownTree) -> Iterator[Link]:
    """The doors that meet but are shut. No two share a doorway."""
    for openings in meetings(tree):
        a, door_a, b, door_b = tree.chance.pick(openings)
        is_taken = a.used & door_a.bit or b.used & door_b.bit or a.new_doors or b.new_doors
        if not is_taken and tree.state.allows_door(a.position, b.position):
            a.used |= door_a.bit
            b.used |= door_b.bit
            yield link(a.number, door_a, b.number, door_b)
