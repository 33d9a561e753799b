"""Mirrors and turns a drawing, so that its picture is exactly the old one mirrored and turned."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import repeat
from math import ceil
from typing import Any, TypeVar

import numpy as np
from msgspec.structs import asdict, replace

from latchwork.art.drawing import (
    FLIP_DIAGONAL,
    FLIP_SHIFT,
    FLIP_X,
    FLIP_Y,
    Drawing,
    Gids,
    ImageLayer,
    Layer,
    Object,
    ObjectLayer,
    Properties,
    Tile,
    TileLayer,
    Tileset,
    ValueLayer,
    first_gids,
)
from latchwork.art.object_geometry import (
    along,
    in_drawing_order,
    moved_along,
    picture_shift,
    without_diagonal_flip,
)
from latchwork.geometry import Box, Point, Spot, Transform, points

AnyLayer = TypeVar("AnyLayer", bound=Layer)


def transformed(drawing: Drawing, transform: Transform, render_order: str | None = None) -> Drawing:
    """The drawing mirrored and then turned. Only one with square cells can turn by a quarter.

    What Tiled cannot flip where it is becomes a tile object: the picture of an image layer, and
    tiles that overlap their neighbours, whose order of drawing would change. The same happens if
    the drawing is to become part of one with another `render_order`.
    """
    if transform == Transform() and render_order in (None, drawing.render_order):
        return drawing
    drawing = _with_pictures_as_objects(drawing)
    turner = _DrawingTurner(drawing, transform)
    layers = [
        turner.layer(part)
        for layer in drawing.layers
        for part in _with_odd_tiles_as_objects(layer, drawing)
    ]
    across, down = map(abs, turner.vector((drawing.width, drawing.height)))
    return replace(
        drawing,
        width=int(across),
        height=int(down),
        layers=tuple(layers),
        properties=with_values(drawing.properties, "point", turner.spot),
    )


def turned_vector(vector: Spot, transform: Transform) -> Spot:
    x, y = vector
    x = -x if transform.mirror else x
    for _ in range(transform.turn // 90):
        x, y = -y, x
    return x, y


def turned_spot(spot: Spot, size: Spot, transform: Transform) -> Spot:
    """Where a spot in a box of `size` pixels lands, counted from the box's new top left."""
    (x, y), (width, height) = turned_vector(spot, transform), turned_vector(size, transform)
    return x - min(width, 0), y - min(height, 0)


def with_values(properties: Properties, type: str, change: Callable[[Any], Any]) -> Properties:
    """Properties with each value of one type changed, however deep it lies."""
    return tuple(
        replace(each, value=change(each.value))
        if each.type == type
        else replace(each, value=with_values(each.value, type, change))
        if each.type in ("class", "list")
        else each
        for each in properties
    )


def tile_box(drawing: Drawing, gid: int) -> Box:
    """The pixels that a tile covers, counted from its cell's top left corner."""
    tileset, tile = drawing.tile(gid)
    picture = tileset.picture(tile)
    if picture is None or tileset.extras.get("tilerendersize") == "grid":
        width, height = drawing.tile_width, drawing.tile_height
    else:
        width, height = picture[1][2:]
    if gid & FLIP_DIAGONAL:
        width, height = height, width
    return tileset.offset[0], tileset.offset[1] + drawing.tile_height - height, width, height


def tile_as_object(drawing: Drawing, gid: int, column: int, row: int) -> Object:
    """An object that looks just like a tile in a cell."""
    left, top, width, height = tile_box(drawing, gid)
    bottom = row * drawing.tile_height + top + height
    if gid & FLIP_DIAGONAL:
        width, height = height, width
    x, y = column * drawing.tile_width + left, bottom - height
    thing = Object(id=0, gid=gid, x=x, y=y, width=width, height=height)
    shift = picture_shift(thing, *drawing.tile(gid))
    thing = moved_along(thing, -shift[0], -shift[1])
    return without_diagonal_flip(thing, shift) if gid & FLIP_DIAGONAL else thing


