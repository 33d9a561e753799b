"""The files of level editors, as a recipe meets them. Each reader is imported when it is used."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from pkgutil import resolve_name

import msgspec

from latchwork.art.drawing import Drawing
from latchwork.art.references import LevelArt, WangArt, linked_path
from latchwork.errors import BadInput, Fault
from latchwork.formats.files import read_text
from latchwork.formats.tiled import MAX_MAP_BYTES
from latchwork.kit import Source
from latchwork.recipe import Recipe
from latchwork.recipe.origin import Included
from latchwork.recipe.stage import Stage
from latchwork.tables import Table

_TILED = "tiled.reading:read_tiled"
_READERS = {".tmx": _TILED, ".tmj": _TILED, ".json": _TILED, ".ldtk": "ldtk:read_ldtk"}
ENDINGS = tuple(_READERS)
_OUR_PROPERTIES = (
    {"generator", "seed", "layout", "movement"},
    {"id", "template", "role", "depth", "mirror", "turn"},
)
"""Those of a Tiled map, and those of an LDtk level."""


def read_drawings(path: Path) -> list[Drawing]:
    """A Tiled map, or each level of an LDtk project."""
    reader = _READERS.get(path.suffix.lower(), _TILED)
    found: Drawing | list[Drawing] = resolve_name(f"{__package__}.{reader}")(path)
    return found if isinstance(found, list) else [found]


def included(path: Path) -> Included:
    drawings = tuple(read_drawings(path))
    rooms: Table = {drawing.name: {} for drawing in drawings}
    sources = dict.fromkeys(rooms, Source(str(path), has_art=True))
    return Included(str(path), rooms, sources=sources, drawings=drawings)


def is_output(part: Included) -> bool:
    """Whether a file is a level that we wrote, by the properties that only those have."""
    for drawing in part.drawings:
        about = {each.name.removeprefix("latchwork_") for each in drawing.properties}
        if any(about >= ours for ours in _OUR_PROPERTIES):
            return True
    return False


def art_files(
    includes: Mapping[str, list[Included]], tables: Iterable[object], folder: Path
) -> Iterator[Path]:
    """The files behind a recipe's drawn rooms, and behind the `[art]` of any of its `tables`."""
    for parts in includes.values():
        yield from (path for part in parts for each in part.drawings for path in each.sources)
    for table in tables:
        match table:
            case {"art": {"tileset": str(tileset)}}:
                from latchwork.formats.artwork import source_files

                yield from source_files(LevelArt(text=WangArt(str(linked_path(folder, tileset)))))


def check_art(recipe: Recipe) -> None:
    """Find the faults of `[art]` when the recipe is loaded, and not when a level is saved."""
    for stage in recipe.stages:
        if stage.art and stage.art.text:
            from latchwork.formats.artwork import wang_brush

            try:
                brush = wang_brush(stage.art.text, stage.kit.legend.terrain)
            except BadInput as error:
                raise error.in_file(recipe.origin.file) from None
            size = brush.tileset.tile_width, brush.tileset.tile_height
            parts = (part for parts in recipe.origin.includes.values() for part in parts)
            for room in (drawing for part in parts for drawing in part.drawings):
                if room.name in stage.art.rooms and size != (room.tile_width, room.tile_height):
                    message = f"its tiles differ in size from those of the room {room.name!r}"
                    raise BadInput(Fault(message, file=recipe.origin.file, key="art.tileset"))


def refuse_idle_keys(recipe: Recipe) -> None:
    """Stages share their keys, so one is refused only if no stage has a use for it."""
    marking = [stage for stage in recipe.stages if stage.settings.mapping.gaps]
    painted = [stage for stage in recipe.stages if stage.settings.art]
    if marking and all(stage.settings.arena for stage in marking):
        message = "an arena's blocks have no outline, and so no gaps"
        raise BadInput(Fault(message, file=recipe.origin.file, key="mapping.gaps"))
    if painted and not any(map(_has_text_tiles, painted)):
        message = "it paints text rooms, and all of these rooms have their own art"
        raise BadInput(Fault(message, file=recipe.origin.file, key="art"))


def _has_text_tiles(stage: Stage) -> bool:
    """The wall around an arena is painted as text rooms are."""
    drawn = stage.art.rooms if stage.art else {}
    return bool(stage.settings.arena or stage.settings.room.keys() - drawn.keys())


def is_editor_file(path: Path) -> bool:
    """Whether Tiled or LDtk made a file. JSON is Tiled's if it has a map's keys."""
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in ENDINGS
    try:
        keys = msgspec.json.decode(read_text(path, MAX_MAP_BYTES), type=dict[str, msgspec.Raw])
    except (BadInput, msgspec.MsgspecError, RecursionError):
        return False
    return {"layers", "tilewidth"} <= keys.keys()
