"""Text rooms as LDtk levels: an IntGrid of terrain under baked tiles."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

import msgspec
import numpy as np
from msgspec import structs

from latchwork.art.drawing import FLIP_DIAGONAL, FLIP_X, FLIP_Y, TILE_BITS, TileLayer, Tileset
from latchwork.art.painting import paint
from latchwork.errors import BadInput, Fault
from latchwork.formats.art_paths import image_file, relative_path
from latchwork.formats.ldtk.definitions import MergedDefinitions, blank_layer
from latchwork.formats.ldtk.project import LdtkProject
from latchwork.formats.ldtk.schema import Json, LayerInstance, LdtkLevel, TileInstance, TilesetDef
from latchwork.formats.ldtk.turning import baked
from latchwork.formats.ldtk.wall_editor import room_values
from latchwork.formats.level_art import paint_input, text_art
from latchwork.geometry import Box, Mask, Tiles
from latchwork.level.model import Level
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL, Terrain

_SOLID, _OPEN = 1, 2
_COLOURS = ("#4F8FD0", "#5FA45A", "#C49A52", "#A873C9", "#D0665C", "#4FB5AE")


class TextRooms:
    """Defines the layers that text rooms need, and cuts them from the whole level."""

    def __init__(self, level: Level, definitions: MergedDefinitions, size: int) -> None:
        self.level, self.definitions, self.art = level, definitions, text_art(level)
        self.size = size = size or self.art.tile_width
        if size != self.art.tile_width:
            self.art = paint(paint_input(level), None, (size, size))
        self.sheets: dict[int, TilesetDef] = {}
        self.painted = list(self._painted())
        self.terrain = definitions.add_layer(
            "Terrain", "IntGrid", self.size, **self._terrain_settings()
        )
        self._tile = cache(self._new_tile)

    def layers(self, box: Box, own: Mask) -> Iterator[LayerInstance]:
        """The part of the level in `box`, wherever it is the room's `own`."""
        x, y, width, height = box
        area, pixels = np.s_[y : y + height, x : x + width], (width * self.size, height * self.size)
        for definition, path, cells in self.painted:
            gids = (cells[area] * own).ravel().tolist()
            tiles = [self._tile(gid, cell, width) for cell, gid in enumerate(gids) if gid]
            blank = blank_layer(definition, *pixels)
            yield structs.replace(blank, tileset_path=path, grid_tiles=tiles)
        values = (self.level.tiles[area] * own).ravel().tolist()
        blank = blank_layer(self.terrain, *pixels)
        yield structs.replace(blank, int_grid_csv=values)

    def _painted(self) -> Iterator[tuple[Json, str, np.ndarray]]:
        """For each layer of art and each tileset in it: a definition, a path and the gids."""
        art, firsts = self.art, self.art.first_gids
        for layer in reversed(art.layers):
            if not isinstance(layer, TileLayer):
                continue
            numbers = layer.cells & TILE_BITS
            for tileset, first in zip(art.tilesets, firsts, strict=True):
                cells = layer.cells * ((first <= numbers) & (numbers < first + tileset.span))
                if not cells.any():
                    continue
                if (cells & FLIP_DIAGONAL).any():
                    raise _refusal(tileset, "turn tiles, as this tileset's Wang set does")
                if first not in self.sheets:
                    self.sheets[first] = self._sheet(tileset)
                sheet = self.sheets[first]
                x, y = (round(a + b) for a, b in zip(layer.offset, tileset.offset, strict=True))
                settings = {"tilesetDefUid": sheet.uid, "pxOffsetX": x, "pxOffsetY": y}
                own = self.definitions.add_layer(
                    f"{layer.name} tiles", "Tiles", self.size, **settings
                )
                yield own, sheet.rel_path or "", cells

    def _sheet(self, tileset: Tileset) -> TilesetDef:
        sides = {tileset.tile_width, tileset.tile_height, self.art.tile_height, self.size}
        if tileset.image is None or len(sides) > 1:
            raise _refusal(tileset, "use a tileset unless it is one image of square tiles")
        folder = self.definitions.folder
        if tileset.image.data:
            self.definitions.files[image_file(tileset.image, folder)] = tileset.image.data
        definition = self.definitions.add(
            "tilesets",
            tileset.name,
            relPath=relative_path(image_file(tileset.image, folder), folder),
            pxWid=tileset.image.width,
            pxHei=tileset.image.height,
            tileGridSize=self.size,
            spacing=tileset.spacing,
            padding=tileset.margin,
        )
        sheet = msgspec.convert(definition, TilesetDef)
        definition |= {"__cWid": sheet.columns, "__cHei": sheet.rows}
        return sheet

    def _new_tile(self, gid: int, cell: int, width: int) -> TileInstance:
        tileset, tile = self.art.tile(gid)
        sheet = self.sheets[(gid & TILE_BITS) - tile]
        row, column = divmod(tile, tileset.columns)
        number = row * sheet.columns + column
        pixel = cell % width * self.size, cell // width * self.size
        flips = (1 if gid & FLIP_X else 0) | (2 if gid & FLIP_Y else 0)  # As LDtk numbers them.
        return TileInstance(pixel, sheet.corner(number), flips, number, (cell,))

    def _terrain_settings(self) -> Json:
        """A value for each terrain but the outside. The layer's `doc` has each one's rules."""
        values = [
            {
                "value": index,
                "identifier": self.definitions.name("terrain", _label(terrain)),
                "color": terrain.colour
                or {WALL: "#3C435C", FLOOR: "#DFD3B8"}.get(index, _COLOURS[index % len(_COLOURS)]),
                "groupUid": _SOLID if terrain.solid else _OPEN,
            }
            for index, terrain in enumerate(self.level.terrain)
            if index != OUTSIDE
        ]
        groups = {_SOLID: "solid", _OPEN: "open"}
        return {
            "doc": msgspec.json.encode(self.level.terrain).decode(),
            "intGridValues": values,
            "intGridValuesGroups": [
                {"uid": uid, "identifier": name, "color": None} for uid, name in groups.items()
            ],
        }


