"""Changes a room's art to match its doors, which the level may have sealed or cut.

A sealed cell takes the look of the wall beside it, and a cut one that of the floor behind it. The
designer can do better with layers named "sealed" and "open", which show only at such doors.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
from msgspec.structs import replace

from latchwork.art.changes import (
    Cells,
    Changes,
    Copy,
    EntitiesByCell,
    cell_models,
    layer_models,
    misplaced,
)
from latchwork.art.collision import with_wide_tiles_as_objects
from latchwork.art.door_frames import DoorFrames
from latchwork.art.drawing import (
    Drawing,
    Layer,
    Object,
    ObjectLayer,
    Property,
    TileLayer,
    ValueLayer,
)
from latchwork.art.moved_things import with_objects_moved
from latchwork.art.names import key_words
from latchwork.art.object_geometry import cells_under
from latchwork.art.origins import Redrawable
from latchwork.art.references import CHOSEN, DOOR, NOTHING, OPEN, SHUT_DOOR, SOLID, SPECIAL, RoomArt
from latchwork.art.terrain_objects import ObjectPieces, TerrainObjects
from latchwork.art.wall_tops import wall_tops
from latchwork.errors import BadInput, Fault
from latchwork.geometry import Mask, Point, Tiles, points, shrunk
from latchwork.movement.terrain import FLOOR, WALL, Terrain, walkable_in

DoorState = Literal["open", "sealed"]
_STATES: dict[str, DoorState] = {"open": "open", "opened": "open", "sealed": "sealed"}
SEALED = Property("sealed", "bool", True)
"""An object has this if it marks a door that the level does not use."""
_FAR = 4
"""How many cells from a door its art is looked for."""


def door_state(layer: Layer) -> DoorState | None:
    """The doors at which a layer shows, if its own or a group's name or class says so."""
    for each in (layer, *layer.groups):
        for name in each.name, each.kind:
            if state := _STATES.get("".join(word for word in key_words(name) if word != "door")):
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
        self._gap, self._may_seal = self.shape == DOOR, np.isin(self.shape, [OPEN, SPECIAL, CHOSEN])
        self._may_cut = np.isin(self.shape, [SOLID, SHUT_DOOR, CHOSEN])
        barred = [*((x, y) for _, x, y in art.door_tiles), *art.deadly_doors]
        walled_doors = {(x - art.x, y - art.y) for x, y in barred}
        for x, y in walled_doors.intersection(points(self._gap) if walled_doors else ()):
            self._may_cut[y, x] = True
        self._redrawer = drawing.origin if isinstance(drawing.origin, Redrawable) else None
        self._frame_copies = lru_cache(maxsize=256)(self._copies_around)
        if art.wide_tiles:
            self.drawing, self.art = with_wide_tiles_as_objects(drawing, art, shrunk(self.own))

    @cached_property
    def own(self) -> Mask:
        """The cells that are part of the room."""
        own: Mask = self._whole_shape != NOTHING
        return own

    @cached_property
    def has_wall_tops(self) -> bool:
        return any(tops.any() for _, tops in wall_tops(self.drawing, self.own))

    @cached_property
    def frames(self) -> DoorFrames:
        tiles = (each for each in self.drawing.layers if isinstance(each, TileLayer))
        hand_laid = (layer for layer in tiles if not (layer.automatic or door_state(layer)))
        values = (each.cells for each in self.drawing.layers if isinstance(each, ValueLayer))
        backed = np.any([np.zeros_like(self.own), *values], axis=0)
        for x, y in self._terrain_objects.wall_cells():
            backed[y, x] = True
        return DoorFrames(self._whole_shape, hand_laid, np.asarray(backed))

    @cached_property
    def _whole_shape(self) -> np.ndarray:
        whole = np.full((self.drawing.height, self.drawing.width), NOTHING)
        height, width = self.shape.shape
        whole[self.art.y :, self.art.x :][:height, :width] = self.shape
        return whole

    def changes(
        self, tiles: Tiles, terrain: Sequence[Terrain], standing: EntitiesByCell
    ) -> Changes:
        """How the room differs from its drawing, given its finished tiles and its entities."""
        # A door's tile is floor, unless a ladder goes on through it.
        is_open = np.where(self.shape == CHOSEN, tiles == FLOOR, walkable_in(tiles, terrain))
        sealed = (self._gap & ~is_open) | (self._may_seal & (tiles == WALL))
        cut = self._may_cut & is_open
        doorways = (self._gap & is_open) | cut
        ladders = self._ladders(tiles, doorways & (tiles != FLOOR))
        things = misplaced(self.art, standing)
        doors = self._cells(sealed), self._cells(cut)
        return Changes(*doors, tuple(ladders), tuple(things), self._frame_copies(*doors))

    def finished(self, changes: Changes) -> Drawing:
        """The drawing with these changes, and with the designer's art for each door."""
        drawing = self.drawing
        if self._redrawer:
            drawing = self._redrawer.redraw(changes, self.art) if any(changes) else drawing
            layers = list(drawing.layers)
        else:
            layers = [self._patched(layer, changes) for layer in self._sealed_on_top]
        pieces = self.pieces(changes)
        for place, layer in enumerate(layers):
            if isinstance(layer, ObjectLayer):
                layer = with_objects_moved(
                    self._terrain_objects.rebuilt(layer, pieces), changes, drawing
                )
            layers[place] = self._at_doors(layer, changes)
        return replace(drawing, layers=tuple(layers))

    def pieces(self, changes: Changes) -> dict[int, ObjectPieces]:
        """What becomes of the objects that are terrain, for those that change."""
        return self._terrain_objects.pieces(changes, cell_models(changes, self._model))

    def unused_door_objects(self, changes: Changes) -> set[int]:
        opened = self._opened(changes)
        return {id for id, x, y in self.art.door_objects if (x, y) not in opened}

    def _copies_around(self, sealed: Cells, cut: Cells) -> tuple[Copy, ...]:
        """The designer's own art for a state was drawn to suit the frame, which then stays."""
        drawn = set(map(door_state, self.drawing.layers))
        sealed, cut = Cells() if "sealed" in drawn else sealed, Cells() if "open" in drawn else cut
        return tuple(self.frames.copies(sealed, cut))

    def _opened(self, changes: Changes) -> Cells:
        return (self._gaps - changes.sealed) | changes.cut

    def _ladders(self, tiles: Tiles, hatch: Mask) -> Iterator[tuple[Point, Point]]:
        """Each cell of a hatch with the nearest one of its ladder, if this room has any."""
        for x, y in sorted(self._cells(hatch)):
            rung = tiles[y - self.art.y, x - self.art.x]
            drawn = self._cells((tiles == rung) & np.isin(self.shape, [OPEN, SPECIAL]))
            if near := sorted((abs(cell[0] - x) + abs(cell[1] - y), cell) for cell in drawn):
                yield (x, y), near[0][1]

    @cached_property
    def _terrain_objects(self) -> TerrainObjects:
        return TerrainObjects(self.drawing, self.art, self.own)

    def _cells(self, mask: Mask) -> Cells:
        return frozenset((x + self.art.x, y + self.art.y) for x, y in points(mask))

    @cached_property
    def _gaps(self) -> Cells:
        return self._cells(self._gap)

    @cached_property
    def _doors(self) -> Cells:
        return self._gaps | self._cells(self.shape == SHUT_DOOR)

    @cached_property
    def _sealed_on_top(self) -> list[Layer]:
        """The layers, with the designer's art for sealed doors above the wall that seals them."""
        layers = list(self.drawing.layers)
        art = {n for n, layer in enumerate(layers) if door_state(layer) == "sealed"}
        models = [self._model(cell, SOLID)[::-1] for cell in self._gaps] if art else []
        walls = [
            n
            for n, layer in enumerate(layers)
            if isinstance(layer, TileLayer) and layer.shown and n not in art
            if any(layer.cells[find_model] for find_model in models)
        ]
        top = max(walls, default=0)
        order = sorted(range(len(layers)), key=lambda n: max(n, top + 0.5) if n in art else n)
        return [layers[n] for n in order]

    def _patched(self, layer: Layer, changes: Changes) -> Layer:
        if not isinstance(layer, TileLayer | ValueLayer) or door_state(layer):
            return layer
        cells = layer.cells.copy()
        for cell, model in layer_models(changes, self._model, layer.name, self.art).items():
            cells[cell[::-1]] = layer.cells[model[::-1]]
        return replace(layer, cells=cells)

    def _model(self, cell: Point, kind: str) -> Point:
        """The cell of a kind whose tiles `cell` should copy."""
        if self._redrawer:
            return self._redrawer.model(cell, kind, self.art)
        return self.frames.model(cell, kind)

    def _at_doors(self, layer: Layer, changes: Changes) -> Layer:
        state, opened = door_state(layer), self._opened(changes)
        if state is None:
            return self._with_sealed_hidden(layer, self.unused_door_objects(changes))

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

    def _with_sealed_hidden(self, layer: Layer, ids: set[int]) -> Layer:
        """Objects that mark sealed doors stay, for references to them, but hidden and flagged."""
        if not (ids and isinstance(layer, ObjectLayer)):
            return layer

        def hidden(thing: Object) -> Object:
            others = tuple(each for each in thing.properties if each.name != "sealed")
            return replace(thing, visible=False, properties=(*others, SEALED))

        return replace(layer, objects=tuple(hidden(o) if o.id in ids else o for o in layer.objects))
