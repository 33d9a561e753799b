"""New entities from a project's definitions, as the editor would put them down."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import msgspec
from msgspec import structs

from latchwork.art.drawing import ObjectField
from latchwork.art.object_models import FieldValues
from latchwork.formats.ldtk.schema import EntityInstance, FieldInstance, Json, LdtkLevel, TileRect

_TYPES = {"Int": "int", "Bool": "bool", "EntityRef": "object", "String": "string"}
_UNSET = {"Int": 0, "Float": 0.0, "Bool": False, "Color": "#000000", "String": ""}
"""What a field that cannot be null has, if its definition gives no default."""


class EntityDefinitions:
    def __init__(self, defs: Json, ldtk_levels: Sequence[LdtkLevel]) -> None:
        self._ldtk_levels = ldtk_levels
        self._layers = {own["uid"]: own for own in defs["layers"] if own["type"] == "Entities"}
        self._enums = {
            own["identifier"]: {value["id"]: value.get("tileRect") for value in own["values"]}
            for own in defs["enums"] + defs["externalEnums"]
        }
        self._entities = {own["identifier"]: own for own in defs["entities"]}

    @cached_property
    def layers(self) -> dict[str, int]:
        """For each entity, the uid of the layer that it is drawn on, or of the first that may."""
        found = {
            name: layer["uid"]
            for layer in reversed(self._layers.values())
            for name, own in self._entities.items()
            if _allows(layer, own["tags"])
        }
        for ldtk_level in reversed(self._ldtk_levels):
            for layer in ldtk_level.layers:
                found |= {own.name: layer.layer_def_uid for own in layer.entity_instances}
        return {name: found[name] for name in self._entities if found.get(name) in self._layers}

    @cached_property
    def classes(self) -> dict[str, list[ObjectField]]:
        return {name: list(self._fields(self._entities[name])) for name in self.layers}

    def uid(self, name: str) -> int:
        return int(self._entities[name]["uid"])

    def entity(self, name: str, values: FieldValues) -> EntityInstance:
        """It is snapped to the first cell of its layer, by its pivot."""
        own, grid = self._entities[name], self._layers[self.layers[name]]["gridSize"]
        fields = [self._field(each, values) for each in own["fieldDefs"]]
        pairs = zip(fields, own["fieldDefs"], strict=True)
        shown = (field.tile for field, each in pairs if each["editorDisplayMode"] == "EntityTile")
        return EntityInstance(
            name=name,
            def_uid=own["uid"],
            px=(round(own["pivotX"] * grid), round(own["pivotY"] * grid)),
            width=own["width"],
            height=own["height"],
            pivot=(own["pivotX"], own["pivotY"]),
            field_instances=fields,
            tags=own["tags"],
            tile=next(filter(None, shown), _rect(own["tileRect"])),
            colour=own["color"],
        )

    def tiles(self) -> Iterator[TileRect]:
        """All that a new entity may show."""
        rects = [own["tileRect"] for own in self._entities.values()]
        rects += (rect for values in self._enums.values() for rect in values.values())
        return filter(None, map(_rect, rects))

    def _fields(self, entity: Json) -> Iterator[ObjectField]:
        for own in entity["fieldDefs"]:
            if (enum := self._enum(own)) is not None:
                yield ObjectField(own["identifier"], "string", tuple(enum))
            elif type := _TYPES.get(_item_type(own)):
                yield ObjectField(own["identifier"], type)

    def _enum(self, field: Json) -> dict[str, Json | None] | None:
        return self._enums.get(_item_type(field).partition("Enum.")[2])

    def _field(self, own: Json, values: FieldValues) -> FieldInstance:
        """The editor keeps no value for a field that has its default."""
        type, name = _item_type(own), own["identifier"]
        default, kept = self._default(own), list[Json | None]()
        items = [default] * (own.get("arrayMinLength") or 0 if own["isArray"] else 1)
        if (value := values.get(name, "")) != "":
            wrapper = f"V_{type}" if type in ("Int", "Bool") else "V_String"
            items, kept = [value], [{"id": wrapper, "params": [value]}]
        elif name in values and type == "Bool" and default:
            items, kept = [False], [{"id": "V_Bool", "params": [False]}]
        tile = _rect((self._enum(own) or {}).get(items[0])) if items and self._enum(own) else None
        held = items if own["isArray"] else items[0]
        return FieldInstance(name, own["__type"], held, own["uid"], kept, tile)

    def _default(self, own: Json) -> Any:
        type = _item_type(own).replace("Multilines", "String")
        if not (override := own.get("defaultOverride")):
            is_null = own["canBeNull"] and type not in ("Bool", "Color")
            return None if is_null else _UNSET.get(type)
        value = override["params"][0]
        if type == "Color":
            return f"#{value:06X}"
        if type == "Tile":
            box = dict(zip("xywh", map(int, value.split(",")), strict=True))
            return {"tilesetUid": own["tilesetUid"], **box}
        return None if type in ("Point", "EntityRef") else value


def referring(entity: EntityInstance, name: str | None, iids: Sequence[str]) -> EntityInstance:
    """The entity with a field that refers to others. One that is no array holds the first."""

    def linked(field: FieldInstance) -> FieldInstance:
        targets = [{"entityIid": iid} for iid in iids]
        return field.holding(targets, "{0[entityIid]}".format)

    fields = [
        linked(own) if iids and (own.name, own.item_type) == (name, "EntityRef") else own
        for own in entity.field_instances
    ]
    return structs.replace(entity, field_instances=fields)


def _allows(layer: Json, tags: list[str]) -> bool:
    required, excluded = ({*layer.get(key, ())} for key in ("requiredTags", "excludedTags"))
    return excluded.isdisjoint(tags) and (not required or not required.isdisjoint(tags))


def _item_type(field: Json) -> str:
    return str(field["__type"]).removeprefix("Array<").removesuffix(">")


def _rect(rect: Json | None) -> TileRect | None:
    return msgspec.convert(rect, TileRect) if rect else None
