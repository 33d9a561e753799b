"""The built-in tileset: a row of sixteen tiles for each terrain, and one for doors.

A tile's column depends on its neighbours. For floor, its bits are a shadow from the north, a shadow
from the west, and two that pick a variation. For other terrain they are the sides, from north
clockwise, on which the terrain ends.
"""

from functools import lru_cache
from zlib import crc32

import numpy as np
from msgspec.structs import asdict, replace
from numpy.typing import NDArray

from latchwork.art import sprites
from latchwork.art.drawing import Gids, Image, Tile, Tileset, plain_properties
from latchwork.art.names import stemmed
from latchwork.errors import BadInput
from latchwork.geometry import DIRECTIONS, STRAIGHT_STEPS, Mask, Point, Tiles, shifted
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL, Terrain
from latchwork.tables.user_data import data_text

SIZE, COLUMNS = 16, 16
MAX_PIXELS = 80_000_000
BACKGROUND = "#14121c"
Pixels = NDArray[np.uint8]
_NORTH, _EAST, _SOUTH, _WEST = 1, 2, 4, 8
_EDGES = {_NORTH: np.s_[:1, :], _EAST: np.s_[:, -1:], _SOUTH: np.s_[-1:, :], _WEST: np.s_[:, :1]}
_DOOR_ROW = OUTSIDE
"""The outside needs no tiles, so doors have its row."""


def built_in_cells(tiles: Tiles, doors: Mask, noise: NDArray[np.uint8]) -> Gids:
    """A gid of the built-in tileset for each tile."""
    solid = tiles == WALL
    ends = np.zeros(tiles.shape, np.uint8)
    for bit, step in enumerate(STRAIGHT_STEPS):
        ends |= (shifted(tiles, *step) != tiles).view(np.uint8) << bit
    variety = np.array([1] * 24 + [2] * 10 + [3] * 8 + [0] * 214, np.uint8)[noise]
    wall_north, wall_west = shifted(solid, 0, -1), shifted(solid, -1, 0)
    shadows = wall_north.view(np.uint8) | (wall_west.view(np.uint8) << 1)
    columns = np.where(tiles == FLOOR, shadows | (variety << 2), ends)
    rows = np.where(doors & (tiles == FLOOR), _DOOR_ROW, tiles).astype(np.uint32)
    gids: Gids = (1 + rows * COLUMNS + columns) * (tiles != OUTSIDE)
    return gids


def built_in_tileset(terrain: tuple[Terrain, ...], side: bool, size: Point, clear: bool) -> Tileset:
    """Tiles of a given size. Each has its terrain's name as class, and rules as properties.

    If `clear`, ladders, pillars and the like have no floor behind them, and can stand on other art.
    """
    # The caller may change a terrain's data, so the cache is given it as text.
    fixed = tuple((replace(kind, data=None), data_text(kind.data)) for kind in terrain)
    return _tileset(fixed, side, size, clear)


@lru_cache(maxsize=16)
def clear_image(width: int, height: int) -> Image:
    from PIL import Image as Pillow

    from latchwork.art.image_files import png_bytes

    return Image(None, width, height, png_bytes(Pillow.new("RGBA", (width, height))))


@lru_cache(maxsize=16)
def _tileset(
    terrain: tuple[tuple[Terrain, str | None], ...], side: bool, size: Point, clear: bool
) -> Tileset:
    from PIL import Image as Pillow

    from latchwork.art.image_files import png_bytes

    width, height = size
    size = COLUMNS * width, len(terrain) * height
    if size[0] * size[1] > MAX_PIXELS:
        sheet = f"{len(terrain)} terrains in tiles of {width}×{height}"
        raise BadInput(f"{sheet} are past the built-in tileset's limit of {MAX_PIXELS:,} pixels")
    rows = [
        np.hstack([_tile(index, kind, column, side, clear) for column in range(COLUMNS)])
        for index, (kind, _) in enumerate(terrain)
    ]
    picture = Pillow.fromarray(np.vstack(rows)).resize(size, Pillow.Resampling.NEAREST)
    tiles: dict[int, Tile] = {}
    for index in range(len(terrain)):
        kind, data = terrain[FLOOR if index == _DOOR_ROW else index]
        rules = {key: value for key, value in asdict(kind).items() if value and key != "name"}
        if kind.needs:  # Written even if false: in release 0.1.0, no key meant firm.
            rules["firm"] = kind.firm
        tile = Tile(kind=kind.name, properties=plain_properties(**rules, data=data))
        tiles |= dict.fromkeys(range(index * COLUMNS, (index + 1) * COLUMNS), tile)
    return Tileset(
        name="latchwork",
        tile_width=width,
        tile_height=height,
        image=Image(None, *size, png_bytes(picture)),
        columns=COLUMNS,
        count=len(tiles),
        tiles=tiles,
    )


