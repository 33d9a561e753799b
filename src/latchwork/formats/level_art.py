"""A level's art: its references are followed to the designer's files, and the rooms composed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from latchwork.art.composing import PlacedArt, PlacedDrawings, compose
from latchwork.art.doors import RoomDrawing
from latchwork.art.drawing import Drawing, Tileset
from latchwork.art.moved_things import CopiedEnd
from latchwork.art.painting import PaintInput, paint
from latchwork.art.placed_chunks import ArtPart, add_room
from latchwork.art.references import LevelArt, RoomArt, WangArt
from latchwork.art.wang import WangBrush
from latchwork.errors import BadInput
from latchwork.formats.editors import read_drawings
from latchwork.formats.files import refusal, time_and_size
from latchwork.formats.placed_objects import ObjectPlacer
from latchwork.formats.tiled.documents import faults_of
from latchwork.formats.tiled.tilesets import tileset_file
from latchwork.geometry import Point, Transform
from latchwork.kit.chunks import chunk_key
from latchwork.level import Level
from latchwork.movement.terrain import Terrain

_Stamps = dict[Path, tuple[int, int] | None]
_opened: dict[str, tuple[_Stamps, dict[str, Drawing], dict[RoomArt, RoomDrawing]]] = {}
"""Files that were read, until one that they depend on changes. A pack reads each of them once."""
_SPARE_FILES = 1000
"""How many are kept besides those of the current level."""


def level_art(level: Level, left_out: Callable[[Drawing], bool] = lambda drawing: False) -> Drawing:
    """All of a level's art in one drawing, whose cells are the level's tiles."""
    drawings, ends = placed_drawings(level), copied_ends(level)
    return compose(paint_input(level), drawings, _wang(level), ends, left_out)


def composed_art(level: Level) -> tuple[Drawing, list[PlacedArt | None]]:
    """A level's art for a format that has parallax, and each room's own art within it."""
    drawings = placed_drawings(level)
    art = compose(
        paint_input(level), drawings, _wang(level), copied_ends(level), with_parallax=True
    )
    return art, drawings.rooms


def text_art(level: Level) -> Drawing:
    """The whole level painted as its text rooms are."""
    return paint(paint_input(level), _wang(level))


def placed_drawings(level: Level) -> PlacedDrawings:
    """The drawings of a level's rooms and chunks, and what became of them."""
    references = level.art.rooms if level.art else {}
    if len(_opened) > len(references) + _SPARE_FILES:
        _opened.clear()
    for file in dict.fromkeys(art.file for art in references.values()):
        _refresh(file)
    drawn = {name: _room_drawing(art) for name, art in references.items()}
    entities: dict[int, dict[Point, tuple[str, str]]] = defaultdict(dict)
    for each in level.entities if drawn else ():
        entities[each.room][each.x, each.y] = each.kind, each.name
    found = PlacedDrawings([], [], np.zeros(level.tiles.shape, np.bool_), [])
    for number, parts in enumerate(_parts(level, drawn)):
        add_room(found, parts, level.tiles, level.terrain, entities[number])
    if level.art and (level.art.models or level.art.filled_markers):
        ObjectPlacer(level, found, lambda name: drawn[name].drawing).place()
    return found


def _parts(level: Level, drawn: Mapping[str, RoomDrawing]) -> list[list[ArtPart]]:
    """Each room, followed by its chunks."""
    parts = [
        [ArtPart(drawn.get(r.template), (r.x, r.y, r.width, r.height), Transform(r.mirror, r.turn))]
        for r in level.rooms
    ]
    for chunk in level.chunks:
        room, box = level.rooms[chunk.room], (chunk.x, chunk.y, chunk.width, chunk.height)
        drawing = drawn.get(chunk_key(chunk.name, chunk.number))
        parts[chunk.room].append(
            ArtPart(drawing, box, Transform(room.mirror ^ chunk.mirror, room.turn))
        )
    return parts


def copied_ends(level: Level) -> list[CopiedEnd]:
    """The designer's start and goal, for the rooms that hold the level's and were drawn without."""
    art, found = level.art or LevelArt(), []
    for kind, name in art.end_sources.items():
        end, source_room = level.start if kind == "start" else level.goal, art.rooms[name]
        under = (chunk_key(c.name, c.number) for c in level.chunks if c.holds(end.x, end.y))
        arts = filter(None, map(art.rooms.get, [level.rooms[end.room].template, *under]))
        if not any(own.end(kind) for own in arts) and (thing := source_room.end(kind)):
            _refresh(source_room.file)
            found.append(
                CopiedEnd(_room_drawing(source_room).drawing, thing, end.room, (end.x, end.y))
            )
    return found


def paint_input(level: Level) -> PaintInput:
    doors = [tile for door in level.doors for tile in door.tiles]
    side_view = level.movement.view == "side"
    return PaintInput(level.tiles, level.terrain, doors, side_view, str(level.seed))


def source_files(art: LevelArt) -> Iterator[Path]:
    """The files that a level's art is made from, as far as they can still be read."""
    for file in dict.fromkeys(room.file for room in art.rooms.values()):
        with suppress(BadInput):
            _refresh(file)
            yield from _opened[file][0]
    if art.text:
        yield Path(art.text.tileset)
        with suppress(BadInput):
            images = _wang_tileset(Path(art.text.tileset)).images
            yield from (image.path for image in images if image.path)


def wang_brush(art: WangArt, terrain: Sequence[Terrain]) -> WangBrush:
    return WangBrush(_wang_tileset(Path(art.tileset)), art, terrain)


def _wang_tileset(path: Path) -> Tileset:
    """The tileset in a tileset's file, or the first with a Wang set in a map's."""
    if path.suffix.lower() not in (".tmx", ".tmj"):
        if not path.is_file():
            raise refusal(path, "this tileset, which `art.tileset` names, is missing")
        return tileset_file(path)
    with faults_of(path):
        for tileset in read_drawings(path)[0].tilesets:
            if tileset.wang_sets:
                return tileset
        raise ValueError("none of this map's tilesets has a Wang set")


def _wang(level: Level) -> WangBrush | None:
    return wang_brush(level.art.text, level.terrain) if level.art and level.art.text else None


def _stamps(paths: Iterable[Path]) -> _Stamps:
    return {path: time_and_size(path) for path in paths}


def _refresh(file: str) -> None:
    if file in _opened and _opened[file][0] == _stamps(_opened[file][0]):
        return
    drawings = read_drawings(Path(file))
    stamps = _stamps({path for drawing in drawings for path in drawing.sources})
    _opened[file] = stamps, {drawing.name: drawing for drawing in drawings}, {}


def _has_changed(drawing: Drawing, art: RoomArt) -> bool:
    """Levels of release 0.1.0 have no digest of their shapes."""
    return drawing.digest != art.digest or art.shapes_digest not in ("", drawing.shapes_digest)


def _room_drawing(art: RoomArt) -> RoomDrawing:
    _, drawings, rooms = _opened[art.file]
    if art not in rooms:
        drawing = drawings.get(art.name)
        if drawing is None or _has_changed(drawing, art):
            message = (
                f"the room {art.name!r} has changed since the level was made; generate it again"
            )
            raise refusal(art.file, message)
        rooms[art] = RoomDrawing(drawing, art)
    return rooms[art]
