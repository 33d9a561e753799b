"""The message for drawings in which nothing is known to be wall, with a mapping to paste.

Walls are guessed to be what lies along a room's edge more than in its middle.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from latchwork.art.doors import door_state
from latchwork.art.drawing import TILE_BITS, Layer, ObjectLayer, TileLayer, ValueLayer
from latchwork.art.names import key_words
from latchwork.art.object_geometry import cells_under
from latchwork.editor_import.extent import box_around
from latchwork.editor_import.id_ranges import as_ranges
from latchwork.editor_import.mapping_rules import MappingTable
from latchwork.editor_import.symbol_grid import SymbolGrid
from latchwork.editor_import.vocabulary import FLOOR, WALL, Vocabulary
from latchwork.geometry import Mask, mask_of, shrunk
from latchwork.phrases import listing, quantity

_MOST_LISTED = 24
_MOST_FILLED = 0.9
"""The share of a room's middle past which a layer is its floor or its backdrop."""
_LEAST_FLOOR = 0.25
"""The share of the middle from which the commonest tile is the floor."""
_CLEAR_LEAD = 0.15
"""How much more of the edge than of the middle a wall covers."""


class _Candidate(NamedTuple):
    """A layer, or else one tile of a tileset or one value of an IntGrid."""

    table: MappingTable
    name: str
    id: int | None = None
    has_shapes: bool = False


class _Shares(NamedTuple):
    """How much of a room's edge something covers, and how much of its middle."""

    edge: float
    middle: float


_Room = dict[_Candidate, _Shares]


def no_wall(grids: Sequence[SymbolGrid]) -> str:
    names = [grid.drawing.name for grid in grids]
    where = f"in {quantity(len(names), 'room')} ({listing(names)})" if names[1:] else "here"
    held = "".join(_held(grids)) or " nothing"
    guessed, left = _guess(grids)
    tables = _as_tables(guessed) | ({"room": [f"{_quoted(n)}.weight = 0" for n in left]})
    lines = [
        line
        for table, entries in tables.items()
        if entries
        for line in ("", f"[{table}]", *entries)
    ]
    advice = "This is a guess" if guessed else "Draw some wall, or else leave it out"
    return (
        f"nothing {where} is known to be wall. The art holds{held}\n"
        f"{advice}. Add it to the recipe, or to the table of that name if it has one:\n"
    ) + "\n".join(lines)


def _held(grids: Sequence[SymbolGrid]) -> Iterator[str]:
    """The names that these drawings hold, which a new vocabulary gathers."""
    known = grids[0].vocabulary
    fresh = Vocabulary(known.mapping, known.legend, known.movement)
    for grid in grids:
        SymbolGrid(grid.drawing, fresh)
        for layer in grid.drawing.layers:
            fresh.of_layer(grid.drawing, layer)
    for table, rules in fresh.rules.items():
        if names := sorted(rules.seen, key=lambda name: ":" in name):
            yield f"\n  {table}: {listing(map(repr, names), most=_MOST_LISTED)}"


def _guess(grids: Sequence[SymbolGrid]) -> tuple[list[_Candidate], list[str]]:
    """What may be wall, and the rooms that have none of it."""
    rooms = {grid.drawing.name: dict(_candidates(grid)) for grid in grids}
    guessed: list[_Candidate] = []
    while best := _best(list(rooms.values()), grids[0].vocabulary):
        guessed += best
        rooms = {name: room for name, room in rooms.items() if room.keys().isdisjoint(best)}
    return guessed, list(rooms)


