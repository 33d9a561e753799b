"""A drawing's cells as legend symbols, before its outline is known."""

from functools import cached_property
from itertools import count, groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from latchwork.art.collision import (
    OVERHANG,
    cells_covered,
    collision_shapes,
    gap_above,
    offsets_covered,
    solid_shapes,
)
from latchwork.art.doors import SEALED, door_state
from latchwork.art.drawing import TILE_BITS, Drawing, Object, ObjectLayer, TileLayer, ValueLayer
from latchwork.art.object_geometry import cells_from_middle, cells_under, standing_cell
from latchwork.art.origins import Redrawable
from latchwork.art.references import ENDS, DoorObjectLock, DrawnThing, ThingKind
from latchwork.art.turning import tile_as_object
from latchwork.editor_import.lock_objects import LinkedLocks, as_terrain, with_both_locks
from latchwork.editor_import.portal_objects import linked_ids, portal_end
from latchwork.editor_import.thing_names import object_label
from latchwork.editor_import.vocabulary import FLOOR, IGNORED, OUTSIDE, WALL, Vocabulary
from latchwork.errors import BadInput, Fault
from latchwork.geometry import STRAIGHT_STEPS, Mask, Point, blocks, points, shifted_by_each
from latchwork.kit import Symbol

MAX_COVERED = 4_000_000


class DrawnMark(NamedTuple):
    """A door or a thing, as drawn. `label` is what messages call it. A tile has its `layer`."""

    symbol: Symbol
    cells: list[Point]
    label: str
    object_id: int = 0
    layer: str | None = None


def is_solid(symbol: Symbol) -> bool:
    return symbol.terrain == "wall" or symbol.solid


def is_thing(symbol: Symbol) -> bool:
    return bool(symbol.marker or symbol.item or symbol.switch or symbol.portal)


