"""Where an object lies: its corners, its anchor point in Tiled, and its cells."""

import math
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from latchwork.art.drawing import (
    FLIP_X,
    FLIP_Y,
    FLIPS,
    Drawing,
    Layer,
    Object,
    ObjectLayer,
    Tileset,
)
from latchwork.geometry import Point, Spot

_QUARTERS = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}
_ACROSS = {"left": 0.0, "right": 1.0}
_DOWN = {"top": 0.0, "bottom": 1.0}
_CIRCLE = [
    (round((1 + math.cos(angle)) / 2, 10), round((1 + math.sin(angle)) / 2, 10))
    for angle in map(math.radians, range(0, 360, 15))
]


def along(thing: Object, right: float, down: float) -> Spot:
    """The spot at an offset from an object's top left corner, along the object's own axes."""
    if quarter := _QUARTERS.get(thing.rotation % 360):  # type: ignore[call-overload]
        cos, sin = quarter
    else:
        # Rounded, since the last digits differ between systems.
        angle = math.radians(thing.rotation)
        cos, sin = round(math.cos(angle), 10), round(math.sin(angle), 10)
    return thing.x + right * cos - down * sin, thing.y + right * sin + down * cos


def moved_along(thing: Object, right: float, down: float) -> Object:
    """An object moved along its own axes."""
    x, y = along(thing, right, down)
    return replace(thing, x=x, y=y)


def without_diagonal_flip(thing: Object, shift: Spot) -> Object:
    """A tile object that is flipped diagonally, as one that is turned instead.

    Few loaders support that flip on an object. Tiled keeps the bottom left corner in place, and
    does not flip the picture's `shift`, though it does turn it.
    """
    flips = (FLIP_X if thing.gid & FLIP_Y else 0) | (0 if thing.gid & FLIP_X else FLIP_Y)
    moved = moved_along(thing, thing.height + shift[0], thing.height - thing.width + shift[1])
    turned = replace(moved, gid=thing.gid & ~FLIPS | flips, rotation=thing.rotation + 90)
    return moved_along(turned, -shift[0], -shift[1])


def anchor(thing: Object, tileset: Tileset) -> Spot:
    """The offset from a tile object's top left corner to the point that Tiled gives as x and y."""
    across = next((share for word, share in _ACROSS.items() if word in tileset.alignment), 0.5)
    down = next((share for word, share in _DOWN.items() if word in tileset.alignment), 0.5)
    return thing.width * across, thing.height * down


def position(thing: Object, drawing: Drawing) -> Spot:
    """An object's x and y as Tiled gives them."""
    if not thing.gid:
        return thing.x, thing.y
    return along(thing, *anchor(thing, drawing.tile(thing.gid)[0]))


def picture_shift(thing: Object, tileset: Tileset, tile: int) -> Spot:
    """How far, along its own axes, a tile object's picture is drawn from its rectangle."""
    if not (any(tileset.offset) and (picture := tileset.picture(tile))):
        return 0, 0
    *_, width, height = picture[1]
    return tileset.offset[0] * thing.width / width, tileset.offset[1] * thing.height / height


def in_drawing_order(layer: ObjectLayer, drawing: Drawing) -> tuple[Object, ...]:
    if not layer.top_down:
        return layer.objects
    return tuple(sorted(layer.objects, key=lambda thing: position(thing, drawing)[1]))


def outline(thing: Object) -> list[Spot]:
    """The corners of a shape. An ellipse is given many, and a capsule those of its box."""
    unit = _CIRCLE if thing.shape == "ellipse" else [(0, 0), (1, 0), (1, 1), (0, 1)]
    own = thing.points or [(x * thing.width, y * thing.height) for x, y in unit]
    return [along(thing, *corner) for corner in own]


def corners_of(thing: Object, layer: Layer, drawing: Drawing) -> list[Spot]:
    """A shape's outline in the drawing, measured in cells."""
    left, top = layer.total_offset
    return [
        ((x + left) / drawing.tile_width, (y + top) / drawing.tile_height)
        for x, y in outline(thing)
    ]


def cells_under(thing: Object, layer: Layer, drawing: Drawing) -> list[Point]:
    """The drawing's cells whose centres a shape covers, or that a line runs through or beside.

    A shape too small for either has the cell of its own centre.
    """
    corners = corners_of(thing, layer, drawing)
    size = drawing.width, drawing.height
    if thing.shape == "polyline" or bool(thing.width) != bool(thing.height):
        cells = [cell for ends in pairwise(corners) for cell in _beside(*ends, size)]
    else:
        cells = list(_within(corners, size))
    if not cells:
        middle = [sum(values) / len(corners) for values in zip(*corners, strict=True)]
        # A point on the far edge belongs to the last cell.
        x, y = (math.floor(at) - (at == most) for at, most in zip(middle, size, strict=True))
        cells = [(x, y)]
    return [(x, y) for x, y in dict.fromkeys(cells) if 0 <= x < size[0] and 0 <= y < size[1]]


def cells_from_middle(thing: Object, layer: Layer, drawing: Drawing) -> list[Point]:
    """The cells under a shape, with the columns that are nearest to its middle first."""
    xs = [x for x, _ in corners_of(thing, layer, drawing)]
    middle = (min(xs) + max(xs)) / 2
    return sorted(cells_under(thing, layer, drawing), key=lambda cell: abs(cell[0] + 0.5 - middle))


def standing_cell(cells: list[Point], free: list[Point], side_view: bool) -> Point:
    """Of a thing's `free` cells, the nearest to its middle or, from the side, to its feet."""
    x, y = (sum(values) / len(cells) for values in zip(*cells, strict=True))
    # A figure that is two tiles tall stands on the lower one, from above too.
    y = max(row for _, row in cells) + 1 if side_view else y + 0.01
    return min(free, key=lambda cell: abs(cell[0] - x) + abs(cell[1] - y))


def centres(low: float, high: float, most: int) -> range:
    """The cells of one row or column whose centres lie from `low` up to `high`."""
    return range(max(math.ceil(low - 0.5), 0), min(math.ceil(high - 0.5), most))


def _within(corners: list[Spot], size: Point) -> Iterator[Point]:
    heights = [y for _, y in corners]
    for row in centres(min(heights), max(heights), size[1]):
        level = row + 0.5
        crossings = sorted(
            x0 + (x1 - x0) * (level - y0) / (y1 - y0)
            for (x0, y0), (x1, y1) in pairwise([*corners, corners[0]])
            if (y0 <= level) != (y1 <= level)
        )
        for enters, leaves in zip(crossings[::2], crossings[1::2], strict=True):
            yield from ((column, row) for column in centres(enters, leaves, size[0]))


def _beside(start: Spot, end: Spot, size: Point) -> Iterator[Point]:
    """The cells along a line; those of both sides, where it follows the grid."""
    (x0, y0), (x1, y1) = start, end
    if abs(y1 - y0) > abs(x1 - x0):
        yield from ((x, y) for y, x in _beside((y0, x0), (y1, x1), (size[1], size[0])))
        return
    for column in centres(min(x0, x1), max(x0, x1), size[0]):
        y = y0 + (y1 - y0) * (column + 0.5 - x0) / (x1 - x0)
        yield from ((column, math.ceil(y) - 1), (column, math.floor(y)))
