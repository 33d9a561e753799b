"""Each room of a level as an LDtk level, using the merged definitions."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import Raw, structs

from latchwork.art.composing import PlacedArt
from latchwork.art.merging import overlap
from latchwork.art.moved_things import CopiedEnd
from latchwork.art.placed_objects import PlacedObject
from latchwork.art.wall_tops import wall_tops
from latchwork.errors import BadInput, Fault
from latchwork.formats.ldtk.definitions import MergedDefinitions
from latchwork.formats.ldtk.new_entities import referring
from latchwork.formats.ldtk.reader import LdtkOrigin
from latchwork.formats.ldtk.schema import EntityInstance, LayerInstance, LdtkLevel
from latchwork.formats.ldtk.text_rooms import IntGridPainter, TextRooms
from latchwork.formats.level_art import copied_ends, placed_drawings
from latchwork.formats.pictures.room_groups import owners
from latchwork.geometry import (
    ALL_STEPS,
    Box,
    Mask,
    Point,
    grown,
    points,
)
from latchwork.level.model import Level
from latchwork.level.parts import PlacedRoom
from latchwork.level.room_grid import NO_ROOM
from latchwork.movement.terrain import OUTSIDE

_FOREIGN_CHUNK = (
    "LDtk cannot hold the art of this level's chunks: draw each in the same LDtk project as its"
    " room, or save the level as .tmx, .tmj or .tscn"
)


class RoomLevel(NamedTuple):
    """A level of the project, over a `box` of tiles. The wall around an arena is no `room`."""

    room: PlacedRoom | None
    box: Box
    ldtk_level: LdtkLevel


class RoomLevels:
    def __init__(self, level: Level, definitions: MergedDefinitions) -> None:
        self.level, drawings = level, placed_drawings(level)
        if drawings.chunks or drawings.painted.any():
            raise BadInput(_FOREIGN_CHUNK)
        self.drawn = {
            room.id: (placed, _origin(placed, room))
            for room, placed in zip(level.rooms, drawings.rooms, strict=True)
            if placed
        }
        self.end_copies = [
            (end_copy, origin)
            for end_copy in copied_ends(level)
            if end_copy.thing.object_id
            and isinstance(origin := end_copy.drawing.origin, LdtkOrigin)
        ]
        self.objects: defaultdict[int, list[tuple[int, PlacedObject, LdtkOrigin]]] = defaultdict(
            list
        )
        origins = [origin for _, origin in (*self.drawn.values(), *self.end_copies)]
        for number, own in enumerate(drawings.objects):
            if isinstance(origin := own.drawing.origin, LdtkOrigin):
                self.objects[own.room].append((number, own, origin))
                origins.append(origin)
        projects = {origin.project.path: origin.project for origin in origins}
        self.imports = {
            path: definitions.add_project(project) for path, project in projects.items()
        }
        self.main = next(iter(self.imports.values()), None)
        self.border = _border(level)
        size = self.main.project.grid_size if self.main else 0
        has_text = self.border or len(self.drawn) < len(level.rooms)
        self.text = TextRooms(level, definitions, size) if has_text else None
        self.size = self.text.size if self.text else size
        self._variants: dict[object, tuple[LdtkLevel, LdtkLevel]] = {}
        self._painted: dict[tuple[int, bytes], LdtkLevel] = {}

    def room_levels(self) -> Iterator[RoomLevel]:
        for place, room in enumerate(self.level.rooms):
            if room.id in self.drawn:
                yield RoomLevel(room, self._drawn_box(room), self._variant(room)[1])
                continue
            box = room.x, room.y, room.width, room.height
            box = box if self.drawn else _with_border(box, self.border)
            yield RoomLevel(room, box, self._text_room(box, self._own(box, place)))
        for box in self.border if self.drawn else ():
            yield RoomLevel(None, box, self._text_room(box, np.ones((box[3], box[2]), np.bool_)))

    def copied_entities(self, room_level: RoomLevel) -> Iterator[tuple[int, EntityInstance]]:
        """The start and goal that a room takes from another, each after the uid of its layer."""
        for end_copy, origin in self.end_copies:
            if room_level.room and room_level.room.id == end_copy.room:
                ldtk_level = self.imports[origin.project.path].ldtk_level(origin.ldtk_level)
                yield from _copied_entities(end_copy, origin, ldtk_level, room_level.box)

    def placed_entities(self, room_level: RoomLevel) -> Iterator[tuple[int, EntityInstance]]:
        """The entities for what the level placed in a room, each after the uid of its layer."""
        left, top = (tiles * self.size for tiles in room_level.box[:2])
        for number, own, origin in self.objects[room_level.room.id] if room_level.room else ():
            imported, definitions = self.imports[origin.project.path], origin.project.entities
            thing, name = own.thing, own.model.class_name
            # An entity cannot be rotated, so a turned door is only its box.
            x, width, height = thing.x, round(thing.width), round(thing.height)
            x, width, height = (x - height, height, width) if thing.rotation else (x, width, height)
            entity = definitions.entity(name, own.values).covering(
                x - left, thing.y - top, width, height
            )
            entity = referring(entity, own.model.link_field, [f"placed {to}" for to in own.links])
            entity = structs.replace(imported.entity(entity), iid=f"placed {number}")
            yield definitions.layers[name] + imported.shift, entity

    def proven_kinds(self) -> set[int]:
        """The uids of the entities without which the level would not be the one that was proven."""
        placed_objects = (pair for in_room in self.objects.values() for pair in in_room)
        uids = {
            origin.project.entities.by_name[own.model.class_name].uid
            + self.imports[origin.project.path].shift
            for _, own, origin in placed_objects
        }
        rooms = (placed for placed, _ in self.drawn.values())
        for placed in (part for room in rooms for part in (room, *room.pasted)):
            origin = placed.drawing.origin
            assert isinstance(origin, LdtkOrigin)
            art, shift = placed.art, self.imports[origin.project.path].shift
            ids = [*art.wall_objects, *art.terrain_objects, *(id for id, *_ in art.door_objects)]
            ids += (thing.object_id for thing in art.things if thing.kind != "marker")
            uids |= {origin.entity(id).def_uid + shift for id in ids if id}
        return uids

    def _variant(self, room: PlacedRoom) -> tuple[LdtkLevel, LdtkLevel]:
        """A drawn room as it was placed: in its own project's terms, and ready to be written."""
        placed, origin = self.drawn[room.id]
        covered = self._covered(room)
        key = placed.look, covered
        if key not in self._variants:
            ldtk_level = origin.placed_level(placed, placed.transform)
            ldtk_level = _cleared(ldtk_level, covered, placed, origin) if covered else ldtk_level
            self._variants[key] = (
                ldtk_level,
                _encoded(self.imports[origin.project.path].ldtk_level(ldtk_level)),
            )
        return self._variants[key]

    def _covered(self, room: PlacedRoom) -> frozenset[Point]:
        """The cells of a drawing's margin on which other rooms now lie."""
        placed, (left, top, *_) = self.drawn[room.id][0], self._drawn_box(room)
        if placed.room.own.all():
            return frozenset()
        margin = ~placed.own
        there, here = overlap(self.level.tiles.shape, margin.shape, left, top)
        taken = np.zeros_like(margin)
        taken[here] = self.level.tiles[there] != OUTSIDE
        return frozenset(points(margin & taken))

    def _drawn_box(self, room: PlacedRoom) -> Box:
        """The whole drawing, which may have a margin around the room."""
        placed, origin = self.drawn[room.id]
        if room.turn % 180:
            return *placed.corner, origin.height, origin.width
        return *placed.corner, origin.width, origin.height

    def _text_room(self, box: Box, own: Mask) -> LdtkLevel:
        assert self.text
        x, y, width, height = box
        ldtk_level = LdtkLevel("", width * self.size, height * self.size, background="#15131D")
        if self.main and self.drawn:
            tiles = self.level.tiles[y : y + height, x : x + width] * own
            if (key := (width, tiles.tobytes())) not in self._painted:
                self._painted[key] = _encoded(self.main.ldtk_level(self._painter.ldtk_level(tiles)))
            ldtk_level = self._painted[key]
        return structs.replace(
            ldtk_level, layer_instances=[*ldtk_level.layers, *self.text.layers(box, own)]
        )

    def _own(self, box: Box, place: int) -> Mask:
        """The tiles of a box that are a room's own, without another room in the corner of an L."""
        x, y, width, height = box
        owner = self._owners[y : y + height, x : x + width]
        foreign: Mask = (owner != place) & (owner != NO_ROOM)
        if not foreign.any():
            return ~foreign
        return grown(owner == place, ALL_STEPS) | ~grown(foreign, ALL_STEPS)

    @cached_property
    def _owners(self) -> np.ndarray:
        owner = owners(self.level)
        for door in self.level.doors:
            for x, y in door.tiles:
                owner[y, x] = NO_ROOM
        return owner

    @cached_property
    def _painter(self) -> IntGridPainter:
        assert self.main
        project, drawn = self.main.project, {}
        for room in self.level.rooms:
            if room.id in self.drawn and self.drawn[room.id][1].project is project:
                drawn[room.template] = room
        examples = []
        for room in drawn.values():
            x, y, width, height = self._drawn_box(room)
            under = np.zeros((height, width), np.uint8)
            tiles = self.level.tiles[room.y :, room.x :][: room.height, : room.width]
            under[room.y - y :, room.x - x :][: room.height, : room.width] = tiles
            examples.append((self._variant(room)[0], under))
        return IntGridPainter(project, self.level.terrain, examples)


