"""Drawings as rooms, and as whole maps, in the characters of a legend."""

from collections.abc import Mapping
from itertools import chain, count
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from latchwork.art import references
from latchwork.art.drawing import Drawing
from latchwork.art.object_models import ObjectModel
from latchwork.art.references import RoomArt
from latchwork.editor_import.backward_mapping import object_models
from latchwork.editor_import.gaps import Stretch, doors_of, draw_door
from latchwork.editor_import.lock_objects import as_marker, as_terrain, is_lock
from latchwork.editor_import.outline import mark_doors, mark_outside, mark_unpainted_outside
from latchwork.editor_import.room_keys import (
    chunk_name,
    property_faults,
    room_keys,
    unused_properties,
)
from latchwork.editor_import.symbol_grid import SymbolGrid
from latchwork.editor_import.unmapped_locks import unseen_locks
from latchwork.editor_import.vocabulary import FLOOR, IGNORED, OUTSIDE, Vocabulary
from latchwork.editor_import.wall_guess import no_wall
from latchwork.errors import BadInput, Fault
from latchwork.geometry import Mask, points
from latchwork.kit import Room, Symbol
from latchwork.kit.drawing import MAX_ROOM_SIDE
from latchwork.kit.legend import Legend
from latchwork.kit.symbol import BUILT_IN

_FAMILIAR = {"ladder": "H", "platform": "=", "water": "~", "spikes": "x"}


class DrawnRooms(NamedTuple):
    """Rooms that were drawn in an editor. `legend` has the entries that had to be made for them.

    Some of the `rooms` are `chunks`, each of the name that is given there.
    """

    rooms: dict[str, Room]
    legend: dict[str, Symbol]
    art: dict[str, RoomArt]
    warnings: list[Fault]
    chunks: dict[str, str]
    models: list[ObjectModel]


def drawn_rooms(
    drawings: Mapping[str, Drawing],
    vocabulary: Vocabulary,
    door_widths: Mapping[str, int | None] = {},
    *,
    blocks: bool = False,
) -> DrawnRooms:
    """The room of each drawing. An arena's `blocks` have no outline and no doors."""
    read: dict[str, _ReadRoom] = {}
    faults = list(property_faults(vocabulary.mapping.properties))
    for name, drawing in sorted(drawings.items()):
        # Messages use the room's name, which may have gained that of its folder.
        named = drawing if name == drawing.name else replace(drawing, name=name)
        try:
            read[name] = _ReadRoom(named, vocabulary, blocks)
        except BadInput as error:
            faults += (_located(fault, named) for fault in error.faults)
    rooms = [reading.grid for reading in read.values() if not reading.chunk]
    grids = [reading.grid for reading in read.values()]
    bare = [grid for grid in rooms if not grid.solid().any()]
    if bare and not (blocks and any(grid.cells.any() for grid in grids)):
        faults.append(Fault(no_wall(bare), file=str(bare[0].drawing.file)))
    elif bare and not any(grid.solid().any() for grid in grids):
        # One block may have no wall, and so may all if they have other terrain.
        bare[0].warn(no_wall(bare))
    if faults:
        raise BadInput(*faults)
    _give_open_sides_doors(read, door_widths)
    legend = _entries(grids, vocabulary)
    whole = vocabulary.legend | legend
    unseen = list(unseen_locks(grids, vocabulary))
    models = object_models(drawings, vocabulary)
    unused = unused_properties(vocabulary, drawings.values())
    return DrawnRooms(
        {name: replace(each.room, map=_text(each.grid, whole)) for name, each in read.items()},
        _as_written(legend),
        {name: each.art(drawings[name]) for name, each in read.items()},
        [
            *(fault for grid in grids for fault in grid.warnings),
            *unseen,
            *vocabulary.unused(),
            *unused,
        ],
        {name: each.chunk for name, each in read.items() if each.chunk},
        models,
    )


