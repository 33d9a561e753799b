"""How far the player gets, drawn over a map's picture."""

import numpy as np
from PIL import Image, ImageDraw

from latchwork.checking.how_far import HowFar

_REACHED, _REACHED_OPACITY, _MISS = "#3ddc84", 110, "#ff3b30"
_LEAST_RADIUS = 7


def with_reach(picture: Image.Image, how_far: HowFar) -> Image.Image:
    """The reached tiles are tinted green. A red line leads to a ring round the nearest miss."""
    opacity = Image.fromarray(how_far.reached * np.uint8(_REACHED_OPACITY))
    picture.paste(_REACHED, mask=opacity.resize(picture.size, Image.Resampling.NEAREST))
    tile = picture.width / how_far.reached.shape[1]
    ends = how_far.furthest, how_far.marked
    start, end = (((x + 0.5) * tile, (y + 0.5) * tile) for x, y in ends)
    pen, width = ImageDraw.Draw(picture), max(2, round(tile / 7))
    pen.line([start, end], _MISS, width)
    pen.circle(end, max(tile * 0.8, _LEAST_RADIUS), outline=_MISS, width=width)
    return picture
