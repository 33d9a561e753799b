"""A level's art, from the drawings of its placed rooms."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from msgspec.structs import replace

from latchwork.art.changes import EntitiesByCell
from latchwork.art.doors import RoomDrawing
from latchwork.art.drawing import Drawing, Properties
from latchwork.art.merging import MergedDrawing, PreparedDrawing, overlap
from latchwork.art.moved_things import CopiedEnd
from latchwork.art.painting import PaintInput, paint
from latchwork.art.parallax import with_layers_scaled
from latchwork.art.placed_objects import PlacedObject, lay_objects
from latchwork.art.turning import transformed
from latchwork.art.wall_tops import with_tops_as_objects
from latchwork.art.wang import WangBrush
from latchwork.errors import BadInput, Fault
from latchwork.geometry import Mask, Point, Tiles, Transform, box_around, points
from latchwork.movement.terrain import FLOOR, OUTSIDE, Terrain


class PlacedArt:
    """A room's drawing as it was read, and the `changes` that the level made to it.

    Transformed, its top left lies on the level's tile `corner`. Once composed, it has the
    drawing's `properties`, with their references and points following the room. The chunks that
    are `pasted` become part of the drawing, as those of its own LDtk project do.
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
        self.own = transform.grid(room.own)
        self.pasted: Sequence[PlacedArt] = ()

    @property
    def look(self) -> object:
        """It is equal for placed rooms whose art is the same."""
        chunks = tuple((chunk.look, self.place_of(chunk, self.transform)) for chunk in self.pasted)
        return self.room, self.changes, self.transform, chunks

    def finished(self) -> Drawing:
        """The drawing with its changes, before it is transformed."""
        if self.pasted and isinstance(self.drawing.origin, ChunkPaster):
            return self.drawing.origin.with_chunks(self)
        return self.room.finished(self.changes)

    def tile(self, cell: Point) -> Point:
        """The level's tile on which a cell of the drawing lies."""
        x, y = self.transform.point(cell, self.drawing.width, self.drawing.height)
        return x + self.corner[0], y + self.corner[1]

    def fill(self, tiles: Tiles, terrain: int) -> None:
        """Set those of a level's tiles on which it lies."""
        there, here = overlap(tiles.shape, self.own.shape, *self.corner)
        tiles[there][self.own[here]] = terrain

    def taken_margin(self, free: Mask) -> Mask:
        """The cells around the room that are not `free` in the level, if it has wall tops."""
        taken = np.full_like(self.own, self.room.has_wall_tops)
        there, here = overlap(free.shape, self.own.shape, *self.corner)
        taken[here] &= ~free[there]
        return taken & ~self.own

    def turned(self, taken: Mask, render_order: str) -> Drawing:
        """The finished drawing as it lies in the level, given its `taken_margin`."""
        as_drawn = self.transform.undoing.grid(taken)
        finished = with_tops_as_objects(self.finished(), self.room.own, as_drawn)
        turned = transformed(finished, self.transform, render_order)
        origin = self.drawing.origin
        if self.transform == Transform() or not origin or not isinstance(origin, RuleRunner):
            return turned
        return with_tops_as_objects(origin.with_rules_run(self, turned), self.own, taken)

    def place_of(self, chunk: "PlacedArt", transform: Transform) -> tuple[Point, Transform]:
        """A chunk's top left in this drawing, and its transform, if the room had another one."""
        (x, y), (height, width) = chunk.corner, chunk.own.shape
        x, y = x - self.corner[0], y - self.corner[1]
        ends = (x, y), (x + width - 1, y + height - 1)
        as_drawn = (self.transform.undoing.point(end, *self.own.shape[::-1]) for end in ends)
        size = self.drawing.width, self.drawing.height
        left, top, *_ = box_around(transform.point(end, *size) for end in as_drawn)
        mirror = chunk.transform.mirror ^ self.transform.mirror ^ transform.mirror
        return (left, top), Transform(mirror, transform.turn)


