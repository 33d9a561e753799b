"""Art for rooms that have none of their own, from a Wang set or the built-in tileset."""

from collections.abc import Sequence
from hashlib import shake_128
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from latchwork.art.builtin import BACKGROUND, SIZE, built_in_cells, built_in_tileset
from latchwork.art.drawing import Drawing, TileLayer
from latchwork.art.wang import WangBrush
from latchwork.geometry import Point, Tiles
from latchwork.movement.terrain import FLOOR, OUTSIDE, Terrain


class PaintInput(NamedTuple):
    """What painting needs to know of a level."""

    tiles: Tiles
    terrain: tuple[Terrain, ...]
    doors: Sequence[Point]
    side_view: bool
    seed: str

    def noise(self) -> Tiles:
        """A random byte for each tile."""
        stream = shake_128(f"{self.seed}/art".encode()).digest(self.tiles.size)
        return np.frombuffer(stream, np.uint8).reshape(self.tiles.shape)


def built_in(level: PaintInput, size: Point = (SIZE, SIZE), *, clear: bool = False) -> Drawing:
    """One layer, "terrain", of built-in tiles."""
    doors = np.zeros(level.tiles.shape, np.bool_)
    doors[[y for _, y in level.doors], [x for x, _ in level.doors]] = True
    cells = built_in_cells(level.tiles, doors, level.noise())
    return Drawing(
        name="level",
        width=cells.shape[1],
        height=cells.shape[0],
        tile_width=size[0],
        tile_height=size[1],
        tilesets=(built_in_tileset(level.terrain, level.side_view, size, clear),),
        layers=(TileLayer(name="terrain", cells=cells),),
        background=BACKGROUND,
    )


def paint(level: PaintInput, brush: WangBrush | None, size: Point = (SIZE, SIZE)) -> Drawing:
    """The level in a Wang set's tiles. Terrain that has no colour there gets built-in ones."""
    if brush is None:
        return built_in(level, size)
    plain = built_in(
        level, (brush.tileset.tile_width, brush.tileset.tile_height), clear=FLOOR in brush.colours
    )
    [terrain] = plain.layers
    assert isinstance(terrain, TileLayer)
    cells = np.where(terrain.cells, terrain.cells + np.uint32(brush.tileset.span), 0)
    lacking = ~np.isin(level.tiles, [OUTSIDE, *brush.colours])
    under = (
        []
        if FLOOR in brush.colours
        else [TileLayer(name="floor", cells=cells * (level.tiles == FLOOR))]
    )
    lacking &= level.tiles != FLOOR
    over = [TileLayer(name="features", cells=cells * lacking)] if lacking.any() else []
    layers = (*under, *brush.layers(level.tiles, level.noise()), *over)
    tilesets = (brush.tileset, *(plain.tilesets if under or over else ()))
    return replace(plain, tilesets=tilesets, layers=layers)
