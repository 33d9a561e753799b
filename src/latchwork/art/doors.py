"""Makes a room's art agree with what became of its doors.

A sealed cell takes the look of the wall beside it, and a cut one that of the floor behind it. The
designer can do better with layers named "sealed" and "open", which show only at such doors.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec.structs import replace

from latchwork.art import colliders
from latchwork.art.drawing import (
    Drawing,
    Layer,
    Object,
    ObjectLayer,
    Redraws,
    TileLayer,
    ValueLayer,
    plain_properties,
)
from latchwork.art.names import words
from latchwork.art.objects import cells_under
from latchwork.art.references import CHOSEN, DOOR, NOTHING, OPEN, SHUT_DOOR, SOLID, RoomArt
from latchwork.errors import BadInput, Fault
from latchwork.geometry import STRAIGHT_STEPS, Mask, Point, Tiles, points
from latchwork.movement.terrain import FLOOR, WALL

DoorState = Literal["open", "sealed"]
Cells = frozenset[Point]
_STATES: dict[str, DoorState] = {"open": "open", "opened": "open", "sealed": "sealed"}
_FAR = 4
"""How many cells from a door its art is looked for."""


def door_state(layer: Layer) -> DoorState | None:
    """The doors at which a layer shows, if its own or a group's name or class says so."""
    for each in (layer, *layer.groups):
        for name in each.name, each.kind:
            if state := _STATES.get("".join(word for word in words(name) if word != "door")):
                return state
    return None


