"""The `grow` layout, stage by stage."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from math import fsum, isqrt

from latchwork.errors import BadInput, Fault, Setback
from latchwork.kit import ORDINARY, Held, Kit
from latchwork.kit.lint import never_used
from latchwork.layouts.arrangement import Arrangement, Thing, link
from latchwork.layouts.grow.close_exits import cap_with_loot, close_required_exits
from latchwork.layouts.grow.entries import EntryIndex
from latchwork.layouts.grow.feasibility import GrowFeasibility, start_offers
from latchwork.layouts.grow.growth import Growth, PathRule, rooms_spoken_for
from latchwork.layouts.grow.loops import Meeting, join_loops
from latchwork.layouts.grow.replacements import Replacements
from latchwork.layouts.grow.settings import Grow
from latchwork.layouts.grow.tree import GrownRoom, GrownTree
from latchwork.layouts.layout import Attempt, Demand, Layout
from latchwork.phrases import listing
from latchwork.placement.level_rules import far_enough
from latchwork.placement.markers import Need
from latchwork.placement.spatial_index import Floor
from latchwork.placement.weighted_choice import WeightedChoice

_STRICT_ATTEMPTS = 12


class Supply:
    """The rooms on offer to a player who holds certain items."""

    def __init__(
        self, settings: Grow, kit: Kit, needs: Sequence[Need], held: Held, marker_bias: int
    ) -> None:
        self.index = EntryIndex(kit, held, needs, marker_bias)
        self.replacements = Replacements(self.index)
        starts = [o for o in start_offers(self.index) if settings.has_space_for(o.variant)]
        owed = [offer for offer in starts if offer.template.min and offer.template.role == "start"]
        self.starts = WeightedChoice(owed or starts)


class GrowLayout(Layout):
    name = "grow"
    exact = True

    def __init__(self, settings: Grow, kit: Kit, demand: Demand) -> None:
        super().__init__(kit, demand)
        self.settings = settings
        self.budget = 200_000 + 100 * settings.core_rooms
        self._paths = _path_rules(settings, lenient=False)
        self._lenient_paths = _path_rules(settings, lenient=True)
        self.paths = [path.name for path in self._paths]
        is_loot_owed = any(template.min for template in kit.of_role("loot"))
        is_capped = settings.loot_share or is_loot_owed or any(t.required for t in kit.templates)
        doors = max(len(template.doors) for template in kit.templates) if is_capped else 0
        # Each door of the tree takes two exits, and those that are left may get a loot room.
        caps = max((settings.core_rooms + 1) * doors - 2 * settings.core_rooms, 0)
        self.most_rooms = settings.core_rooms + 1 + caps
        self.most_by_role = {"start": 1, "goal": 1, "loot": caps}
        self.most_of_other_roles = settings.core_rooms - 1
        # Where items drawn in rooms open terrain, attempts take turns to count on them or not.
        self._supply = cache(partial(Supply, settings, kit, demand.needs))
        inventories = dict.fromkeys([demand.hoped, demand.held])
        hopeful = self._supply(demand.hoped, 0)
        starts = hopeful.starts.choices
        self._prospects = GrowFeasibility(settings, self._lenient_paths, hopeful.index, starts)
        self._prospects.check()
        self._limiting_rules = self._prospects.limiting_rules()
        self._inventories = [held for held in inventories if self._supply(held, 0).starts.choices]
        needed = [*hopeful.index.wanted, *kit.serving("goal")]
        self._needs_depth = any(template.min_depth > 1 for template in needed)

    def lint(self) -> Iterator[Fault]:
        for template in self._prospects.unused():
            why = self._prospects.why_unused(template)
            yield never_used(template, why)

    def arrange(self, attempt: Attempt) -> Arrangement:
        settings, core = self.settings, self.settings.core_rooms
        held = self._inventories[attempt.number % len(self._inventories)]
        supply = self._supply(held, attempt.unfurnished.bit_length())
        tree = GrownTree(
            supply.index, supply.replacements, Floor(self.kit, settings.bounds), attempt, core
        )
        growth = Growth(tree, self._compactness(attempt), self._limiting_rules)
        paths = self._paths if attempt.number < _STRICT_ATTEMPTS else self._lenient_paths

        most = core - self._lead_rooms(tree, paths) - sum(path.least for path in paths)
        growth.open_start(supply.starts.draw(attempt.chance), most)
        if tree.rooms[0].offer.lead:
            # The goal can lie only beyond that door, so enough rooms must be left to make it far.
            spare = most - max(tree.core, rooms_spoken_for(paths))
            most -= max(0, min(spare, core // 3, 3 * isqrt(core)))
        for path in paths:
            growth.grow_to(path.after, most)
            most += path.least
            growth.begin_path(path, most)
        growth.grow_to(most, most)
        loops = join_loops(tree, settings.loop_chance)
        goal = growth.reach_goal(core)
        warnings = self._judge_distance(tree, goal)
        cap_with_loot(tree, settings.loot_share)
        close_required_exits(tree)

        if owed := tree.owed():
            rooms = listing(f"{template.name} (min = {template.min})" for template in owed)
            raise Setback(f"{rooms} could not be placed often enough{self._limiting_rules}")
        return _arrangement(tree, loops, goal, warnings)

    def _judge_distance(self, tree: GrownTree, goal: GrownRoom) -> tuple[str, ...]:
        """A goal near the start is tried again; if it cannot be helped, the level says so."""
        deepest = max([room.depth for room in tree.rooms if not room.branch])
        if goal.depth >= far_enough(min(deepest, goal.offer.template.max_depth)):
            return ()
        problem = f"the goal ({goal.offer.template.name}) fitted only near the start"
        if tree.attempt.number < _STRICT_ATTEMPTS or tree.attempt.budget > self.budget * 3 // 4:
            raise Setback(problem + self._limiting_rules, room=goal.offer.template.name)
        return (problem + self._limiting_rules,)

    def _compactness(self, attempt: Attempt) -> float:
        """A room that must lie deep may need the tree to reach further than it would."""
        if self._needs_depth:
            return max(self.settings.compactness - attempt.number / 10, -1.0)
        return self.settings.compactness

    def _lead_rooms(self, tree: GrownTree, paths: list[PathRule]) -> int:
        """How many core rooms to keep for the way to the goal, where drops can be used."""
        index, core = tree.index, self.settings.core_rooms
        if not (index.drops or index.goal_is_choosy):
            return 0
        ordinary = self.kit.of_role(ORDINARY)
        drops = [template for template in ordinary if template in index.drops]
        share = fsum(t.weight for t in drops) / fsum(t.weight for t in ordinary)
        drawn = sum(tree.chance.happens(share) for _ in range(isqrt(core)))
        wanted = (
            max(drawn, sum(template.min for template in index.only_drops)) + index.goal_is_choosy
        )
        return max(0, min(wanted, core - rooms_spoken_for(paths)))


def _path_rules(settings: Grow, *, lenient: bool) -> list[PathRule]:
    """A size that the recipe does not give is only a wish: a lenient rule lets one room do."""
    rules = []
    for number, path in enumerate(settings.paths):
        least, most = path.size_within(settings.core_rooms, len(settings.paths))
        if lenient and not path.size:
            least = 1
        key = f"grow.paths[{number}]"
        if least > most:
            raise BadInput(Fault("it is [least, most], in that order", key=f"{key}.size"))
        if path.role in ("start", "goal", "loot"):
            message = f"{path.role!r} has a meaning of its own; give the path another role"
            raise BadInput(Fault(message, key=f"{key}.role"))
        rules.append(PathRule(path.name or path.role, path.role, path.after, least, most))
    return sorted(rules, key=lambda rule: rule.after)


def _arrangement(
    tree: GrownTree, loops: list[Meeting], goal: GrownRoom, warnings: tuple[str, ...]
) -> Arrangement:
    rooms, held, links = tree.rooms, tree.index.held, []
    for room in rooms[1:]:
        renamed = rooms[room.parent].renamed
        via = renamed[room.via] if renamed else room.via
        links.append(link(room.parent, via, room.number, room.entrance))
    for a, door_a, b, door_b in loops:
        door_a, door_b = (
            (a.renamed or {}).get(door_a, door_a),
            (b.renamed or {}).get(door_b, door_b),
        )
        links.append(link(a.number, door_a, b.number, door_b))

    first, last = rooms[0].offer, goal.offer
    starts = first.template.routes(held).start_tiles(first.entrance.index)
    goals = last.template.routes(held).goal_tiles(last.entrance.index)
    return Arrangement(
        [room.placed() for room in rooms],
        links,
        Thing("start", "start", 0, *first.variant.locate(tree.chance.pick(starts))),
        Thing("goal", "goal", goal.number, *last.variant.locate(tree.chance.pick(goals))),
        warnings=warnings,
    )
