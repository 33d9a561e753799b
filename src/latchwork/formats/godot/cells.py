"""A TileMapLayer's `tile_map_data`: a format number, then twelve bytes for each cell."""

from base64 import b64decode, b64encode

import numpy as np
from numpy.typing import NDArray

from latchwork.art.drawing import FLIP_DIAGONAL, FLIP_X, FLIP_Y
from latchwork.formats.godot.resource_file import Section
from latchwork.formats.godot.scene import GodotValue
from latchwork.geometry import Spot

TileKey = tuple[int, int, int, int]
"""A source, a column and row in its atlas, and an alternative."""

FLIP_KEYS = {"flip_h": FLIP_X, "flip_v": FLIP_Y, "transpose": FLIP_DIAGONAL}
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


def cells_of(layer: Section) -> NDArray[np.void]:
    try:
        match layer.values.get("tile_map_data", ("PackedByteArray", [])):
            case "PackedByteArray", [str() as text]:
                data = b64decode(text, validate=True)
            case "PackedByteArray", numbers:
                data = bytes(numbers)
            case _:
                raise ValueError("it is not a PackedByteArray")
        if data[:2] not in (b"", _FORMAT):
            raise ValueError("its format is newer than this release")
        return np.frombuffer(data[2:], CELL)
    except (ValueError, TypeError) as error:
        raise layer.refusal(f"its `tile_map_data` cannot be read: {error}") from None


def flipped(spot: Spot, flips: int) -> Spot:
    """A spot that counts from the middle of a tile, once the tile is flipped."""
    x, y = spot[::-1] if flips & FLIP_DIAGONAL else spot
    return -x if flips & FLIP_X else x, -y if flips & FLIP_Y else y
