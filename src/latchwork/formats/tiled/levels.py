"""A level as a Tiled map: its art, and layers for its terrain, rooms, passages and entities."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import astuple, replace

from latchwork.art.builtin import clear_image
from latchwork.art.composing import PlacedArt
from latchwork.art.drawing import (
    Drawing,
    Layer,
    Object,
    ObjectLayer,
    Properties,
    Property,
    TileLayer,
    first_gids,
    next_object_id,
    plain_properties,
)
from latchwork.art.origins import Redrawable
from latchwork.art.painting import built_in
from latchwork.formats.art_paths import image_files, real_folder
from latchwork.formats.level_art import composed_art, paint_input
from latchwork.formats.tiled.for_loaders import RESERVED, for_tmj, for_tmx, spread
from latchwork.formats.tiled.writing import tmj, tmx
from latchwork.geometry import box_around
from latchwork.level import Door, Entity, Level, PlacedRoom, Portal
from latchwork.tables.user_data import data_text

OURS = "latchwork"
"""The class of the layers that are added to the art."""
ART_DIGEST = "art_digest"
_TRIGGERS = (Property("unity:isTrigger", "bool", True),)
"""SuperTiled2Unity gives each rectangle a collider, and a room's must not stop the player."""


def write_tmx(level: Level, path: Path) -> dict[Path, bytes]:
    drawing, folder = level_map(level, for_tmx), real_folder(path)
    content, tilesets = tmx(drawing, folder)
    return image_files(drawing, folder) | tilesets | {path: content}


def write_tmj(level: Level, path: Path) -> dict[Path, bytes]:
    drawing, folder = level_map(level, for_tmj), real_folder(path)
    return image_files(drawing, folder) | {path: tmj(drawing, folder)}


def level_map(level: Level, for_loaders: Callable[[Drawing], Drawing]) -> Drawing:
    art, placed = composed_art(level)
    art = for_loaders(art)
    art = _with_terrain(art, level) if level.art else art
    maker = _Objects(art)
    rooms = [
        maker.room(room, own, bool(level.floors))
        for room, own in zip(level.rooms, placed, strict=True)
    ]
    doors = [maker.door(door, rooms) for door in level.doors]
    entities = [maker.entity(entity) for entity in level.entities]
    floors = [
        maker.box(f"floor {number}", "floor", astuple(box), plain_properties(floor=number))
        for number, box in enumerate(level.floors)
    ]
    portals = [end for portal in level.portals for end in maker.portal(portal)]
    ours = {"rooms": rooms, "doors": doors, "entities": entities}
    ours |= {name: some for name, some in {"floors": floors, "portals": portals}.items() if some}
    # Over a designer's own art these are clear. Unity's importer would skip hidden layers.
    look: dict[str, Any] = {"kind": OURS, "opacity": int(not level.art), "properties": _TRIGGERS}
    added = (
        ObjectLayer(name=_free(name, art), objects=tuple(objects), **look)
        for name, objects in ours.items()
    )
    layers = (*(art.layers if level.art else [replace(art.layers[0], kind=OURS)]), *added)
    digest = plain_properties(**{ART_DIGEST: art_digest(art) if _art_shows_walls(placed) else None})
    return replace(art, layers=layers, properties=_about(level) + digest)


def _art_shows_walls(placed: Sequence[PlacedArt | None]) -> bool:
    """Whether the mapping can read the art again. LDtk's IntGrids are not written with it."""
    drawn = [room.drawing for room in placed if room]
    return bool(drawn) and not any(isinstance(drawing.origin, Redrawable) for drawing in drawn)


def art_digest(drawing: Drawing) -> str:
    """A short text by which `check` detects that the designer's layers were edited."""
    layers = (each for each in drawing.layers if isinstance(each, TileLayer | ObjectLayer))
    art = replace(drawing, layers=tuple(layer for layer in layers if layer.kind != OURS))
    return art.digest + art.shapes_digest


def _free(name: str, art: Drawing) -> str:
    """Our name for a layer, unless the designer has taken it."""
    taken = any(each.name == name for layer in art.layers for each in (layer, *layer.groups))
    return f"{OURS} {name}" if taken else name


