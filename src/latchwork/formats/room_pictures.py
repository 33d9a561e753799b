"""Pictures of rooms by themselves, and of other tiles that are no finished level."""

from collections.abc import Iterable, Mapping
from itertools import chain
from math import ceil

import numpy as np
from msgspec import structs
from PIL import Image

from latchwork.formats.pictures import level_picture, palette, png
from latchwork.formats.pictures.marks import Mark, Picture, TileFill
from latchwork.formats.pictures.room_groups import (
    AreaLook,
    RoomGroup,
    area_looks,
    room_groups,
    wall_colour,
)
from latchwork.geometry import Mask
from latchwork.kit import Variant
from latchwork.kit.details import NO_DETAILS
from latchwork.kit.symbol import PLAIN_DOOR
from latchwork.layouts.arrangement import Placed
from latchwork.level import Door, Entity, Level, PlacedRoom
from latchwork.level.hand_made import bare_level
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL

MAX_ROOM_PIXELS = 1024
_PATCH = palette.PLAY._replace(alpha=56)
_WAYS = {"both": ("always", "always"), "out": ("always", "never"), "in": ("never", "always")}


class RoomPainter:
    """Paints any of some rooms, with the floor that its role, path or area has among them all.

    `colours` are those that areas name.
    """

    def __init__(
        self, rooms: Iterable[Placed], colours: Mapping[str | None, str | None] = {}
    ) -> None:
        kinds = list({_kind(room): room for room in rooms}.values())
        self._groups: dict[object, RoomGroup] = {}
        self._areas: list[AreaLook] = []
        if kinds:
            boxes = (structs.replace(_box(room), colour=colours.get(room.area)) for room in kinds)
            every = structs.replace(_alone(kinds[0]), rooms=tuple(boxes))
            self._areas = [area._replace(rooms=[0]) for area in area_looks(every)]
            self._groups = {
                _kind(kinds[place]): group._replace(rooms=[0])
                for group in room_groups(every)
                for place in group.rooms
            }

    def bare(self, room: Placed, tile: float) -> Image.Image:
        """The bare room. Its outer wall is plain, so that it can overlap a neighbour's."""
        variant = room.variant
        inner = variant.transform.grid(variant.template.drawing.inner)
        level = _alone(room)
        colour = next((a.wall for a in self._areas if a.name == room.area), wall_colour(level))
        return self._paint(room, level, tile, [TileFill((variant.tiles == WALL) & ~inner, colour)])

    def portrait(self, room: Placed, tile: float) -> Image.Image:
        """The room with its markers, and with each of its drawn doors open.

        Its patches show the chunks that layouts count on, under a tint.
        """
        template, tint = room.variant.template, list[Mark]()
        if template.has_chunks:
            room = structs.replace(
                room, variant=room.variant.settled(tuple(chain(*template.assumed)))
            )
            tint.append(TileFill(room.variant.transform.grid(template.drawing.chunked), _PATCH))
        level, doors = _alone(room), list(_doors(room.variant))
        tiles = level.tiles.copy()
        for x, y in (tile for door in doors for tile in door.tiles):
            tiles[y, x] = FLOOR
        things = tuple(_things(room.variant))
        level = structs.replace(level, tiles=tiles, doors=tuple(doors), entities=things)
        return self._paint(room, level, tile, tint)

    def _paint(self, room: Placed, level: Level, tile: float, over: list[Mark]) -> Image.Image:
        tile = min(tile, MAX_ROOM_PIXELS // max(level.tiles.shape))
        looks = level_picture.looks_at(level, tile)._replace(
            room_groups=[self._groups[_kind(room)]],
            areas=[area for area in self._areas if area.name == room.area],
        )
        signs = level_picture.sign_marks(looks, tile, (0, 0), least_size=7)
        marks = chain(level_picture.ground_marks(level, looks, tile), signs, over)
        size = ceil(level.width * tile), ceil(level.height * tile)
        image = png.paint(Picture("", *size, palette.NIGHT, (0, 0), tile, marks))
        return cut_out(image, level.tiles != OUTSIDE)


def cut_out(image: Image.Image, kept: Mask) -> Image.Image:
    """A picture of a map, made clear everywhere but on some tiles."""
    stencil = Image.fromarray(kept.astype(np.uint8) * np.uint8(255))
    image.putalpha(stencil.resize(image.size, Image.Resampling.BOX))
    return image


def _kind(room: Placed) -> object:
    return room.role, room.path, room.area


def _alone(room: Placed) -> Level:
    rules = room.variant.template.rules
    level = bare_level(room.variant.tiles, rules.legend.terrain, rules.movement)
    return structs.replace(level, rooms=(_box(room),))


def _box(room: Placed) -> PlacedRoom:
    size = room.variant.width, room.variant.height
    return PlacedRoom(0, "", 0, 0, *size, False, 0, room.role, path=room.path, area=room.area)


def _doors(variant: Variant) -> Iterable[Door]:
    for door in variant.doors:
        if not door.slide:
            kind = None if door.kind == PLAIN_DOOR else door.kind
            colour, ways = (door.details or NO_DETAILS).colour, _WAYS[door.passage]
            yield Door(door.index, (0, 0), door.tiles, door.side, *ways, kind=kind, colour=colour)


def _things(variant: Variant) -> Iterable[Entity]:
    for kind, name, x, y in variant.markers + variant.fixtures:
        if kind == "marker" and name in ("start", "goal"):
            yield Entity("start" if name == "start" else "goal", name, x, y, 0)
        elif kind != "portal":
            yield Entity(kind, name, x, y, 0, colour=variant.details.get((x, y), NO_DETAILS).colour)
