"""Godot's TileSets: one of the art that a level uses, and one of its terrain, which collides."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import ceil
from typing import NamedTuple

import numpy as np
from PIL import Image as Pillow

from latchwork.art.drawing import FLIP_DIAGONAL, Drawing, Image, Tile, Tileset, rgba
from latchwork.art.image_files import png_bytes
from latchwork.art.object_geometry import outline
from latchwork.art.turning import tile_box
from latchwork.formats.godot.assets import Assets
from latchwork.formats.godot.cells import FLIP_KEYS, TileKey, flipped
from latchwork.formats.godot.scene import GodotValue, call, vectors
from latchwork.geometry import Box, Point, Spot
from latchwork.movement.terrain import OUTSIDE, Terrain

_BOOL, _INT, _STRING, _DICTIONARY = 1, 2, 4, 27
_TERRAIN_DATA = (
    {"name": _STRING, "needs": _STRING, "way": _STRING}
    | dict.fromkeys(("solid", "ladder", "platform", "deadly", "firm"), _BOOL)
    | {"data": _DICTIONARY, "liquid": _BOOL, "spring": _INT, "lift": _BOOL}
)


class _Atlas(NamedTuple):
    image: Image
    margins: Point
    size: Point
    spacing: int = 0
    animated: int = 0
    """Gives each animation its own atlas, since Godot does not let a frame be a tile too."""


def terrain_tile_set(terrain: tuple[Terrain, ...], size: Point, assets: Assets) -> GodotValue:
    """Terrain n is the tile in column n % 16 and row n // 16."""
    x, y = size[0] / 2, size[1] / 2
    square = vectors([(-x, -y), (x, -y), (x, y), (-x, y)])
    source: dict[str, object] = {"texture": assets.texture(_swatches(terrain, size))}
    source["texture_region_size"] = call("Vector2i", *size)
    for index, own in enumerate(terrain):
        if index == OUTSIDE:
            continue
        tile = f"{index % 16}:{index // 16}/0"
        source[tile] = 0
        if own.solid or own.platform:
            source[f"{tile}/physics_layer_0/polygon_0/points"] = square
            source[f"{tile}/physics_layer_0/polygon_0/one_way"] = not own.solid or None
        for number, name in enumerate(_TERRAIN_DATA):
            source[f"{tile}/custom_data_{number}"] = getattr(own, name) or None
    return _tile_set([source], size, 1, _TERRAIN_DATA, assets)


def art_tile_set(
    art: Drawing, gids: Iterable[int], assets: Assets
) -> tuple[GodotValue, list[TileKey]]:
    """A TileSet with a tile for each gid, which must have a picture, and the keys of those."""
    atlases: dict[_Atlas, dict[str, object]] = defaultdict(dict)
    sources: dict[_Atlas, int] = {}
    keys = []
    for gid in gids:
        atlas, column, row, frames = _place(art, gid)
        # Flips are declared alternatives: the flags that a cell may hold differ between versions.
        alternative = sum(1 << place for place, flip in enumerate(FLIP_KEYS.values()) if gid & flip)
        keys.append((sources.setdefault(atlas, len(sources)), column, row, alternative))
        tile = f"{column}:{row}"
        atlases[atlas] |= {f"{tile}/{key}": value for key, value in frames.items()}
        atlases[atlas] |= {f"{tile}/0": 0, f"{tile}/{alternative}": alternative}
        if alternative:
            atlases[atlas][f"{tile}/next_alternative_id"] = 8
        for key, value in _tile_data(art, gid, assets):
            atlases[atlas][f"{tile}/{alternative}/{key}"] = value
    written = [
        {
            "texture": assets.texture(atlas.image),
            "margins": call("Vector2i", *atlas.margins),
            "separation": call("Vector2i", atlas.spacing, atlas.spacing),
            "texture_region_size": call("Vector2i", *atlas.size),
        }
        | tiles
        for atlas, tiles in atlases.items()
    ]
    data = {"class": _STRING, "properties": _DICTIONARY}
    return _tile_set(written, (art.tile_width, art.tile_height), 2, data, assets), keys


def _tile_set(
    sources: list[dict[str, object]],
    size: Point,
    collision: int,
    data: dict[str, int],
    assets: Assets,
) -> GodotValue:
    settings: dict[str, object] = {"tile_size": call("Vector2i", *size)}
    settings["physics_layer_0/collision_layer"] = collision
    for number, (name, type) in enumerate(data.items()):
        settings[f"custom_data_layer_{number}/name"] = name
        settings[f"custom_data_layer_{number}/type"] = type
    for number, source in enumerate(sources):
        settings[f"sources/{number}"] = assets.scene.resource("TileSetAtlasSource", source)
    return assets.scene.resource("TileSet", settings)


