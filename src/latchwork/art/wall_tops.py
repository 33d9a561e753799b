"""The tops of walls, which top-down art draws one row above the wall, and so outside its room.

Other art outside a room gives way to its neighbours and to the level's edge. These tiles stay.
"""

from collections.abc import Iterator
from itertools import repeat

import numpy as np
from msgspec.structs import replace

from latchwork.art.drawing import Drawing, Layer, TileLayer
from latchwork.art.turning import with_tiles_as_objects
from latchwork.geometry import Mask, grown, points, shifted


def wall_tops(drawing: Drawing, own: Mask) -> Iterator[tuple[int, Mask]]:
    """The place of each layer from the wall's own upwards, and its tiles that are not scenery."""
    above, edge = grown(own, [(-1, 1), (0, 1), (1, 1)]) & ~own, own & ~shifted(own, 0, -1)
    for place, layer in reversed(list(enumerate(drawing.layers))):
        if isinstance(layer, TileLayer) and layer.shown:
            scenery = np.isin(layer.cells, layer.cells[~own & ~above]) | (layer.cells == 0)
            yield place, above & ~scenery
            if 2 * np.count_nonzero(layer.cells[edge]) > np.count_nonzero(edge):
                return


def with_tops_as_objects(drawing: Drawing, own: Mask, taken: Mask) -> Drawing:
    """Wall tops on `taken` cells become objects, which replace no tile and need no cell."""
    layers: list[Layer] = list(drawing.layers)
    for place, tops in wall_tops(drawing, own) if taken.any() else ():
        if (cells := points(tops & taken)) and isinstance(layer := layers[place], TileLayer):
            layers[place : place + 1] = with_tiles_as_objects(layer, cells, repeat(0), drawing)
    return replace(drawing, layers=tuple(layers))