def _best(rooms: Sequence[_Room], vocabulary: Vocabulary) -> list[_Candidate]:
    """A layer or a value if one suits, and else single tiles."""
    edge, middle = defaultdict[_Candidate, float](float), defaultdict[_Candidate, float](float)
    for room in rooms:
        for candidate, shares in room.items():
            edge[candidate] += shares.edge / len(rooms)
            middle[candidate] += shares.middle / len(rooms)

    def score(own: _Candidate) -> float:
        """A name such as "Outer walls" counts as much as a whole edge."""
        is_named = WALL in map(vocabulary.common.get, key_words(own.name))
        return is_named + edge[own] - middle[own]

    tiles = [own for own in edge if own.table == "tiles"]
    whole = [own for own in edge if own.table != "tiles" and middle[own] < _MOST_FILLED]
    whole.sort(key=score, reverse=True)
    if whole and score(whole[0]) > _CLEAR_LEAD:
        return whole[:1]
    sparse = sorted((own for own in whole if not own.has_shapes), key=middle.__getitem__)[-1:]
    floor = max(tiles, key=middle.__getitem__, default=None)
    if floor is None or (sparse and middle[floor] < _LEAST_FLOOR):
        return sparse
    tiles.remove(floor)
    along_edge = [own for own in tiles if 2 * edge[own] > middle[own]]
    lead = sum(edge[own] - middle[own] for own in along_edge)
    return along_edge if lead > 2 * _CLEAR_LEAD else sparse or tiles


def _candidates(grid: SymbolGrid) -> Iterator[tuple[_Candidate, _Shares]]:
    box = box_around(~grid.blank) if not grid.blank.all() else grid.blank
    middle = shrunk(box)
    parts = box & ~middle, middle
    covered: dict[_Candidate, Mask] = {}
    for layer in grid.drawing.layers:
        for candidate, cells in _unknown(grid, layer):
            covered[candidate] = covered.get(candidate, cells) | cells
    for candidate, cells in covered.items():
        if cells.any():
            yield candidate, _Shares(*((cells & p).sum() / max(p.sum(), 1) for p in parts))


def _unknown(grid: SymbolGrid, layer: Layer) -> Iterator[tuple[_Candidate, Mask]]:
    """What a layer has that means nothing yet, each with its cells."""
    drawing, vocabulary = grid.drawing, grid.vocabulary
    meant, is_mapped = vocabulary.of_layer(drawing, layer)
    is_backdrop = any(each.parallax != (1, 1) for each in (layer, *layer.groups))
    if is_mapped or meant not in (None, FLOOR) or is_backdrop or door_state(layer):
        return
    cells = np.zeros_like(grid.blank)
    if isinstance(layer, ValueLayer):
        for value in filter(None, np.unique(layer.cells).tolist()):
            if vocabulary.of_value(drawing, layer, value) == meant:
                yield _Candidate("values", layer.name, value), layer.cells == value
    elif isinstance(layer, TileLayer) and not (layer.automatic or any(grid.shift_of(layer))):
        gids = layer.cells & TILE_BITS
        for gid in filter(None, np.unique(gids).tolist()):
            if vocabulary.of_tile(drawing, gid, layer) == meant:
                tileset, id = drawing.tile(gid)
                cells |= gids == gid
                yield _Candidate("tiles", tileset.name, id), gids == gid
    elif isinstance(layer, ObjectLayer):
        shapes = (own for own in layer.objects if not vocabulary.of_object(drawing, own, layer))
        cells = mask_of([at for own in shapes for at in cells_under(own, layer, drawing)], cells)
    if layer.name and not meant:
        yield _Candidate("layers", layer.name, has_shapes=isinstance(layer, ObjectLayer)), cells


def _as_tables(guessed: Sequence[_Candidate]) -> dict[str, list[str]]:
    ids: dict[tuple[str, str], list[int]] = {}
    for table, name, id, _ in guessed:
        ids.setdefault((table, name), []).extend([] if id is None else [id])
    tables: dict[str, list[str]] = {}
    for (part, name), own in ids.items():
        key = f"{name}:{as_ranges(own)}" if own else name
        tables.setdefault(f"mapping.{part}", []).append(f'{_quoted(key)} = "wall"')
    return tables


def _quoted(key: str) -> str:
    return json.dumps(key, ensure_ascii=False)
