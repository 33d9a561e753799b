"""Paints a picture's marks as pixels."""

from functools import lru_cache
from math import ceil, floor
from unicodedata import combining, normalize

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from latchwork.art.rendering import draw as draw_art
from latchwork.formats.pictures.marks import Artwork, Icon, Label, Picture, Stamp, Texture, TileFill
from latchwork.geometry import Mask, points

SMOOTHING = 6
"""Pillow draws hard edges, so icons are drawn this many times too large and then reduced."""
SMOOTHED_SIDE = 1024


def paint(picture: Picture) -> Image.Image:
    blank = Image.new("RGB", (picture.width, picture.height), picture.background[:3])
    return paint_over(blank, picture)


def paint_over(image: Image.Image, picture: Picture) -> Image.Image:
    for mark in picture.marks:
        match mark:
            case TileFill():
                _area(image, picture, mark)
            case Texture():
                _texture(image, picture, mark)
            case Stamp(icon, x, y, size):
                sprite, left, top = _sprite(icon, size, x % 1 >= 0.5, y % 1 >= 0.5)
                image.paste(sprite, (floor(x) + left, floor(y) + top), sprite)
            case Artwork(drawing):
                (left, top), tile = picture.origin, picture.tile
                headroom = min(top, ceil(tile))
                art = draw_art(drawing, tile, tile, headroom=headroom)
                image.paste(art, (left, top - headroom), art)
            case Label():
                _label(image, mark)
    return image


_font = lru_cache(ImageFont.load_default)


def _label(image: Image.Image, label: Label) -> None:
    """Pillow's font has no accents, so they are dropped, and narrow spaces, so they are widened."""
    plain = "".join(char for char in normalize("NFKD", label.text) if not combining(char))
    draw, font, x = ImageDraw.Draw(image), _font(label.size), label.x
    words = [(word, round(font.getlength(word) + 0.3 * label.size)) for word in plain.split(" ")]
    if label.centred:
        x -= round((sum(width for _, width in words) - 0.3 * label.size) / 2)
    for word, width in words:
        draw.text((x, label.y), word, label.colour[:3], font, anchor="ls")
        x += width


def _area(image: Image.Image, picture: Picture, area: TileFill) -> None:
    if area.mask.any():
        across, x = _stretched(area.mask.T, picture.tile, area.left, area.right)
        pixels, y = _stretched(across.T, picture.tile, area.top, area.bottom)
        if pixels.size:
            # Pillow fills through a stencil of bits six times as fast as through one of greys.
            alpha = area.colour.alpha
            stencil = Image.fromarray(pixels if alpha == 255 else pixels * np.uint8(alpha))
            image.paste(area.colour[:3], (picture.origin[0] + x, picture.origin[1] + y), stencil)


def _stretched(mask: Mask, tile: float, first: float, last: float) -> tuple[Mask, int]:
    """Rows of tiles as rows of pixels, and the number of the first of those.

    Each run's first and last edges move by parts of a tile. That is the union of two moved
    copies when the run grows, and what they share when it shrinks.
    """
    used = np.flatnonzero(mask.any(axis=1))
    if not used.size:
        return mask[:0], 0
    start, stop = floor((used[0] - 1) * tile), ceil((used[-1] + 2) * tile)
    middles = (np.arange(start, stop) + 0.5) / tile
    padded = np.zeros((len(mask) + 2, mask.shape[1]), np.bool_)
    padded[1:-1] = mask
    one, other = (
        padded.take(np.floor(middles - move).astype(int) + 1, axis=0, mode="clip")
        for move in (first, last)
    )
    return (one | other if first <= last else one & other), start


def _texture(image: Image.Image, picture: Picture, texture: Texture) -> None:
    tile, (origin_x, origin_y) = int(picture.tile), picture.origin
    sprite, left, top = _sprite(texture.icon, tile, tile % 2 == 1, tile % 2 == 1)
    x, y = -left - tile // 2, -top - tile // 2
    sprite = sprite.crop((x, y, x + tile, y + tile))
    for x, y in points(texture.mask):
        image.paste(sprite, (origin_x + x * tile, origin_y + y * tile), sprite)


@lru_cache(maxsize=256)
def _sprite(icon: Icon, size: float, half_x: bool, half_y: bool) -> tuple[Image.Image, int, int]:
    """An icon's pixels, and their top left from its centre, which may be half a pixel on."""
    lines = [np.array(figure.points) * size + (half_x / 2, half_y / 2) for figure in icon]
    spare = max(figure.width for figure in icon) * size / 2 + 1
    corner = np.floor(np.concatenate(lines).min(axis=0) - spare).astype(int)
    extent = np.ceil(np.concatenate(lines).max(axis=0) + spare).astype(int) - corner
    zoom = int(np.clip(SMOOTHED_SIDE // extent.max(), 1, SMOOTHING))
    sprite = Image.new("RGBA", tuple((extent * zoom).tolist()))
    for figure, line in zip(icon, lines, strict=True):
        spots = [(x, y) for x, y in np.rint((line - corner) * zoom - 0.5).tolist()]
        layer = Image.new("RGBA", sprite.size)
        draw = ImageDraw.Draw(layer)
        if figure.fill:
            draw.polygon(spots, figure.fill)
            spots.append(spots[0])
        if figure.stroke:
            width = max(1, round(figure.width * size * zoom))
            draw.line(spots, figure.stroke, width)
            for spot in spots:
                draw.circle(spot, (width - 1) / 2, figure.stroke)
        sprite.alpha_composite(layer)
    return sprite.reduce(zoom), int(corner[0]), int(corner[1])
