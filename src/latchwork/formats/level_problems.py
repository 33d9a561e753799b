"""What the schema of level JSON cannot say: that the parts of a level agree with one another."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from latchwork.errors import BadInput
from latchwork.formats.requirement_data import requirement_data, requirement_places
from latchwork.geometry import Point
from latchwork.level import FloorBox
from latchwork.level.model import MAX_TILES
from latchwork.movement.terrain import BASIC_TERRAIN, MAX_TERRAINS
from latchwork.tables.user_data import plain_data

Problems = Iterator[tuple[str, str]]
"""Keys of the file, each with what is wrong there."""

_OFF_THE_MAP, _NO_SUCH_ROOM = "it does not lie on the map", "there is no such room"


def level_problems(stored: Any) -> Problems:
    yield from _tile_problems(stored)
    for key in ("rooms", "doors", "portals"):
        if any(part.id != number for number, part in enumerate(getattr(stored, key))):
            yield key, "ids count from 0, in order"
    yield from _room_problems(stored)
    yield from _door_problems(stored)
    yield from _floor_problems(stored)
    yield from _portal_problems(stored)
    yield from _content_problems(stored)
    yield from _requirement_problems(stored)
    yield from _data_problems(stored)


def _tile_problems(stored: Any) -> Problems:
    width, height = stored.width, stored.height
    if width * height > MAX_TILES:
        yield "tiles", f"past the limit of {MAX_TILES:,} tiles"
    elif len(stored.tiles) != height or any(len(row) != width for row in stored.tiles):
        yield "tiles", f"expected {height} rows of {width}"
    elif (highest := max(map(max, stored.tiles))) >= len(stored.terrain):
        yield "tiles", f"there is no terrain {highest}"
    names = [terrain.name for terrain in BASIC_TERRAIN]
    if [terrain.name for terrain in stored.terrain[:3]] != names:
        yield "terrain", f"the first three are {', '.join(names)}"
    if len(stored.terrain) > MAX_TERRAINS:
        yield "terrain", f"past the limit of {MAX_TERRAINS} kinds"


def _room_problems(stored: Any) -> Problems:
    for room in stored.rooms:
        if not _lies_within(room, FloorBox(0, 0, stored.width, stored.height)):
            yield f"rooms[{room.id}]", _OFF_THE_MAP
        elif room.outline is not None and not _is_outline_of(room, room.outline):
            yield f"rooms[{room.id}].outline", "its sides run across or down, within the room's box"


def _door_problems(stored: Any) -> Problems:
    for door in stored.doors:
        if not (door.tiles and all(_is_on_map(stored, *tile) for tile in door.tiles)):
            yield f"doors[{door.id}].tiles", _OFF_THE_MAP
        if not all(0 <= room < len(stored.rooms) for room in door.rooms):
            yield f"doors[{door.id}].rooms", _NO_SUCH_ROOM


def _portal_problems(stored: Any) -> Problems:
    for number, portal in enumerate(stored.portals):
        for key, tile in zip(("from", "to"), portal.tiles, strict=True):
            if not _is_on_map(stored, *tile):
                yield f"portals[{number}].{key}", _OFF_THE_MAP
        if portal.source == portal.target:
            yield f"portals[{number}]", "`from` and `to` are the same tile"
        if not all(0 <= room < len(stored.rooms) for room in portal.rooms):
            yield f"portals[{number}].rooms", _NO_SUCH_ROOM


def _content_problems(stored: Any) -> Problems:
    rooms = range(len(stored.rooms))
    for number, entity in enumerate(stored.entities):
        if not _is_on_map(stored, entity.x, entity.y) or entity.room not in rooms:
            yield f"entities[{number}]", "it does not lie on the map, in one of the rooms"
    for number, chunk in enumerate(stored.chunks):
        if chunk.room not in rooms or not _lies_within(chunk, stored.rooms[chunk.room]):
            yield f"chunks[{number}]", "it does not lie in its room"
    for kind in ("start", "goal"):
        if (found := sum(entity.kind == kind for entity in stored.entities)) != 1:
            yield "entities", f"a level has one {kind}, and this has {found}"


def _data_problems(stored: Any) -> Problems:
    for key in ("terrain", "rooms", "doors", "portals", "entities"):
        for number, part in enumerate(getattr(stored, key)):
            try:
                if part.data:
                    plain_data(part.data)
            except BadInput as error:
                yield f"{key}[{number}].data", str(error)


def _requirement_problems(stored: Any) -> Problems:
    """The proof reads the text and a game reads the data, so the two must agree."""
    for text, key in requirement_places(stored).items():
        try:
            meant = requirement_data(text)
        except BadInput as error:
            yield key, str(error)
            continue
        if stored.requirements.get(text, meant) != meant:
            advice = f"delete the entry, and change the text in {key} if it is wrong"
            yield "requirements", f"the data for {text!r:.80} differs from that text; {advice}"


def _floor_problems(stored: Any) -> Problems:
    whole = FloorBox(0, 0, stored.width, stored.height)
    for number, box in enumerate(stored.floors):
        if not _lies_within(box, whole):
            yield f"floors[{number}]", _OFF_THE_MAP
    for room in stored.rooms:
        number, key = room.floor or 0, f"rooms[{room.id}].floor"
        if number >= max(len(stored.floors), 1):
            yield key, f"there is no floor {number}: `floors` lists {len(stored.floors)}"
        elif stored.floors and not _lies_within(room, stored.floors[number]):
            yield key, f"the room does not lie within floor {number}"


def _is_on_map(stored: Any, x: int, y: int) -> bool:
    return bool(0 <= x < stored.width and 0 <= y < stored.height)


def _lies_within(inner: FloorBox, outer: FloorBox) -> bool:
    across = outer.x <= inner.x < inner.x + inner.width <= outer.x + outer.width
    return across and outer.y <= inner.y < inner.y + inner.height <= outer.y + outer.height


def _is_outline_of(room: Any, corners: tuple[Point, ...]) -> bool:
    return len(corners) >= 4 and all(
        (x == a or y == b) and 0 <= x - room.x <= room.width and 0 <= y - room.y <= room.height
        for (x, y), (a, b) in pairwise((*corners, corners[0]))
    )
