"""A drawing: the tilesets, layers and objects of one room, or of a whole level.

Tiles are numbered through all of a drawing's tilesets, from 1; 0 is no tile. As in Tiled, such a
number is a *gid*, and its top bits flip the tile. Lengths are in pixels unless they say otherwise.
Colours are "#rrggbb" or "#aarrggbb". Paths are absolute.
"""

from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, Literal
from zlib import crc32

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from latchwork.errors import BadInput
from latchwork.geometry import Box, Point, Spot

Gids = NDArray[np.uint32]

FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1 << 31, 1 << 30, 1 << 29
"""The diagonal flip swaps x and y, and is applied first."""
FLIPS = FLIP_X | FLIP_Y | FLIP_DIAGONAL
FLIP_SHIFT = 29
TILE_BITS = (1 << 28) - 1


def rgba(colour: str) -> tuple[int, int, int, int]:
    alpha, red, green, blue = bytes.fromhex(colour.lstrip("#").rjust(8, "f"))
    return red, green, blue, alpha


class Property(Struct, frozen=True, gc=False):
    """A designer's own value. `custom_type` names its enum or class.

    | `type`                          | `value`                                              |
    | ------------------------------- | ---------------------------------------------------- |
    | string, int, float, bool, color | just that                                            |
    | file                            | an absolute path as text, or ""                      |
    | object                          | the id of an object of the same drawing, or 0        |
    | point                           | a `Spot` in the drawing, which moves with it         |
    | class, list                     | a tuple of properties; those of a list have no names |
    """

    name: str
    type: str
    value: Any
    custom_type: str = ""


FAR_REFERENCE = "iid"
"""The `custom_type` of a text that refers to an object of another drawing."""
Properties = tuple[Property, ...]
ClassDefaults = dict[tuple[str, str], Properties]
"""The default properties of each class, by its use ("tile", "object" and so on) and its name.

Under the use "enum" are the values of each enum.
"""


def plain_properties(**values: str | float | None) -> Properties:
    """Properties typed as their values are. Those that are `None` are left out."""
    types = {str: "string", int: "int", float: "float", bool: "bool"}
    return tuple(
        Property(name, types.get(type(value), "string"), value)
        for name, value in values.items()
        if value is not None
    )


class Image(Struct, frozen=True):
    """A picture in a file or, when it has none, in the bytes of one."""

    path: Path | None
    width: int
    height: int
    data: bytes | None = None
    transparent: str | None = None


class Object(Struct, frozen=True, kw_only=True, gc=False):
    """A shape or a free-standing tile. `kind` is its class.

    `x` and `y` are its own top left corner, about which it is turned clockwise by `rotation`
    degrees; `points` count from there. A `gid` is stretched over the whole rectangle. `text`
    holds the words and their style under Tiled's names.
    """

    id: int
    name: str = ""
    kind: str = ""
    shape: Literal["rectangle", "ellipse", "capsule", "point", "polygon", "polyline"] = "rectangle"
    x: float = 0
    y: float = 0
    width: float = 0
    height: float = 0
    rotation: float = 0
    points: tuple[Spot, ...] = ()
    gid: int = 0
    text: dict[str, Any] | None = None
    visible: bool = True
    opacity: float = 1
    properties: Properties = ()


class Tile(Struct, frozen=True, kw_only=True):
    """What a tileset says of one tile. In an image collection it is `box` of its own `image`."""

    kind: str = ""
    properties: Properties = ()
    image: Image | None = None
    box: Box | None = None
    probability: float = 1
    frames: tuple[tuple[int, int], ...] = ()
    """An animation: tile ids, each with its milliseconds."""
    shapes: tuple[Object, ...] = ()


class WangColour(Struct, frozen=True, kw_only=True):
    name: str
    colour: str
    tile: int = -1
    probability: float = 1
    kind: str = ""
    properties: Properties = ()


class WangSet(Struct, frozen=True, kw_only=True):
    """Which colour each tile shows at its edges and corners, clockwise from the top edge.

    Colours count from 1, and 0 is none.
    """

    name: str
    type: str
    colours: tuple[WangColour, ...]
    tiles: dict[int, tuple[int, ...]]
    tile: int = -1
    kind: str = ""
    properties: Properties = ()


class Tileset(Struct, frozen=True, kw_only=True, dict=True):
    """A sheet cut into `count` tiles or, with no `image`, a collection whose ids may have gaps.

    A tile stands on its cell's bottom left corner, moved by `offset`. `alignment` is the corner
    by which Tiled holds its objects. `source` is a TSX file that says all this, if there is one,
    and `extras` keeps Tiled's further settings under their own names.
    """

    name: str
    tile_width: int
    tile_height: int
    image: Image | None = None
    columns: int = 0
    count: int = 0
    margin: int = 0
    spacing: int = 0
    offset: Point = (0, 0)
    alignment: str = "bottomleft"
    tiles: dict[int, Tile] = {}
    wang_sets: tuple[WangSet, ...] = ()
    kind: str = ""
    properties: Properties = ()
    source: Path | None = None
    extras: dict[str, Any] = {}

    @cached_property
    def span(self) -> int:
        """How many gids it takes up."""
        return max(self.count, max(self.tiles, default=0) + 1)

    @cached_property
    def images(self) -> list[Image]:
        return list(filter(None, [self.image, *(tile.image for tile in self.tiles.values())]))

    def picture(self, tile: int) -> tuple[Image, Box] | None:
        """Where a tile's pixels are, if it has any."""
        if self.image is None:
            own = self.tiles.get(tile)
            if own is None or own.image is None:
                return None
            return own.image, own.box or (0, 0, own.image.width, own.image.height)
        if tile >= self.count:
            return None
        row, column = divmod(tile, self.columns)
        left = self.margin + column * (self.tile_width + self.spacing)
        top = self.margin + row * (self.tile_height + self.spacing)
        return self.image, (left, top, self.tile_width, self.tile_height)


