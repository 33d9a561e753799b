"""The objects that a level may copy or make: those drawn, and those that are only defined."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from latchwork.art.doors import door_state
from latchwork.art.drawing import (
    Drawing,
    Object,
    ObjectLayer,
    Properties,
    Property,
    Tile,
    plain_properties,
)
from latchwork.art.names import normalised
from latchwork.art.object_models import FieldValues, ObjectModel
from latchwork.art.origins import ObjectField, ObjectMaker
from latchwork.art.turning import tile_as_object
from latchwork.editor_import.lock_objects import objects_of
from latchwork.editor_import.object_fields import FIELD_KEYS, items_of
from latchwork.editor_import.thing_names import object_names
from latchwork.editor_import.vocabulary import Vocabulary
from latchwork.phrases import suggestion

_BLANK = {"bool": False, "int": 0, "object": 0, "list": ()}


def examples(drawings: Mapping[str, Drawing], vocabulary: Vocabulary) -> Iterator[ObjectModel]:
    """Each different object once, with no meaning yet. Those that are drawn come first."""
    found: dict[object, ObjectModel] = {}
    rooms = sorted(drawings.items())
    for room, drawing in rooms:
        if isinstance(drawing.origin, ObjectMaker):
            for name in drawing.origin.object_classes():
                found.setdefault((drawing.file, name), _example(room, class_name=name))
            continue
        for thing, layer in objects_of(drawing):
            if not (door_state(layer) or thing.text or _is_part_of_scene(drawing, thing)):
                look = layer.name, thing.kind, thing.name, thing.gid, thing.properties
                found.setdefault(look, _example(room, layer=layer.name, object_id=thing.id))
    plain = [
        (room, own)
        for room, own in rooms
        if not (isinstance(own.origin, ObjectMaker) or _is_scene(own))
    ]
    for room, drawing in plain:
        layers = (own for own in drawing.layers if isinstance(own, ObjectLayer))
        free = (
            own for own in layers if not (door_state(own) or vocabulary.of_layer(drawing, own)[0])
        )
        example = _example(room, layer=next((own.name for own in free), "objects"))
        for first, tileset in zip(drawing.first_gids, drawing.tilesets, strict=True):
            for id, tile in tileset.tiles.items():
                if tile.kind or tile.properties:
                    found.setdefault((tileset.name, id), replace(example, gid=first + id))
        names = [name for use, name in drawing.classes if use == "object"]
        for name in [*names, *(_only_mapped(vocabulary) if room == plain[0][0] else ())]:
            found.setdefault(name, replace(example, class_name=name))
    return iter(found.values())


def made(drawing: Drawing, model: ObjectModel, values: FieldValues) -> tuple[Object, ObjectLayer]:
    """A model's object with these values, and its layer."""
    if isinstance(drawing.origin, ObjectMaker):
        return drawing.origin.made(model.class_name, values)
    layers = (own for own in drawing.layers if isinstance(own, ObjectLayer))
    layer = next((own for own in layers if own.name == model.layer), None)
    layer = layer or ObjectLayer(name=model.layer, objects=())
    size = {"width": drawing.tile_width, "height": drawing.tile_height}
    thing = Object(id=0, kind=model.class_name, **size)  # type: ignore[arg-type]
    if model.object_id:
        thing, layer = next(pair for pair in objects_of(drawing) if pair[0].id == model.object_id)
    elif model.gid:
        tileset, id = drawing.tile(model.gid)
        thing = replace(
            tile_as_object(drawing, model.gid, 0, 0), kind=tileset.tiles.get(id, Tile()).kind
        )
    # A game's loader does not read the project file, so the class's defaults are written out.
    known = object_names(drawing, thing).properties
    kept = thing.properties if model.object_id else known
    return replace(thing, properties=_with_values(kept, known, values)), layer


def fields_of(drawing: Drawing, model: ObjectModel) -> list[ObjectField]:
    if isinstance(drawing.origin, ObjectMaker):
        return drawing.origin.object_classes()[model.class_name]
    found = []
    for own in object_names(drawing, made(drawing, model, {})[0]).properties:
        item = next(iter(items_of(own)), Property("", "string", ""))
        choices = tuple(each.value for each in drawing.defaults("enum", item.custom_type))
        found.append(ObjectField(own.name, item.type, choices or None))
    return found


def _with_values(kept: Properties, known: Properties, values: FieldValues) -> Properties:
    by_name = {own.name: own for own in kept}
    types = {own.name: own for own in known}
    for name, value in values.items():
        [new] = plain_properties(**{name: value})
        own = types.get(name, new)
        if value == "":
            by_name[name] = replace(own, value=_BLANK.get(own.type, ""))
        else:
            by_name[name] = replace(
                own, value=(replace(new, name=""),) if own.type == "list" else value
            )
    return tuple(by_name.values())


def _is_scene(drawing: Drawing) -> bool:
    return bool(drawing.file and drawing.file.suffix.lower() == ".tscn")


def _is_part_of_scene(drawing: Drawing, thing: Object) -> bool:
    """In Godot only a node that is a scene of its own can be made again."""
    return _is_scene(drawing) and not any(own.name == "class" for own in thing.properties)


def _example(room: str, layer: str = "", object_id: int = 0, class_name: str = "") -> ObjectModel:
    return ObjectModel("item", None, room, layer, object_id, class_name)


def _only_mapped(vocabulary: Vocabulary) -> list[str]:
    """The classes that the mapping names and no room has, unless they look misspelt."""
    mapping, seen = vocabulary.mapping, vocabulary.rules["objects"].seen
    names = [name for name in mapping.objects if "=" not in name and ":" not in name]
    fields = (name for name, key in mapping.properties.items() if normalised(key) in FIELD_KEYS)
    names += (name.partition(".")[0] for name in fields if "." in name)
    drawn = set(map(normalised, seen))
    return [name for name in names if normalised(name) not in drawn and not suggestion(name, seen)]
