"""The editors' files that a recipe includes. Each reader is imported when it is used."""

from pathlib import Path
from pkgutil import resolve_name

import msgspec
from msgspec.structs import replace

from latchwork.art.drawing import Drawing
from latchwork.errors import BadInput
from latchwork.formats.files import read_text
from latchwork.formats.tiled import MAX_MAP_BYTES
from latchwork.recipe.origin import Included
from latchwork.tables import Table

_TILED = "tiled.reading:read_tiled"
_READERS = {
    ".tmx": _TILED,
    ".tmj": _TILED,
    ".json": _TILED,
    ".ldtk": "ldtk:read_ldtk",
    ".tscn": "godot.reading:read_scene",
}
ENDINGS = tuple(_READERS)
_OUR_PROPERTIES = (
    {"generator", "seed", "layout", "movement"},
    {"id", "template", "role", "depth", "mirror", "turn"},
    {"seed", "layout", "has", "consumable", "switches"},
)
"""Those of a Tiled map, of an LDtk level and of a Godot scene."""


def read_drawings(path: Path) -> list[Drawing]:
    """A Tiled map, a Godot scene, or each level of an LDtk project."""
    reader = _READERS.get(path.suffix.lower(), _TILED)
    found: Drawing | list[Drawing] = resolve_name(f"{__package__}.{reader}")(path)
    return found if isinstance(found, list) else [_without_common_offset(found)]


def _without_common_offset(drawing: Drawing) -> Drawing:
    """An offset that all layers have only moves the whole room, unless it lies within a tile."""
    offsets = {layer.total_offset for layer in drawing.layers}
    x, y = offsets.pop() if len(offsets) == 1 else (0, 0)
    if abs(x) <= drawing.tile_width / 2 and abs(y) <= drawing.tile_height / 2:
        return drawing
    layers = (replace(own, offset=(own.offset[0] - x, own.offset[1] - y)) for own in drawing.layers)
    return replace(drawing, layers=tuple(layers))


def included(path: Path) -> Included:
    drawings = tuple(read_drawings(path))
    rooms: Table = {drawing.name: {} for drawing in drawings}
    return Included(str(path), rooms, drawings=drawings)


def is_output(part: Included) -> bool:
    """Whether a file is a level that we wrote, by the properties that only those have."""
    for drawing in part.drawings:
        about = {each.name.removeprefix("latchwork_") for each in drawing.properties}
        if any(about >= ours for ours in _OUR_PROPERTIES):
            return True
    return False


def is_editor_file(path: Path) -> bool:
    """Whether Tiled, LDtk or Godot made a file. JSON is Tiled's if it has a map's keys."""
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in ENDINGS
    try:
        keys = msgspec.json.decode(read_text(path, MAX_MAP_BYTES), type=dict[str, msgspec.Raw])
    except (BadInput, msgspec.MsgspecError, RecursionError):
        return False
    return {"layers", "tilewidth"} <= keys.keys()
