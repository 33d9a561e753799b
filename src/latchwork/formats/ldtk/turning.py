"""A level mirrored and turned, as far as LDtk can hold that: its tiles flip, but never turn."""

from collections.abc import Container, Mapping
from math import ceil

import numpy as np
from msgspec import structs

from latchwork.art.turning import turned_spot
from latchwork.errors import BadInput, Fault
from latchwork.formats.ldtk.auto_layers import auto_layers, values_at
from latchwork.formats.ldtk.project import LdtkProject
from latchwork.formats.ldtk.schema import (
    FLIP_X,
    FLIP_Y,
    EntityInstance,
    FieldInstance,
    LayerInstance,
    LdtkLevel,
    TileInstance,
)
from latchwork.geometry import Point, Transform


def turned(
    project: LdtkProject,
    ldtk_level: LdtkLevel,
    transform: Transform,
    terrain: Container[str],
    standing: Mapping[str, Point],
) -> LdtkLevel:
    """Tiles are flipped for a mirror or a half turn. A quarter turn clears the auto-layers.

    `terrain` has the iids of the entities that are walls or the like, and `standing` the cell of
    each that is a marker, item or switch.
    """
    if transform == Transform():
        return ldtk_level
    turner = _LevelTurner(project, ldtk_level, transform, terrain, standing)
    ldtk_level = structs.replace(
        ldtk_level,
        px_wid=turner.width,
        px_hei=turner.height,
        field_instances=turner.fields(ldtk_level.field_instances, project.grid_size),
        layer_instances=[turner.layer(layer) for layer in ldtk_level.layers],
    )
    if turner.sideways and ldtk_level.bg_rel_path:
        raise turner.refusal("turn a background image")
    return ldtk_level


def _flipped(old: int, new: int, span: int, flip: int) -> list[int]:
    """Where each of `old` rows or columns goes among `new` ones, if `span` cells are flipped."""
    return [min(max(span - 1 - at, 0), new - 1) if flip else at for at in range(old)]


def baked(project: LdtkProject, ldtk_level: LdtkLevel) -> LdtkLevel:
    """A level with the tiles that its rules give."""
    tiles = {uid: automatic.baked() for uid, automatic in auto_layers(project, ldtk_level).items()}
    layers = [
        structs.replace(layer, auto_layer_tiles=tiles.get(layer.layer_def_uid, []))
        for layer in ldtk_level.layers
    ]
    return structs.replace(ldtk_level, layer_instances=layers)