def _with_terrain(art: Drawing, level: Level) -> Drawing:
    """The art, and a layer of what was proven, for the game's collisions.

    Its tiles are clear, since many loaders show a layer whatever its opacity.
    """
    plain = built_in(paint_input(level), (art.tile_width, art.tile_height))
    [tileset], [layer] = plain.tilesets, plain.layers
    assert isinstance(layer, TileLayer) and tileset.image
    image = clear_image(tileset.image.width, tileset.image.height)
    tilesets = (*art.tilesets, replace(tileset, name=f"{OURS} terrain", image=image))
    cells = np.where(
        layer.cells, layer.cells + np.uint32(first_gids(tilesets)[-1] - 1), layer.cells
    )
    terrain: Layer = TileLayer(name=_free("terrain", art), kind=OURS, cells=cells)
    return replace(art, tilesets=tilesets, layers=(*art.layers, terrain))


def _about(level: Level) -> Properties:
    return plain_properties(
        generator=f"{OURS} {level.generator.release}",
        seed=str(level.seed),
        layout=level.layout,
        stage=level.generator.stage,
        plan=level.generator.plan,
        movement=msgspec.json.encode(level.movement).decode(),
        has=", ".join(level.has) or None,
        once=", ".join(level.once) or None,
    )


class _Objects:
    def __init__(self, art: Drawing) -> None:
        self.across, self.down = art.tile_width, art.tile_height
        self.ids = count(next_object_id(art.layers))

    def box(self, name: str, kind: str, tiles: Sequence[int], properties: Properties) -> Object:
        x, y, width, height = tiles
        return Object(
            id=next(self.ids),
            name=name,
            kind=kind,
            x=x * self.across,
            y=y * self.down,
            width=width * self.across,
            height=height * self.down,
            properties=properties,
        )

    def room(self, room: PlacedRoom, art: PlacedArt | None, has_floors: bool) -> Object:
        ours = plain_properties(
            room=room.id,
            role=room.role,
            mirror=room.mirror,
            turn=room.turn,
            depth=room.depth,
            tags=", ".join(room.tags) or None,
            path=room.path,
            node=room.node,
            cell=room.cell and f"{room.cell[0]}, {room.cell[1]}",
            cells="; ".join(f"{x}, {y}" for x, y in room.cells) or None,
            sealed=room.sealed or None,
            carved=room.carved or None,
            area=room.area,
            floor=room.floor if has_floors else None,
            data=data_text(room.data),
        )
        properties = (*ours, *_designers(art, ours)) if art else ours
        box = self.box(room.template, "room", (room.x, room.y, room.width, room.height), properties)
        if not room.corners:
            return box
        corners = ((x * self.across, y * self.down) for x, y in room.corners)
        return replace(box, shape="polygon", points=tuple(corners))

    def entity(self, entity: Entity) -> Object:
        facing = entity.facing and entity.facing.value
        properties = plain_properties(room=entity.room, facing=facing, data=data_text(entity.data))
        return self.box(entity.name, entity.kind, (entity.x, entity.y, 1, 1), properties)

    def door(self, door: Door, rooms: Sequence[Object]) -> Object:
        properties = (
            Property("from", "object", rooms[door.rooms[0]].id),
            Property("to", "object", rooms[door.rooms[1]].id),
            *plain_properties(
                facing=door.facing.value,
                forward=door.forward,
                back=door.back,
                spends=door.spends,
                data=data_text(door.data),
            ),
        )
        return self.box(door.kind or "door", "door", box_around(door.tiles), properties)

    def portal(self, portal: Portal) -> Iterator[Object]:
        """An object for each end, which points `to` the other."""
        boxes = [self.box(portal.kind, "portal", (*tile, 1, 1), ()) for tile in portal.tiles]
        for end, box, other in zip(portal.ends, boxes, reversed(boxes), strict=True):
            own = plain_properties(
                portal=portal.id,
                room=end.room,
                forward=end.forward,
                back=end.back,
                spends=portal.spends,
                forced=end.forced or None,
                data=data_text(portal.data),
            )
            yield replace(box, properties=(Property("to", "object", other.id), *own))


def _designers(art: PlacedArt, ours: Properties) -> Iterator[Property]:
    """What a room's own map said of itself. A name that is taken gains the prefix "map."."""
    taken = {each.name: each.value for each in ours}
    for each in spread(art.properties):
        if each.name not in taken and each.name not in RESERVED["object"]:
            yield each
        elif taken.get(each.name) != each.value:
            yield replace(each, name=f"map.{each.name}")
    yield from plain_properties(**{"map.class": art.drawing.kind or None})
    if art.drawing.background:
        yield Property("map.background", "color", art.drawing.background)
