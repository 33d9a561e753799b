"""Pastes one level of a project into another, as a chunk."""

import numpy as np
from msgspec import structs

from latchwork.art.merging import overlap
from latchwork.errors import BadInput, Fault
from latchwork.formats.ldtk.auto_layers import auto_layers, rebaked, values_of
from latchwork.formats.ldtk.project import LdtkProject
from latchwork.formats.ldtk.schema import FieldInstance, LayerInstance, LdtkLevel
from latchwork.geometry import Point


def with_chunk(project: LdtkProject, room: LdtkLevel, chunk: LdtkLevel, at: Point) -> LdtkLevel:
    """The chunk's top left lies on the cell `at`. The rules run again, so that no seam shows."""
    paster = _LayerPaster(project, room, chunk, at)
    own = {layer.layer_def_uid: layer for layer in chunk.layers}
    layers = [
        paster.layer(layer, own[layer.layer_def_uid]) if layer.layer_def_uid in own else layer
        for layer in room.layers
    ]
    return rebaked(structs.replace(room, layer_instances=layers), auto_layers(project, room))


class _LayerPaster:
    def __init__(self, project: LdtkProject, room: LdtkLevel, chunk: LdtkLevel, at: Point) -> None:
        self._project, self._room, self._chunk = project, room, chunk
        self._right, self._down = at[0] * project.grid_size, at[1] * project.grid_size

    def layer(self, layer: LayerInstance, own: LayerInstance) -> LayerInstance:
        """Where the chunk's `own` layer is empty, the room's stays."""
        (x, past_x), (y, past_y) = (divmod(px, layer.grid_size) for px in (self._right, self._down))
        if (past_x or past_y) and (own.grid_tiles or any(own.int_grid_csv)):
            raise self._refusal(f"it does not lie on the grid of the layer {layer.name}")
        if own.grid_tiles and own.tileset_uid != layer.tileset_uid:
            raise self._refusal(f"the two use different tilesets on the layer {layer.name}")
        values = layer.int_grid_csv
        if values and own.int_grid_csv:
            grid, laid = values_of(layer), values_of(own)
            there, here = overlap(grid.shape, laid.shape, x, y)
            np.copyto(grid[there], laid[here], where=laid[here] != 0)
            values = grid.ravel().tolist()
        tiles = []
        for tile in own.grid_tiles:
            px = tile.px[0] + self._right, tile.px[1] + self._down
            cell = px[1] // layer.grid_size * layer.columns + px[0] // layer.grid_size
            tiles.append(structs.replace(tile, px=px, cause=(cell,)))
        covered = {tile.px for tile in tiles}
        entities = (
            structs.replace(
                entity.moved(self._right, self._down),
                iid=self._iid(entity.iid),
                field_instances=[self._field(field, (x, y)) for field in entity.field_instances],
            )
            for entity in own.entity_instances
        )
        return structs.replace(
            layer,
            int_grid_csv=values,
            grid_tiles=[*(tile for tile in layer.grid_tiles if tile.px not in covered), *tiles],
            entity_instances=[*layer.entity_instances, *entities],
        )

    def _iid(self, iid: str) -> str:
        """One room may have the same chunk twice."""
        return f"{iid} at {self._right},{self._down}"

    def _field(self, field: FieldInstance, step: Point) -> FieldInstance:
        """Points move with the chunk, and references within it lead to this copy."""
        if field.item_type == "Point":
            moved = [p and {"cx": p["cx"] + step[0], "cy": p["cy"] + step[1]} for p in field.items]
            return field.holding(moved, "{0[cx]},{0[cy]}".format)
        if field.item_type == "EntityRef":
            targets = [
                item | {"entityIid": self._iid(item["entityIid"]), "levelIid": self._room.iid}
                if item and item.get("levelIid") == self._chunk.iid
                else item
                for item in field.items
            ]
            return field.holding(targets, "{0[entityIid]}".format)
        return field

    def _refusal(self, why: str) -> BadInput:
        message = f"the chunk {self._chunk.identifier!r} cannot be pasted here: {why}"
        key = f"room.{self._room.identifier}"
        return BadInput(Fault(message, file=str(self._project.path), key=key))
