"""Which cells a wall or other terrain takes up, when it is drawn as shapes."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, pairwise, product
from typing import Literal

from msgspec.structs import replace

from latchwork.art.drawing import (
    FLIP_X,
    FLIP_Y,
    Drawing,
    Layer,
    Object,
    Tile,
    TileLayer,
    next_object_id,
)
from latchwork.art.names import stemmed
from latchwork.art.object_geometry import (
    along,
    cells_under,
    centres,
    corners_of,
    outline,
    picture_shift,
)
from latchwork.art.references import RoomArt
from latchwork.art.turning import tile_as_object, with_tiles_as_objects
from latchwork.geometry import Mask, Point, Spot, points

OVERHANG = 0.26
"""The part of a cell by which a shape may overhang. Shapes that are drawn by hand are not exact."""
_SAMPLES = 4
"""The number of samples for each cell along a shape's edge."""
_EPSILON = 1e-6
_NOT_COLLIDING = frozenset({"navigation", "occluder", "occlusion", "sensor", "trigger"})


def collision_shapes(drawing: Drawing, gid: int) -> list[Object]:
    """The shapes on a tile that stop a body. Designers keep others there too, and name them."""
    if not gid:
        return []
    tileset, id = drawing.tile(gid)
    return [shape for shape in tileset.tiles.get(id, Tile()).shapes if _collides(shape)]


def _collides(shape: Object) -> bool:
    names = [shape.name, shape.kind, *(own.name for own in shape.properties if own.value is True)]
    has_size = bool(shape.points or shape.width or shape.height)
    return has_size and _NOT_COLLIDING.isdisjoint(map(stemmed, names))


def solid_shapes(thing: Object, drawing: Drawing) -> list[Object]:
    """What a body collides with: a tile object's shapes, where they lie, or else the object."""
    if not (shapes := collision_shapes(drawing, thing.gid)):
        return [thing]
    tileset, id = drawing.tile(thing.gid)
    picture = tileset.picture(id)
    width, height = picture[1][2:] if picture else (drawing.tile_width, drawing.tile_height)
    right, down = picture_shift(thing, tileset, id)

    def placed(corner: Spot) -> Spot:
        # Slightly smaller, so that a line along the tile's edge belongs to this tile alone.
        across = (corner[0] / width - 0.5) * (1 - _EPSILON) * (-1 if thing.gid & FLIP_X else 1)
        below = (corner[1] / height - 0.5) * (1 - _EPSILON) * (-1 if thing.gid & FLIP_Y else 1)
        x, y = (across + 0.5) * thing.width, (below + 0.5) * thing.height
        return along(thing, right + x, down + y)

    return [
        Object(id=0, shape=_form(shape), points=tuple(map(placed, outline(shape))))
        for shape in shapes
    ]


def cells_covered(thing: Object, layer: Layer, drawing: Drawing) -> list[Point]:
    """The cells whose centres an object covers, and those that its edges reach well into.

    So a thin fence between the centres, which stops a body, is a wall in the proof too.
    """
    size = drawing.width, drawing.height
    taken: list[Point] = []
    for body in solid_shapes(thing, drawing):
        covered = cells_under(body, layer, drawing)
        known, corners = set(covered), corners_of(body, layer, drawing)
        ends = corners if body.shape == "polyline" else [*corners, corners[0]]
        edges = (spot for start, end in pairwise(ends) for spot in _samples(start, end, size))
        missed = (spot for spot in edges if known.isdisjoint(_cells_near(spot)))
        taken += covered + _cells_of(list(missed), corners)
    return [(x, y) for x, y in dict.fromkeys(taken) if 0 <= x < size[0] and 0 <= y < size[1]]


def offsets_covered(drawing: Drawing, gid: int, layer: Layer) -> list[Point]:
    """The cells that a tile's collision shapes (or its picture) cover, as offsets from its cell."""
    x, y = drawing.width, drawing.height
    around = replace(drawing, width=2 * x, height=2 * y)
    cells = cells_covered(tile_as_object(drawing, gid, x, y), layer, around)
    return [(column - x, row - y) for column, row in cells]


