"""Joining exits that happen to meet."""

from collections import deque
from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from latchwork.kit import Doorway, Template
from latchwork.layouts.grow.tree import GrownRoom, GrownTree


class Meeting(NamedTuple):
    a: GrownRoom
    door_a: Doorway
    b: GrownRoom
    door_b: Doorway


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


def join_loops(tree: GrownTree, chances: LoopChances) -> list[Meeting]:
    """Open some of the doors that meet, and keep each room's depth true."""
    meetings = _meetings(tree) if chances.differ else []
    if not meetings:
        return []
    neighbours: dict[GrownRoom, list[GrownRoom]] = {}
    for room in tree.rooms:
        for child in (room, *(room.reserved or {}).values()):
            neighbours[child] = []
            if child.parent >= 0:
                neighbours[child].append(tree.rooms[child.parent])
                neighbours[tree.rooms[child.parent]].append(child)
    joined = []
    for openings in meetings:
        a, door_a, b, door_b = meeting = tree.chance.pick(openings)
        if a.used & door_a.bit or b.used & door_b.bit:
            continue
        are_twins = a.entry.template is b.entry.template
        if (
            tree.chance.happens(chances.twins if are_twins else chances.differ)
            and tree.state.allows_door(a.position, b.position)
            and _shorten(a, b, neighbours)
        ):
            a.used |= door_a.bit
            b.used |= door_b.bit
            neighbours[a].append(b)
            neighbours[b].append(a)
            tree.state.join(a.position, b.position)
            joined.append(meeting)
            tree.report("join", a, door_a)
    return joined


def _meetings(tree: GrownTree) -> list[list[Meeting]]:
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
            if depth < room.entry.template.min_depth:
                return False
            depths[room] = depth
            queue.extend((other, depth + 1) for other in neighbours[room])
    for room, depth in depths.items():
        room.depth = depth
    return True