def _origin(placed: PlacedArt, room: PlacedRoom) -> LdtkOrigin:
    if isinstance(placed.drawing.origin, LdtkOrigin):
        return placed.drawing.origin
    message = (
        "a room drawn in Tiled cannot be saved as LDtk, which has no turned tiles, shapes, layer "
        "groups or image collections: save the level as .tmx, .tmj or .tscn"
    )
    raise BadInput(Fault(message, file=placed.art.file, key=f"room.{room.template}"))


def _copied_entities(
    end_copy: CopiedEnd, origin: LdtkOrigin, ldtk_level: LdtkLevel, box: Box
) -> Iterator[tuple[int, EntityInstance]]:
    assert end_copy.thing.cell
    iid = origin.entity(end_copy.thing.object_id).iid
    right, down = (np.subtract(end_copy.tile, box[:2]) - end_copy.thing.cell).tolist()
    for layer in ldtk_level.layers:
        for entity in layer.entity_instances:
            if entity.iid == iid:
                yield layer.layer_def_uid, entity.moved(right * origin.size, down * origin.size)


def _cleared(
    ldtk_level: LdtkLevel, cells: frozenset[Point], placed: PlacedArt, origin: LdtkOrigin
) -> LdtkLevel:
    """A level with no tiles on these cells, except the tops of its walls."""
    gone = dict.fromkeys((layer.name for layer in ldtk_level.layers), cells)
    if placed.room.has_wall_tops:
        drawing = origin.drawing_of(ldtk_level)
        for place, tops in wall_tops(drawing, placed.own):
            gone[drawing.layers[place].name] -= set(points(tops))

    def cleared(layer: LayerInstance) -> LayerInstance:
        return layer.keeping(lambda cell: cell not in gone[layer.name], origin.size)

    return structs.replace(ldtk_level, layer_instances=list(map(cleared, ldtk_level.layers)))


