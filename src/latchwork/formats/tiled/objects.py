"""Objects, from and to Tiled's documents. A tile object's anchor depends on its tileset."""

from pathlib import Path
from typing import Any

from latchwork.art.drawing import Object
from latchwork.formats.tiled.properties import read_properties, written_properties
from latchwork.formats.tiled.schema import Document, ObjectEntry, TiledColour, checked
from latchwork.geometry import Spot

SHAPES = ("ellipse", "capsule", "point", "polygon", "polyline")
_TEXT_TYPES: dict[str, Any] = {"pixelsize": int, "color": TiledColour} | dict.fromkeys(
    ("wrap", "bold", "italic", "underline", "strikeout", "kerning"), bool
)
_TEXT_WORDS = ("text", "fontfamily", "halign", "valign")


def read_object(document: Document, folder: Path) -> Object:
    """An object with Tiled's own `gid`, `x` and `y`."""
    entry = checked(document, ObjectEntry)
    shape: Any = next((shape for shape in SHAPES if getattr(entry, shape)), "rectangle")
    text = entry.text and {
        key: checked(value, _TEXT_TYPES.get(key, str))
        for key, value in entry.text.items()
        if key in _TEXT_TYPES or key in _TEXT_WORDS
    }
    return Object(
        id=entry.id,
        name=entry.name,
        kind=entry.type or entry.kind,
        shape=shape,
        x=entry.x,
        y=entry.y,
        width=entry.width,
        height=entry.height,
        rotation=entry.rotation,
        points=tuple((corner.x, corner.y) for corner in entry.polygon or entry.polyline),
        gid=entry.gid,
        text=text,
        visible=entry.visible,
        opacity=entry.opacity,
        properties=read_properties(entry, folder),
    )


def written_object(thing: Object, position: Spot, folder: Path) -> Document:
    document: Document = {
        "id": thing.id,
        "name": thing.name,
        "type": thing.kind,
        "x": number(position[0]),
        "y": number(position[1]),
        "width": number(thing.width),
        "height": number(thing.height),
        "rotation": number(thing.rotation),
        "visible": thing.visible,
    }
    if thing.gid:
        document["gid"] = thing.gid
    if thing.opacity != 1:
        document["opacity"] = thing.opacity
    if thing.properties:
        document["properties"] = written_properties(thing.properties, folder)
    if thing.text:
        document["text"] = thing.text
    elif thing.points:
        document[thing.shape] = [{"x": number(x), "y": number(y)} for x, y in thing.points]
    elif thing.shape != "rectangle":
        document[thing.shape] = True
    return document


def number(value: float) -> float:
    """A length without rounding errors, and with no ".0" if it is whole."""
    whole = int(value)
    if whole == value:
        return whole
    rounded = round(value, 6)
    return int(rounded) if rounded.is_integer() else rounded