def drawn_map(
    drawing: Drawing, vocabulary: Vocabulary
) -> tuple[str, dict[str, Symbol], list[Fault]] | None:
    """A hand-made map's text, new legend entries and warnings; `None` if it lacks a start or goal.

    The outside becomes wall, so that no row or column is trimmed away.
    """
    try:
        grid = SymbolGrid(drawing, vocabulary)
    except BadInput as error:
        raise BadInput(*(_located(fault, drawing) for fault in error.faults)) from None
    ends = (mark for mark in grid.doors if mark.symbol.marker)
    marked = {mark.symbol.marker for mark in grid.things}
    grid.things += (
        mark._replace(symbol=as_marker(mark.symbol))
        for mark in ends
        if mark.symbol.marker not in marked
    )
    if not {"start", "goal"} <= {mark.symbol.marker for mark in grid.things}:
        return None
    if not grid.cells.any():
        raise BadInput(_located(Fault(no_wall([grid])), drawing))
    mark_unpainted_outside(grid)
    grid.paint(grid.where(OUTSIDE), BUILT_IN["#"])
    for mark in sorted(grid.doors, key=lambda mark: is_lock(mark.symbol)):
        is_locked = is_lock(mark.symbol) and not mark.symbol.marker
        if not (is_locked and grid.paint_lock(mark)):
            grid.paint(mark.cells, as_terrain(mark.symbol) if is_locked else FLOOR)
    grid.place_things()
    if not {"start", "goal"} <= {symbol.marker for symbol in grid.symbols}:
        lost = Fault("its start or its goal is not on floor", file=str(drawing.file))
        raise BadInput(lost, *grid.warnings)
    legend = _entries([grid], vocabulary)
    warnings = [*grid.warnings, *unseen_locks([grid], vocabulary)]
    return _text(grid, vocabulary.legend | legend), _as_written(legend), warnings


class _ReadRoom:
    def __init__(self, drawing: Drawing, vocabulary: Vocabulary, blocks: bool) -> None:
        if max(drawing.width, drawing.height) > MAX_ROOM_SIDE:
            size = f"{drawing.width}×{drawing.height}"
            raise BadInput(
                f"the map is {size}, past the limit of {MAX_ROOM_SIDE} a side for a room"
            )
        self.grid = grid = SymbolGrid(drawing, vocabulary)
        for name in grid.shifted_layers:
            raise BadInput(
                f"the layer {name!r} is offset by more than half a tile, so its doors could not be"
                f' cut or sealed; remove the offset, or set mapping.layers."{name}" = "ignore"'
            )
        self._as_drawn = grid.solid()
        self._door_objects: list[tuple[int, int, int]] = []
        self.open_sides: list[Stretch] = []
        self._deadly = grid.where(*(symbol for symbol in grid.symbols if symbol.deadly))
        self.chunk = chunk_name(grid)
        if self.chunk or blocks:
            locks = [mark for mark in grid.doors if is_lock(mark.symbol) and not mark.symbol.marker]
            grid.doors = [m for m in grid.doors if not (m in locks and grid.paint_lock(m))]
        if self.chunk:
            for mark in (mark for mark in grid.doors if not mark.symbol.marker):
                raise BadInput(
                    f"a chunk has no doors, and {mark.label} is one; draw it in the room"
                )
        elif not blocks and self._as_drawn.any():
            mark_outside(grid)
            self._door_objects, self.open_sides = mark_doors(grid)
        grid.place_things()
        rows = np.flatnonzero((~grid.where(OUTSIDE)).any(axis=1))
        if not rows.size or len(rows) <= np.ptp(rows):
            raise BadInput("a room is one piece, and this map is not")
        has_marks = (_patches(grid) & ~grid.bare_patches).any()
        if has_marks and references.OPEN not in _shape(grid, self._as_drawn):
            raise BadInput(
                "it has no floor to copy over the tiles that mark its chunks; mark each with an"
                " object on plain floor"
            )
        self.room = room_keys(grid)

    def art(self, drawing: Drawing) -> RoomArt:
        grid = self.grid
        rows, columns = (~grid.where(OUTSIDE)).nonzero()
        left, top = int(columns.min()), int(rows.min())
        shape = _shape(grid, self._as_drawn)[top : rows.max() + 1, left : columns.max() + 1]
        return RoomArt(
            str(drawing.file),
            drawing.name,
            left,
            top,
            tuple(map("".join, shape.tolist())),
            drawing.digest,
            tuple(self._door_objects),
            tuple(grid.door_tiles),
            tuple(grid.wall_objects),
            tuple(grid.terrain_objects),
            tuple(grid.wide_tiles),
            tuple(grid.placed),
            drawing.shapes_digest,
            tuple(cell for cell in points(self._deadly) if grid.at(cell).door),
            door_locks=tuple(grid.door_locks),
        )


