"""Draws a drawing's tiles, tile objects and images. Shapes and text belong to the editor."""

import math
from functools import cache

import numpy as np
from msgspec.structs import replace
from PIL import Image as Pillow
from PIL import ImageChops

from latchwork.art.drawing import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    Drawing,
    Image,
    ImageLayer,
    Layer,
    Object,
    ObjectLayer,
    TileLayer,
    rgba,
)
from latchwork.art.image_files import pixels
from latchwork.art.object_geometry import along, in_drawing_order, picture_shift
from latchwork.art.turning import reading_order, tile_box
from latchwork.errors import BadInput
from latchwork.geometry import Spot, points

MAX_PIXELS = 1 << 28
_FLIPS = {
    FLIP_DIAGONAL: Pillow.Transpose.TRANSPOSE,
    FLIP_X: Pillow.Transpose.FLIP_LEFT_RIGHT,
    FLIP_Y: Pillow.Transpose.FLIP_TOP_BOTTOM,
}
Rgba = tuple[int, int, int, int]


def draw(
    drawing: Drawing, tile_width: float = 0, tile_height: float = 0, *, headroom: int = 0
) -> Pillow.Image:
    """The drawing as an RGBA image, at its own scale or with cells of another width or size.

    The image has `headroom` more pixels at its top, for the art that stands above the first row.
    """
    across = tile_width / drawing.tile_width or 1
    scale = across, tile_height / drawing.tile_height or across
    width = round(drawing.width * drawing.tile_width * scale[0])
    height = round(drawing.height * drawing.tile_height * scale[1]) + headroom
    if width * height > MAX_PIXELS:
        raise BadInput(f"a picture of {width}×{height} is past the limit of {MAX_PIXELS:,} pixels")
    canvas = Pillow.new("RGBA", (width, height), rgba(drawing.background or "#00000000"))
    painter = _Painter(drawing, canvas, scale)
    for layer in drawing.layers:
        if layer.shown:
            x, y = layer.offset
            painter.layer(replace(layer, offset=(x, y + headroom / scale[1])))
    return canvas


def _tint(layer: Layer, opacity: float = 1) -> Rgba:
    rgba_factors = layer.rgba_factors * (255, 255, 255, 255 * opacity)
    red, green, blue, alpha = rgba_factors.round().astype(int).tolist()
    return red, green, blue, alpha


def _tinted(picture: Pillow.Image, rgba_factors: Rgba) -> Pillow.Image:
    return ImageChops.multiply(picture, Pillow.new("RGBA", picture.size, rgba_factors))


class _Painter:
    def __init__(self, drawing: Drawing, canvas: Pillow.Image, scale: Spot) -> None:
        self.drawing, self.canvas, self.scale = drawing, canvas, scale
        self.pixels, self.sprite = cache(pixels), cache(self._sprite)

    def layer(self, layer: Layer) -> None:
        if isinstance(layer, TileLayer):
            self.tiles(layer)
        elif isinstance(layer, ObjectLayer):
            for thing in in_drawing_order(layer, self.drawing):
                if thing.gid and thing.visible and thing.width and thing.height:
                    self.object(thing, layer)
        elif isinstance(layer, ImageLayer) and layer.image:
            self.image(layer, layer.image)

    def _sprite(self, gid: int, rgba_factors: Rgba) -> Pillow.Image:
        tileset, tile = self.drawing.tile(gid)
        if not (found := tileset.picture(tile)):
            return Pillow.new("RGBA", (1, 1))
        image, (left, top, width, height) = found
        sprite = self.pixels(image).crop((left, top, left + width, top + height))
        for bit, flip in _FLIPS.items():
            sprite = sprite.transpose(flip) if gid & bit else sprite
        return _tinted(sprite, rgba_factors)

    def scaled(self, picture: Pillow.Image, width: float, height: float) -> Pillow.Image:
        size = math.ceil(width * self.scale[0]), math.ceil(height * self.scale[1])
        return picture.resize(size, Pillow.Resampling.BOX if self.scale[0] < 1 else 0)

    def put(self, picture: Pillow.Image, x: float, y: float) -> None:
        x, y = round(x * self.scale[0]), round(y * self.scale[1])
        if -picture.width < x < self.canvas.width and -picture.height < y < self.canvas.height:
            self.canvas.alpha_composite(picture, (x, y))

    def tiles(self, layer: TileLayer) -> None:
        drawing, rgba_factors, (dx, dy) = self.drawing, _tint(layer), layer.total_offset
        stamps = {}
        for gid in filter(None, np.unique(layer.cells).tolist()):
            left, top, width, height = tile_box(drawing, gid)
            stamps[gid] = (
                self.scaled(self.sprite(gid, rgba_factors), width, height),
                left + dx,
                top + dy,
            )
        rows = layer.cells.tolist()
        for x, y in reading_order(points(layer.cells != 0), drawing.render_order):
            stamp, across, down = stamps[rows[y][x]]
            self.put(stamp, x * drawing.tile_width + across, y * drawing.tile_height + down)

    def object(self, thing: Object, layer: ObjectLayer) -> None:
        """Stretch and turn a tile in one step, into no more of the canvas than it touches."""
        sprite = self.sprite(thing.gid, _tint(layer, thing.opacity))
        right, down = picture_shift(thing, *self.drawing.tile(thing.gid))
        square = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])
        spots = [along(thing, right + u * thing.width, down + v * thing.height) for u, v in square]
        corners = (np.array(spots) + layer.total_offset) * self.scale
        left, top = np.floor(corners.min(axis=0)).clip(0).astype(int).tolist()
        far = np.minimum(np.ceil(corners.max(axis=0)), self.canvas.size)
        width, height = (far - (left, top)).astype(int).tolist()
        if width > 0 and height > 0:
            on_canvas = np.column_stack([corners[:3] - (left, top), np.ones(3)])
            to_sprite = np.linalg.lstsq(on_canvas, square[:3] * sprite.size, rcond=None)[0]
            matrix = to_sprite.T.round(9).ravel().tolist()
            patch = sprite.transform((width, height), Pillow.Transform.AFFINE, matrix)
            self.canvas.alpha_composite(patch, (left, top))

    def image(self, layer: ImageLayer, image: Image) -> None:
        original = self.pixels(image)
        # A sky is often a strip one pixel wide, so it is repeated in blocks of 256 pixels or more.
        x_times, y_times = np.where(layer.repeat, 256 // np.array(original.size) + 1, 1)
        original = Pillow.fromarray(np.tile(np.array(original), (y_times, x_times, 1)))
        picture = self.scaled(_tinted(original, _tint(layer)), *original.size)
        extent = np.divide(self.canvas.size, self.scale).tolist()
        across, down = (
            range(round(at) % step - step, math.ceil(most), step) if repeats else [at]
            for at, step, most, repeats in zip(
                layer.total_offset, original.size, extent, layer.repeat, strict=True
            )
        )
        for y in down:
            for x in across:
                self.put(picture, x, y)
