"""Cuts and seals doors in walls and other terrain that are drawn as objects.

An object that lies on a changed cell, or reaches outside its room, is replaced by pieces that
cover just the cells that it keeps. A sealed cell gets a piece of the wall on its model cell.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from latchwork.art.changes import Changes
from latchwork.art.collision import cells_covered, reaches_outside
from latchwork.art.drawing import Drawing, Object, ObjectLayer
from latchwork.art.object_geometry import moved_along, picture_shift
from latchwork.art.references import RoomArt
from latchwork.geometry import STRAIGHT_STEPS, Box, Mask, Point, rectangles


class ObjectPieces(NamedTuple):
    """What becomes of an object: whether it `stays`, and the `cells` that copies of it cover."""

    stays: bool
    cells: frozenset[Point]

    def boxes(self, *, joined: bool) -> Iterator[Box]:
        """One for each cell or, if they may be `joined`, a few large ones."""
        if joined:
            return rectangles(self.cells)
        return ((x, y, 1, 1) for x, y in sorted(self.cells))


class _TerrainObject(NamedTuple):
    thing: Object
    cells: frozenset[Point]
    is_wall: bool
    reaches_outside: bool


class TerrainObjects:
    """The objects of one room that are terrain, each with its cells."""

    def __init__(self, drawing: Drawing, art: RoomArt, own: Mask) -> None:
        self.drawing, self.own = drawing, own
        walls, others = set(art.wall_objects), set(art.terrain_objects)
        self.all = {
            thing.id: _TerrainObject(
                thing,
                frozenset(cells_covered(thing, layer, drawing)),
                thing.id in walls,
                reaches_outside(thing, layer, drawing),
            )
            for layer in drawing.layers
            if isinstance(layer, ObjectLayer)
            for thing in layer.objects
            if thing.id in walls or thing.id in others
        }

    def wall_cells(self) -> Iterator[Point]:
        return (cell for own in self.all.values() if own.is_wall for cell in own.cells)

    def pieces(self, changes: Changes, models: Mapping[Point, Point]) -> dict[int, ObjectPieces]:
        """The objects that change, by id. `models` has the model of each changed cell."""
        added = {}
        for id, (_, cells, is_wall, _) in self.all.items():
            changed = changes.sealed if is_wall else dict(changes.ladders)
            added[id] = {cell for cell in changed if models[cell] in cells}
        # Where tiles are only art, the wall that is copied may lie beside the game's shapes.
        bare = set(changes.sealed).difference(*added.values())
        found = {}
        for id, (thing, cells, is_wall, is_outside) in self.all.items():
            if is_wall and not thing.gid:
                added[id].update(_claimed(cells, bare))
            lost = changes.cut if is_wall else changes.cut | changes.sealed
            kept = {(x, y) for x, y in cells - lost if self.own[y, x]}
            if is_outside or kept != cells:
                found[id] = ObjectPieces(False, frozenset(kept | added[id]))
            elif added[id] - cells:
                found[id] = ObjectPieces(True, frozenset(added[id] - cells))
        return found

    def rebuilt(self, layer: ObjectLayer, pieces: Mapping[int, ObjectPieces]) -> ObjectLayer:
        objects = []
        for thing in layer.objects:
            if (own := pieces.get(thing.id)) is None:
                objects.append(thing)
                continue
            # A picture would be stretched over a box, and its collision shapes with it.
            copies = (self._piece(thing, layer, box) for box in own.boxes(joined=not thing.gid))
            # References to a wall lead to its first piece.
            for number, piece in enumerate([thing, *copies] if own.stays else copies):
                objects.append(replace(piece, id=0) if number else piece)
        return replace(layer, objects=tuple(objects))

    def _piece(self, thing: Object, layer: ObjectLayer, box: Box) -> Object:
        across, down = self.drawing.tile_width, self.drawing.tile_height
        (left, top), (x, y, width, height) = layer.total_offset, box
        piece = replace(thing, shape="rectangle", points=(), rotation=0)
        piece = replace(piece, x=x * across - left, y=y * down - top)
        piece = replace(piece, width=width * across, height=height * down)
        right, below = picture_shift(piece, *self.drawing.tile(thing.gid)) if thing.gid else (0, 0)
        return moved_along(piece, -right, -below)


def _claimed(cells: Iterable[Point], free: set[Point]) -> Iterator[Point]:
    """Removes from `free` the cells that are connected to `cells`, and yields them."""
    reached = list(cells)
    for x, y in reached:
        beside = [(x + dx, y + dy) for dx, dy in STRAIGHT_STEPS if (x + dx, y + dy) in free]
        free.difference_update(beside)
        reached += beside
        yield from beside