def _encoded(ldtk_level: LdtkLevel) -> LdtkLevel:
    """A level with its long lists already in JSON, so that its copies cost little to write."""
    layers = []
    for layer in ldtk_level.layers:
        lists: dict[str, Any] = {
            name: Raw(msgspec.json.encode(getattr(layer, name)))
            for name in ("int_grid_csv", "auto_layer_tiles", "grid_tiles")
        }
        layers.append(structs.replace(layer, **lists))
    return structs.replace(ldtk_level, layer_instances=layers)


def _border(level: Level) -> list[Box]:
    """The sides of the wall around an arena, which lies in no room."""
    stray = level.tiles != OUTSIDE
    for room in level.rooms:
        stray[room.y : room.y + room.height, room.x : room.x + room.width] = False
    width, height = level.width, level.height
    sides = [(0, 0, width, 1), (0, height - 1, width, 1)]
    sides += [(0, 1, 1, height - 2), (width - 1, 1, 1, height - 2)]
    return sides if stray.any() else []


def _with_border(box: Box, border: list[Box]) -> Box:
    if not border:
        return box
    x, y, width, height = box
    left, top = x - (x == 1), y - (y == 1)
    right, bottom = x + width, y + height
    right, bottom = right + (right == border[3][0]), bottom + (bottom == border[1][1])
    return left, top, right - left, bottom - top
