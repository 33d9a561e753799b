"""What Latchwork knows of a level, as LDtk entities and fields: rooms, doors, keys and mobs."""

from collections import defaultdict
from functools import lru_cache
from typing import Any

import msgspec

from latchwork.formats.ldtk.definitions import MergedDefinitions
from latchwork.formats.ldtk.schema import EntityInstance, FieldInstance, Json
from latchwork.geometry import Box, box_around
from latchwork.level.model import Level
from latchwork.level.parts import Door, PlacedRoom, Portal
from latchwork.tables.user_data import data_text

_THING = {"name": "String", "facing": "String", "data": "String"}
_LIST = "Array<String>"
_KINDS = {
    "door": (
        "#B9733A",
        {"id": "Int", "facing": "String", "forward": "String", "back": "String"}
        | {"spends": "String", "kind": "String", "other": "EntityRef", "data": "String"},
    ),
    "portal": (
        "#8A62D0",
        {"id": "Int", "kind": "String", "forward": "String", "back": "String"}
        | {"spends": "String", "forced": "Bool", "other": "EntityRef", "data": "String"},
    ),
    "start": (
        "#12B886",
        _THING
        | {"seed": "String", "has": _LIST, "consumable": _LIST}
        | {"once": _LIST, "plan": "String", "terrain": "String", "movement": "String"},
    ),
    "goal": ("#FFC933", _THING),
    "item": ("#56B4E9", _THING),
    "switch": ("#E58BBD", _THING),
    "mob": ("#EE5A24", _THING),
    "marker": ("#8F96AD", _THING),
}
_ROOM = {"id": "Int", "template": "String", "role": "String", "depth": "Int", "tags": _LIST} | {
    "mirror": "Bool",
    "turn": "Int",
    "path": "String",
    "node": "String",
    "area": "String",
    "outline": "String",
    "data": "String",
}
_FLOOR = {"floor": "Int", "floor_box": "String"}
_CELLS = {"cells": "String", "sealed": "Bool"}


