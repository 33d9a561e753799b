"""The tiles of Godot's TileSets, as a drawing's.

An alternative tile keeps the id of its place in the atlas, and goes to a further tileset of the
same name if that id is taken. Godot's flips of an alternative do not reach its collision shapes,
while those of a cell do.
"""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from latchwork.art.drawing import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    Image,
    Object,
    Tile,
    Tileset,
    first_gids,
)
from latchwork.art.image_size import size_of
from latchwork.art.names import stemmed
from latchwork.errors import BadInput
from latchwork.formats.godot.cells import FLIP_KEYS, TileKey, flipped
from latchwork.formats.godot.resource_file import GodotProject, ResourceLink, Section
from latchwork.formats.godot.room_objects import collision_polygons
from latchwork.formats.godot.scene_tree import SceneLoader, as_properties
from latchwork.geometry import Point, Spot

_CELL_FLIPS = {1 << 12: FLIP_X, 1 << 13: FLIP_Y, 1 << 14: FLIP_DIAGONAL}
_ALTERNATIVE_BITS = (1 << 12) - 1
_TILE_KEY = re.compile(r"\d+:\d+/\d+(?=/|$)")
_POLYGON = re.compile(r".*/(physics_layer_\d+)/polygon_\d+(?=/points$)")
_Polygons = list[tuple[list[Spot], bool]]
"""Corners that count from the middle of a cell, and whether they are passed one way."""


class _Source(NamedTuple):
    """An atlas, or a collection of scenes. `keys` has those of each tile, such as "1:0/2"."""

    section: Section
    name: str
    image: Image | None
    keys: dict[str, list[str]]


class _ReadTile(NamedTuple):
    id: int
    tile: Tile
    flips: int = 0
    offset: Point = (0, 0)