class Layer(Struct, frozen=True, kw_only=True):
    """What all layers have. A bare `Layer` is a group, and is found only in `groups`.

    `groups` are those that hold this layer, outermost first. `part` numbers the layers into
    which one of the designer's had to be split, for example because its tiles are stacked.
    A game that shows its `parallax` also draws it at a `scale`.
    """

    name: str
    part: int = 0
    kind: str = ""
    visible: bool = True
    opacity: float = 1
    offset: Spot = (0, 0)
    parallax: Spot = (1, 1)
    scale: float = 1
    tint: str | None = None
    properties: Properties = ()
    groups: "tuple[Layer, ...]" = ()
    extras: dict[str, Any] = {}

    @property
    def shown(self) -> bool:
        return self.visible and all(group.visible for group in self.groups)

    @property
    def rgba_factors(self) -> NDArray[np.float64]:
        """The factor for each of RGBA, from the tint and opacity of the layer and its groups."""
        rgba_factors = np.ones(4)
        for each in (*self.groups, self):
            rgba_factors *= np.array(rgba(each.tint or "#ffffff")) / 255 * (1, 1, 1, each.opacity)
        return rgba_factors

    @property
    def total_offset(self) -> Spot:
        nest = (*self.groups, self)
        return sum(layer.offset[0] for layer in nest), sum(layer.offset[1] for layer in nest)


class TileLayer(Layer, frozen=True, kw_only=True):
    """A gid for each cell of the drawing, as `[y, x]`.

    An `automatic` layer was laid by rules that read a `ValueLayer`, so it is only art.
    """

    cells: Gids
    automatic: bool = False


class ValueLayer(Layer, frozen=True, kw_only=True):
    """A number for each cell, with no art: LDtk's IntGrid. 0 is empty."""

    cells: Gids
    names: dict[int, str] = {}


class ObjectLayer(Layer, frozen=True, kw_only=True):
    """Objects, drawn in their order or, if `top_down`, from the highest to the lowest."""

    objects: tuple[Object, ...]
    top_down: bool = False


class ImageLayer(Layer, frozen=True, kw_only=True):
    """One picture, with its top left at the layer's offset. It may repeat along x and y."""

    image: Image | None
    repeat: tuple[bool, bool] = (False, False)


class Drawing(Struct, frozen=True, kw_only=True, dict=True):
    """`width` by `height` cells of art. Layers run from the bottom up.

    It was read from `file`, with the help of `linked` files other than images. `origin` is
    data that a format's reader passes on to its writer.
    """

    name: str
    width: int
    height: int
    tile_width: int
    tile_height: int
    tilesets: tuple[Tileset, ...] = ()
    layers: tuple[Layer, ...] = ()
    kind: str = ""
    properties: Properties = ()
    background: str | None = None
    render_order: str = "right-down"
    parallax_origin: Spot = (0, 0)
    file: Path | None = None
    linked: tuple[Path, ...] = ()
    classes: ClassDefaults = {}
    origin: object = None

    @cached_property
    def sources(self) -> frozenset[Path]:
        """Every file that it depends on."""
        paths = [self.file, *self.linked, *(image.path for image in self.images)]
        return frozenset(filter(None, paths))

    @property
    def images(self) -> list[Image]:
        own = [each.image for each in self.layers if isinstance(each, ImageLayer) and each.image]
        return own + [image for tileset in self.tilesets for image in tileset.images]

    @cached_property
    def first_gids(self) -> list[int]:
        return first_gids(self.tilesets)

    @cached_property
    def digest(self) -> str:
        """A short text that changes when the size or any cell does."""
        total = crc32(f"{self.width} {self.height}".encode())
        for layer in self.layers:
            if isinstance(layer, TileLayer | ValueLayer):
                total = crc32(layer.cells.astype("<u4").tobytes(), total)
        return f"{total:08x}"

    @cached_property
    def shapes_digest(self) -> str:
        """A short text that changes when an object or a collision shape moves, comes or goes."""
        layers = (layer for layer in self.layers if isinstance(layer, ObjectLayer))
        shapes = [thing for layer in layers for thing in layer.objects]
        shapes += (s for own in self.tilesets for tile in own.tiles.values() for s in tile.shapes)
        places = [
            (s.id, s.x, s.y, s.width, s.height, s.rotation, *chain(*s.points)) for s in shapes
        ]
        numbers = np.array(list(chain(*places)), "<f8").round().astype("<i8")
        return f"{crc32(numbers.tobytes()):08x}"

    def defaults(self, use: str, kind: str) -> Properties:
        return self.classes.get((use, kind), ())

    def tile(self, gid: int) -> tuple[Tileset, int]:
        """The tileset that a gid belongs to, and the tile's id there."""
        number = gid & TILE_BITS
        index = bisect_right(self.first_gids, number) - 1
        return self.tilesets[index], number - self.first_gids[index]


def next_object_id(layers: Iterable[Layer]) -> int:
    ids = (o.id for layer in layers if isinstance(layer, ObjectLayer) for o in layer.objects)
    return max(ids, default=0) + 1


def first_gids(tilesets: Iterable[Tileset]) -> list[int]:
    """The gid of each tileset's tile 0, in a drawing that has them in this order."""
    *firsts, end = accumulate((tileset.span for tileset in tilesets), initial=1)
    if end > TILE_BITS:
        raise BadInput(f"the tilesets together are past the limit of {TILE_BITS:,} tiles")
    return firsts