def _give_open_sides_doors(read: Mapping[str, _ReadRoom], widths: Mapping[str, int | None]) -> None:
    if any(each.open_sides for each in read.values()):
        doors = [door for each in read.values() for door in doors_of(each.grid)]
        for name, each in read.items():
            for side in each.open_sides:
                draw_door(each.grid, side, doors, widths.get(name) or each.room.door_width)


def _located(fault: Fault, drawing: Drawing) -> Fault:
    key = f"room.{drawing.name}" + (f": the property {fault.key!r}" if fault.key else "")
    return replace(fault, file=str(drawing.file), key=key, room=drawing.name)


def _shape(grid: SymbolGrid, solid_as_drawn: Mask) -> np.ndarray:
    doors = grid.where(*(symbol for symbol in grid.symbols if symbol.door))
    floor = grid.where(FLOOR, IGNORED)
    chosen = grid.where(*(symbol for symbol in grid.symbols if symbol.choose))
    kinds = {
        references.NOTHING: grid.where(OUTSIDE),
        references.SHUT_DOOR: doors & solid_as_drawn,
        references.DOOR: doors,
        references.OPEN: grid.bare_patches,
        references.CHOSEN: chosen | _patches(grid),
        references.SOLID: solid_as_drawn,
        references.SPECIAL: ~floor & floor.any(),
    }
    return np.select(list(kinds.values()), list(kinds), references.OPEN)


def _patches(grid: SymbolGrid) -> Mask:
    return grid.where(*(symbol for symbol in grid.symbols if symbol.chunk))


def _as_written(entries: dict[str, Symbol]) -> dict[str, Symbol]:
    """Without the numbers that kept touching patches apart, as their characters now do."""
    return {c: replace(each, data=None) if each.chunk else each for c, each in entries.items()}


def _entries(grids: list[SymbolGrid], vocabulary: Vocabulary) -> dict[str, Symbol]:
    """A new character for each symbol in use that the legend lacks, whatever the files' order."""
    used = (grid.symbols[at] for grid in grids for at in np.unique(grid.cells).tolist())
    known = [IGNORED, *vocabulary.legend.values()]
    lacking = {repr(symbol): symbol for symbol in used if symbol not in known}
    spare = (char for char in map(chr, count(ord("À"))) if char.isalpha())
    entries: dict[str, Symbol] = {}
    for _, symbol in sorted(lacking.items()):
        wanted = chain(_FAMILIAR.get(symbol.terrain or "", ""), spare)
        entries[next(c for c in wanted if c not in entries and c not in vocabulary.legend)] = symbol
    own = {char: symbol for char, symbol in vocabulary.legend.items() if char != " "}
    faults = {fault.key: fault for fault in Legend(own | _as_written(entries)).faults}
    for char, symbol in entries.items():
        if fault := faults.get(f'legend."{char}"'):
            entry = msgspec.json.encode(symbol).decode()
            raise BadInput(Fault(f"{entry}: {fault.message}", key="mapping"))
    return entries


def _text(grid: SymbolGrid, legend: dict[str, Symbol]) -> str:
    def character(symbol: Symbol) -> str:
        return next((char for char, meant in legend.items() if meant == symbol), "?")

    chars = np.array([character(FLOOR if each is IGNORED else each) for each in grid.symbols])
    return "\n".join(map("".join, chars[grid.cells].tolist()))
