"""Pictures of levels. `level_picture` describes one as marks, and `png` and `svg` paint them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from latchwork.geometry import Point
from latchwork.level.model import Level

if TYPE_CHECKING:
    from PIL.Image import Image


def render_png(level: Level) -> bytes:
    """A level and its legend, as a PNG file. A level that has art of its own is drawn in it."""
    from latchwork.art.image_files import png_bytes
    from latchwork.formats.pictures import level_picture, png

    if level.art is None:
        return png_bytes(png.paint(level_picture.with_legend(level)))
    from latchwork.formats.level_art import level_art

    return png_bytes(png.paint(level_picture.with_legend(level, level_art(level))))


def render_svg(level: Level) -> bytes:
    """A level and its legend, as an SVG file."""
    from latchwork.formats.pictures import level_picture, svg

    return svg.paint(level_picture.with_legend(level)).encode()


def render_image(
    level: Level, tile: float = 8, *, play: Sequence[Point] = (), trap: Sequence[Point] = ()
) -> "Image":
    """The map alone, as an RGB image with `tile` pixels to a tile and no margin.

    A `tile` above 1 is rounded down, and one that would make the image too large is reduced.
    `play` is a route to draw over the map, and `trap` a losing one, which ends in a cross.
    """
    from latchwork.formats.pictures import level_picture, png

    return png.paint(level_picture.bare(level, tile, play, trap))
