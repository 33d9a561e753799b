"""A level's art, from the drawings of its placed rooms."""

from collections.abc import Sequence

import numpy as np

from latchwork.art.changes import Standing
from latchwork.art.doors import RoomDrawing
from latchwork.art.drawing import Drawing, Properties
from latchwork.art.merging import Collage, Stamp, overlap
from latchwork.art.painting import Ground, paint
from latchwork.art.things import Loan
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
        entities: Standing,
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
    ground: Ground,
    rooms: Sequence[PlacedArt | None],
    brush: WangBrush | None,
    loans: Sequence[Loan],
) -> Drawing:
    """The drawn rooms, over a painting of whatever tiles they leave."""
    drawn = [placed for placed in rooms if placed]
    if not (drawn or loans):
        return paint(ground, brush)
    first = drawn[0].drawing if drawn else loans[0].drawing
    collage, bare = Collage(ground.tiles == OUTSIDE), ground.tiles.copy()
    stamps: dict[object, Stamp] = {}
    for placed in drawn:
        key = placed.room, placed.changes, placed.transform
        if key not in stamps:
            finished = placed.room.finished(placed.changes)
            own = placed.transform.grid(placed.room.own)
            turned = transformed(finished, placed.transform, first.render_order)
            stamps[key] = collage.stamp(turned, own)
        stamp = stamps[key]
        placed.properties = collage.lay(stamp, *placed.corner)
        there, here = overlap(bare.shape, stamp.own.shape, *placed.corner)
        bare[there][stamp.own[here]] = OUTSIDE
    if bare.any():
        painting = paint(ground, brush, (first.tile_width, first.tile_height))
        collage.free = np.zeros_like(collage.free)
        collage.lay(collage.stamp(painting, bare != OUTSIDE), 0, 0)
    for loan in loans:
        stamp, (x, y) = collage.stamp(*loan.alone(), on_top=True), loan.tile
        [(column, row)] = points(stamp.own)
        collage.lay(stamp, x - column, y - row)
    return collage.drawing(like=first)
