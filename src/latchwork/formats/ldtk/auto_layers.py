"""LDtk's auto-layer rules, run again where a level's IntGrid has changed.

Importers draw only the tiles baked into the file, so a door that is sealed or cut needs them baked
again. The results are the editor's own, tile for tile, except for which cells a Perlin filter lets
through: that is drawn from noise of the same grain.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from operator import itemgetter

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from latchwork.bitsets import slid
from latchwork.formats.ldtk.project import LdtkProject
from latchwork.formats.ldtk.schema import (
    FLIP_X,
    FLIP_Y,
    LayerDef,
    LayerInstance,
    LdtkLevel,
    RuleDef,
    RuleGroup,
    TileInstance,
)
from latchwork.geometry import Bitboard

IntGridValues = NDArray[np.int32]
"""An IntGrid, as `[y, x]`."""

# A pattern's cell asks for one value, for a group of values as (group + 1) * 1000, or for anything.
# A minus sign forbids instead.
_GROUPS, _ANYTHING = 1000, 1_000_001
_REACH = 4
_AREA = 10
"""The editor counts each value in squares of this many cells a side."""


def values_of(layer: LayerInstance) -> IntGridValues:
    return np.array(layer.int_grid_csv, np.int32).reshape(layer.rows, layer.columns)


def values_at(
    layer: LayerInstance, x: NDArray[np.floating], y: NDArray[np.floating]
) -> IntGridValues:
    """An IntGrid's values under pixels of the level. Past its edge, those of the nearest cells."""
    rows = ((y - layer.top) // layer.grid_size).clip(0, layer.rows - 1)
    columns = ((x - layer.left) // layer.grid_size).clip(0, layer.columns - 1)
    values: IntGridValues = values_of(layer)[rows.astype(int), columns.astype(int)]
    return values


class Matcher:
    """Finds every cell of an IntGrid that a pattern fits, as a bitboard with a margin all round."""

    def __init__(self, values: IntGridValues, definition: LayerDef) -> None:
        rows, columns = values.shape
        self.values = np.full((rows + 2 * _REACH, columns + 2 * _REACH), -1, np.int32)
        self.values[_REACH:-_REACH, _REACH:-_REACH] = values
        self.board = Bitboard(columns + 2 * _REACH)
        self.groups = {value.value: value.group_uid for value in definition.int_grid_values}
        self.inside, self.margin = self.board.of(self.values >= 0), self.board.of(self.values < 0)
        present = np.unique(values).tolist()
        self.holding = {value: self.board.of(self.values == value) for value in present}
        self.meeting, self.near = cache(self._meeting), cache(self._near)

    def fitting(self, rule: RuleDef, flips: int) -> int:
        found, stride = self.inside, self.board.stride
        across, down = -1 if flips & FLIP_X else 1, -stride if flips & FLIP_Y else stride
        for index, wanted in enumerate(rule.pattern):
            if wanted and found:
                row, column = divmod(index, rule.size)
                step = (column - rule.size // 2) * across + (row - rule.size // 2) * down
                cells = self.meeting(wanted, rule.out_of_bounds_value)
                found &= slid(cells, -step)
        if rule.out_of_bounds_value is not None:
            for wanted in set(rule.pattern) - {_ANYTHING}:
                found &= self.near(wanted, rule.size // 2) if wanted > 0 and found else found
        return found

    def bit(self, x: int, y: int) -> int:
        return self.board.bit(x + _REACH, y + _REACH)

    def cells(self, bits: int) -> Iterator[tuple[int, int]]:
        digits = f"{bits:b}"[::-1]
        index = digits.find("1")
        while index >= 0:
            y, x = divmod(index, self.board.stride)
            yield x - _REACH, y - _REACH
            index = digits.find("1", index + 1)

    def _meeting(self, wanted: int, beyond: int | None) -> int:
        cells = sum(bits for value, bits in self.holding.items() if self._meets(wanted, value))
        return cells | self.margin if beyond is not None and self._meets(wanted, beyond) else cells

    def _near(self, wanted: int, radius: int) -> int:
        """The cells where the editor tries a rule that wants a value: an area in reach holds it.

        That changes the result only where the value would have been found out of bounds.
        """
        values = self.values[_REACH:-_REACH, _REACH:-_REACH]
        held = np.isin(values, [value for value in self.holding if self._meets(wanted, value)])
        near = np.zeros(self.values.shape, np.bool_)
        for top, left in np.unique(np.argwhere(held) // _AREA, axis=0) * _AREA + _REACH:
            near[top - radius : top + _AREA + radius, left - radius : left + _AREA + radius] = True
        return self.board.of(near)

    def _meets(self, wanted: int, value: int) -> bool:
        if abs(wanted) == _ANYTHING:
            return (value != 0) == (wanted > 0)
        if abs(wanted) >= _GROUPS:
            return (self.groups.get(value) == abs(wanted) // _GROUPS - 1) == (wanted > 0)
        return (value == abs(wanted)) == (wanted > 0)


class AutoLayer:
    """One layer of one level, with the rules that hold there and the IntGrid that they read."""

    def __init__(
        self, ldtk_level: LdtkLevel, layer: LayerInstance, source: LayerDef, project: LdtkProject
    ) -> None:
        self.layer, self.source = layer, source
        self.tileset = project.tilesets[layer.tileset_uid or 0]
        self.definition = own = project.layers[layer.layer_def_uid]
        layers = {other.layer_def_uid: other for other in ldtk_level.layers}
        self.values = values_of(layers[self.source.uid])
        self.rules = [
            rule
            for group in own.auto_rule_groups
            if self._applies(group, ldtk_level)
            for rule in group.rules
            if rule.active and rule.tile_rects_ids and rule.chance > 0
        ]
        killer = layers.get(own.auto_tiles_killed_by_other_layer_uid or -1)
        self.killed: set[tuple[int, int]] = set()
        if killer:
            size = killer.grid_size
            self.killed = {(tile.px[0] // size, tile.px[1] // size) for tile in killer.grid_tiles}

    def baked(self) -> list[TileInstance]:
        """Every tile that the rules lay, the lowest first."""
        matcher = Matcher(self.values, self.source)
        return self._laid(matcher, self._fits, matcher.inside)

    def rebaked(self, values: IntGridValues) -> list[TileInstance]:
        """The layer's tiles once its IntGrid holds `values`. Only changed matches are redone."""
        matcher = Matcher(values, self.source)
        fits, stale = self._fit(matcher), 0
        for before, after in zip(self._fits, fits, strict=True):
            for flips in after:
                stale |= before[flips] ^ after[flips]
        cells = {y * self.layer.columns + x for x, y in matcher.cells(stale)}
        tiles = [pair for pair in self._ranked if pair[1].cause[1] not in cells]
        tiles += self._rank(self._laid(matcher, fits, stale))
        return [tile for _, tile in sorted(tiles, key=itemgetter(0))]

    def lets_through(self, rule: RuleDef, x: int, y: int) -> bool:
        """Whether a rule's Perlin filter passes a cell: smooth noise that covers half of them."""
        seed = self.layer.seed + rule.perlin_seed
        column, across = divmod(x * rule.perlin_scale * 2, 1)
        row, down = divmod(y * rule.perlin_scale * 2, 1)
        height = sum(
            (_random(seed, int(column) + dx, int(row) + dy, 201) - 100) * weight_x * weight_y
            for dx, weight_x in enumerate((1 - across, across))
            for dy, weight_y in enumerate((1 - down, down))
        )
        return height >= 0

    @cached_property
    def _ranked(self) -> list[tuple[int, TileInstance]]:
        return self._rank(self.layer.auto_layer_tiles)

    def _rank(self, tiles: list[TileInstance]) -> list[tuple[int, TileInstance]]:
        """Tiles with their places in the editor's order: the last rule first, then by cell."""
        starts = {rule.uid: -rank * self.values.size for rank, rule in enumerate(self.rules)}
        return [(starts.get(tile.cause[0], 0) + tile.cause[1], tile) for tile in tiles]

    @cached_property
    def _fits(self) -> list[dict[int, int]]:
        return self._fit(Matcher(self.values, self.source))

    def _fit(self, matcher: Matcher) -> list[dict[int, int]]:
        """For each rule and each way that it may flip, the cells that its pattern fits."""
        return [
            {
                flips: matcher.fitting(rule, flips)
                for flips in range(4)
                if not flips & ~(rule.flip_x * FLIP_X | rule.flip_y * FLIP_Y)
            }
            for rule in self.rules
        ]

    def _laid(self, matcher: Matcher, fits: list[dict[int, int]], free: int) -> list[TileInstance]:
        """Run the rules on the `free` cells. The first rule lies on top and may close a cell."""
        by_rule = []
        for rule, fit in zip(self.rules, fits, strict=True):
            of_rule: list[TileInstance] = []
            matched = closed = 0
            for flips, cells in fit.items():
                for x, y in matcher.cells(cells & free & ~matched):
                    if self._fires(rule, x, y):
                        tiles = self._tiles(rule, x, y, flips)
                        of_rule += tiles
                        if rule.break_on_match or self._hide(rule, tiles):
                            closed |= matcher.bit(x, y)
                matched = closed if rule.break_on_match else 0
            free &= ~closed
            by_rule.append(sorted(of_rule, key=lambda tile: tile.cause))
        return [tile for of_rule in reversed(by_rule) for tile in of_rule]

    def _fires(self, rule: RuleDef, x: int, y: int) -> bool:
        column, row = x - rule.x_offset, y - rule.y_offset
        if rule.checker == "Horizontal":
            column = x + (y // rule.y_modulo) % 2
        elif rule.checker == "Vertical":
            row = y + (x // rule.x_modulo) % 2
        if column % rule.x_modulo or row % rule.y_modulo or (x, y) in self.killed:
            return False
        if rule.chance < 1 and _random(self.layer.seed + rule.uid, x, y, 100) >= rule.chance * 100:
            return False
        return not rule.perlin_active or self.lets_through(rule, x, y)

    def _tiles(self, rule: RuleDef, x: int, y: int, flips: int) -> list[TileInstance]:
        seed, size, choices = self.layer.seed + rule.uid, self.layer.grid_size, rule.tile_rects_ids
        ids = choices[_random(seed + flips, x, y, len(choices))]
        dx = _between(seed + flips, x, y, rule.tile_random_x_min, rule.tile_random_x_max)
        dy = _between(seed + 1, x, y, rule.tile_random_y_min, rule.tile_random_y_max)
        across, down = -1 if flips & FLIP_X else 1, -1 if flips & FLIP_Y else 1
        left = x * size + across * (rule.tile_x_offset + dx)
        top = y * size + down * (rule.tile_y_offset + dy)
        cause = rule.uid, y * self.layer.columns + x
        corner = self.tileset.corner
        return [
            TileInstance(
                (left + across * dx, top + down * dy), corner(tile), flips, tile, cause, rule.alpha
            )
            for tile, (dx, dy) in zip(ids, self._stamp(rule, ids), strict=True)
        ]

    def _stamp(self, rule: RuleDef, ids: list[int]) -> list[tuple[int, int]]:
        """How far each tile lies from the rule's cell: a stamp keeps its shape in the tileset."""
        if rule.tile_mode == "Single" or not ids:
            return [(0, 0)] * len(ids)
        rows, columns = zip(*(divmod(tile, self.tileset.columns) for tile in ids), strict=True)
        size, own = self.layer.grid_size, self.definition
        left = min(columns) + rule.pivot_x * (max(columns) - min(columns)) - own.tile_pivot_x
        top = min(rows) + rule.pivot_y * (max(rows) - min(rows)) - own.tile_pivot_y
        return [
            (int((column - left) * size), int((row - top) * size))
            for column, row in zip(columns, rows, strict=True)
        ]

    def _hide(self, rule: RuleDef, tiles: list[TileInstance]) -> bool:
        """Whether tiles hide their cell, so that the editor lays nothing under them."""
        moved = rule.tile_x_offset or rule.tile_random_x_min or rule.tile_random_x_max
        moved = moved or rule.tile_y_offset or rule.tile_random_y_min or rule.tile_random_y_max
        return not moved and rule.alpha >= 1 and any(self.tileset.is_opaque(t.id) for t in tiles)

    def _applies(self, group: RuleGroup, ldtk_level: LdtkLevel) -> bool:
        wanted = group.required_biome_values
        for biomes in ldtk_level.field_instances:
            if biomes.def_uid == self.definition.biome_field_uid and group.active and wanted:
                enough = all if group.biome_requirement_mode else any
                return enough(biome in biomes.items for biome in wanted)
        return group.uid in self.layer.optional_rules or (group.active and not group.is_optional)


def auto_layers(project: LdtkProject, ldtk_level: LdtkLevel) -> dict[int, AutoLayer]:
    """The level's layers that have rules, a tileset and an IntGrid to read, by their uids."""
    grids = {layer.layer_def_uid for layer in ldtk_level.layers if layer.kind == "IntGrid"}
    found = {}
    for layer in ldtk_level.layers:
        own = project.layers[layer.layer_def_uid]
        source = own.uid if own.type == "IntGrid" else own.auto_source_layer_def_uid
        if own.auto_rule_groups and source in grids and layer.tileset_uid in project.tilesets:
            found[own.uid] = AutoLayer(ldtk_level, layer, project.layers[source], project)
    return found


def rebaked(ldtk_level: LdtkLevel, automatic: dict[int, AutoLayer]) -> LdtkLevel:
    """A level with the tiles for its IntGrids, given its auto-layers from before those changed."""
    layers = {layer.layer_def_uid: layer for layer in ldtk_level.layers}
    for uid, own in automatic.items():
        tiles = own.rebaked(values_of(layers[own.source.uid]))
        layers[uid] = structs.replace(layers[uid], auto_layer_tiles=tiles)
    return structs.replace(ldtk_level, layer_instances=list(layers.values()))


def _between(seed: int, x: int, y: int, low: int, high: int) -> int:
    return low + _random(seed, x, y, high - low + 1)


def _random(seed: int, x: int, y: int, sides: int) -> int:
    """The editor's random number for a cell. In its JavaScript, products round as floats do."""
    if sides <= 1:
        return 0
    mixed = _int32(seed + x * 374761393 + y * 668265263)
    mixed = _int32(int((mixed ^ (mixed >> 13)) * 1274126177.0))
    return (mixed ^ (mixed >> 16)) % sides


def _int32(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31
