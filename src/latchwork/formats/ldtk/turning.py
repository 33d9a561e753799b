"""A level mirrored and turned, as far as LDtk can hold that: its tiles flip, but never turn."""

from collections.abc import Container, Mapping

import numpy as np
from msgspec import structs

from latchwork.errors import BadInput, Fault
from latchwork.formats.ldtk.project import Project
from latchwork.formats.ldtk.rules import auto_layers, values_of
from latchwork.formats.ldtk.schema import FLIP_X, FLIP_Y, Entity, Field, Layer, Sheet, Tile
from latchwork.geometry import Point, Transform


def turned(
    project: Project,
    sheet: Sheet,
    transform: Transform,
    terrain: Container[str],
    standing: Mapping[str, Point],
) -> Sheet:
    """Flipped tiles serve for a mirror or a half turn. After a quarter turn the rules run anew.

    `terrain` has the iids of the entities that are walls or the like, and `standing` the cell of
    each that is a marker, item or switch.
    """
    if transform == Transform():
        return sheet
    table = _Turntable(project, sheet, transform, terrain, standing)
    sheet = structs.replace(
        sheet,
        px_wid=table.width,
        px_hei=table.height,
        field_instances=table.fields(sheet.field_instances, project.grid_size),
        layer_instances=[table.layer(layer) for layer in sheet.layers],
    )
    if table.sideways and sheet.bg_rel_path:
        raise table.refusal("turn a background image")
    return baked(project, sheet) if table.sideways else sheet


def baked(project: Project, sheet: Sheet) -> Sheet:
    """A level with the tiles that its rules give."""
    tiles = {uid: automatic.baked() for uid, automatic in auto_layers(project, sheet).items()}
    layers = [
        structs.replace(layer, auto_layer_tiles=tiles.get(layer.layer_def_uid, []))
        for layer in sheet.layers
    ]
    return structs.replace(sheet, layer_instances=layers)


class _Turntable:
    """A transform in pixels: x and y are swapped if it is `sideways`, and then flipped."""

    def __init__(
        self,
        project: Project,
        sheet: Sheet,
        transform: Transform,
        terrain: Container[str],
        standing: Mapping[str, Point],
    ) -> None:
        self.terrain, self.standing = terrain, standing if transform.turn else {}
        self.project, self.name = project, sheet.identifier
        self.sideways = transform.turn in (90, 270)
        self.flip_x, self.flip_y = transform.point((0, 0), 2, 2)
        size = project.grid_size
        sides = [-(-side // size) * size for side in (sheet.px_wid, sheet.px_hei)]
        self.width, self.height = sides[::-1] if self.sideways else sides

    def spot(self, x: float, y: float) -> tuple[float, float]:
        x, y = (y, x) if self.sideways else (x, y)
        return self.width - x if self.flip_x else x, self.height - y if self.flip_y else y

    def layer(self, layer: Layer) -> Layer:
        columns = -((layer.px_offset_x - self.width) // layer.grid_size)
        rows = -((layer.px_offset_y - self.height) // layer.grid_size)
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

    def fields(self, fields: list[Field], grid: int) -> list[Field]:
        def moved(point: dict[str, int]) -> dict[str, int]:
            x, y = self.spot((point["cx"] + 0.5) * grid, (point["cy"] + 0.5) * grid)
            return {"cx": int(x // grid), "cy": int(y // grid)}

        return [
            field.holding([item and moved(item) for item in field.items], "{0[cx]},{0[cy]}".format)
            if field.item_type == "Point"
            else field
            for field in fields
        ]

    def refusal(self, deed: str) -> BadInput:
        way_out = "keep the room as drawn (turn = false), or save the level as .tmx or .tscn"
        message = f"LDtk cannot {deed}: {way_out}"
        return BadInput(Fault(message, file=str(self.project.path), key=f"room.{self.name}"))

    def _values(self, layer: Layer, blank: Layer) -> list[int]:
        """Each new cell takes the value from where its middle came."""
        size = layer.grid_size
        y, x = (np.indices((blank.rows, blank.columns)) + 0.5) * size
        x, y = x + layer.left, y + layer.top
        x, y = self.width - x if self.flip_x else x, self.height - y if self.flip_y else y
        x, y = (y, x) if self.sideways else (x, y)
        rows = ((y - layer.top) // size).clip(0, layer.rows - 1).astype(int)
        columns = ((x - layer.left) // size).clip(0, layer.columns - 1).astype(int)
        values: list[int] = values_of(layer)[rows, columns].ravel().tolist()
        return values

    def _tiles(self, tiles: list[Tile], layer: Layer, blank: Layer) -> list[Tile]:
        if not tiles:
            return []
        side, size = self.project.tilesets[layer.tileset_uid or 0].tile_grid_size, layer.grid_size
        right, bottom = self.width - 2 * layer.left, self.height - 2 * layer.top
        columns, rows = (
            [min(max(far // size - 1 - at, 0), new - 1) if flip else at for at in range(old)]
            for far, flip, old, new in (
                (right, self.flip_x, layer.columns, blank.columns),
                (bottom, self.flip_y, layer.rows, blank.rows),
            )
        )
        cells = dict(enumerate(y * blank.columns + x for y in rows for x in columns))
        left, across = (right - side, -1) if self.flip_x else (0, 1)
        top, down = (bottom - side, -1) if self.flip_y else (0, 1)
        flips = self.flip_x * FLIP_X | self.flip_y * FLIP_Y
        return [
            Tile(
                (left + across * tile.px[0], top + down * tile.px[1]),
                tile.src,
                tile.flips ^ flips,
                tile.id,
                tile.cause and (tile.cause[0], cells.get(tile.cause[-1], 0)),
                tile.alpha,
            )
            for tile in tiles
        ]

    def _hand_laid(self, layer: Layer, blank: Layer) -> list[Tile]:
        if self.sideways and layer.grid_tiles:
            raise self.refusal(f"turn the hand-laid tiles of {layer.name} by a quarter")
        tiles = []
        for tile in self._tiles(layer.grid_tiles, layer, blank):
            (x, dx), (y, dy) = (divmod(at, layer.grid_size) for at in tile.px)
            if dx or dy or not (0 <= x < blank.columns and 0 <= y < blank.rows):
                raise self.refusal(f"flip the tiles of {layer.name}, which would leave its grid")
            tiles.append(structs.replace(tile, cause=(y * blank.columns + x,)))
        return tiles

    def _entity(self, entity: Entity, layer: Layer) -> Entity:
        """An entity keeps its middle, and lies down if it is terrain or may be resized.

        Any other stays upright, so it keeps its feet on the cell that the proof has it on.
        """
        fields = self.fields(entity.field_instances, layer.grid_size)
        entity = structs.replace(entity, field_instances=fields)
        lies = entity.def_uid in self.project.resizable or entity.iid in self.terrain
        if not lies and (cell := self.standing.get(entity.iid)):
            x, y = ((at + 0.5) * self.project.grid_size for at in cell)
            new_x, new_y = self.spot(x, y)
            return entity.moved(round(new_x - x), round(new_y - y))
        (left, top), width, height = entity.corner, entity.width, entity.height
        x, y = self.spot(layer.left + left + width / 2, layer.top + top + height / 2)
        if self.sideways and lies:
            width, height = height, width
        return entity.covering(
            x - width / 2 - layer.left, y - height / 2 - layer.top, width, height
        )
