"""Growing the core of a level: the start, the tree, the special paths and the way to the goal."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush, nlargest
from itertools import islice
from math import isqrt
from operator import attrgetter

from latchwork.errors import Failure, Setback
from latchwork.kit import ORDINARY, Doorway
from latchwork.layouts.grow.areas import GrowingArea
from latchwork.layouts.grow.entries import RoomEntry, Use
from latchwork.layouts.grow.grown_room import GrowingPath, GrownRoom
from latchwork.layouts.grow.out_of_turn import Effort
from latchwork.layouts.grow.paths import PathRule
from latchwork.layouts.grow.stairs import descend
from latchwork.layouts.grow.tree import GrownTree

_TRIES_AROUND_START = 12
_MOST_STALLS = 6
_FIRST_ROOMS_OF_A_PATH = 8
_EXITS_TRIED_FOR_A_BRANCH = 40
_EXITS_TRIED_FOR_THE_GOAL = 12
_DEPTHS_IN_PLAY = 8
_FEWEST_OPEN_EXITS = 3

Frontier = list[tuple[float, int, int]]
"""A heap of open exits: when each is due, its room's number and its doorway's index."""


class Growth:
    """`limiting_rules` ends a failure's sentence with the rules that may be to blame."""

    def __init__(
        self, tree: GrownTree, compactness: float, limiting_rules: str, stairs_at: Sequence[int]
    ) -> None:
        """`stairs_at` has the number of core rooms at which each lower floor is begun."""
        self._rules, self._stairs_at = limiting_rules, stairs_at
        self.tree, self.chance = tree, tree.chance
        self.frontier: Frontier = []
        # An exit is due at its depth, give or take some chance. At full compactness chance only
        # orders exits of one depth; at none, depth does not count.
        self._compactness = compactness
        self._spread = (1 + (1 - abs(compactness)) * _DEPTHS_IN_PLAY) * 2.0**-32
        self._kept = 0
        """The rooms that may not be taken back: the start's neighbours and the paths' first."""

    def open_start(self, entry: RoomEntry, core: int) -> None:
        """Place the start with a room on each exit, so that no first door is a dead end."""
        tree = self.tree
        start = tree.place_start(entry)
        tree.most = core = min([core, *self._stairs_at])
        for tried in range(_TRIES_AROUND_START):
            tree.undo(1)
            exits = self._one_a_side(entry)
            is_hard = 2 * tried >= _TRIES_AROUND_START
            use = Use.BRANCH if core > 1 + len(exits) and not is_hard else Use.TREE
            for door in exits:
                if tree.core < core:
                    tree.grow(start, door, ORDINARY, use, "smallest" if is_hard else "thorough")
            is_hopeless = len(tree.rooms) == 1 and not entry.template.anywhere and is_hard
            if len(tree.rooms) > len(exits) or tree.core == core or is_hopeless:
                break
        to_goal = self._required_way_on(start) if entry.template.required else None
        if to_goal or entry.template.anywhere:
            others = tuple(door for door in exits if door is not to_goal)
            start.entry = RoomEntry(
                entry.variant, entry.entrance, others, entry.one_way_exits, to_goal
            )
        self._kept = len(tree.rooms)
        for room in tree.rooms:
            self._open(room, self.frontier)

    def grow_to(self, until: int, most: int) -> None:
        """Grow until N rooms stand, or nothing more fits. Dead ends may add up to `most`."""
        tree = self.tree
        tree.most = most
        self._grow(self.frontier, until, "quick")
        # Growth that has shut itself in is cut back, further each time, and tries more rooms.
        furthest = stalls = 0
        while tree.core < until and tree.attempt.budget > 0 and stalls < _MOST_STALLS:
            stalls = stalls + 1 if tree.core <= furthest else 0
            furthest = max(furthest, tree.core)
            tree.undo(max(self._kept, len(tree.rooms) - 2**stalls + 1))
            self.frontier.clear()
            for room in tree.rooms:
                self._open(room, self.frontier)
            tree.attempt.budget -= len(tree.rooms)
            self._grow(self.frontier, until, "thorough" if stalls % 2 else "patient")

    def begin_path(self, rule: PathRule, most: int) -> None:
        """Grow a path's first rooms at once: left to compete, it would often stay very short."""
        tree = self.tree
        tree.most = most
        target = rule.least + self.chance.below(rule.most - rule.least + 1)
        path = GrowingPath(rule.name, rule.role, target)
        until = min(tree.core + min(target, max(rule.least, _FIRST_ROOMS_OF_A_PATH)), most)
        exits = self.chance.sample(self._exits_for_a_branch(), _EXITS_TRIED_FOR_A_BRANCH)
        frontier = self._branch(exits, until, rule.least, path)
        if frontier is None:
            rooms = self._names(rule.role)
            raise Setback(
                Failure("grow.no_space_for_path", rooms, path=rule.name, least=rule.least)
            )
        for due in frontier:
            heappush(self.frontier, due)

    def begin_area(self, area: GrowingArea, most: int) -> None:
        """Grow an area to its target. It begins on a deep exit, so it often leads to the goal."""
        tree, fraction = self.tree, self.chance.fraction
        tree.most, exits = most, self._exits_for_a_branch()
        exits.sort(key=lambda each: -(1 + each[0].depth) * fraction())
        until, least = tree.core + area.target, min(area.least, area.target)
        frontier = self._branch(exits[:_EXITS_TRIED_FOR_A_BRANCH], until, least, area)
        if frontier is None:
            raise Setback(Failure("structure.no_space_for_area", area=area.name, least=area.least))
        if tree.areas and tree.areas.have_common_rooms:
            # Common rooms on every side of an area would hide its shape.
            frontier = nlargest(self.chance.below(3), frontier)
        for due in frontier:
            heappush(self.frontier, due)

    def keep_and_open(self, first: int) -> None:
        """Grow on from the rooms from a number up, and never take them back."""
        self._kept = len(self.tree.rooms)
        for room in self.tree.rooms[first:]:
            self._open(room, self.frontier)

    def _exits_for_a_branch(self) -> list[tuple[GrownRoom, Doorway]]:
        return [each for each in self.tree.exits_off_paths() if self.tree.is_lowest(each[0])]

    def _branch(
        self,
        exits: list[tuple[GrownRoom, Doorway]],
        until: int,
        least: int,
        part: GrowingPath | GrowingArea,
    ) -> Frontier | None:
        """Grow a path or an area on the first exit that has space, and give its open exits."""
        tree, keep = self.tree, len(self.tree.rooms)
        path, area = (part, None) if isinstance(part, GrowingPath) else (None, part)
        role, use = path.role if path else ORDINARY, Use.BRANCH if part.target > 1 else Use.TREE
        for room, door in exits:
            if first := tree.grow(room, door, role, use, "patient", path, area):
                frontier: Frontier = []
                self._open(first, frontier)
                self._grow(frontier, until, "patient", part)
                if part.size >= least:
                    self._kept = len(tree.rooms)
                    return frontier
                tree.undo(keep)
        return None

    def reach_goal(self, core: int, roles_before: Sequence[str]) -> GrownRoom:
        """Put the goal on the deepest exit that takes it, after any core rooms still to come.

        The last of those have the `roles_before` it, which are listed from the goal backward.
        """
        tree = self.tree
        tree.most, keep = core, len(tree.rooms)
        exits = self._exits_for_goal()
        for room, door in exits if tree.core == core else islice(exits, _EXITS_TRIED_FOR_THE_GOAL):
            if goal := self._route_to_goal(room, door, core, roles_before):
                self._kept = len(tree.rooms)
                return goal
            tree.undo(keep)
        if tree.core < core - len(roles_before):
            raise self.stopped_short(core)
        rooms = self._names("goal") + [name for role in roles_before for name in self._names(role)]
        raise Setback(Failure("grow.no_goal", dict.fromkeys(rooms), rules=self._rules))

    def stopped_short(self, core: int) -> Setback:
        tree = self.tree
        return Setback(
            Failure("grow.stopped_short", self._names(ORDINARY), core=core, rules=self._rules),
            Failure("grow.furthest", placed=tree.core),
            tree.core,
            room=None if tree.rooms[1:] else tree.rooms[0].entry.template.name,
        )

    def _grow(
        self,
        frontier: Frontier,
        until: int,
        effort: Effort,
        part: GrowingPath | GrowingArea | None = None,
    ) -> None:
        tree, rooms = self.tree, self.tree.rooms
        any_room, branch, fork = Use.TREE, Use.BRANCH, Use.FORK
        while tree.core < until and tree.attempt.budget > 0:
            if self._stairs_at and self._begins_floor(frontier, part):
                continue
            if not frontier:
                break
            _, number, index = heappop(frontier)
            room = rooms[number]
            door, path = room.entry.variant.doors[index], room.path
            if (room.used | room.blocked) & door.bit or (path and path.size >= path.target):
                continue
            # Left to chance, growth dies out: most exits turn out to have no space.
            exits, use = len(frontier), any_room
            is_last_for_goal = not exits and frontier is self.frontier
            if is_last_for_goal or (exits**2 < 4 * tree.core and exits < tree.most - tree.core - 1):
                use = fork if exits < _FEWEST_OPEN_EXITS or effort != "quick" else branch
            role = path.role if path else ORDINARY
            grown = tree.grow(room, door, role, use, effort, path)
            if not grown and use is not any_room and effort != "quick":
                grown = tree.grow(room, door, role, any_room, effort, path)
            if grown:
                self._open(grown, frontier)

    def _begins_floor(self, frontier: Frontier, part: GrowingPath | GrowingArea | None) -> bool:
        """Go down once a floor has its share. Only its paths grow on after that."""
        tree, first = self.tree, len(self.tree.rooms)
        is_due = tree.lowest < len(self._stairs_at) and tree.core >= self._stairs_at[tree.lowest]
        if not is_due or isinstance(part, GrowingPath) or not descend(tree, part):
            return False
        for heap in (frontier, self.frontier):
            heap[:] = sorted(due for due in heap if tree.rooms[due[1]].path)
        for room in tree.rooms[first:]:
            self._open(room, frontier)
        return True

    def _open(self, room: GrownRoom, frontier: Frontier) -> None:
        if self._stairs_at and not (room.path or self.tree.is_lowest(room)):
            return
        due, bits, spread = room.depth * self._compactness, self.chance.bits, self._spread
        for door in room.entry.exits:
            heappush(frontier, (due + bits() * spread, room.number, door.index))

    def _one_a_side(self, entry: RoomEntry) -> list[Doorway]:
        """Every drawn door, or one doorway on each side where doors may be anywhere."""
        exits = self.chance.shuffled(entry.exits)
        if entry.template.anywhere:
            return list({door.side: door for door in exits}.values())
        return exits

    def _required_way_on(self, start: GrownRoom) -> Doorway | None:
        """Close the start's unused doors. One that no dead end fits can still lead to the goal."""
        tree, entry = self.tree, start.entry
        unused = [door for door in entry.variant.doors if not start.used & door.bit]
        left = [d for d in unused if d not in entry.exits or not tree.reserve(start, d)]
        # Fixing the goal's way so early costs variety, so it waits until other attempts fail.
        is_early = tree.attempt.number < _TRIES_AROUND_START
        is_needless = any(d in entry.exits and tree.index.has_dead_end_for(d) for d in left)
        if len(left) > 1 or (is_early and is_needless):
            raise Setback(
                Failure("grow.start_not_closed", [entry.template.name], rules=self._rules)
            )
        return left[0] if left else None

    def _exits_for_goal(self) -> Iterator[tuple[GrownRoom, Doorway]]:
        """The open exits of the lowest floor outside the paths, the deepest first."""
        start = self.tree.rooms[0]
        if start.entry.to_goal:
            yield start, start.entry.to_goal
            return
        rooms = sorted(self.tree.rooms, key=attrgetter("depth"), reverse=True)
        for room in filter(self.tree.is_lowest, rooms):
            for door in () if room.path else room.entry.exits + room.entry.one_way_exits:
                if not (room.used | room.blocked) & door.bit:
                    yield room, door

    def _route_to_goal(
        self, first: GrownRoom, first_door: Doorway, core: int, roles_before: Sequence[str]
    ) -> GrownRoom | None:
        """A chain of rooms from an exit to the goal.

        Every play that goes down it can go on to the goal, so this is where drops are sound.
        """
        tree, keep, failures = self.tree, len(self.tree.rooms), 0
        most_failures = 3 * (core - tree.core)
        while tree.attempt.budget > 0:
            last = tree.rooms[-1] if len(tree.rooms) > keep else first
            door = last.entry.to_goal or first_door
            # A reserved dead end that is an ordinary room gives up its place in the count.
            reserved = last.reserved.get(door) if last.reserved else None
            left = core - tree.core + bool(reserved and reserved.role != "loot")
            if left <= 0:
                if goal := tree.grow(last, door, "goal", Use.GOAL, "thorough"):
                    return goal
            elif left <= len(roles_before):
                use = Use.BEFORE_GOAL if left == 1 else Use.TO_GOAL
                use = use if left == len(roles_before) else Use.PASSAGE
                if tree.grow(last, door, roles_before[left - 1], use, "patient"):
                    continue
            else:
                is_last = left == 1 and tree.index.few_fit_goal
                uses = (Use.BEFORE_GOAL,) if is_last else (Use.DROP, Use.TO_GOAL)
                if any(tree.grow(last, door, ORDINARY, use, "patient") for use in uses):
                    continue
            failures += 1
            if last is first or failures > most_failures:
                break
            tree.undo(max(keep, len(tree.rooms) - 1 - self.chance.below(isqrt(failures))))
        return None

    def _names(self, role: str) -> list[str]:
        return [template.name for template in self.tree.index.candidates.of_role(role)]
