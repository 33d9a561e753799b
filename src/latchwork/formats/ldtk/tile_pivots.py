"""Where the editor draws a tile that has a pivot, or is not of its cell's size."""

from msgspec import structs

from latchwork.formats.ldtk.schema import FLIP_X, FLIP_Y, LayerDef, TileInstance


def as_drawn(tiles: list[TileInstance], layer: LayerDef, side: int) -> list[TileInstance]:
    """Tiles of `side` pixels, each with its picture's top left as `px`.

    The editor flips a tile about its pivot, and then moves it by a cell. For hand-laid tiles it
    takes the cell's pivot from `tile_pivot_x` on both axes.
    """
    pivots, size = (layer.tile_pivot_x, layer.tile_pivot_y), layer.grid_size
    if side == size and not any(pivots):
        return tiles
    in_cell, in_tile = ((pivots[0],) * 2, pivots) if layer.type == "Tiles" else (pivots, (0, 0))

    def moved(tile: TileInstance, axis: int, flip: int) -> int:
        anchor = tile.px[axis] + in_cell[axis] * size
        if tile.flips & flip:
            return round(anchor + size - (1 - in_tile[axis]) * side)
        return round(anchor - in_tile[axis] * side)

    return [structs.replace(t, px=(moved(t, 0, FLIP_X), moved(t, 1, FLIP_Y))) for t in tiles]
