"""Custom properties, from and to Tiled's documents."""

from pathlib import Path
from typing import Any

import msgspec

from latchwork.art.drawing import Properties, Property, plain_properties
from latchwork.art.references import linked_path
from latchwork.formats.art_paths import relative_path
from latchwork.formats.tiled import MAX_DEPTH
from latchwork.formats.tiled.schema import Document, Owner, PropertyEntry, TiledColour, checked

_VALUE_TYPES: dict[str, type] = {"int": int, "object": int, "float": float, "bool": bool}
_JSON_TYPES = {bool: "bool", int: "int", float: "float", dict: "class", list: "list"}


def read_properties(owner: Owner, folder: Path) -> Properties:
    entries = owner.properties
    if isinstance(entries, dict):
        entries = _from_table(entries, owner.propertytypes)
    return tuple(_read(entry, folder) for entry in entries)


def _from_table(values: Document, types: dict[str, str]) -> list[PropertyEntry]:
    return [
        PropertyEntry(name, types.get(name) or _JSON_TYPES.get(type(value), "string"), value)
        for name, value in values.items()
    ]


def _read(entry: PropertyEntry, folder: Path, depth: int = 0) -> Property:
    if depth > MAX_DEPTH:
        raise ValueError(f"the property {entry.name!r} is nested past the limit of {MAX_DEPTH}")
    value = entry.value
    try:
        if entry.type in ("class", "list"):
            members = checked(value or [], list[PropertyEntry] | Document)  # type: ignore[arg-type]
            members = _from_table(members, {}) if isinstance(members, dict) else members
            value = tuple(_read(member, folder, depth + 1) for member in members)
        elif entry.type in _VALUE_TYPES:
            value = checked(value or 0, _VALUE_TYPES[entry.type])
        elif entry.type == "color" and value:
            value = checked(value, TiledColour)
        elif entry.type == "file" and value and "://" not in str(value):
            value = str(linked_path(folder, str(value)))
        else:
            value = str(value)
    except msgspec.ValidationError as error:
        raise ValueError(f"the property {entry.name!r}: {error}") from None
    return Property(entry.name, entry.type, value, entry.propertytype)


def written_properties(properties: Properties, folder: Path) -> list[Document]:
    """Properties as entries. A class's members are entries too, so that XML has their types.

    Lists and points are spread over several properties, as `path.0.x`, which any Tiled can read.
    """
    entries = []
    for each in properties:
        name, value = each.name, each.value
        if each.type in ("list", "point"):
            parts = value if each.type == "list" else plain_properties(x=value[0], y=value[1])
            spread = (
                msgspec.structs.replace(part, name=f"{name}.{part.name or index}")
                for index, part in enumerate(parts)
            )
            entries += written_properties(tuple(spread), folder)
        elif value is not None:
            entry = {"name": name, "type": each.type, "value": _written(each, folder)}
            entries.append(
                entry | {"propertytype": each.custom_type} if each.custom_type else entry
            )
    return entries


def _written(each: Property, folder: Path) -> Any:
    if each.type == "class":
        return Members(written_properties(each.value, folder))
    if each.type == "file" and Path(each.value).is_absolute():
        return relative_path(Path(each.value), folder)
    return each.value


class Members:
    """The value of a class property, which XML writes as entries and JSON as a table."""

    def __init__(self, entries: list[Document]) -> None:
        self.entries = entries

    def table(self) -> Document:
        return {entry["name"]: entry["value"] for entry in self.entries}
