"""Each level of an LDtk project as a drawing, from which a room is made."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs

from latchwork.art import drawing as art
from latchwork.art.changes import Changes
from latchwork.art.composing import PlacedArt
from latchwork.art.drawing import Drawing, Object, Properties, Property
from latchwork.art.object_models import FieldValues
from latchwork.art.origins import ObjectField
from latchwork.art.references import RoomArt
from latchwork.formats.ldtk.chunks import with_chunk
from latchwork.formats.ldtk.definitions import blank_layer
from latchwork.formats.ldtk.entities import with_entities_changed
from latchwork.formats.ldtk.project import LdtkProject, read_project, reading
from latchwork.formats.ldtk.schema import EntityInstance, FieldInstance, LayerInstance, LdtkLevel
from latchwork.formats.ldtk.split_layers import split_layers
from latchwork.formats.ldtk.tile_pivots import as_drawn
from latchwork.formats.ldtk.tilesets import Tilesets
from latchwork.formats.ldtk.turned_rules import TurnedRules
from latchwork.formats.ldtk.turning import turned
from latchwork.formats.ldtk.wall_editor import WallEditor, is_door_art, room_values
from latchwork.geometry import Point, Transform, points

_PLAIN_TYPES = {"Int": "int", "Float": "float", "Bool": "bool", "Color": "color"}


def read_ldtk(path: Path) -> list[Drawing]:
    """A drawing for each level of a project, in all its worlds."""
    project = read_project(path)
    tilesets = Tilesets(project)
    origins = [
        LdtkOrigin(project, name, own, tilesets) for name, own in project.ldtk_levels.items()
    ]
    with reading(path):
        return [origin.drawing(origin.ldtk_level) for origin in origins]


def _without_ids(layer: art.Layer) -> art.Layer:
    """Tiles that became objects must not take the ids by which entities refer to each other."""
    if not isinstance(layer, art.ObjectLayer):
        return layer
    return structs.replace(layer, objects=tuple(structs.replace(o, id=0) for o in layer.objects))


class LdtkOrigin:
    """The level of a project that a drawing came from."""

    def __init__(
        self, project: LdtkProject, name: str, ldtk_level: LdtkLevel, tilesets: Tilesets
    ) -> None:
        self.project, self.name, self.tilesets = project, name, tilesets
        self.ldtk_level, self.size = ldtk_level, project.grid_size
        self.width, self.height = self.ldtk_level.size_in_cells(self.size)
        self._entities = self.ldtk_level.entities
        self._wall_editors: dict[RoomArt, WallEditor] = {}
        self._turned_rules: dict[Transform, TurnedRules] = {}

    def model(self, cell: Point, kind: str, art: RoomArt) -> Point:
        return self._wall_editor(art).model(cell, kind)

    def redraw(self, changes: Changes, art: RoomArt) -> Drawing:
        return self.drawing(self._wall_editor(art).rebuilt(changes))

    def with_chunks(self, placed: PlacedArt) -> Drawing:
        return self.drawing_of(self.placed_level(placed, Transform()))

    def drawing_of(self, whole: LdtkLevel) -> Drawing:
        """The drawing of a level that was made from this one, and may be of another size."""
        return LdtkOrigin(self.project, self.name, whole, self.tilesets).drawing(whole)

    def with_rules_run(self, placed: PlacedArt, transformed: Drawing) -> Drawing:
        rules = self._rules(placed.transform)
        if not rules.automatic:
            return transformed
        grids = rules.grids(self.placed_level(placed, Transform()))
        fresh = self.drawing_of(rules.applied(grids)).layers
        names = {own.layer.name for own in rules.automatic.values()}
        layers = [layer for layer in transformed.layers if layer.name not in names]
        layers += (_without_ids(layer) for layer in fresh if layer.name in names)
        depths = {layer.name: depth for depth, layer in enumerate(self.ldtk_level.layers)}
        layers.sort(key=lambda layer: -depths.get(layer.name, len(depths)))
        return structs.replace(transformed, layers=tuple(layers))

    def _rules(self, transform: Transform) -> TurnedRules:
        if transform not in self._turned_rules:
            self._turned_rules[transform] = TurnedRules(self.project, self.ldtk_level, transform)
        return self._turned_rules[transform]

    def placed_level(self, placed: PlacedArt, transform: Transform) -> LdtkLevel:
        """The level with its changes and its chunks, after a transform."""
        art, moved = placed.art, dict(placed.changes.things)
        barriers = (
            *art.wall_objects,
            *art.terrain_objects,
            *(own.object_id for own in art.door_locks),
        )
        terrain = {self.entity(id).iid for id in barriers}
        standing = {
            self.entity(thing.object_id).iid: cell
            for thing in art.things
            if thing.object_id and not thing.is_button and (cell := moved.get(thing, thing.cell))
        }
        whole = turned(self.project, self._finished(placed), transform, terrain, standing)
        if transform != Transform():
            whole = self._rules(transform).applied(whole)
        for chunk in placed.pasted:
            origin, (at, own_transform) = chunk.drawing.origin, placed.place_of(chunk, transform)
            assert isinstance(origin, LdtkOrigin)
            whole = with_chunk(self.project, whole, origin.placed_level(chunk, own_transform), at)
        return whole

    def _finished(self, placed: PlacedArt) -> LdtkLevel:
        """The level rebuilt, with the designer's door art only at the doors where it belongs."""
        changes = placed.changes
        ldtk_level = (
            self._wall_editor(placed.art).rebuilt(changes) if any(changes) else self.ldtk_level
        )
        if any(map(is_door_art, ldtk_level.layers)):
            shown = placed.room.finished(changes).layers
            layers = [
                self._shown(own, shown) if is_door_art(own) else own for own in ldtk_level.layers
            ]
            ldtk_level = structs.replace(ldtk_level, layer_instances=layers)
        return with_entities_changed(self.project, ldtk_level, placed, self._ids)

    def entity(self, object_id: int) -> EntityInstance:
        """The entity that an object of the drawing was made from."""
        return self._entities[object_id - 1]

    def object_classes(self) -> dict[str, list[ObjectField]]:
        return self.project.entities.classes

    def made(self, name: str, values: FieldValues) -> tuple[Object, art.ObjectLayer]:
        definitions, level = self.project.entities, self.ldtk_level
        uid = definitions.layers[name]
        defined = next(own for own in self.project.settings["defs"]["layers"] if own["uid"] == uid)
        layers = (own for own in level.layers if own.layer_def_uid == uid)
        layer = next(layers, None) or blank_layer(defined, level.px_wid, level.px_hei)
        new = structs.replace(layer, entity_instances=[definitions.entity(name, values)])
        [objects] = self._layers(new, level, {"": 0}, count())
        assert isinstance(objects, art.ObjectLayer)
        return objects.objects[0], objects

    def _wall_editor(self, art: RoomArt) -> WallEditor:
        if art not in self._wall_editors:
            self._wall_editors[art] = WallEditor(self.project, self.ldtk_level, art)
        return self._wall_editors[art]

    def drawing(self, ldtk_level: LdtkLevel) -> Drawing:
        left = {entity.iid for entity in ldtk_level.entities}
        ids = {iid: number if iid in left else 0 for iid, number in self._ids.items()}
        spare_ids = count(len(ids) + 1)
        layers = list(self._backdrop(spare_ids))
        for layer in reversed(ldtk_level.layers):
            layers += self._layers(layer, ldtk_level, ids, spare_ids)
        return Drawing(
            name=self.name,
            width=self.width,
            height=self.height,
            tile_width=self.size,
            tile_height=self.size,
            tilesets=self.tilesets.all,
            layers=tuple(layers),
            properties=self._properties(ldtk_level.field_instances, ids, self.size),
            background=ldtk_level.background.lower(),
            file=self.project.path,
            linked=(self.project.file(own),) if (own := ldtk_level.external_rel_path) else (),
            classes=self.project.classes,
            origin=self,
        )

    @cached_property
    def _ids(self) -> dict[str, int]:
        """Each entity's number as an object, which it keeps when others are walled in."""
        return {entity.iid: number for number, entity in enumerate(self._entities, 1)}

    def _shown(self, layer: LayerInstance, shown: tuple[art.Layer, ...]) -> LayerInstance:
        parts = [part for part in shown if part.name == layer.name]
        cells = {at for p in parts if isinstance(p, art.TileLayer) for at in points(p.cells != 0)}
        ids = {o.id for p in parts if isinstance(p, art.ObjectLayer) for o in p.objects}
        entities = [own for own in layer.entity_instances if self._ids[own.iid] in ids]
        layer = layer.keeping(cells.__contains__, self.size)
        return structs.replace(layer, visible=True, entity_instances=entities)

    def _layers(
        self,
        layer: LayerInstance,
        ldtk_level: LdtkLevel,
        ids: dict[str, int],
        spare_ids: Iterator[int],
    ) -> Iterator[art.Layer]:
        definition = self.project.layers[layer.layer_def_uid]
        look: dict[str, Any] = {
            "name": layer.name,
            "visible": layer.visible,
            "opacity": layer.opacity,
            "offset": (layer.left, layer.top),
            "parallax": (1 - definition.parallax_factor_x, 1 - definition.parallax_factor_y),
            "scale": definition.scale,
        }
        if layer.kind == "Entities":
            objects = tuple(self._object(entity, layer, ids) for entity in layer.entity_instances)
            yield art.ObjectLayer(**look, objects=objects)
        if layer.kind == "IntGrid":
            values = room_values(layer, ldtk_level, self.size).astype(np.uint32)
            names = {
                own.value: own.identifier or str(own.value) for own in definition.int_grid_values
            }
            yield art.ValueLayer(name=layer.name, visible=layer.visible, cells=values, names=names)
        tiles = layer.auto_layer_tiles + layer.grid_tiles
        if tiles and (gids := self.tilesets.gids(layer.tileset_uid or 0)):
            side = self.project.tilesets[layer.tileset_uid or 0].tile_grid_size
            tiles = as_drawn(tiles, definition, side)
            cells = np.zeros((self.height, self.width), np.uint32)
            blank = art.TileLayer(**look, cells=cells, automatic=layer.kind != "Tiles")
            yield from split_layers(tiles, gids, side, blank, self.size, spare_ids)

    def _object(self, entity: EntityInstance, layer: LayerInstance, ids: dict[str, int]) -> Object:
        fields = self._properties(entity.field_instances, ids, layer.grid_size)
        referenced = entity.iid in self.project.referenced
        return Object(
            id=ids[entity.iid],
            kind=entity.name,
            x=entity.corner[0],
            y=entity.corner[1],
            width=entity.width,
            height=entity.height,
            gid=self.tilesets.gid_of_rect(entity.tile),
            properties=fields + art.plain_properties(iid=entity.iid if referenced else None),
        )

    def _backdrop(self, ids: Iterator[int]) -> Iterator[art.Layer]:
        """The background image, as an object, since only objects can be scaled."""
        if (backdrop := self.ldtk_level.backdrop) and (
            gid := self.tilesets.backdrop(self.ldtk_level)
        ):
            (x, y), (_, _, width, height) = backdrop.top_left_px, backdrop.crop_rect
            width, height = width * backdrop.scale[0], height * backdrop.scale[1]
            picture = Object(id=next(ids), x=x, y=y, width=width, height=height, gid=gid)
            yield art.ObjectLayer(name="Background image", objects=(picture,))

    def _properties(
        self, fields: list[FieldInstance], ids: dict[str, int], grid: int
    ) -> Properties:
        found = []
        for field in fields:
            values = [item for item in field.items if item is not None]
            items = [self._typed(field.item_type, item, ids, grid) for item in values]
            if isinstance(field.value, list):
                found.append(Property(field.name, "list", tuple(Property("", *i) for i in items)))
            elif items:
                found.append(Property(field.name, *items[0]))
        return tuple(found)

    def _typed(self, type: str, value: Any, ids: dict[str, int], grid: int) -> tuple[str, Any, str]:
        """A field's value as a property's type, value and custom type."""
        if type == "Point":
            return "point", ((value["cx"] + 0.5) * grid, (value["cy"] + 0.5) * grid), ""
        if type == "EntityRef":
            iid = value["entityIid"]
            return ("object", ids[iid], "") if iid in ids else ("string", iid, art.FAR_REFERENCE)
        if type == "FilePath":
            return "file", str(self.project.file(value)), ""
        if type == "Tile":
            tileset = self.project.tilesets.get(value["tilesetUid"])
            box = {side: value[side] for side in "xywh"}
            name = tileset.identifier if tileset else None
            return "class", art.plain_properties(tileset=name, **box), ""
        value = float(value) if type == "Float" else value
        return _PLAIN_TYPES.get(type, "string"), value, type.partition(".")[2]