class SymbolGrid:
    """`cells` index `symbols`. Where nothing is known they are 0, which reads as floor."""

    def __init__(self, drawing: Drawing, vocabulary: Vocabulary) -> None:
        self.drawing, self.vocabulary = drawing, vocabulary
        self.symbols: list[Symbol] = [IGNORED]
        self.cells = np.zeros((drawing.height, drawing.width), np.uint16)
        self.blank = np.ones(self.cells.shape, np.bool_)
        """The cells that have no tile or value on any layer."""
        self.doors: list[DrawnMark] = []
        self.things: list[DrawnMark] = []
        self.door_tiles: list[tuple[str, int, int]] = []
        """The layer and cell of each door tile that was laid on a wall."""
        self.wall_objects: list[int] = []
        self.terrain_objects: list[int] = []
        self.wide_tiles: list[tuple[str, int]] = []
        self.placed: list[DrawnThing] = []
        self.bare_patches = np.zeros_like(self.blank)
        """The cells of chunks' patches that an object marks, and that show only floor."""
        self.shifted_layers: list[str] = []
        """The layers of terrain whose offsets move their tiles onto other cells."""
        self.warnings: list[Fault] = []
        self.door_locks: list[DoorObjectLock] = []
        self.meanings: dict[int, Symbol | None] = {}
        """What each object was read as, by its id."""
        self.links = LinkedLocks(drawing, vocabulary)
        self._covered = 0
        self._keeps_terrain = np.zeros_like(self.blank)
        layers = [layer for layer in drawing.layers if not door_state(layer)]
        for layer in layers:
            if isinstance(layer, ValueLayer) or (
                isinstance(layer, TileLayer) and not layer.automatic
            ):
                self._read_grid(layer)
        for layer in layers:
            if isinstance(layer, ObjectLayer):
                for thing in layer.objects:
                    self._read_object(thing, layer)

    @cached_property
    def _linked_ids(self) -> set[int]:
        return linked_ids(self.drawing, self.vocabulary)

    def where(self, *symbols: Symbol) -> Mask:
        found: Mask = np.array([symbol in symbols for symbol in self.symbols])[self.cells]
        return found

    def solid(self) -> Mask:
        return self.where(*filter(is_solid, self.symbols))

    def at(self, cell: Point) -> Symbol:
        symbol: Symbol = self.symbols[self.cells[cell[1], cell[0]]]
        return FLOOR if symbol is IGNORED else symbol

    def paint(self, where: Mask | list[Point], symbol: Symbol) -> None:
        if symbol not in self.symbols:
            self.symbols.append(symbol)
        index = ([y for _, y in where], [x for x, _ in where]) if isinstance(where, list) else where
        self.cells[index] = self.symbols.index(symbol)

    def shift_of(self, layer: TileLayer) -> Point:
        """By how many cells a layer's offset moves its tiles."""
        x, y = layer.total_offset
        return round(x / self.drawing.tile_width), round(y / self.drawing.tile_height)

    def warn(self, message: str) -> None:
        name, file = self.drawing.name, str(self.drawing.file)
        self.warnings.append(Fault(message, True, file, key=f"room.{name}", room=name))

    def paint_lock(self, mark: DrawnMark) -> bool:
        """Make terrain of a locked door that is not on the outline, unless it is all on wall."""
        cells = [cell for cell in mark.cells if not is_solid(self.at(cell))]
        for cell in (cell for cell in cells if self.at(cell) != OUTSIDE):
            self.paint([cell], as_terrain(with_both_locks(mark.symbol, self.at(cell))))
        if cells and mark.object_id:
            self.terrain_objects.append(mark.object_id)
        return bool(cells)

    def wall_up(self, gap: list[Point], cause: str, *, but_for_a_door: bool = False) -> None:
        rest = ", but for a door of the usual size where one fits" if but_for_a_door else ""
        self.warn(f"the gap at {gap[0]} cannot be a door, since {cause}; it is walled up{rest}")
        self.paint(gap, WALL)

    def place_things(self) -> None:
        """Put each thing on one tile: the nearest to its middle or, from the side, its feet."""
        # Where two want one tile, what the game depends on comes first.
        for mark in sorted(self.things, key=lambda mark: mark.symbol.marker not in _ESSENTIAL):
            symbol, free = mark.symbol, [cell for cell in mark.cells if _is_free(self.at(cell))]
            if not free and symbol.switch and mark.object_id:
                free = self._floor_before(mark.cells)
            if not free:
                lost = _drawn_thing(mark, None)
                is_art = lost.kind == "marker" or not mark.object_id
                fate = "only art" if is_art else "left out"
                self.warn(f"{mark.label} has no free floor under it, so it is {fate}")
                if not is_art:
                    self.placed.append(lost)
                continue
            cell = standing_cell(mark.cells, free, self.vocabulary.side_view)
            under = symbol if symbol.terrain or self.at(cell) == FLOOR else self.at(cell)
            holding = replace(under, marker=symbol.marker, item=symbol.item, switch=symbol.switch)
            # A portal's `needs` is its own, so it cannot share an entry with gated terrain.
            self.paint([cell], symbol if symbol.portal else holding)
            is_button = mark.object_id in self.links.buttons
            self.placed.append(replace(_drawn_thing(mark, cell), is_button=is_button))

    def _floor_before(self, cells: list[Point]) -> list[Point]:
        """The tile from which a switch on a wall is worked. From above, a wall faces south."""
        height, width = self.cells.shape
        steps = (0, 1), (-1, 0), (1, 0), (0, -1)
        beside = ((x + dx, y + dy) for dx, dy in steps for x, y in cells)
        inside = ((x, y) for x, y in beside if 0 <= x < width and 0 <= y < height)
        return [cell for cell in inside if _is_free(self.at(cell))][:1]

    def _read_grid(self, layer: TileLayer | ValueLayer) -> None:
        vocabulary, is_values = self.vocabulary, isinstance(layer, ValueLayer)
        numbers = layer.cells if is_values else layer.cells & TILE_BITS
        self.blank &= numbers == 0
        vocabulary.of_layer(self.drawing, layer)
        meant: list[tuple[Symbol | None, int]] = []
        for number in filter(None, np.unique(numbers).tolist()):
            if isinstance(layer, TileLayer):
                meant.append((vocabulary.of_tile(self.drawing, number, layer), number))
            elif symbol := vocabulary.of_value(self.drawing, layer, number):
                meant.append((symbol, number))
            else:
                name = f"{layer.name}:{layer.names.get(number) or number}"
                self.warn(f"the value {name!r} is read as floor; name it in [mapping.values]")
        for symbol, alike in groupby(sorted(meant, key=repr), key=itemgetter(0)):
            if symbol and symbol != IGNORED:
                where = np.isin(numbers, [number for _, number in alike])
                if isinstance(layer, TileLayer):
                    where = self._as_drawn(where, symbol, layer)
                self._read_cells(where, symbol, layer)
        if isinstance(layer, TileLayer):
            self._read_shapes(layer)

    def _read_shapes(self, layer: TileLayer) -> None:
        """A tile's shapes flip with it, and those of a large tile may take up other cells."""
        drawing = self.drawing
        for gid in np.unique(layer.cells).tolist():
            if not collision_shapes(drawing, gid):
                continue
            if symbol := self.vocabulary.of_tile_shapes(drawing, gid & TILE_BITS, layer):
                self._cover_edges(tile_as_object(drawing, gid, 0, 0))
                laid, steps = layer.cells == gid, offsets_covered(drawing, gid, layer)
                self._read_cells(self._spread(laid, steps), symbol, layer)
                if symbol == WALL and steps != [(0, 0)]:
                    self.wide_tiles.append((layer.name, gid))
                if self.vocabulary.side_view and gap_above(drawing, gid) > OVERHANG:
                    tileset, id = drawing.tile(gid)
                    self.warn(
                        f"the tile '{tileset.name}:{id}' is read as a whole {symbol.terrain} tile,"
                        " but its collision shape is lower, so a jump from it may fall short;"
                        f' if it stops nobody, set mapping.tiles."{tileset.name}:{id}" = "floor"'
                    )

    def _read_cells(self, where: Mask, symbol: Symbol, layer: TileLayer | ValueLayer) -> None:
        def mark(cells: list[Point]) -> DrawnMark:
            label = f"the tile at {cells[0]} of the layer {layer.name!r}"
            return DrawnMark(symbol, cells, label, layer=layer.name)

        if symbol.door:
            self.doors += (mark(list(block)) for block in blocks(where))
            self.door_tiles += ((layer.name, *cell) for cell in points(where & self.solid()))
            self.paint(where, FLOOR)
        elif is_thing(symbol):
            self.things += (mark([cell]) for cell in points(where))
        elif symbol == FLOOR == self.vocabulary.of_layer(self.drawing, layer)[0]:
            # A layer of floor covers the sea that shows beneath it, but no wall and no hidden rule.
            self.paint(where & ~self._keeps_terrain, symbol)
        else:
            self.paint(where, symbol)
            self._keeps_terrain[where] = (
                symbol.terrain == "wall" or symbol.ladder or bool(symbol.chunk) or not layer.shown
            )

    def _as_drawn(self, laid: Mask, symbol: Symbol, layer: TileLayer) -> Mask:
        """The cells that a layer's tiles stand for, which are not always those that hold them."""
        drawing = self.drawing
        if isinstance(drawing.origin, Redrawable):
            # In LDtk a tile fills a cell of its own layer, which may be larger.
            tile = int(layer.cells[laid][0] & TILE_BITS)
            steps = [(0, 0)] if is_thing(symbol) else offsets_covered(drawing, tile, layer)
            return self._spread(laid, steps)
        step = self.shift_of(layer)
        if symbol == FLOOR or not any(step):
            return laid
        self.shifted_layers.append(layer.name)
        return shifted_by_each(laid, [step])

    def _spread(self, laid: Mask, steps: list[Point]) -> Mask:
        self._cover(len(steps[1:]) * int(np.count_nonzero(laid)))
        return shifted_by_each(laid, steps)

    def _cover(self, cells: int) -> None:
        self._covered += cells
        if self._covered > MAX_COVERED:
            raise BadInput(f"its objects reach past the limit of {MAX_COVERED:,} cells")

    def _cover_edges(self, thing: Object) -> None:
        """Counts a polygon against the limit: each of its sides is tested on each of its rows."""
        side = min(self.drawing.tile_width, self.drawing.tile_height)
        for body in solid_shapes(thing, self.drawing):
            if body.points:
                span = int(np.ptp(body.points, axis=0).max() / side)
                self._cover(len(body.points) * min(span, max(self.cells.shape)))

    def _read_object(self, thing: Object, layer: ObjectLayer) -> None:
        symbol = self.vocabulary.of_object(self.drawing, thing, layer)
        symbol = self.meanings[thing.id] = self.links.symbols.get(thing.id, symbol)
        if symbol is None or symbol == IGNORED or (symbol.door and SEALED in thing.properties):
            return
        drawing = self.drawing
        if symbol.portal:
            symbol = portal_end(symbol, thing, drawing, self._linked_ids, self.vocabulary)
        self._cover_edges(thing)
        is_terrain = not (
            symbol.door or symbol.chunk or is_thing(symbol) or symbol in (FLOOR, OUTSIDE)
        )
        under = cells_from_middle if symbol.held and not symbol.door else cells_under
        cells = (cells_covered if is_terrain else under)(thing, layer, drawing)
        self._cover(len(cells))
        mark = DrawnMark(symbol, cells, object_label(drawing, thing), thing.id)
        if symbol.door:
            self.doors.append(mark)
        elif is_thing(symbol):
            self.things.append(mark)
        elif symbol.chunk:
            self._read_patch(mark)
        elif symbol == FLOOR and FLOOR not in self.vocabulary.rules["objects"].symbols.values():
            # A region that happens to be called "floor" must not erase the walls that it covers.
            self.paint([(x, y) for x, y in cells if not self.cells[y, x]], symbol)
        else:
            self.paint(cells, symbol)
            if is_terrain:
                ids = self.wall_objects if symbol.terrain == "wall" else self.terrain_objects
                ids.append(thing.id)

    def _read_patch(self, mark: DrawnMark) -> None:
        """Objects that touch are separate patches. A number in `data` keeps their symbols apart."""
        height, width = self.cells.shape
        beside = ((x + dx, y + dy) for x, y in mark.cells for dx, dy in STRAIGHT_STEPS)
        taken = {self.at((x, y)) for x, y in beside if 0 <= x < width and 0 <= y < height}
        symbols = (replace(mark.symbol, data={"patch": n} if n else None) for n in count())
        for x, y in mark.cells:
            self.bare_patches[y, x] = self.at((x, y)) == FLOOR
        self.paint(mark.cells, next(symbol for symbol in symbols if symbol not in taken))
        self.placed.append(DrawnThing("chunk", mark.symbol.chunk or "", object_id=mark.object_id))


_ESSENTIAL = (None, "start", "goal")


def _drawn_thing(mark: DrawnMark, cell: Point | None) -> DrawnThing:
    symbol = mark.symbol
    kind: ThingKind = "item" if symbol.item else "switch" if symbol.switch else "marker"
    name = symbol.item or symbol.switch or symbol.marker or symbol.portal or ""
    kind = next((end for end in ENDS if end == symbol.marker), kind)
    return DrawnThing(kind, name, cell, mark.object_id, mark.layer)


def _is_free(symbol: Symbol) -> bool:
    blocked = is_solid(symbol) or symbol.deadly or symbol.door or symbol.choose or symbol.chunk
    return not (blocked or symbol.spends or is_thing(symbol) or symbol == OUTSIDE)