def reading_order(cells: list[tuple[int, int]], render_order: str) -> list[tuple[int, int]]:
    """Cells in the order in which their tiles are drawn."""
    across, down = (-1 if word in render_order else 1 for word in ("left", "up"))
    return sorted(cells, key=lambda cell: (cell[1] * down, cell[0] * across))


def with_tiles_as_objects(
    layer: TileLayer, cells: list[Point], ids: Iterator[int], drawing: Drawing
) -> tuple[TileLayer, ObjectLayer]:
    """A layer without the tiles on some cells, and those tiles as objects to lie above it."""
    left, objects = layer.cells.copy(), []
    for x, y in cells:
        objects.append(replace(tile_as_object(drawing, int(left[y, x]), x, y), id=next(ids)))
        left[y, x] = 0
    return replace(layer, cells=left), _as_objects(layer, objects)


def as_object_layer(layer: TileLayer | ObjectLayer, drawing: Drawing) -> ObjectLayer:
    """A layer that looks the same, with any tiles as objects that have no ids yet."""
    if isinstance(layer, ObjectLayer):
        return layer
    cells = reading_order(points(layer.cells != 0), drawing.render_order)
    return with_tiles_as_objects(layer, cells, repeat(0), drawing)[1]


def _as_objects(layer: Layer, objects: list[Object]) -> ObjectLayer:
    common = {key: value for key, value in asdict(layer).items() if key in Layer.__struct_fields__}
    return ObjectLayer(**common, objects=tuple(objects))


def _with_pictures_as_objects(drawing: Drawing) -> Drawing:
    tilesets, layers = list(drawing.tilesets), list(drawing.layers)
    for index, layer in enumerate(layers):
        if isinstance(layer, ImageLayer) and (image := layer.image) and not any(layer.repeat):
            size: dict[str, Any] = {"tile_width": image.width, "tile_height": image.height}
            tilesets.append(Tileset(name=layer.name, tiles={0: Tile(image=image)}, **size))
            gid = first_gids(tilesets)[-1]
            thing = Object(id=0, name=layer.name, gid=gid, width=image.width, height=image.height)
            layers[index] = _as_objects(layer, [moved_along(thing, *layer.offset)])
            layers[index] = replace(layers[index], offset=(0, 0))
    return replace(drawing, tilesets=tuple(tilesets), layers=tuple(layers))


def _all_fit(drawing: Drawing) -> bool:
    """Whether every tile fills exactly its cell, as in most drawings."""
    cell = drawing.tile_width, drawing.tile_height, (0, 0)
    return all(
        t.image and (t.tile_width, t.tile_height, t.offset) == cell for t in drawing.tilesets
    )


def _with_odd_tiles_as_objects(layer: Layer, drawing: Drawing) -> Iterator[Layer]:
    """A layer, and above it as objects any tiles that a single offset cannot keep in place."""
    if not isinstance(layer, TileLayer) or _all_fit(drawing):
        yield layer
        return
    width, height = drawing.tile_width, drawing.tile_height
    boxes = {gid: tile_box(drawing, gid) for gid in np.unique(layer.cells).tolist() if gid}
    alike = len(set(boxes.values())) < 2
    if alike and all(across <= width and down <= height for *_, across, down in boxes.values()):
        yield layer
        return
    cells, as_objects = layer.cells, []
    covered = np.zeros(cells.shape, np.bool_)
    for x, y in reading_order(points(cells != 0), drawing.render_order):
        gid = int(cells[y, x])
        left, top, across, down = boxes[gid]
        # A tile that is drawn over such an object must become an object too, to stay on top.
        if boxes[gid] != (0, 0, width, height) or covered[y, x]:
            rows = _cells_spanned(y * height + top, down, height)
            columns = _cells_spanned(x * width + left, across, width)
            covered[rows, columns] = True
            as_objects.append((x, y))
    yield from with_tiles_as_objects(layer, as_objects, repeat(0), drawing)