def _tile(index: int, kind: Terrain, column: int, side: bool, clear: bool) -> Pixels:
    if index in (FLOOR, _DOOR_ROW):
        tile = _floor(column >> 2 if index == FLOOR else 0, side)
        if index == _DOOR_ROW and not side:
            _stamp(tile, sprites.THRESHOLD)
        shade = np.zeros((SIZE, SIZE), np.bool_)
        rows, columns = (3 if column & 1 else 0), (2 if column & 2 else 0)
        shade[:rows] = shade[:, :columns] = True
        tile[shade] = tile[shade] * np.array([19, 19, 21, 25]) // 25
        return tile
    # A second wall or floor differs only in its data.
    if kind.name == "wall":
        return _wall(column, side)
    if kind.name == "floor":
        return _floor(0, side)
    tile, name = _blank() if clear else _floor(0, side), stemmed(kind.name)
    if kind.liquid and name not in sprites.POOLS:
        name = "water"
    if kind.way:
        _stamp(tile, sprites.ARROW, turns=DIRECTIONS.index(kind.way))
    elif kind.spring or kind.lift:
        _stamp(tile, sprites.SPRING if kind.spring else sprites.LIFT)
    elif kind.ladder or kind.platform:
        _stamp(tile, sprites.LADDER if kind.ladder else sprites.PLATFORM)
    elif name not in sprites.POOLS and (kind.solid or kind.deadly):
        _stamp(tile, sprites.PILLAR if kind.solid else sprites.SPIKES)
    else:
        others = sprites.OTHER_POOLS
        base, light = sprites.POOLS.get(name) or others[crc32(name.encode()) % len(others)]
        tile[:] = _rgba(base)
        _stamp(tile, sprites.RIPPLES if name in sprites.POOLS else sprites.WEAVE, {"*": light})
        _edge(tile, column, light)
    return tile


def _blank() -> Pixels:
    return np.zeros((SIZE, SIZE, 4), np.uint8)


def _floor(variety: int, side: bool) -> Pixels:
    tile = _blank()
    _stamp(tile, sprites.BACK_WALL if side else sprites.FLAGSTONE)
    if variety and not side:
        _stamp(tile, sprites.WEAR[variety - 1])
    return tile


def _wall(ends: int, side: bool) -> Pixels:
    tile = _blank()
    _stamp(tile, sprites.WALL_TOP)
    if side and ends & _NORTH:
        _stamp(tile, sprites.TURF)
    elif not side and ends & _SOUTH:
        _stamp(tile[-len(sprites.WALL_FACE.split()) :], sprites.WALL_FACE)
    _edge(tile, ends, sprites.PALETTE["k"])
    return tile


def _edge(tile: Pixels, ends: int, colour: str) -> None:
    for bit, edge in _EDGES.items():
        if ends & bit:
            tile[edge] = _rgba(colour)


def _stamp(tile: Pixels, sprite: str, own: dict[str, str] | None = None, turns: int = 0) -> None:
    """Paint a sprite from the tile's top left. One that is narrower is repeated across."""
    rows = [list((row * SIZE)[:SIZE]) for row in sprite.split()]
    letters = np.rot90(np.array(rows), -turns)
    for letter, colour in (sprites.PALETTE | (own or {})).items():
        if letter in sprite:
            tile[: len(letters)][letters == letter] = _rgba(colour)


def _rgba(colour: str) -> list[int]:
    return [*bytes.fromhex(colour), 255]
