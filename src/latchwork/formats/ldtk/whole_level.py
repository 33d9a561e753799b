"""A level that was saved as LDtk, as the one map that a game makes of its rooms."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from latchwork.art.drawing import (
    FAR_REFERENCE,
    Drawing,
    Object,
    ObjectLayer,
    Property,
    TileLayer,
    ValueLayer,
    plain_properties,
)
from latchwork.art.merging import MergedDrawing
from latchwork.art.object_models import ObjectModel, model_for
from latchwork.art.references import ENDS
from latchwork.editor_import.backward_mapping import object_models
from latchwork.editor_import.lock_objects import objects_of
from latchwork.editor_import.vocabulary import Vocabulary
from latchwork.formats.files import refusal
from latchwork.formats.ldtk.project import MAX_LAYER_CELLS, reading
from latchwork.formats.ldtk.reader import LdtkOrigin
from latchwork.movement.terrain import Movement

_PREFIX = "Latchwork_"
_BEYOND = "outside"


class WholeLevel(NamedTuple):
    """`drawing` has the designer's layers, and `ours` are the entities that we added."""

    drawing: Drawing
    ours: list[Object]
    movement: Movement
    has: tuple[str, ...]

    def completed(self, vocabulary: Vocabulary) -> Drawing:
        """The drawing with those of our things for which the designer has no entity."""
        drawing = self.drawing
        models = object_models({drawing.name: drawing}, vocabulary)
        lacking = (_stand_in(thing, models) for thing in self.ours)
        added = ObjectLayer(name=_PREFIX, objects=tuple(filter(None, lacking)))
        return replace(drawing, layers=(*drawing.layers, added))


def _stand_in(thing: Object, models: Sequence[ObjectModel]) -> Object | None:
    """One of our entities as an object that any mapping reads, unless it has a model."""
    kind, said = thing.kind.removeprefix(_PREFIX).lower(), {p.name: p for p in thing.properties}
    texts = {name: str(own.value) for name, own in said.items()}
    name = texts.get("name") or texts.get("kind", "")
    if kind not in (*ENDS, "item", "switch", "portal") or model_for(models, kind, name):
        return None
    if kind in ENDS:
        return replace(thing, kind=kind, properties=())
    properties = plain_properties(**{kind: name})
    if kind == "portal" and texts.get("forward") != "never" and "other" in said:
        needs = None if texts.get("forward") == "always" else texts.get("forward")
        properties += plain_properties(needs=needs, spends=texts.get("spends"))
        properties += (replace(said["other"], name="to"), *filter(None, [said.get("forced")]))
    return replace(thing, kind="", properties=properties)


def whole_level(rooms: Sequence[Drawing]) -> WholeLevel | None:
    """`None` unless they are rooms from LDtk, in a level that says how its player moves."""
    starts = (o for room in rooms for o, _ in objects_of(room) if o.kind == f"{_PREFIX}Start")
    about = {own.name: own.value for start in starts for own in start.properties}
    if "movement" not in about or not rooms[0].file:
        return None
    with reading(rooms[0].file):
        movement = msgspec.json.decode(str(about["movement"]), type=Movement)
    whole = _with_references(_merged(rooms))
    ours = [thing for thing, layer in objects_of(whole) if layer.name.startswith(_PREFIX)]
    layers = tuple(own for own in whole.layers if not own.name.startswith(_PREFIX))
    has = tuple(str(own.value) for own in about.get("has", ()))
    return WholeLevel(replace(whole, layers=layers), ours, movement, has)


def _merged(rooms: Sequence[Drawing]) -> Drawing:
    first, corners = rooms[0], []
    for room in rooms:
        assert isinstance(room.origin, LdtkOrigin)
        own = room.origin.ldtk_level
        corners.append((own.world_x // first.tile_width, own.world_y // first.tile_height))
    places = np.subtract(corners, np.min(corners, axis=0).clip(max=0))
    width, height = np.max(places + [(room.width, room.height) for room in rooms], axis=0).tolist()
    if width * height > 4 * MAX_LAYER_CELLS:
        raise refusal(str(first.file), f"its levels spread past {4 * MAX_LAYER_CELLS:,} cells")
    merged = MergedDrawing(np.zeros((height, width), np.bool_))
    beyond = np.ones((height, width), np.uint32)
    for room, (x, y) in zip(rooms, places.tolist(), strict=True):
        layers = (own for own in room.layers if not (isinstance(own, TileLayer) and own.automatic))
        inside = np.ones((room.height, room.width), np.bool_)
        merged.lay(merged.prepare(replace(room, layers=tuple(layers)), inside), x, y)
        beyond[y : y + room.height, x : x + room.width] = 0
    whole = merged.drawing(like=first)
    outside = ValueLayer(name=_BEYOND, cells=beyond, names={1: _BEYOND})
    kept = {"file": first.file, "classes": first.classes, "origin": first.origin}
    return replace(whole, layers=(*whole.layers, outside), **kept)


def _with_references(whole: Drawing) -> Drawing:
    """Those that led to another room now lead to an object of the same drawing."""
    things = (thing for thing, _ in objects_of(whole))
    ids = {own.value: thing.id for thing in things for own in thing.properties if own.name == "iid"}

    def linked(own: Property) -> Property:
        if own.type == "list":
            return replace(own, value=tuple(map(linked, own.value)))
        is_far = own.custom_type == FAR_REFERENCE
        return Property(own.name, "object", ids.get(own.value, 0)) if is_far else own

    def layer_of(layer: ObjectLayer) -> ObjectLayer:
        objects = (replace(o, properties=tuple(map(linked, o.properties))) for o in layer.objects)
        return replace(layer, objects=tuple(objects))

    layers = (layer_of(own) if isinstance(own, ObjectLayer) else own for own in whole.layers)
    return replace(whole, layers=tuple(layers))