def _place(art: Drawing, gid: int) -> tuple[_Atlas, int, int, dict[str, object]]:
    """A tile's atlas, its column and row there, and its animation."""
    tileset, tile = art.tile(gid)
    picture = tileset.picture(tile)
    assert picture
    image, (left, top, width, height) = picture
    if strip := _strip(tileset, tileset.tiles.get(tile, Tile())):
        (left, top, _, _), frames = strip
        return _Atlas(image, (left, top), (width, height), tileset.spacing, tile + 1), 0, 0, frames
    if tileset.image is None:
        return _Atlas(image, (left, top), (width, height)), 0, 0, {}
    atlas = _Atlas(image, (tileset.margin, tileset.margin), (width, height), tileset.spacing)
    return atlas, tile % tileset.columns, tile // tileset.columns, {}


def _strip(tileset: Tileset, tile: Tile) -> tuple[Box, dict[str, object]] | None:
    """An animation's first frame and its settings. Godot needs even steps along a row or column."""
    ids = [frame for frame, _ in tile.frames]
    if len(ids) < 2 or tileset.image is None or not (first := tileset.picture(ids[0])):
        return None
    down, across = divmod(step := ids[1] - ids[0], tileset.columns)
    same_row = ids[0] // tileset.columns == ids[-1] // tileset.columns
    if step <= 0 or ids != list(range(ids[0], ids[-1] + 1, step)) or (across and not same_row):
        return None
    settings: dict[str, object] = {"animation_columns": 1 if down else 0}
    settings["animation_separation"] = call("Vector2i", max(across - 1, 0), max(down - 1, 0))
    for number, (_, milliseconds) in enumerate(tile.frames):
        settings[f"animation_frame_{number}/duration"] = max(milliseconds, 1) / 1000
    return first[1], settings


def _tile_data(art: Drawing, gid: int, assets: Assets) -> Iterator[tuple[str, object]]:
    tileset, number = art.tile(gid)
    tile = tileset.tiles.get(number, Tile())
    yield from ((name, True) for name, flip in FLIP_KEYS.items() if gid & flip)
    # Godot centres a tile on its cell, and then moves it against its origin.
    left, top, width, height = tile_box(art, gid)
    x, y = left + (width - art.tile_width) / 2, top + (height - art.tile_height) / 2
    if x or y:
        yield "texture_origin", call("Vector2i", -round(x), -round(y))
    shapes = [s for s in tile.shapes if len(s.points) > 2 or (s.width and s.height)]
    for index, shape in enumerate(shapes):
        corners = (_flipped(corner, gid, width, height) for corner in outline(shape))
        points = vectors((x + right, y + down) for right, down in corners)
        yield f"physics_layer_0/polygon_{index}/points", points
    yield "custom_data_0", tile.kind or None
    yield "custom_data_1", assets.dictionary(tile.properties)


def _flipped(spot: Spot, gid: int, width: int, height: int) -> Spot:
    """A spot of a tile, counted from its middle once it is flipped to `width` by `height`."""
    across, down = (height, width) if gid & FLIP_DIAGONAL else (width, height)
    return flipped((spot[0] - across / 2, spot[1] - down / 2), gid)


def _swatches(terrain: tuple[Terrain, ...], size: Point) -> Image:
    """A plain colour for each terrain, to be seen in the editor or where a level has no art."""
    colours = np.zeros((ceil(len(terrain) / 16) * 16, 3), np.uint8)
    colours[: len(terrain)] = [_colour(own) for own in terrain]
    picture = colours.reshape(-1, 16, 3).repeat(size[1], axis=0).repeat(size[0], axis=1)
    return Image(None, picture.shape[1], picture.shape[0], png_bytes(Pillow.fromarray(picture)))


def _colour(terrain: Terrain) -> tuple[int, int, int]:
    if terrain.colour:
        return rgba(terrain.colour)[:3]
    if not terrain.walkable:
        return (60, 67, 92) if terrain.solid else (200, 70, 50)
    if terrain.ladder or terrain.platform or terrain.way or terrain.gives_moves:
        return 185, 115, 58
    return (86, 150, 220) if terrain.needs else (223, 211, 184)
