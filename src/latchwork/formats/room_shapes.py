"""A level as placements: its rooms name shared shapes, and it lists only the tiles that differ.

Doors, random tiles, chunks and carved corridors are all such differences, so every level comes
back exactly, whatever made it. docs/packs.md gives the format.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct

from latchwork.formats.level_json import encode, level_fields
from latchwork.geometry import Point, Tiles
from latchwork.kit import Kit
from latchwork.level import Level
from latchwork.level.model import MAX_TILES
from latchwork.movement.terrain import MAX_TERRAINS, OUTSIDE

_SHARED_KEYS = "template", "width", "height", "mirror", "turn"


class PackedShape(Struct, frozen=True, omit_defaults=True):
    """One variant of a room. `room` has the keys that are the same wherever it is placed."""

    room: dict[str, Any]
    tiles: list[list[Annotated[int, Meta(ge=0, lt=MAX_TERRAINS)]]]
    outline: tuple[Point, ...] | None = None


class ShortLevel(Struct):
    """A level's JSON without its tiles. `changes` are pairs: a step along the rows, a terrain."""

    measures: Raw
    changes: list[Annotated[int, Meta(ge=0)]]
    level: dict[str, Any]


def shapes_of(kit: Kit) -> list[PackedShape]:
    shapes = []
    for variant in (variant for template in kit.templates for variant in template.variants):
        height, width = variant.tiles.shape
        values = variant.template.name, width, height, variant.mirror, variant.turn
        outline = None if variant.mask is None else variant.outline
        room = dict(zip(_SHARED_KEYS, values, strict=True))
        shapes.append(PackedShape(room, variant.tiles.tolist(), outline))
    return shapes


class Shortener:
    """Writes levels in terms of some shapes. A room that has none of them is written whole."""

    def __init__(self, shapes: Sequence[PackedShape]) -> None:
        self._numbers = {(*each.room.values(), each.outline): n for n, each in enumerate(shapes)}
        self._tiles = [np.array(each.tiles, np.uint8) for each in shapes]

    def line(self, level: Level, measures: Raw, folder: Path) -> bytes:
        fields = level_fields(level, folder)
        stamped = np.zeros_like(fields.pop("tiles"))
        fields["rooms"] = msgspec.to_builtins(fields["rooms"])
        for room, keys in zip(level.rooms, fields["rooms"], strict=True):
            del keys["id"]
            number = self._numbers.get((*map(keys.get, _SHARED_KEYS), room.corners))
            if number is not None:
                for key in (*_SHARED_KEYS, "outline"):
                    keys.pop(key, None)
                keys["shape"] = number
                _stamp(stamped, self._tiles[number], room.x, room.y)
        places = np.flatnonzero(stamped != level.tiles)
        changes = np.column_stack([np.diff(places, prepend=0), level.tiles.ravel()[places]])
        return encode(ShortLevel(measures, changes.ravel().tolist(), fields))


def whole_level(short: ShortLevel, shapes: Sequence[PackedShape]) -> dict[str, Any]:
    """The level's JSON. Parts that do not fit raise what Python and numpy raise for them."""
    level, rooms = short.level, []
    if int(level["width"]) * int(level["height"]) > MAX_TILES:
        raise ValueError(f"past the limit of {MAX_TILES:,} tiles")
    tiles = np.zeros((level["height"], level["width"]), np.uint8)
    for number, keys in enumerate(level["rooms"]):
        rooms.append(room := keys | {"id": number})
        if "shape" in room:
            shape = shapes[room.pop("shape")]
            room |= shape.room
            if shape.outline:
                room["outline"] = [[room["x"] + x, room["y"] + y] for x, y in shape.outline]
            _stamp(tiles, np.array(shape.tiles, np.uint8), room["x"], room["y"])
    tiles.ravel()[np.cumsum(short.changes[::2], dtype=np.intp)] = short.changes[1::2]
    return level | {"rooms": rooms, "tiles": tiles.tolist()}


def _stamp(tiles: Tiles, shape: Tiles, x: int, y: int) -> None:
    height, width = shape.shape
    np.copyto(tiles[y : y + height, x : x + width], shape, where=shape != OUTSIDE)