class Gameplay:
    """Adds its own definitions. Beside a designer's own, their names get a prefix."""

    def __init__(
        self, level: Level, definitions: MergedDefinitions, size: int, prefixed: bool
    ) -> None:
        self.level, self.definitions, self.size = level, definitions, size
        prefix = "Latchwork_" if prefixed else ""
        self.layer = definitions.add_layer(f"{prefix}Entities", "Entities", size)
        definitions.defs["layers"].insert(0, definitions.defs["layers"].pop())
        self.kinds = {
            kind: self._kind(prefix, kind) for kind in _KINDS if level.portals or kind != "portal"
        }
        fields = _ROOM | (_FLOOR if level.floors else {})
        fields |= _CELLS if any(room.cells for room in level.rooms) else {}
        fields |= {"carved": "Bool"} if any(room.carved for room in level.rooms) else {}
        self.room_fields = {
            name: definitions.add("levelFields", prefix.lower() + name, **_field_settings(type))
            for name, type in fields.items()
        }
        self.doors: dict[int, list[Door]] = defaultdict(list)
        for door in level.doors:
            for room in door.rooms:
                self.doors[room].append(door)
        self.portals = defaultdict(list)
        for portal in level.portals:
            for side, number in enumerate(portal.rooms):
                self.portals[number].append((portal, side))
        self.things = defaultdict(list)
        for number, thing in enumerate(level.entities):
            self.things[thing.room].append((number, thing))

        has_data = any(kind.data or kind.spends for kind in level.terrain)
        self._about = {
            "seed": str(level.seed),
            "has": level.has,
            "consumable": level.consumable,
            "once": level.once,
            "movement": msgspec.json.encode(level.movement).decode(),
            "plan": level.generator.plan,
            "terrain": msgspec.json.encode(level.terrain).decode() if has_data else None,
        }

    def fields(self, room: PlacedRoom | None, box: Box) -> list[FieldInstance]:
        """An LDtk level is a rectangle and its points are cells, so corners are given as JSON."""
        values = {name: getattr(room, name, None) for name in self.room_fields}
        values["data"] = data_text(values["data"])
        if room and room.outline:
            corners = [(x - box[0], y - box[1]) for x, y in room.outline]
            values["outline"] = msgspec.json.encode(corners).decode()
        if room and room.cells:
            values["cells"] = msgspec.json.encode(room.cells).decode()
        if room and self.level.floors:
            values["floor_box"] = msgspec.json.encode(self.level.floors[room.floor]).decode()
        return [_held(own, values[name]) for name, own in self.room_fields.items()]

    def entities(self, room: PlacedRoom, box: Box) -> list[EntityInstance]:
        """A room's entities. Their iids are only names, which the writer replaces."""
        found = [self._door(door, room, box) for door in self.doors[room.id]]
        found += (self._portal_end(*each, box) for each in self.portals[room.id])
        for number, thing in self.things[room.id]:
            place = thing.x - box[0], thing.y - box[1], 1, 1
            values = self._about | {"name": thing.name, "data": data_text(thing.data)}
            values["facing"] = thing.facing and thing.facing.value
            found.append(self._entity(thing.kind, f"entity {number}", place, values))
        return found

    def _door(self, door: Door, room: PlacedRoom, box: Box) -> EntityInstance:
        """A door lies in both its rooms, and in each it faces outwards."""
        own = [(x, y) for x, y in door.tiles if room.box_holds(x, y)]
        tiles = [(x - box[0], y - box[1]) for x, y in own or door.tiles]
        first = door.rooms[0] == room.id
        values = {
            "id": door.id,
            "facing": (door.facing if first else door.facing.opposite).value,
            "forward": door.forward if first else door.back,
            "back": door.back if first else door.forward,
            "spends": door.spends,
            "kind": door.kind,
            "data": data_text(door.data),
            "other": f"door {door.id} {not first}",
        }
        return self._entity("door", f"door {door.id} {first}", box_around(tiles), values)

    def _portal_end(self, portal: Portal, side: int, box: Box) -> EntityInstance:
        end = portal.ends[side]
        values = end._asdict() | {"id": portal.id, "kind": portal.kind, "spends": portal.spends}
        values |= {"data": data_text(portal.data), "other": f"portal {portal.id} {1 - side}"}
        place = end.tile[0] - box[0], end.tile[1] - box[1], 1, 1
        return self._entity("portal", f"portal {portal.id} {side}", place, values)

    def _entity(self, kind: str, iid: str, box: Box, values: dict[str, Any]) -> EntityInstance:
        own, size = self.kinds[kind], self.size
        return EntityInstance(
            name=own["identifier"],
            def_uid=own["uid"],
            px=(box[0] * size, box[1] * size),
            width=box[2] * size,
            height=box[3] * size,
            iid=iid,
            colour=own["color"],
            field_instances=[
                _held(field, values[field["identifier"]]) for field in own["fieldDefs"]
            ],
        )

    def _kind(self, prefix: str, kind: str) -> Json:
        colour, types = _KINDS[kind]
        fields = [
            {"identifier": name, "uid": self.definitions.uid()} | _field_settings(type)
            for name, type in types.items()
        ]
        for field in fields:
            if field["identifier"] in ("name", "forward", "spends"):
                field["editorDisplayMode"] = "ValueOnly"
        shape = {"width": self.size, "height": self.size, "color": colour, "showName": False}
        resizable = dict.fromkeys(("resizableX", "resizableY"), kind == "door")
        name = prefix + kind.capitalize()
        return self.definitions.add("entities", name, fieldDefs=fields, **shape, **resizable)


def _field_settings(type: str) -> Json:
    item = "String" if type == _LIST else type
    return {
        "__type": type,
        "type": f"F_{item}",
        "isArray": type == _LIST,
        "canBeNull": item != "Bool",
    }


def _held(definition: Json, value: Any) -> FieldInstance:
    return _field(definition["identifier"], definition["__type"], definition["uid"], value)


@lru_cache(maxsize=256, typed=True)
def _field(name: str, type: str, uid: int, value: Any) -> FieldInstance:
    if type == "EntityRef":
        return FieldInstance(name, type, {"entityIid": value}, uid)
    items = list(value or ()) if type == _LIST else [] if value is None else [value]
    wrapper = "V_String" if type == _LIST else f"V_{type}"
    kept: list[Json | None] = [{"id": wrapper, "params": [item]} for item in items]
    return FieldInstance(name, type, items if type == _LIST else value, uid, kept)
