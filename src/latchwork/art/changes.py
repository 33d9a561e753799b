"""How a placed room differs from its drawing. All cells here are the drawing's."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from latchwork.art.references import ENDS, OPEN, SOLID, DrawnThing, RoomArt
from latchwork.geometry import Point

Cells = frozenset[Point]
EntitiesByCell = Mapping[Point, tuple[str, str]]
"""The kind and name of the level's entity on each cell that has one."""
Copy = tuple[str, Point, Point]
"""The name of a layer, a cell, and the cell whose tiles it takes there."""
ModelFinder = Callable[[Point, str], Point]
"""Finds a cell's *model*: the cell of a kind, `SOLID` or `OPEN`, whose tiles it copies."""


class Changes(NamedTuple):
    """`ladders` pairs each hatch cell that a ladder passes through with a cell of that ladder.

    `things` has the drawn things that are not where the level has them, each with its new cell,
    or with `None` if the level does not have it. `frames` mends the hand-laid tiles around doors.
    """

    sealed: Cells = frozenset()
    cut: Cells = frozenset()
    ladders: tuple[tuple[Point, Point], ...] = ()
    things: tuple[tuple[DrawnThing, Point | None], ...] = ()
    frames: tuple[Copy, ...] = ()


def cell_models(changes: Changes, find_model: ModelFinder) -> dict[Point, Point]:
    """The model of each changed cell."""
    models = {cell: find_model(cell, SOLID) for cell in sorted(changes.sealed)}
    models |= {cell: find_model(cell, OPEN) for cell in sorted(changes.cut)}
    return models | dict(changes.ladders)


def layer_models(
    changes: Changes, find_model: ModelFinder, layer: str, art: RoomArt
) -> dict[Point, Point]:
    """The same on one layer, where an open door keeps its tile and things' tiles move or go."""
    doors = {(x, y) for name, x, y in art.door_tiles if name == layer} - changes.sealed
    models = cell_models(changes, find_model)
    models |= {cell: model for name, cell, model in changes.frames if name == layer}
    models = {cell: model for cell, model in models.items() if cell not in doors}
    tiles = [(own.cell, cell) for own, cell in changes.things if own.cell and own.layer == layer]
    models |= {old: find_model(old, OPEN) for old, _ in tiles}
    return models | {new: old for old, new in tiles if new}


def misplaced(art: RoomArt, standing: EntitiesByCell) -> Iterator[tuple[DrawnThing, Point | None]]:
    """A level has one start and one goal, however many of its rooms were drawn with them."""
    ends = {kind: cell for cell, (kind, _) in standing.items() if kind in ENDS}
    for thing in art.things:
        kind, name = standing.get(thing.cell, ("", "")) if thing.cell else ("", "")
        if thing.kind in ENDS:
            cell = ends.get(thing.kind)
            if cell is None or thing is not art.end(thing.kind, cell):
                yield thing, None
            elif cell != thing.cell:
                yield thing, cell
        elif thing.kind == "marker":
            if kind in ENDS:
                yield thing, None
        elif kind != thing.kind or (name != thing.name and not thing.is_button):
            yield thing, None
