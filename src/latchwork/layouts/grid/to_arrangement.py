"""A filled grid as an arrangement, in tiles."""

from collections.abc import Iterable
from itertools import chain
from typing import Literal

from msgspec import structs

from latchwork.errors import Failure, Setback
from latchwork.kit import ORDINARY, Variant
from latchwork.layouts.arrangement import Arrangement, Link, Placed, Thing, link, portal
from latchwork.layouts.grid.assign_rooms import Assignment
from latchwork.layouts.grid.loops import GridDoor, GridDoors
from latchwork.layouts.grid.ports import DOWN
from latchwork.layouts.layout import Watcher


def to_arrangement(
    assignment: Assignment,
    doors: GridDoors,
    spare: Iterable[GridDoor],
    sealed: Iterable[tuple[Variant, int]],
    *,
    lists_cells: bool,
) -> Arrangement:
    """The `sealed` rooms come last. Each is given with the index of its first cell."""
    tree, room, ports = assignment.tree, assignment.room, assignment.index.ports
    variants = [room[number].variant for number in range(len(room))]
    found = [*zip(variants, tree.cell, assignment.role, assignment.depth, strict=True)]
    fillers = [(variant, at, ORDINARY, None) for variant, at in sealed]
    (width, height), stride, rows = ports.pitch, tree.array.stride, tree.array.floor_rows
    rooms = []
    for variant, at, role, depth in chain(found, fillers):
        x, y = at % stride - 1, at // stride % rows - 1
        if not lists_cells:
            rooms.append(Placed(variant, x * width, y * height, role, depth, None, (x, y)))
            continue
        shape = ports.shape_of[variant]
        left = x - shape[0][0]
        cells = ((x, y),) if len(shape) == 1 else tuple((left + i, y + j) for i, j in shape)
        floor, is_sealed = at // stride // rows, depth is None
        usual = variant, left * width, y * height, role, depth
        rooms.append(Placed(*usual, cell=(x, y), floor=floor, cells=cells, sealed=is_sealed))
    for number, area in assignment.areas.items():
        rooms[number] = structs.replace(rooms[number], area=area)
    links, spare_links = _links(assignment, doors.joined), _links(assignment, spare)
    start = _end("start", assignment.start, assignment, doors)
    goal = _end("goal", assignment.goal, assignment, doors)
    return Arrangement(rooms, links, start, goal, spare_links=spare_links)


def _links(assignment: Assignment, doors: Iterable[GridDoor]) -> list[Link]:
    room, links = assignment.room, []
    for cell, port, other, back, joint in doors:
        if port & DOWN:
            links.append(portal(cell, other))
            continue
        far = room[other].doorways[back][joint]
        for number, near in enumerate(room[cell].doorways[port][joint]):
            links.append(link(cell, near, other, far[number]))
    return links


def _end(
    kind: Literal["start", "goal"], cell: int, assignment: Assignment, doors: GridDoors
) -> Thing:
    """The start or the goal, on a tile that suits the door by which the tree reaches it."""
    # The root has no parent, but is the parent of the cell after it.
    parent, port, _, back, joint = doors.joined[max(cell - 1, 0)]
    room = assignment.room[cell]
    door = room.doorways[port if cell == parent else back][joint][0]
    routes = room.template.routes(assignment.index.held)
    tiles = (routes.start_tiles if kind == "start" else routes.goal_tiles)(door.index)
    if not tiles:
        raise Setback(Failure("grid.no_floor_for_end", [room.template.name], kind=kind))
    return Thing(kind, kind, cell, *room.variant.locate(assignment.chance.pick(tiles)))


def report(watch: Watcher, arrangement: Arrangement) -> None:
    """Cells get their rooms only once all are grown, so growth is reported afterwards, in order."""
    rooms, placed = arrangement.rooms, 1
    watch("place", rooms[0], None)
    for door in arrangement.links:
        watch(
            "place" if door.b == placed else "join",
            rooms[door.b],
            None if door.via else door.door_b,
        )
        placed += door.b == placed
    for room in rooms[placed:]:
        watch("place", room, None)
