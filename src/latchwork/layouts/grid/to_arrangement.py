"""A filled grid as an arrangement, in tiles."""

from collections.abc import Iterable
from typing import Literal

from msgspec import structs

from latchwork.errors import Failure, Setback
from latchwork.kit import ORDINARY, Variant
from latchwork.layouts.arrangement import Arrangement, Link, Placed, Thing, link, portal
from latchwork.layouts.grid.assign_rooms import Assignment
from latchwork.layouts.grid.loops import GridDoor, GridDoors
from latchwork.layouts.grid.ports import is_stairs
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
    room, roles, depths, areas = (
        assignment.room,
        assignment.role,
        assignment.depth,
        assignment.areas,
    )
    ports, array = assignment.index.ports, assignment.tree.array
    width, height = ports.pitch

    def placed(variant: Variant, at: int, role: str, depth: int | None, area: str | None) -> Placed:
        x, y, floor = array.locate(at)
        shape = ports.shape_of[variant]
        left = x - shape[0][0]
        cells = tuple([(left + dx, y + dy) for dx, dy in shape]) if lists_cells else ()
        return Placed(
            variant,
            left * width,
            y * height,
            role,
            depth,
            None,
            (x, y),
            None,
            area,
            None,
            floor,
            cells,
        )

    rooms = [
        placed(room[cell].variant, at, roles[cell], depths[cell], areas.get(cell))
        for cell, at in enumerate(assignment.tree.cell)
    ]
    rooms += (structs.replace(placed(*each, ORDINARY, None, None), sealed=True) for each in sealed)
    links, spare_links = _links(assignment, doors.joined), _links(assignment, spare)
    start = _end("start", assignment.start, assignment, doors)
    goal = _end("goal", assignment.goal, assignment, doors)
    return Arrangement(rooms, links, start, goal, spare_links=spare_links)


def _links(assignment: Assignment, doors: Iterable[GridDoor]) -> list[Link]:
    room, links = assignment.room, []
    for cell, port, other, back, joint in doors:
        if is_stairs(port):
            links.append(portal(cell, other))
            continue
        far = room[other].doorways[back, joint]
        for number, near in enumerate(room[cell].doorways[port, joint]):
            links.append(link(cell, near, other, far[number]))
    return links


def _end(
    kind: Literal["start", "goal"], cell: int, assignment: Assignment, doors: GridDoors
) -> Thing:
    """The start or the goal, on a tile that suits the door by which the tree reaches it."""
    # The root has no parent, but is the parent of the cell after it.
    parent, port, _, back, joint = doors.joined[max(cell - 1, 0)]
    room = assignment.room[cell]
    door = room.doorways[port if cell == parent else back, joint][0]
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
