"""A level's art, from the drawings of its placed rooms."""

from collections.abc import Sequence

import numpy as np

from latchwork.art.changes import EntitiesByCell
from latchwork.art.doors import RoomDrawing
from latchwork.art.drawing import Drawing, Properties
from latchwork.art.merging import MergedDrawing, PreparedDrawing, overlap
from latchwork.art.moved_things import CopiedEnd
from latchwork.art.painting import PaintInput, paint
from latchwork.art.turning import transformed
from latchwork.art.wang import WangBrush
from latchwork.errors import BadInput, Fault
from latchwork.geometry import Point, Tiles, Transform, points
from latchwork.movement.terrain import OUTSIDE, Terrain


class PlacedArt:
    """A room's drawing as it was read, and the `changes` that the level made to it.

    Transformed, its top left lies on the level's tile `corner`. Once composed, it has the
    drawing's `properties`, with their references and points following the room.
    """

    def __init__(
        self,
        room: RoomDrawing,
        tiles: Tiles,
        terrain: Sequence[Terrain],
        at: Point,
        transform: Transform,
        entities: EntitiesByCell,
    ) -> None:
        """`tiles` are the finished room's. `at`, its top left, and `entities` are in the level."""
        self.room, self.drawing, self.art, self.transform = room, room.drawing, room.art, transform
        as_drawn = transform.undoing.grid(tiles)
        if as_drawn.shape != room.shape.shape:
            message = f"the room {room.art.name!r} is not of the size that the level gives it"
            raise BadInput(Fault(message, file=room.art.file))
        (height, width), x, y = as_drawn.shape, room.art.x, room.art.y
        ends = (x, y), (x + width - 1, y + height - 1)
        (x0, y0), (x1, y1) = (
            transform.point(end, self.drawing.width, self.drawing.height) for end in ends
        )
        self.corner = at[0] - min(x0, x1), at[1] - min(y0, y1)
        standing = {}
        for (column, row), entity in entities.items():
            cell = transform.undoing.point((column - at[0], row - at[1]), *tiles.shape[::-1])
            standing[cell[0] + x, cell[1] + y] = entity
        self.changes = room.changes(as_drawn, terrain, standing)
        self.properties: Properties = ()


def compose(
    level: PaintInput,
    rooms: Sequence[PlacedArt | None],
    brush: WangBrush | None,
    end_copies: Sequence[CopiedEnd],
) -> Drawing:
    """The drawn rooms, with painted tiles wherever no drawn room lies."""
    drawn = [placed for placed in rooms if placed]
    if not (drawn or end_copies):
        return paint(level, brush)
    first = drawn[0].drawing if drawn else end_copies[0].drawing
    merged_drawing, bare = MergedDrawing(level.tiles == OUTSIDE), level.tiles.copy()
    prepared_rooms: dict[object, PreparedDrawing] = {}
    for placed in drawn:
        key = placed.room, placed.changes, placed.transform
        if key not in prepared_rooms:
            finished = placed.room.finished(placed.changes)
            own = placed.transform.grid(placed.room.own)
            turned = transformed(finished, placed.transform, first.render_order)
            prepared_rooms[key] = merged_drawing.prepare(turned, own)
        prepared = prepared_rooms[key]
        placed.properties = merged_drawing.lay(prepared, *placed.corner)
        there, here = overlap(bare.shape, prepared.own.shape, *placed.corner)
        bare[there][prepared.own[here]] = OUTSIDE
    if bare.any():
        painting = paint(level, brush, (first.tile_width, first.tile_height))
        merged_drawing.free = np.zeros_like(merged_drawing.free)
        merged_drawing.lay(merged_drawing.prepare(painting, bare != OUTSIDE), 0, 0)
    for end_copy in end_copies:
        prepared, (x, y) = merged_drawing.prepare(*end_copy.alone(), on_top=True), end_copy.tile
        [(column, row)] = points(prepared.own)
        merged_drawing.lay(prepared, x - column, y - row)
    return merged_drawing.drawing(like=first)
