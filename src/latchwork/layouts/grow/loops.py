"""Joining exits that happen to meet."""

from collections import deque
from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from latchwork.kit import Doorway, Template
from latchwork.layouts.grow.grown_room import GrownRoom, Meeting
from latchwork.layouts.grow.tree import GrownTree


class LoopChances(NamedTuple):
    """The chance of a loop between two rooms that `differ`, and between `twins`."""

    differ: float
    twins: float


def loop_chances(loop_chance: float, rooms: Sequence[Template]) -> LoopChances:
    """Twins are left unjoined if more loops between other rooms can make up for them."""
    total = fsum(room.weight for room in rooms)
    differing = 1 - fsum((room.weight / total) ** 2 for room in rooms)
    if 0 < loop_chance <= differing < 1:
        return LoopChances(loop_chance / differing, 0)
    return LoopChances(loop_chance, loop_chance)


def join_loops(tree: GrownTree, chances: LoopChances) -> None:
    """Open some of the doors that meet."""
    found = meetings(tree) if chances.differ else []
    if not found:
        return
    joiner = LoopJoiner(tree)
    for openings in found:
        a, door_a, b, door_b = meeting = tree.chance.pick(openings)
        if not (a.used & door_a.bit or b.used & door_b.bit):
            are_twins = a.entry.template is b.entry.template
            if tree.chance.happens(chances.twins if are_twins else chances.differ):
                joiner.join(meeting)


class LoopJoiner:
    """Opens doors between the rooms that a tree has now, and keeps each room's depth true."""

    def __init__(self, tree: GrownTree) -> None:
        self._tree = tree
        self._neighbours: dict[GrownRoom, list[GrownRoom]] = {}
        for room in tree.rooms:
            for child in (room, *(room.reserved or {}).values()):
                self._neighbours[child] = []
                if child.parent >= 0:
                    self._add(child, tree.rooms[child.parent])
        for a, _, b, _ in tree.loops:
            self._add(a, b)

    def join(self, meeting: Meeting) -> bool:
        """False if `apart` or a `depth` forbids the door."""
        tree, (a, door_a, b, door_b) = self._tree, meeting
        if not (
            tree.state.allows_door(a.position, b.position) and _shorten(a, b, self._neighbours)
        ):
            return False
        a.used |= door_a.bit
        b.used |= door_b.bit
        self._add(a, b)
        tree.state.join(a.position, b.position)
        tree.loops.append(meeting)
        tree.report("join", a, door_a)
        return True

    def _add(self, a: GrownRoom, b: GrownRoom) -> None:
        self._neighbours[a].append(b)
        self._neighbours[b].append(a)


def meetings(tree: GrownTree) -> list[list[Meeting]]:
    """For each two open exits that meet, every position at which they do."""
    waiting: dict[tuple[int, int, str], tuple[GrownRoom, Doorway]] = {}
    met: dict[tuple[int, int, int, int], list[Meeting]] = {}
    gaps = tree.floor.gaps
    for room, door in tree.open_exits():
        gap_x, gap_y = gaps[door.side]
        for opening in door.openings if door.slide else (door,):
            x, y = room.x + opening.x, room.y + opening.y
            if found := waiting.get((x, y, door.fit)):
                other, facing = found
                # A path stays a detour only while its first door is its only one.
                if other.path is room.path and other is not room:
                    pair = other.number, facing.index, room.number, door.index
                    met.setdefault(pair, []).append(Meeting(other, facing, room, opening))
            else:
                waiting[x + gap_x, y + gap_y, door.mate] = room, opening
    return list(met.values())


def _shorten(a: GrownRoom, b: GrownRoom, neighbours: dict[GrownRoom, list[GrownRoom]]) -> bool:
    """Lower the depths as a door between two rooms would, unless a room's `depth` forbids it."""
    near, far = (a, b) if a.depth < b.depth else (b, a)
    depths: dict[GrownRoom, int] = {}
    queue = deque([(far, near.depth + 1)])
    while queue:
        room, depth = queue.popleft()
        if depth < depths.get(room, room.depth):
            if depth < max(room.least_depth, room.entry.template.min_depth):
                return False
            depths[room] = depth
            queue.extend((other, depth + 1) for other in neighbours[room])
    for room, depth in depths.items():
        room.depth = depth
    return True
