"""A saved level, judged from its tiles. Its stored proof is never read."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice, product

from latchwork.checking.tiles import MOST_FAULTS, Sight, TileSubject
from latchwork.errors import Fault
from latchwork.formats.text_map import characters
from latchwork.geometry import STRAIGHT_STEPS, Point, points, shrunk
from latchwork.level import Level, PlacedRoom
from latchwork.level.scene import scene_of
from latchwork.movement.terrain import OUTSIDE


def level_subject(level: Level) -> TileSubject | None:
    """The level for the prover, unless its start or goal is nowhere that a player could be."""
    if not (scene := scene_of(level)):
        return None

    def rows() -> list[str]:
        return [row.tobytes().decode() for row in characters(level)]

    return TileSubject(scene, list(_sights(level)), rows, strict=True)


def shape_faults(level: Level) -> list[Fault]:
    """What is wrong with the level whoever plays it."""
    return [Fault(message) for message in islice(_misshapen(level), MOST_FAULTS)]


def _misshapen(level: Level) -> Iterator[str]:
    walkable, enclosed = level.walkable, shrunk(level.tiles != OUTSIDE, STRAIGHT_STEPS)
    if gaps := points(walkable & ~enclosed):
        more = f" and {len(gaps) - 1} more tiles" * (len(gaps) > 1)
        yield f"the level is not closed: it is open to the outside at {gaps[0]}{more}"
    for (x, y), count in Counter((entity.x, entity.y) for entity in level.entities).items():
        if count > 1:
            yield f"{count} entities share the tile {x, y}"
        if not walkable[y, x]:
            yield f"the entity at {x, y} is not on walkable ground"
    for door in level.doors:
        if not all(walkable[y, x] for x, y in door.tiles):
            yield f"door {door.id} at {door.tiles[0]} is blocked"
        for dx, dy in (door.facing.step, door.facing.opposite.step):
            beyond = {(x + dx, y + dy) for x, y in door.tiles}.difference(door.tiles)
            on_map = ((x, y) for x, y in beyond if 0 <= x < level.width and 0 <= y < level.height)
            if not any(walkable[y, x] for x, y in on_map):
                yield f"door {door.id} at {door.tiles[0]} leads into a wall"


def _sights(level: Level) -> Iterator[Sight]:
    for entity in level.entities:
        name = "" if entity.name == entity.kind else f" {entity.name!r}"
        yield Sight(f"the {entity.kind}{name}", (entity.x, entity.y))
    for door in level.doors:
        yield Sight(f"door {door.id}", door.tiles[0], door.tiles.__iter__)
    for room in level.rooms:
        yield Sight(f"room {room.id} ({room.template})", (room.x, room.y), partial(_floor, room))


def _floor(room: PlacedRoom) -> Iterator[Point]:
    """A room's tiles less its rim, which it may share with its neighbours."""
    rim = int(min(room.width, room.height) > 2)
    across = range(room.x + rim, room.x + room.width - rim)
    return product(across, range(room.y + rim, room.y + room.height - rim))