@runtime_checkable
class ChunkPaster(Protocol):
    """An origin that makes one drawing of a room and its chunks."""

    def with_chunks(self, placed: PlacedArt) -> Drawing: ...


@runtime_checkable
class RuleRunner(Protocol):
    """An origin whose rules lay a room's tiles again after it is mirrored or turned."""

    def with_rules_run(self, placed: PlacedArt, transformed: Drawing) -> Drawing: ...


class PlacedDrawings(NamedTuple):
    """A level's `rooms`, with `None` for a text room; and the drawn `chunks` that lie over them.

    `painted` are the tiles of text chunks for which the drawing under them has no art.
    `objects` are the designer's own for what the level placed.
    """

    rooms: list[PlacedArt | None]
    chunks: list[PlacedArt]
    painted: Mask
    objects: list[PlacedObject]


def compose(
    level: PaintInput,
    drawings: PlacedDrawings,
    brush: WangBrush | None,
    end_copies: Sequence[CopiedEnd],
    left_out: Callable[[Drawing], bool] = lambda drawing: False,
    *,
    with_parallax: bool = False,
) -> Drawing:
    """The drawn rooms, with painted tiles wherever no drawn room lies; and then the chunks.

    The drawings that are `left_out` keep their places free. For a format that is shown
    `with_parallax`, layers are scaled.
    """
    drawn, chunks = [placed for placed in drawings.rooms if placed], drawings.chunks
    if not (drawn or chunks or end_copies or drawings.objects):
        return paint(level, brush)
    first = (drawn or chunks or end_copies or drawings.objects)[0].drawing
    size = first.tile_width, first.tile_height
    merged_drawing, bare = MergedDrawing(level.tiles == OUTSIDE), level.tiles.copy()
    prepared_art: dict[object, PreparedDrawing] = {}

    def lay(placed: PlacedArt, *, on_top: bool = False) -> None:
        if left_out(placed.drawing):
            return
        taken = placed.taken_margin(merged_drawing.free)
        is_scaled = with_parallax and any(layer.scale != 1 for layer in placed.drawing.layers)
        look = placed.look, taken.tobytes(), is_scaled and placed.corner
        if look not in prepared_art:
            turned = placed.turned(taken, first.render_order)
            turned = with_layers_scaled(turned, placed.corner) if is_scaled else turned
            prepared_art[look] = merged_drawing.prepare(turned, placed.own, on_top=on_top)
        placed.properties = merged_drawing.lay(prepared_art[look], *placed.corner)

    for placed in drawn:
        lay(placed)
        placed.fill(bare, OUTSIDE)
    if bare.any():
        beneath = level.tiles.copy()
        for placed in chunks:
            placed.fill(beneath, FLOOR)
        painting = paint(level._replace(tiles=beneath), brush, size)
        merged_drawing.free = np.zeros_like(merged_drawing.free)
        merged_drawing.lay(merged_drawing.prepare(painting, bare != OUTSIDE), 0, 0)
    for placed in chunks:
        lay(placed, on_top=True)
    if drawings.painted.any():
        painting = paint(level, brush, size)
        layers = tuple(replace(layer, name=f"chunk {layer.name}") for layer in painting.layers)
        merged_drawing.free = np.zeros_like(merged_drawing.free)
        painting = replace(painting, layers=layers)
        merged_drawing.lay(merged_drawing.prepare(painting, drawings.painted, on_top=True), 0, 0)
    for end_copy in (each for each in end_copies if not left_out(each.drawing)):
        prepared, (x, y) = merged_drawing.prepare(*end_copy.alone(), on_top=True), end_copy.tile
        [(column, row)] = points(prepared.own)
        merged_drawing.lay(prepared, x - column, y - row)
    lay_objects(merged_drawing, [own for own in drawings.objects if not left_out(own.drawing)])
    return merged_drawing.drawing(like=first)
