"""Loops that rooms cannot close without corridors, whatever the seed."""

from collections import Counter
from collections.abc import Iterable, Sequence

from latchwork.errors import Failure, Impossible
from latchwork.geometry import STEP
from latchwork.kit import Doorway, Template, Variant
from latchwork.layouts.graph.order import Skeleton
from latchwork.layouts.graph.placement_steps import PlacementSteps
from latchwork.layouts.graph.ports import as_joined


def check_loops(steps: PlacementSteps) -> None:
    """Raise `Impossible` for an odd loop among grid cells, or a triangle among plain rectangles."""
    on_loops = [step for step in steps.order if step.on_loop]
    if any(join.corridors for step in on_loops for join in step.joins):
        return

    def rooms_of(nodes: Iterable[int]) -> list[Template]:
        return list({room: None for node in nodes for room in steps.options[node].of_room})

    loop = _odd_loop(steps.skeleton)
    if loop and _are_cells(rooms := rooms_of(loop), steps.doors.reserved):
        names, nodes = [room.name for room in rooms], steps.undirected.named(loop, 12)
        raise Impossible(Failure("graph.odd_loop", names, nodes=nodes, size=len(loop)))
    # Of three rectangles that all touch, one has both of the others at the same wall.
    beside = steps.skeleton.neighbours
    for a, b in steps.undirected.pairs if loop else ():
        for c in sorted(set(beside[a]).intersection(beside[b])):
            if all(map(_has_one_door_a_wall, rooms := rooms_of([a, b, c]))):
                names, nodes = [r.name for r in rooms], steps.undirected.named(sorted([a, b, c]))
                raise Impossible(Failure("graph.triangle", names, nodes=nodes))


def _odd_loop(skeleton: Skeleton) -> list[int]:
    """A passage between two nodes of the same depth closes a loop of odd length."""
    depth, parent = skeleton.depth, skeleton.parent
    for node in depth:
        for other in skeleton.neighbours[node]:
            if depth[other] == depth[node]:
                left, right = [node], [other]
                while left[-1] != right[-1]:
                    left.append(parent[left[-1]])
                    right.append(parent[right[-1]])
                return left[::-1] + right[:-1]
    return []


def _are_cells(rooms: Sequence[Template], reserved: frozenset[str]) -> bool:
    """Whether any two of these rooms that join are one cell apart, straight across or down."""
    size, place_of_fit = (rooms[0].drawn.width, rooms[0].drawn.height), dict[str, int]()
    for variant in (variant for room in rooms for variant in room.variants):
        if (variant.width, variant.height) != size:
            return False
        for door in (as_joined(door, reserved) for door in variant.doors):
            at = door.x if door.along[0] else door.y
            places = {place_of_fit.setdefault(fit, at) for fit in (door.fit, door.mate)}
            if door.slide or _is_inset(door, variant) or places != {at}:
                return False
    return True


def _is_inset(door: Doorway, variant: Variant) -> bool:
    dx, dy = STEP[door.side]
    return bool(0 <= door.x + dx < variant.width and 0 <= door.y + dy < variant.height)


def _has_one_door_a_wall(room: Template) -> bool:
    doors = Counter(door.side for door in room.doors for _ in range(door.capacity))
    return room.drawn.footprint.boxy and max(doors.values()) == 1
