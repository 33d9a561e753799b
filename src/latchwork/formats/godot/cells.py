"""A TileMapLayer's `tile_map_data`: a format number, then twelve bytes for each cell."""

from base64 import b64encode

import numpy as np
from numpy.typing import NDArray

from latchwork.formats.godot.scene import GodotValue

MAX_SIDE = 2**15
CELL = np.dtype([("at", "<i2", 2), ("tile", "<u2", 4)])
"""A cell's x and y; then its source, its column and row in that atlas, and its alternative."""
_FORMAT = bytes(2)


def placed(places: NDArray[np.intp], width: int, keys: NDArray[np.uint16]) -> NDArray[np.void]:
    """Cells at places that count in reading order, each with the key of its tile."""
    cells = np.empty(len(places), CELL)
    cells["at"][:, 1], cells["at"][:, 0] = np.divmod(places, width)
    cells["tile"] = keys
    return cells


def tile_map_data(cells: NDArray[np.void]) -> GodotValue:
    return GodotValue(f'PackedByteArray("{b64encode(_FORMAT + cells.tobytes()).decode()}")')