class _LevelTurner:
    """A transform in pixels: x and y are swapped if it is `sideways`, and then flipped."""

    def __init__(
        self,
        project: LdtkProject,
        ldtk_level: LdtkLevel,
        transform: Transform,
        terrain: Container[str],
        standing: Mapping[str, Point],
    ) -> None:
        self.terrain, self.standing = terrain, standing if transform.turn else {}
        self.project, self.name = project, ldtk_level.identifier
        self.sideways = transform.turn in (90, 270)
        self.flip_x, self.flip_y = transform.point((0, 0), 2, 2)
        size = project.grid_size
        columns, rows = ldtk_level.size_in_cells(size)
        self.transform, self.old_size = transform, (columns * size, rows * size)
        self.width, self.height = self.old_size[::-1] if self.sideways else self.old_size

    def spot(self, x: float, y: float) -> tuple[float, float]:
        return turned_spot((x, y), self.old_size, self.transform)

    def layer(self, layer: LayerInstance) -> LayerInstance:
        columns = ceil((self.width - layer.px_offset_x) / layer.grid_size)
        rows = ceil((self.height - layer.px_offset_y) / layer.grid_size)
        blank = structs.replace(layer, columns=columns, rows=rows)
        return structs.replace(
            blank,
            int_grid_csv=self._values(layer, blank) if layer.int_grid_csv else [],
            auto_layer_tiles=[]
            if self.sideways
            else self._tiles(layer.auto_layer_tiles, layer, blank),
            grid_tiles=self._hand_laid(layer, blank),
            entity_instances=[self._entity(entity, layer) for entity in layer.entity_instances],
        )

    def fields(self, fields: list[FieldInstance], grid: int) -> list[FieldInstance]:
        def moved(point: dict[str, int]) -> dict[str, int]:
            x, y = self.spot((point["cx"] + 0.5) * grid, (point["cy"] + 0.5) * grid)
            return {"cx": int(x // grid), "cy": int(y // grid)}

        return [
            field.holding([item and moved(item) for item in field.items], "{0[cx]},{0[cy]}".format)
            if field.item_type == "Point"
            else field
            for field in fields
        ]

    def refusal(self, action: str) -> BadInput:
        way_out = "keep the room as drawn (turn = false), or save the level as .tmx or .tscn"
        message = f"LDtk cannot {action}: {way_out}"
        return BadInput(Fault(message, file=str(self.project.path), key=f"room.{self.name}"))

    def _values(self, layer: LayerInstance, blank: LayerInstance) -> list[int]:
        """Each new cell takes the value from where its middle came."""
        size = layer.grid_size
        y, x = (np.indices((blank.rows, blank.columns)) + 0.5) * size
        x, y = x + layer.left, y + layer.top
        x, y = self.width - x if self.flip_x else x, self.height - y if self.flip_y else y
        x, y = (y, x) if self.sideways else (x, y)
        values: list[int] = values_at(layer, x, y).ravel().tolist()
        return values

    def _tiles(
        self, tiles: list[TileInstance], layer: LayerInstance, blank: LayerInstance
    ) -> list[TileInstance]:
        size = layer.grid_size
        right, bottom = self.width - 2 * layer.left, self.height - 2 * layer.top
        columns = _flipped(layer.columns, blank.columns, right // size, self.flip_x)
        rows = _flipped(layer.rows, blank.rows, bottom // size, self.flip_y)
        cells = dict(enumerate(y * blank.columns + x for y in rows for x in columns))
        left, across = (right - size, -1) if self.flip_x else (0, 1)
        top, down = (bottom - size, -1) if self.flip_y else (0, 1)
        flips = self.flip_x * FLIP_X | self.flip_y * FLIP_Y
        return [
            TileInstance(
                (left + across * tile.px[0], top + down * tile.px[1]),
                tile.src,
                tile.flips ^ flips,
                tile.id,
                tile.cause and (tile.cause[0], cells.get(tile.cause[-1], 0)),
                tile.alpha,
            )
            for tile in tiles
        ]

    def _hand_laid(self, layer: LayerInstance, blank: LayerInstance) -> list[TileInstance]:
        if self.sideways and layer.grid_tiles:
            raise self.refusal(f"turn the hand-laid tiles of {layer.name} by a quarter")
        tiles = []
        for tile in self._tiles(layer.grid_tiles, layer, blank):
            (x, dx), (y, dy) = (divmod(at, layer.grid_size) for at in tile.px)
            if dx or dy or not (0 <= x < blank.columns and 0 <= y < blank.rows):
                raise self.refusal(f"flip the tiles of {layer.name}, which would leave its grid")
            tiles.append(structs.replace(tile, cause=(y * blank.columns + x,)))
        return tiles

    def _entity(self, entity: EntityInstance, layer: LayerInstance) -> EntityInstance:
        """An entity keeps its middle, and turns if it is terrain or may be resized.

        Any other stays upright, so it keeps its feet on the cell that the proof has it on.
        """
        fields = self.fields(entity.field_instances, layer.grid_size)
        entity = structs.replace(entity, field_instances=fields)
        turns = entity.def_uid in self.project.resizable or entity.iid in self.terrain
        if not turns and (cell := self.standing.get(entity.iid)):
            x, y = ((at + 0.5) * self.project.grid_size for at in cell)
            new_x, new_y = self.spot(x, y)
            return entity.moved(round(new_x - x), round(new_y - y))
        (left, top), width, height = entity.corner, entity.width, entity.height
        x, y = self.spot(layer.left + left + width / 2, layer.top + top + height / 2)
        if self.sideways and turns:
            width, height = height, width
        return entity.covering(
            x - width / 2 - layer.left, y - height / 2 - layer.top, width, height
        )
