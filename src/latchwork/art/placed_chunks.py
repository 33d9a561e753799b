"""Shares a finished room out among its own drawing and those of its chunks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from latchwork.art.changes import EntitiesByCell
from latchwork.art.composing import ChunkPaster, PlacedArt, PlacedDrawings
from latchwork.art.doors import RoomDrawing
from latchwork.art.references import ENDS
from latchwork.geometry import Box, Point, Tiles, Transform
from latchwork.movement.terrain import FLOOR, WALL, Terrain


class ArtPart(NamedTuple):
    """A room or a chunk as it lies in a level. One that was written as text has no `drawing`."""

    drawing: RoomDrawing | None
    box: Box
    transform: Transform

    def has_own(self, kind: str, tile: Point) -> bool:
        """Whether an entity is this chunk's to show. A start or goal is, if it has one drawn."""
        if not (self.drawing and _holds(self.box, tile)):
            return False
        return kind not in ENDS or self.drawing.art.end(kind) is not None


def add_room(
    found: PlacedDrawings,
    parts: Sequence[ArtPart],
    tiles: Tiles,
    terrain: Sequence[Terrain],
    entities: EntitiesByCell,
) -> None:
    """`parts` are the room and then its chunks, each before those inside it.

    Wherever a chunk has other art, the drawing under it is left with plain floor.
    """
    left = dict(entities)
    own_tiles = _own_tiles(found, parts, tiles)
    placed: list[PlacedArt] = []
    for number, part in reversed(list(enumerate(parts))):
        if part.drawing:
            own = {at: e for at, e in left.items() if not number or part.has_own(e[0], at)}
            left = {at: entity for at, entity in left.items() if at not in own}
            at, transform = part.box[:2], part.transform
            placed.insert(
                0, PlacedArt(part.drawing, own_tiles[number], terrain, at, transform, own)
            )
    room = placed.pop(0) if parts[0].drawing else None
    found.rooms.append(room)
    is_one_file = room and all(chunk.art.file == room.art.file for chunk in placed)
    if room and is_one_file and isinstance(room.drawing.origin, ChunkPaster):
        room.pasted = placed
    else:
        found.chunks.extend(placed)


def _own_tiles(found: PlacedDrawings, parts: Sequence[ArtPart], tiles: Tiles) -> dict[int, Tiles]:
    """The tiles that each drawing shows. Adds those that must be painted to `found`."""
    shown: dict[int, Tiles] = {}
    around: list[tuple[int, Box]] = []
    for number, (drawing, (x, y, width, height), _) in enumerate(parts):
        area = np.s_[y : y + height, x : x + width]
        under = next(((n, box) for n, box in reversed(around) if _holds(box, (x, y))), None)
        if drawing:
            shown[number] = tiles[area].copy()
            around.append((number, (x, y, width, height)))
        if under:
            # A room has walls to copy for a text chunk, but a chunk may have none.
            painted = tiles[area] > FLOOR
            painted |= (tiles[area] == WALL) & (under[0] > 0)
            found.painted[area] = False if drawing else painted
            left, top = x - under[1][0], y - under[1][1]
            beneath = shown[under[0]][top : top + height, left : left + width]
            beneath[:] = FLOOR if drawing else np.where(painted, FLOOR, tiles[area])
    return shown


def _holds(box: Box, tile: Point) -> bool:
    return 0 <= tile[0] - box[0] < box[2] and 0 <= tile[1] - box[1] < box[3]
