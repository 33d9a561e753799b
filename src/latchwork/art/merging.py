"""Merges many drawings into one, with their tilesets and their layers of the same name."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from msgspec.structs import replace

from latchwork.art.drawing import (
    TILE_BITS,
    Drawing,
    Gids,
    ImageLayer,
    Layer,
    Object,
    ObjectLayer,
    Properties,
    TileLayer,
    Tileset,
    ValueLayer,
    first_gids,
)
from latchwork.art.object_geometry import in_drawing_order
from latchwork.art.turning import with_values
from latchwork.errors import BadInput
from latchwork.geometry import Mask, Spot

MAX_CELLS = 1 << 26
ArraySlices = tuple[slice, slice]


def overlap(
    large: tuple[int, ...], small: tuple[int, ...], x: int, y: int
) -> tuple[ArraySlices, ArraySlices]:
    """The parts of two arrays of these shapes that meet when the small one lies at (x, y)."""
    top, left = max(y, 0), max(x, 0)
    bottom, right = max(min(y + small[0], large[0]), top), max(min(x + small[1], large[1]), left)
    here = slice(top - y, bottom - y), slice(left - x, right - x)
    return (slice(top, bottom), slice(left, right)), here


def _look(layer: Layer) -> tuple[Any, ...]:
    """What must be equal, besides properties, for two layers to be merged."""
    # Each picture keeps a layer of its own, so its place does not set it apart.
    offset = None if isinstance(layer, ImageLayer) else layer.offset
    style = layer.kind, layer.visible, layer.opacity, offset, layer.parallax, layer.tint
    groups = [(_look(group), group.properties) for group in layer.groups]
    return type(layer), layer.name, layer.part, style, groups


class _MergedLayer:
    """One layer of the whole, while it fills."""

    def __init__(self, first: Layer, shape: tuple[int, ...]) -> None:
        self.first, self.look = first, _look(first)
        self.as_drawn = {each.name: each for each in first.properties}
        self.properties: dict[str, Any] = {}
        self.cells: Gids = np.zeros(shape if hasattr(first, "cells") else 0, np.uint32)
        self.objects: list[Object] = []
        self.pictures: list[ImageLayer] = []
        self.top_down = True

    def takes(self, layer: Layer) -> bool:
        agree = (self.as_drawn.get(each.name, each) == each for each in layer.properties)
        return self.look == _look(layer) and all(agree)

    def layers(self) -> Iterator[Layer]:
        layer = replace(self.first, properties=tuple(self.properties.values()))
        if isinstance(layer, ObjectLayer):
            yield replace(layer, objects=tuple(self.objects), top_down=self.top_down)
        elif isinstance(layer, ImageLayer):
            yield from self.pictures
        else:
            yield replace(layer, cells=self.cells)


class PreparedDrawing:
    """A drawing prepared for one merged drawing: its gids renumbered, and its layers matched up."""

    def __init__(
        self, drawing: Drawing, own: Mask, layers: list[tuple[Layer, _MergedLayer]]
    ) -> None:
        self.drawing, self.own, self.layers = drawing, own, layers
        objects = (each.objects for each, _ in layers if isinstance(each, ObjectLayer))
        self.object_ids = [thing.id for things in objects for thing in things]


class MergedDrawing:
    """A drawing that is being built. Art outside its own room is laid only on `free` cells."""

    def __init__(self, free: Mask) -> None:
        self.free = free
        self.tilesets: list[Tileset] = []
        self.merged: list[_MergedLayer] = []
        self.object_ids = count(1)

    def prepare(self, drawing: Drawing, own: Mask, *, on_top: bool = False) -> PreparedDrawing:
        """Prepare a drawing, which can then be laid any number of times.

        A layer that is new goes as low as its drawing's order allows, or else `on_top`.
        """
        for tileset in drawing.tilesets:
            if tileset not in self.tilesets:
                self.tilesets.append(tileset)
        firsts = first_gids(self.tilesets)
        ours = [firsts[self.tilesets.index(tileset)] for tileset in drawing.tilesets]
        layers, place = [], 0
        for layer in drawing.layers:
            if isinstance(layer, ObjectLayer):
                layer = replace(layer, objects=in_drawing_order(layer, drawing))
            if ours != drawing.first_gids:
                layer = _renumbered(layer, drawing.first_gids, ours)
            place = self._place(layer, place, on_top) + 1
            layers.append((layer, self.merged[place - 1]))
        return PreparedDrawing(drawing, own, layers)

    def _place(self, layer: Layer, lowest: int, on_top: bool) -> int:
        """Where a layer goes, no lower than `lowest`, so that each room's order is kept."""
        for place in range(lowest, len(self.merged)):
            merged = self.merged[place]
            if merged.first.name == layer.name and merged.takes(layer):
                merged.as_drawn |= {each.name: each for each in layer.properties}
                return place
        grids = sum(merged.cells.size > 0 for merged in self.merged)
        if grids * self.free.size > MAX_CELLS:
            message = (
                f"the rooms' {grids} different tile layers are past the limit of {MAX_CELLS:,}"
            )
            raise BadInput(
                f"{message} tiles in all; give similar layers the same name in every room"
            )
        place = len(self.merged) if on_top else lowest
        self.merged.insert(place, _MergedLayer(layer, self.free.shape))
        return place

    def lay(self, prepared: PreparedDrawing, x: int, y: int) -> Properties:
        """Lay a drawing with its top left on a cell. Returns its own properties, as they lie."""
        there, here = overlap(self.free.shape, prepared.own.shape, x, y)
        allowed = prepared.own[here] | self.free[there]
        dx, dy = x * prepared.drawing.tile_width, y * prepared.drawing.tile_height
        fresh = [next(self.object_ids) for _ in prepared.object_ids]
        renamed, ids = dict(zip(prepared.object_ids, fresh, strict=True)) | {0: 0}, iter(fresh)

        def moved(spot: Spot) -> Spot:
            return spot[0] + dx, spot[1] + dy

        def laid(properties: Properties) -> Properties:
            if not properties:
                return properties
            linked = with_values(properties, "object", lambda id: renamed.get(id, 0))
            return with_values(linked, "point", moved)

        for layer, merged in prepared.layers:
            for each in laid(layer.properties):
                merged.properties.setdefault(each.name, each)
            if isinstance(layer, TileLayer | ValueLayer):
                cells = layer.cells[here]
                np.copyto(merged.cells[there], cells, where=allowed & (cells != 0))
            elif isinstance(layer, ObjectLayer):
                merged.top_down &= layer.top_down
                merged.objects += [
                    replace(o, id=next(ids), x=o.x + dx, y=o.y + dy, properties=laid(o.properties))
                    for o in layer.objects
                ]
            elif isinstance(layer, ImageLayer):
                if not any(layer.repeat):
                    offset, properties = moved(layer.offset), laid(layer.properties)
                    merged.pictures.append(replace(layer, offset=offset, properties=properties))
                elif layer not in merged.pictures:  # A repeating backdrop serves the whole level.
                    merged.pictures.append(layer)
        return laid(prepared.drawing.properties)

    def drawing(self, like: Drawing) -> Drawing:
        """The whole, with the cell size, background and order of drawing of one of its parts."""
        return Drawing(
            name="level",
            width=self.free.shape[1],
            height=self.free.shape[0],
            tile_width=like.tile_width,
            tile_height=like.tile_height,
            tilesets=tuple(self.tilesets),
            layers=tuple(layer for merged in self.merged for layer in merged.layers()),
            background=like.background,
            render_order=like.render_order,
            parallax_origin=like.parallax_origin,
        )


def _renumbered(layer: Layer, theirs: list[int], ours: list[int]) -> Layer:
    shifts = np.array([0, *(new - old for old, new in zip(theirs, ours, strict=True))])

    def renumbered(gids: Gids) -> Gids:
        shifted = gids + shifts[np.searchsorted(theirs, gids & TILE_BITS, side="right")]
        return np.asarray(shifted, np.uint32)

    if isinstance(layer, TileLayer):
        return replace(layer, cells=renumbered(layer.cells))
    if isinstance(layer, ObjectLayer):
        gids = renumbered(np.array([thing.gid for thing in layer.objects], np.uint32)).tolist()
        objects = (replace(thing, gid=gid) for thing, gid in zip(layer.objects, gids, strict=True))
        return replace(layer, objects=tuple(objects))
    return layer
