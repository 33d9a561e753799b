"""What a sound level needs, besides being winnable and never trapping the player.

It has a sound shape, and some play reaches each of its entities, doors, portals and rooms.
`check` and `generate` both judge by the functions here.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from latchwork.geometry import STEP, STRAIGHT_STEPS, Mask, Point, Tiles, points, shrunk
from latchwork.level.model import Level
from latchwork.level.parts import Door, Entity, PlacedRoom, Portal
from latchwork.movement.map_input import NavGraph
from latchwork.movement.terrain import OUTSIDE, Terrain

_BLOCKED, _OPEN, _DOOR = range(3)
_FLOORS_DOWN = {"stairs": (1, -1), "pit": (1,)}


class Target(NamedTuple):
    """Something that the player should be able to get to, by any of its `tiles`."""

    what: str
    at: Point
    tiles: Callable[[], Iterable[Point]] | None = None


def shape_faults(level: Level) -> Iterator[str]:
    """What is wrong with a level whatever the player does."""
    walkable, enclosed = level.walkable, shrunk(level.tiles != OUTSIDE, STRAIGHT_STEPS)
    if gaps := points(walkable & ~enclosed):
        more = f" and {len(gaps) - 1} more tiles" if len(gaps) > 1 else ""
        yield f"the level is not closed: it is open to the outside at {gaps[0]}{more}"
    for (x, y), count in Counter((entity.x, entity.y) for entity in level.entities).items():
        if count > 1:
            yield f"{count} entities share the tile {x, y}"
        if not walkable[y, x]:
            yield f"the entity at {x, y} is not on walkable ground"
    cells = walkable_bytes(level.tiles, level.terrain)
    for door, problem in door_faults(cells, level.width, level.doors):
        yield f"door {door.id} at {door.tiles[0]} {problem}"
    doorways = {tile for door in level.doors for tile in door.tiles}
    for portal in level.portals:
        for problem in _portal_problems(level, portal, doorways):
            yield f"portal {portal.id} ({portal.kind}) {problem}"


def _portal_problems(level: Level, portal: Portal, doorways: Collection[Point]) -> Iterator[str]:
    for x, y in portal.tiles:
        if not level.walkable[y, x]:
            yield f"has an end at {x, y} that is not on walkable ground"
        elif (x, y) in doorways:
            yield f"has an end at {x, y} that is in a door"
    if not level.rooms:  # A hand-made map.
        return
    rooms = [level.rooms[number] for number in portal.rooms]
    for room, (x, y) in zip(rooms, portal.tiles, strict=True):
        if not room.box_holds(x, y):
            yield f"has an end at {x, y} that is not in room {room.id}"
    if level.floors and portal.kind in _FLOORS_DOWN:
        a, b = (level.floors[room.floor] for room in rooms)
        below = portal.source[0] - a.x + b.x, portal.source[1] - a.y + b.y
        if rooms[1].floor - rooms[0].floor not in _FLOORS_DOWN[portal.kind]:
            yield f"cannot lead from floor {rooms[0].floor} to floor {rooms[1].floor}"
        elif portal.target != below:
            yield f"ends at {portal.target}, but the same place on that floor is {below}"


def walkable_bytes(tiles: Tiles, terrain: tuple[Terrain, ...]) -> bytes:
    """A byte for each tile in reading order: 1 if it is walkable, and else 0."""
    table = bytes([not (kind.solid or kind.deadly) for kind in terrain])  # Quicker than a cache.
    return tiles.tobytes().translate(table.ljust(256, b"\0"))


def door_faults(walkable: bytes, width: int, doors: Sequence[Door]) -> Iterator[tuple[Door, str]]:
    """A door is open on all its tiles, and has walkable ground straight ahead on both sides.

    In a passage two tiles long, that ground is the next door.
    """
    # The spare row is both the one below the map and, by a negative index, the one above it.
    cells = bytearray(walkable) + bytes(width)
    for door in doors:
        for x, y in door.tiles:
            if cells[y * width + x] == _BLOCKED:
                yield door, "is blocked"
                break
            cells[y * width + x] = _DOOR
    for door in doors:
        dx, dy = STEP[door.facing]
        step, ahead, behind = dy * width + dx, False, False
        # The two corners mostly settle it, however many tiles the door has.
        for x, y in (door.tiles[-1], *door.tiles):
            ahead = ahead or cells[y * width + x + step] == _OPEN
            behind = behind or cells[y * width + x - step] == _OPEN
            if ahead and behind:
                break
        else:
            in_line = {
                y * width + x
                for other in doors
                if other is not door and other.facing in (door.facing, door.facing.opposite)
                for x, y in other.tiles
            }
            own = [y * width + x for x, y in door.tiles]
            ahead = ahead or any(cell + step in in_line for cell in own)
            if not (ahead and (behind or any(cell - step in in_line for cell in own))):
                yield door, "leads into a wall"


def targets(
    walkable: Mask, rooms: Iterable[PlacedRoom], doors: Iterable[Door], entities: Iterable[Entity]
) -> Iterator[Target]:
    for entity in entities:
        name = "" if entity.name == entity.kind else f" {entity.name!r}"
        yield Target(f"the {entity.kind}{name}", (entity.x, entity.y))
    for door in doors:
        yield Target(f"door {door.id}", door.tiles[0], door.tiles.__iter__)
    for room in (room for room in rooms if not room.sealed):
        floor = partial(room_tiles, walkable, room)
        yield Target(f"room {room.id} ({room.template})", (room.x, room.y), floor)


def portal_targets(portals: Iterable[Portal]) -> Iterator[Target]:
    for portal in portals:
        yield from (Target(f"the end of portal {portal.id}", tile) for tile in portal.tiles)


def room_tiles(walkable: Mask, room: PlacedRoom) -> Iterator[Point]:
    """The tiles on which a room counts as entered: inside its edge, if it has any floor there."""
    right, bottom = room.x + room.width, room.y + room.height
    edge = int(walkable[room.y + 1 : bottom - 1, room.x + 1 : right - 1].any())
    box = product(range(room.x + edge, right - edge), range(room.y + edge, bottom - edge))
    return ((x, y) for x, y in box if walkable[y, x])


def out_of_reach(
    graph: NavGraph, unreachable: Collection[int], wanted: Iterable[Target]
) -> Iterator[Target]:
    unreached = frozenset(unreachable)
    for target in wanted:
        tiles = target.tiles() if target.tiles else [target.at]
        if all(unreached.issuperset(graph.places(tile)) for tile in tiles):
            yield target