def _cells_spanned(start: int, length: int, side: int) -> slice:
    """The rows or columns that a stretch of pixels touches."""
    return slice(max(start // side, 0), max(ceil((start + length) / side), 0))


@cache
def _flip_table(transform: Transform) -> Gids:
    """For each of the eight flips that a tile may have, the one that it has afterwards."""

    def flipped(bits: int) -> Gids:
        corners = np.arange(4, dtype=np.uint32).reshape(2, 2)
        corners = corners.T if bits & FLIP_DIAGONAL else corners
        return corners[:: -1 if bits & FLIP_Y else 1, :: -1 if bits & FLIP_X else 1]

    every = [number << FLIP_SHIFT for number in range(8)]
    by_look = {flipped(bits).tobytes(): bits for bits in every}
    return np.array([by_look[transform.grid(flipped(bits)).tobytes()] for bits in every], np.uint32)


class _DrawingTurner:
    def __init__(self, drawing: Drawing, transform: Transform) -> None:
        self.drawing, self.transform = drawing, transform
        self.size = drawing.width * drawing.tile_width, drawing.height * drawing.tile_height

    def vector(self, vector: Spot) -> Spot:
        return turned_vector(vector, self.transform)

    def spot(self, spot: Spot, size: Spot | None = None) -> Spot:
        """Where a spot lands, in the drawing or in a box of another size that turns with it."""
        return turned_spot(spot, size or self.size, self.transform)

    def corner(self, box: tuple[float, float, float, float], size: Spot | None = None) -> Spot:
        """The top left corner of a box once it has landed."""
        left, top, width, height = box
        (x, y), (across, down) = self.spot((left, top), size), self.vector((width, height))
        return x + min(across, 0), y + min(down, 0)

    def layer(self, layer: AnyLayer) -> AnyLayer:
        if isinstance(layer, ImageLayer):  # Only repeating backgrounds are left by now.
            return layer
        changes: dict[str, Any] = {"offset": self.vector(layer.offset)}
        if isinstance(layer, TileLayer):
            changes = self.tiles(layer)
        elif isinstance(layer, ValueLayer):
            changes["cells"] = self.transform.grid(layer.cells)
        elif isinstance(layer, ObjectLayer):
            objects = map(self.object, in_drawing_order(layer, self.drawing))
            changes |= {"objects": tuple(objects), "top_down": False}
        return replace(layer, groups=tuple(map(self.layer, layer.groups)), **changes)

    def tiles(self, layer: TileLayer) -> dict[str, Any]:
        old = self.transform.grid(layer.cells)
        flips = _flip_table(self.transform)[old >> FLIP_SHIFT]
        unflipped = old & np.uint32((1 << FLIP_SHIFT) - 1)
        cells = np.where(old, unflipped | flips, old)
        x, y = self.vector(layer.offset)
        if not _all_fit(self.drawing) and old.any():
            # All its tiles cover the same part of their cells, so any one shows how far to move.
            before, after = (int(each.flat[old.argmax()]) for each in (old, cells))
            cell = self.drawing.tile_width, self.drawing.tile_height
            wanted = self.corner(tile_box(self.drawing, before), cell)
            actual = tile_box(self.drawing, after)
            x, y = x + wanted[0] - actual[0], y + wanted[1] - actual[1]
        return {"cells": cells, "offset": (x, y)}

    def object(self, thing: Object) -> Object:
        mirror, turn = self.transform
        thing = replace(thing, properties=with_values(thing.properties, "point", self.spot))
        rotation = -thing.rotation if mirror else thing.rotation
        if thing.points or thing.shape == "point":
            x, y = self.spot((thing.x, thing.y))
            corners = tuple(map(self.vector, thing.points))
            return replace(thing, x=x, y=y, points=corners, rotation=rotation)
        if not (thing.gid or thing.text or thing.rotation):
            # Many games ignore rotation, so a plain box stays upright.
            x, y = self.corner((thing.x, thing.y, thing.width, thing.height))
            width, height = map(abs, self.vector((thing.width, thing.height)))
            return replace(thing, x=x, y=y, width=width, height=height)
        right, gid = 0.0, thing.gid
        if mirror:
            shift = picture_shift(thing, *self.drawing.tile(gid))[0] if gid else 0
            right = thing.width + 2 * shift
            gid = gid and gid ^ FLIP_X
        x, y = self.spot(along(thing, right, 0))
        return replace(thing, x=x, y=y, gid=gid, rotation=(rotation + turn) % 360)
