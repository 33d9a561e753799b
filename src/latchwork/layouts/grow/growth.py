"""Growing the core of a level: the start, the tree, the special paths and the way to the goal."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice
from math import isqrt
from operator import attrgetter
from typing import NamedTuple

from latchwork.errors import Setback
from latchwork.kit import ORDINARY, Doorway
from latchwork.layouts.grow.entries import RoomEntry, Use
from latchwork.layouts.grow.tree import Branch, Effort, GrownRoom, GrownTree
from latchwork.phrases import listing

_RING_TRIES = 12
_STALLS = 6
_PATH_BURST = 8
_PATH_ROOTS_TRIED = 40
_LEADS_TRIED = 12
_DEPTHS_IN_PLAY = 8


class PathRule(NamedTuple):
    name: str
    role: str
    after: int
    least: int
    most: int


def rooms_spoken_for(paths: Sequence[PathRule]) -> int:
    """The fewest core rooms that let each path, in order, begin when it should."""
    standing = 1
    for path in paths:
        standing = max(standing, path.after) + path.least
    return standing


Frontier = list[tuple[float, int, int]]
"""A heap of open exits: when each is due, its room's number and its doorway's index."""


class Growth:
    """`limiting_rules` ends a failure's sentence with the rules that may be to blame."""

    def __init__(self, tree: GrownTree, compactness: float, limiting_rules: str) -> None:
        self._limiting_rules = limiting_rules
        self.tree, self.chance = tree, tree.chance
        self.frontier: Frontier = []
        # An exit is due at its depth, give or take some chance. At full compactness chance only
        # orders exits of one depth; at none, depth does not count.
        self._pull = compactness
        self._spread = (1 + (1 - abs(compactness)) * _DEPTHS_IN_PLAY) * 2.0**-32
        self._kept = 0
        """The rooms that may not be taken back: the start's neighbours and the paths' first."""

    def open_start(self, offer: RoomEntry, core: int) -> None:
        """Place the start with a room on each exit, so that no first door is a dead end."""
        tree = self.tree
        start = tree.plant(offer)
        tree.most = core
        for tried in range(_RING_TRIES):
            tree.undo(1)
            exits = self._one_a_side(offer)
            is_hard = 2 * tried >= _RING_TRIES
            use = Use.BRANCH if core > 1 + len(exits) and not is_hard else Use.TREE
            for door in exits:
                if tree.core < core:
                    tree.grow(start, door, ORDINARY, use, "frugal" if is_hard else "thorough")
            if len(tree.rooms) > len(exits) or tree.core == core:
                break
        lead = self._required_way_on(start) if offer.template.required else None
        if lead or offer.template.anywhere:
            others = tuple(door for door in exits if door is not lead)
            start.offer = RoomEntry(offer.variant, offer.entrance, others, offer.onward, lead)
        self._kept = len(tree.rooms)
        for room in tree.rooms:
            self._open(room, self.frontier)

    def grow_to(self, until: int, most: int) -> None:
        """Grow until that many rooms stand, or nothing more fits. Plugs may add up to `most`."""
        tree = self.tree
        tree.most = most
        self._grow(self.frontier, until, "quick")
        # Growth that has hemmed itself in is pruned, further each time, and given a closer look.
        furthest = stalls = 0
        while tree.core < until and tree.attempt.budget > 0 and stalls < _STALLS:
            stalls = stalls + 1 if tree.core <= furthest else 0
            furthest = max(furthest, tree.core)
            tree.undo(max(self._kept, len(tree.rooms) - 2**stalls + 1))
            self.frontier.clear()
            for room in tree.rooms:
                self._open(room, self.frontier)
            tree.attempt.budget -= len(tree.rooms)
            self._grow(self.frontier, until, "thorough" if stalls % 2 else "patient")

    def begin_path(self, rule: PathRule, most: int) -> None:
        """Grow a path's first rooms at once: left to compete, it would often stay a stub."""
        tree = self.tree
        tree.most = most
        target = rule.least + self.chance.below(rule.most - rule.least + 1)
        branch, keep = Branch(rule.name, rule.role, target), len(tree.rooms)
        burst = min(tree.core + min(target, max(rule.least, _PATH_BURST)), most)
        roots = [(r, d) for r, d in tree.open_exits() if not r.branch and not r.dead & d.bit]
        for room, door in self.chance.sample(roots, _PATH_ROOTS_TRIED):
            use = Use.BRANCH if target > 1 else Use.TREE
            first = tree.grow(room, door, rule.role, use, "patient", branch)
            if first:
                frontier: Frontier = []
                self._open(first, frontier)
                self._grow(frontier, burst, "patient")
                if branch.size >= rule.least:
                    for due in frontier:
                        heappush(self.frontier, due)
                    self._kept = len(tree.rooms)
                    return
                tree.undo(keep)
        raise Setback(f"the path {rule.name!r} found no room for its {rule.least} rooms")

    def reach_goal(self, core: int) -> GrownRoom:
        """Put the goal on the deepest exit that takes it, after any core rooms still to come."""
        tree = self.tree
        tree.most, keep = core, len(tree.rooms)
        ends = self._ways_to_goal()
        for room, door in ends if tree.core == core else islice(ends, _LEADS_TRIED):
            if goal := self._lead(room, door, core):
                return goal
            tree.undo(keep)
        if tree.core < core:
            rooms = listing(template.name for template in tree.index.kit.serving(ORDINARY))
            raise Setback(
                f"growth stopped short of grow.core_rooms = {core}: "
                f"none of {rooms} fitted on an open exit{self._limiting_rules}",
                f"the furthest attempt placed {tree.core} rooms",
                tree.core,
                room=None if tree.rooms[1:] else tree.rooms[0].offer.template.name,
            )
        goals = listing(template.name for template in tree.index.kit.serving("goal"))
        raise Setback(f"no goal room ({goals}) fitted on an open exit{self._limiting_rules}")

    def _grow(self, frontier: Frontier, until: int, effort: Effort) -> None:
        tree, rooms = self.tree, self.tree.rooms
        while frontier and tree.core < until and tree.attempt.budget > 0:
            _, number, index = heappop(frontier)
            room = rooms[number]
            door, branch = room.offer.variant.doors[index], room.branch
            if (room.used | room.dead) & door.bit or (branch and branch.size >= branch.target):
                continue
            # Left to chance, growth dies out: most exits turn out to be hemmed in.
            exits = len(frontier)
            is_low = exits * exits < 4 * tree.core and exits < tree.most - tree.core - 1
            role = branch.role if branch else ORDINARY
            grown = tree.grow(room, door, role, _BRANCH if is_low else _TREE, effort, branch)
            if not grown and is_low and effort != "quick":
                grown = tree.grow(room, door, role, _TREE, effort, branch)
            if grown:
                self._open(grown, frontier)

    def _open(self, room: GrownRoom, frontier: Frontier) -> None:
        due, bits, spread = room.depth * self._pull, self.chance.bits, self._spread
        for door in room.offer.exits:
            heappush(frontier, (due + bits() * spread, room.number, door.index))

    def _one_a_side(self, offer: RoomEntry) -> list[Doorway]:
        """Every drawn door, or one doorway on each side where doors may be anywhere."""
        exits = self.chance.shuffled(offer.exits)
        return (
            list({door.side: door for door in exits}.values()) if offer.template.anywhere else exits
        )

    def _required_way_on(self, start: GrownRoom) -> Doorway | None:
        """Plug the start's unused doors. One that no dead end fits can still lead to the goal."""
        offer = start.offer
        unused = [door for door in offer.variant.doors if not start.used & door.bit]
        left = [d for d in unused if d not in offer.exits or not self.tree.cap(start, d)]
        # Fixing the goal's way so early costs variety, so it waits until other attempts fail.
        is_early = self.tree.attempt.number < _RING_TRIES
        is_needless = any(door in offer.exits and self.tree.index.can_cap(door) for door in left)
        if len(left) > 1 or (is_early and is_needless):
            name = offer.template.name
            raise Setback(
                f"no rooms fitted on all the required doors of {name}{self._limiting_rules}",
                room=name,
            )
        return left[0] if left else None

    def _ways_to_goal(self) -> Iterator[tuple[GrownRoom, Doorway]]:
        """The open exits outside the paths, the deepest first."""
        start = self.tree.rooms[0]
        if start.offer.lead:
            yield start, start.offer.lead
            return
        for room in sorted(self.tree.rooms, key=attrgetter("depth"), reverse=True):
            for door in () if room.branch else room.offer.exits + room.offer.onward:
                if not (room.used | room.dead) & door.bit:
                    yield room, door

    def _lead(self, root: GrownRoom, root_door: Doorway, core: int) -> GrownRoom | None:
        """A chain of rooms from an exit to the goal.

        Every play that goes down it can go on to the goal, so this is where drops are sound.
        """
        tree, keep, setbacks = self.tree, len(self.tree.rooms), 0
        patience = 3 * (core - tree.core)
        while tree.attempt.budget > 0:
            tip = tree.rooms[-1] if len(tree.rooms) > keep else root
            door = tip.offer.lead or root_door
            # A cap that is an ordinary room gives up its place in the count with its ground.
            cap = tip.reserved_caps.get(door) if tip.reserved_caps else None
            left = core - tree.core + bool(cap and cap.role != "loot")
            if left == 0:
                if goal := tree.grow(tip, door, "goal", Use.GOAL, "thorough"):
                    return goal
            else:
                choosy = left == 1 and tree.index.goal_is_choosy
                uses = (Use.LAST,) if choosy else (Use.DROP, Use.LEAD)
                if any(tree.grow(tip, door, ORDINARY, use, "patient") for use in uses):
                    continue
            setbacks += 1
            if tip is root or setbacks > patience:
                break
            tree.undo(max(keep, len(tree.rooms) - 1 - self.chance.below(isqrt(setbacks))))
        return None


_TREE, _BRANCH = Use.TREE, Use.BRANCH  # Looking a member up is slow for a loop this hot.