class IntGridPainter:
    """Paints text rooms in a designer's own IntGrids, so that the designer's rules draw them.

    Which values mean which terrain is learnt from the `drawn` rooms, each with the tiles under it.
    """

    def __init__(
        self,
        project: LdtkProject,
        terrain: tuple[Terrain, ...],
        drawn: Iterable[tuple[LdtkLevel, Tiles]],
    ) -> None:
        self.project, self.size = project, project.grid_size
        seen: dict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
        for ldtk_level, tiles in drawn:
            self.model = ldtk_level
            for layer in filter(lambda layer: layer.kind == "IntGrid", ldtk_level.layers):
                values = room_values(layer, ldtk_level, self.size).ravel().tolist()
                seen[layer.layer_def_uid].update(zip(tiles.ravel().tolist(), values, strict=True))
        self.values = {uid: _values(terrain, counts) for uid, counts in seen.items()}

    def ldtk_level(self, tiles: Tiles) -> LdtkLevel:
        height, width = (side * self.size for side in tiles.shape)
        definitions = {own["uid"]: own for own in self.project.settings["defs"]["layers"]}
        layers = []
        for model in self.model.layers:
            layer = structs.replace(
                blank_layer(definitions[model.layer_def_uid], width, height),
                seed=model.seed,
                tileset_uid=model.tileset_uid,
                tileset_path=model.tileset_path,
                override_tileset_uid=model.override_tileset_uid,
            )
            if layer.kind == "IntGrid":
                y, x = np.indices((layer.rows, layer.columns)) * layer.grid_size // self.size
                values = self.values[layer.layer_def_uid][tiles[y, x]]
                layer = structs.replace(layer, int_grid_csv=values.ravel().tolist())
            layers.append(layer)
        return baked(self.project, LdtkLevel("", width, height, layer_instances=layers))


def _values(terrain: tuple[Terrain, ...], seen: Counter[tuple[int, int]]) -> np.ndarray:
    """The commonest value under each terrain. One never seen takes that of wall or of floor."""
    known = {index: value for (index, value), _ in reversed(seen.most_common())} | {OUTSIDE: 0}
    plain = [known.get(WALL if own.solid else FLOOR, 0) for own in terrain]
    return np.array([known.get(index, value) for index, value in enumerate(plain)])


def _label(terrain: Terrain) -> str:
    return f"{terrain.name} {terrain.way}" if terrain.way else terrain.name


def _refusal(tileset: Tileset, action: str) -> BadInput:
    message = f"LDtk cannot {action}: save the level as .tmx or .tscn"
    return BadInput(Fault(message, file=str(tileset.source or tileset.name), key="art.tileset"))