def with_wide_tiles_as_objects(
    drawing: Drawing, art: RoomArt, inner: Mask
) -> tuple[Drawing, RoomArt]:
    """Turns large wall tiles into objects, unless all the cells that they cover are `inner`.

    A door can be cut through a part of an object, and not through a part of a tile.
    """
    ids, inside = count(next_object_id(drawing.layers)), set(points(inner))
    walls: list[int] = []
    layers: list[Layer] = []
    for layer in drawing.layers:
        wide = [gid for name, gid in art.wide_tiles if name == layer.name]
        cells = [cell for gid in wide for cell in _reaching_out(drawing, layer, gid, inside)]
        if cells and isinstance(layer, TileLayer):
            layer, as_objects = with_tiles_as_objects(layer, sorted(set(cells)), ids, drawing)
            layers += layer, as_objects
            walls += [thing.id for thing in as_objects.objects]
        else:
            layers.append(layer)
    art = replace(art, wall_objects=(*art.wall_objects, *walls))
    return replace(drawing, layers=tuple(layers)), art


def _reaching_out(drawing: Drawing, layer: Layer, gid: int, inside: set[Point]) -> Iterator[Point]:
    """The cells of a layer on which a tile covers some cell that is not `inside`."""
    if isinstance(layer, TileLayer):
        steps = [(0, 0), *offsets_covered(drawing, gid, layer)]
        for x, y in points(layer.cells == gid):
            if not inside.issuperset((x + dx, y + dy) for dx, dy in steps):
                yield x, y


def gap_above(drawing: Drawing, gid: int) -> float:
    """The part of a cell that is empty above a tile's collision shapes."""
    shapes = solid_shapes(tile_as_object(drawing, gid, 0, 0), drawing)
    top = min(y for shape in shapes for _, y in outline(shape)) / drawing.tile_height
    return (top + OVERHANG) % 1 - OVERHANG


def reaches_outside(thing: Object, layer: Layer, drawing: Drawing) -> bool:
    """Whether an object reaches beyond its drawing, where another room may come to lie."""
    return any(
        not (-OVERHANG < x < drawing.width + OVERHANG and -OVERHANG < y < drawing.height + OVERHANG)
        for body in solid_shapes(thing, drawing)
        for x, y in corners_of(body, layer, drawing)
    )


def _form(shape: Object) -> Literal["polygon", "polyline"]:
    return "polyline" if shape.shape == "polyline" else "polygon"


def _samples(start: Spot, end: Spot, size: Point) -> Iterator[Spot]:
    """Spots along an edge, as far as it is within the drawing."""
    (x0, y0), (x1, y1) = start, end
    if abs(y1 - y0) > abs(x1 - x0):
        yield from ((x, y) for y, x in _samples((y0, x0), (y1, x1), (size[1], size[0])))
        return
    for step in centres(min(x0, x1) * _SAMPLES, max(x0, x1) * _SAMPLES, size[0] * _SAMPLES):
        x = (step + 0.5) / _SAMPLES
        yield x, y0 + (y1 - y0) * (x - x0) / (x1 - x0)


def _cells_near(spot: Spot) -> Iterator[Point]:
    x, y = ((math.floor(at - OVERHANG), math.floor(at + OVERHANG)) for at in spot)
    return product(x, y)


def _cells_of(spots: Sequence[Spot], corners: Sequence[Spot]) -> list[Point]:
    """Each spot's cell. One on a grid line takes the cell on the side of its shape's middle."""
    across, down = (sum(values) / len(corners) for values in zip(*corners, strict=True))
    return [
        (math.floor(x + (across - x) * _EPSILON), math.floor(y + (down - y) * _EPSILON))
        for x, y in spots
    ]