class RoomDrawing:
    """A room's drawing and shape. All cells here are the drawing's."""

    def __init__(self, drawing: Drawing, art: RoomArt) -> None:
        self.drawing, self.art = drawing, art
        widths = set(map(len, art.shape))
        right, bottom = art.x + max(widths, default=0), art.y + len(art.shape)
        if len(widths) != 1 or right > drawing.width or bottom > drawing.height:
            raise BadInput(Fault(f"the shape of {art.name!r} does not fit it", file=art.file))
        self.shape = np.array([list(row) for row in art.shape])
        self._gap, self._may_seal = self.shape == DOOR, np.isin(self.shape, [OPEN, CHOSEN])
        self._may_cut = np.isin(self.shape, [SOLID, SHUT_DOOR, CHOSEN])
        walled_doors = {(x - art.x, y - art.y) for _, x, y in art.door_tiles}
        for x, y in walled_doors.intersection(points(self._gap) if walled_doors else ()):
            self._may_cut[y, x] = True
        self._donors: dict[tuple[Point, str], Point] = {}

    @cached_property
    def own(self) -> Mask:
        """The cells that are part of the room."""
        own = np.zeros((self.drawing.height, self.drawing.width), np.bool_)
        height, width = self.shape.shape
        own[self.art.y :, self.art.x :][:height, :width] = self.shape != NOTHING
        return own

    def changes(self, tiles: Tiles) -> tuple[Cells, Cells]:
        """The cells that are sealed and those that are cut, given the room's finished tiles."""
        sealed = self._gap & (tiles != FLOOR) | self._may_seal & (tiles == WALL)
        return self._cells(sealed), self._cells(self._may_cut & (tiles == FLOOR))

    def finished(self, sealed: Cells, cut: Cells) -> Drawing:
        """The drawing with these changes, and with the designer's art for each door."""
        drawing = self.drawing
        if isinstance(drawing.origin, Redraws):
            drawing = drawing.origin.redraw(sealed, cut, self.art) if sealed or cut else drawing
            layers: Iterable[Layer] = drawing.layers
        else:
            layers = (self._patched(layer, sealed, cut) for layer in drawing.layers)
        opened = self._gaps - sealed | cut
        shut = self._doors - opened
        return replace(drawing, layers=tuple(self._at_doors(each, opened, shut) for each in layers))

    def _cells(self, mask: Mask) -> Cells:
        return frozenset((x + self.art.x, y + self.art.y) for x, y in points(mask))

    @cached_property
    def _gaps(self) -> Cells:
        return self._cells(self._gap)

    @cached_property
    def _doors(self) -> Cells:
        return self._gaps | self._cells(self.shape == SHUT_DOOR)

    @cached_property
    def _plain_layers(self) -> list[TileLayer | ValueLayer]:
        grids = (each for each in self.drawing.layers if isinstance(each, TileLayer | ValueLayer))
        return [layer for layer in grids if not door_state(layer)]

    @cached_property
    def _drawn_sealed(self) -> Cells:
        layers = (each for each in self.drawing.layers if door_state(each) == "sealed")
        grids = (layer.cells != 0 for layer in layers if isinstance(layer, TileLayer))
        return frozenset(cell for grid in grids for cell in points(grid))

    def _patched(self, layer: Layer, sealed: Cells, cut: Cells) -> Layer:
        if isinstance(layer, ObjectLayer) and self.art.wall_objects and (sealed or cut):
            return colliders.rebuilt(layer, self.art.wall_objects, sealed, cut, self.drawing)
        if not isinstance(layer, TileLayer | ValueLayer) or door_state(layer):
            return layer
        cut -= {(x, y) for name, x, y in self.art.door_tiles if name == layer.name}
        cells = layer.cells.copy()
        # A hidden layer is for collisions, and needs its wall even under the designer's own art.
        walled = sealed - self._drawn_sealed if layer.shown else sealed
        for changed, kind in (walled, SOLID), (cut, OPEN):
            for x, y in changed:
                from_x, from_y = self._donor((x, y), kind)
                cells[y, x] = layer.cells[from_y, from_x]
        return replace(layer, cells=cells)

    def _donor(self, cell: Point, kind: str) -> Point:
        """The cell of a kind whose look `cell` should take.

        Of the cells with surroundings most like its own, that is the nearest one with the
        commonest stack of tiles: plain wall facing the same way, and not the jamb or a torch.
        """
        if (cell, kind) not in self._donors:
            x, y = cell[0] - self.art.x, cell[1] - self.art.y
            wanted = self._surroundings[:, y, x].copy()
            wanted[wanted == DOOR] = SOLID
            unlike = (self._surroundings != wanted[:, None, None]).sum(axis=0) * (kind == SOLID)
            rows, columns = (self.shape == kind).nonzero()
            distance = abs(columns - x) + abs(rows - y)
            unlike = unlike[rows, columns]
            order = np.lexsort((distance, unlike))[: _FAR**2]
            order = order[unlike[order] == unlike[order[:1]]]
            rows, columns = rows[order] + self.art.y, columns[order] + self.art.x
            layers = (layer.cells[rows, columns].tolist() for layer in self._plain_layers)
            stacks = list(zip(*layers, strict=True))
            if stacks:
                best = stacks.index(Counter(stacks).most_common(1)[0][0])
            self._donors[cell, kind] = (int(columns[best]), int(rows[best])) if stacks else cell
        return self._donors[cell, kind]

    @cached_property
    def _surroundings(self) -> np.ndarray:
        """What lies on the four sides of each cell of the shape."""
        padded = np.pad(self.shape, 1, constant_values=NOTHING)
        padded[padded == SHUT_DOOR] = DOOR
        return np.array(
            [np.roll(padded, (-dy, -dx), (0, 1))[1:-1, 1:-1] for dx, dy in STRAIGHT_STEPS]
        )

    def _at_doors(self, layer: Layer, opened: Cells, shut: Cells) -> Layer:
        state = door_state(layer)
        if state is None:
            return self._with_sealed_hidden(layer, shut)

        def shows(cell: Point) -> bool:
            """Art belongs to the drawn door nearest to it or, if none is near, to its own cell."""
            distances = ((abs(x - cell[0]) + abs(y - cell[1]), (x, y)) for x, y in self._doors)
            distance, door = min(distances, default=(_FAR + 1, cell))
            owner = door if distance <= _FAR and cell not in opened else cell
            return (owner in opened) == (state == "open")

        # Designers hide one state's layer to see the other's.
        groups = tuple(replace(g, visible=True) if door_state(g) else g for g in layer.groups)
        layer = replace(layer, visible=True, groups=groups)
        if isinstance(layer, TileLayer):
            cells = layer.cells.copy()
            for x, y in points(cells != 0):
                cells[y, x] *= shows((x, y))
            return replace(layer, cells=cells)
        if isinstance(layer, ObjectLayer):
            kept = (
                o for o in layer.objects if any(map(shows, cells_under(o, layer, self.drawing)))
            )
            return replace(layer, objects=tuple(kept))
        return layer

    def _with_sealed_hidden(self, layer: Layer, shut: Cells) -> Layer:
        """Objects that mark sealed doors stay, for references to them, but hidden and flagged."""
        ids = {id for id, x, y in self.art.door_objects if (x, y) in shut}
        if not (ids and isinstance(layer, ObjectLayer)):
            return layer

        def hidden(thing: Object) -> Object:
            others = tuple(each for each in thing.properties if each.name != "sealed")
            return replace(thing, visible=False, properties=others + plain_properties(sealed=True))

        return replace(layer, objects=tuple(hidden(o) if o.id in ids else o for o in layer.objects))
