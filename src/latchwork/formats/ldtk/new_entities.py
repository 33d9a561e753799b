"""New entities from a project's definitions, as the editor would put them down."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from msgspec import structs

from latchwork.art.object_models import FieldValues
from latchwork.art.origins import ObjectField
from latchwork.formats.ldtk.schema import (
    Definitions,
    EntityInstance,
    FieldDef,
    FieldInstance,
    Json,
    LayerDef,
    LdtkLevel,
    TileRect,
)

_TYPES = {"Int": "int", "Bool": "bool", "EntityRef": "object", "String": "string"}
_UNSET = {"Int": 0, "Float": 0.0, "String": "", "Multilines": ""}
"""What a field that cannot be null has, if its definition gives no default."""
_NOT_TEXT = ("Int", "Float", "Bool", "Color", "Tile", "Point", "EntityRef")
_NEVER_NULL = {"Bool": False, "Color": "#000000"}


class EntityDefinitions:
    def __init__(self, defs: Definitions, ldtk_levels: Sequence[LdtkLevel]) -> None:
        self._ldtk_levels = ldtk_levels
        self._layers = {own.uid: own for own in defs.layers if own.type == "Entities"}
        self._enums = {
            own.identifier: {value.id: value.tile_rect for value in own.values}
            for own in defs.enums + defs.external_enums
        }
        self.by_name = {own.identifier: own for own in defs.entities}

    @cached_property
    def layers(self) -> dict[str, int]:
        """For each entity, the uid of the layer that it is drawn on, or of the first that may."""
        found = {
            name: layer.uid
            for layer in reversed(self._layers.values())
            for name, own in self.by_name.items()
            if _allows(layer, own.tags)
        }
        for ldtk_level in reversed(self._ldtk_levels):
            for layer in ldtk_level.layers:
                found |= {own.name: layer.layer_def_uid for own in layer.entity_instances}
        return {name: found[name] for name in self.by_name if found.get(name) in self._layers}

    @cached_property
    def classes(self) -> dict[str, list[ObjectField]]:
        return {name: list(self._fields(self.by_name[name].field_defs)) for name in self.layers}

    def entity(self, name: str, values: FieldValues) -> EntityInstance:
        """It is snapped to the first cell of its layer, by its pivot."""
        own, grid = self.by_name[name], self._layers[self.layers[name]].grid_size
        fields = [self._field(each, values) for each in own.field_defs]
        pairs = zip(fields, own.field_defs, strict=True)
        shown = (field.tile for field, each in pairs if each.editor_display_mode == "EntityTile")
        return EntityInstance(
            name=name,
            def_uid=own.uid,
            px=(round(own.pivot_x * grid), round(own.pivot_y * grid)),
            width=own.width,
            height=own.height,
            pivot=(own.pivot_x, own.pivot_y),
            field_instances=fields,
            tags=own.tags,
            tile=next(filter(None, shown), own.tile_rect),
            colour=own.color,
        )

    def tiles(self) -> Iterator[TileRect]:
        """All that a new entity may show."""
        rects = [own.tile_rect for own in self.by_name.values()]
        rects += (rect for values in self._enums.values() for rect in values.values())
        return filter(None, rects)

    def _fields(self, fields: list[FieldDef]) -> Iterator[ObjectField]:
        for own in fields:
            if enum := self._enum(own):
                yield ObjectField(own.identifier, "string", tuple(enum))
            elif type := _TYPES.get(own.item_type):
                yield ObjectField(own.identifier, type)

    def _enum(self, field: FieldDef) -> dict[str, TileRect | None]:
        return self._enums.get(field.item_type.partition("Enum.")[2], {})

    def _field(self, own: FieldDef, values: FieldValues) -> FieldInstance:
        """The editor keeps no value for a field that has its default."""
        type, default, kept = own.item_type, _default(own), list[Json | None]()
        items = [default] * ((own.array_min_length or 0) if own.is_array else 1)
        value = values.get(own.identifier, "")
        if own.identifier in values and value == "" and type in ("Bool", "Int"):
            value = False if type == "Bool" else 0
        if value != "":
            wrapper = f"V_{type}" if type in ("Int", "Bool") else "V_String"
            items, kept = [value], [{"id": wrapper, "params": [value]}]
        tile = next(filter(None, (self._enum(own).get(str(item)) for item in items)), None)
        held = items if own.is_array else items[0]
        return FieldInstance(own.identifier, own.type, held, own.uid, kept, tile)


def _default(field: FieldDef) -> Any:
    match field.item_type, field.default_override and field.default_override.params:
        case "Color", [int() as colour]:
            return f"#{colour & 0xFFFFFF:06X}"
        case "Tile", [str() as text] if re.fullmatch(r"([0-9]{1,9},){3}[0-9]{1,9}", text):
            box = zip("xywh", map(int, text.split(",")), strict=True)
            return {"tilesetUid": field.tileset_uid, **dict(box)}
        case "Int" | "Float" | "Bool", [int() | float() as number]:
            return number
        case type, [str() as text] if type not in _NOT_TEXT:
            return text
    unset = _NEVER_NULL if field.can_be_null else _NEVER_NULL | _UNSET
    return unset.get(field.item_type)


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


def _allows(layer: LayerDef, tags: list[str]) -> bool:
    is_required = not layer.required_tags or not set(tags).isdisjoint(layer.required_tags)
    return is_required and set(tags).isdisjoint(layer.excluded_tags)