class SceneTiles:
    """Gathers the tiles that one room uses."""

    def __init__(self, project: GodotProject, size: Point) -> None:
        self.project, self.size = project, size
        self._source, self._loader = cache(self._read_source), SceneLoader(project)
        self._sets: list[tuple[_Source, Point, dict[int, Tile]]] = []
        self._places: dict[tuple[Section, TileKey, bool], tuple[int, int, int]] = {}

    def add(self, tile_set: Section, key: TileKey, collides: bool) -> None:
        """A tile that its set no longer has is left out, as Godot neither draws nor feels it."""
        if (tile_set, key, collides) in self._places:
            return
        if not (source := self._source(tile_set, key[0])):
            return
        if not (read := self._scene_tile(source, key) or self._atlas_tile(tile_set, source, key)):
            return
        tile = read.tile if collides else replace(read.tile, shapes=())
        fitting = (
            number
            for number, (own, offset, tiles) in enumerate(self._sets)
            if own is source and offset == read.offset and tiles.get(read.id, tile) == tile
        )
        if (number := next(fitting, len(self._sets))) == len(self._sets):
            self._sets.append((source, read.offset, {}))
        self._sets[number][2][read.id] = tile
        self._places[tile_set, key, collides] = number, read.id, read.flips

    def finished(self) -> tuple[tuple[Tileset, ...], dict[tuple[Section, TileKey, bool], int]]:
        """The tilesets, and the gid of each tile that was added."""
        width, height = self.size
        tilesets = tuple(
            Tileset(name=own.name, tile_width=width, tile_height=height, offset=offset, tiles=tiles)
            for own, offset, tiles in self._sets
        )
        firsts = first_gids(tilesets)
        gids = {key: (firsts[n] + id) | flips for key, (n, id, flips) in self._places.items()}
        return tilesets, gids

    def _read_source(self, tile_set: Section, number: int) -> _Source | None:
        if not (found := self.project.resource(tile_set, f"sources/{number}")):
            return None
        section, image, keys = found[1], None, defaultdict(list)
        for key in section.values:
            if tile := _TILE_KEY.match(key):
                keys[tile[0]].append(key)
        texture = section.values.get("texture")
        # A texture with a normal map, for lights, is a resource that holds the picture.
        if isinstance(texture, ResourceLink) and not self.project.path(texture):
            canvas = self.project.resource(section, "texture")
            texture = canvas and canvas[1].values.get("diffuse_texture")
        if path := self.project.path(texture):
            image = Image(path, 0, 0)
            with suppress(BadInput):  # Only pictures need it.
                image = Image(path, *size_of(path))
        name = section.get("resource_name", "") or (path.stem if path else f"source {number}")
        return _Source(section, name, image, keys)

    def _scene_tile(self, source: _Source, key: TileKey) -> _ReadTile | None:
        id = key[3] & _ALTERNATIVE_BITS
        if not (path := self.project.path(source.section.values.get(f"scenes/{id}/scene"))):
            return None
        root = self._loader.load(path)
        polygons = [
            (corners, node.get("one_way_collision", False))
            for node, corners in collision_polygons(root, "StaticBody2D", self.project)
        ]
        shapes = _shapes(polygons, self.size)
        return _ReadTile(id, Tile(kind=path.stem, properties=root.properties, shapes=shapes))

    def _atlas_tile(self, tile_set: Section, source: _Source, key: TileKey) -> _ReadTile | None:
        (_, column, row, alternative), atlas = key, source.section
        name = f"{column}:{row}/{alternative & _ALTERNATIVE_BITS}"
        if name not in source.keys:
            return None
        (left, top), (gap_x, gap_y) = atlas.pair("margins", 0), atlas.pair("separation", 0)
        across, down = atlas.pair("texture_region_size", 16)
        columns, rows = atlas.pair(f"{column}:{row}/size_in_atlas", 1)
        if min(across, down, columns, rows) < 1 or min(left, top, gap_x, gap_y) < 0:
            raise atlas.refusal(f"the tile {name} has no size, or lies outside its texture")
        size = columns * (across + gap_x) - gap_x, rows * (down + gap_y) - gap_y
        box = left + column * (across + gap_x), top + row * (down + gap_y), *size
        of_cell = sum(flip for bit, flip in _CELL_FLIPS.items() if alternative & bit)
        own = sum(flip for word, flip in FLIP_KEYS.items() if atlas.get(f"{name}/{word}", False))
        if of_cell & FLIP_DIAGONAL and bool(own & FLIP_X) != bool(own & FLIP_Y):
            own ^= FLIP_X | FLIP_Y
        flips = own ^ of_cell
        # Godot centres a picture on its cell, and then moves it against its origin.
        x, y = map(int, flipped(atlas.pair(f"{name}/texture_origin", 0), of_cell))
        width, height = size[::-1] if flips & FLIP_DIAGONAL else size
        offset = (self.size[0] - width) // 2 - x, (height - self.size[1]) // 2 - y

        def on_picture(corner: Spot) -> Spot:
            right, below = flipped(corner, of_cell)
            return _unflipped((right + x, below + y), flips)

        polygons = [
            ([*map(on_picture, corners)], one_way)
            for corners, one_way in _polygons(tile_set, source, name)
        ]
        # Without a picture, a tile is taken to be the size of a cell.
        shapes = _shapes(polygons, size if source.image else self.size)
        data = _custom_data(tile_set, atlas, name) | {"atlas": f"{column},{row}"}
        tile = Tile(properties=as_properties(data), image=source.image, box=box, shapes=shapes)
        sheet = source.image.width if source.image else 0
        per_row = (sheet - left + gap_x) // (across + gap_x)
        id = row * (per_row if column < per_row else 1024) + column
        return _ReadTile(id, tile, flips, offset if source.image else (-x, -y))


def _polygons(tile_set: Section, source: _Source, name: str) -> _Polygons:
    found = filter(None, map(_POLYGON.match, source.keys[name]))
    return [
        (source.section.spots(key.string), source.section.get(f"{key[0]}/one_way", False))
        for key in found
        if tile_set.get(f"{key[1]}/collision_layer", 1)
    ]


def _shapes(polygons: _Polygons, size: Point) -> tuple[Object, ...]:
    x, y = size[0] / 2, size[1] / 2
    return tuple(
        Object(id=0, name="platform" * one_way, shape="polygon", x=x, y=y, points=tuple(corners))
        for corners, one_way in polygons
        if len(corners) > 2
    )


def _custom_data(tile_set: Section, atlas: Section, name: str) -> dict[str, object]:
    data: dict[str, object] = {}
    number = 0
    while f"custom_data_layer_{number}/name" in tile_set.values:
        layer = tile_set.get(f"custom_data_layer_{number}/name", "")
        # Godot does not write a value that is false.
        unset = False if stemmed(layer) == "walkable" else None
        data[layer] = atlas.values.get(f"{name}/custom_data_{number}", unset)
        number += 1
    return data


def _unflipped(spot: Spot, flips: int) -> Spot:
    return flipped(flipped(spot, flips & ~FLIP_DIAGONAL), flips & FLIP_DIAGONAL)
