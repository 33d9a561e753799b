"""Moves and removes the things in a room's art, such as its start, to agree with the level."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from latchwork.art.changes import Changes
from latchwork.art.drawing import Drawing, Layer, Object, ObjectLayer, TileLayer, ValueLayer
from latchwork.art.references import DrawnThing
from latchwork.geometry import Mask, Point


class CopiedEnd(NamedTuple):
    """A start or goal that is copied from one drawing to the `tile` of a `room` that has none."""

    drawing: Drawing
    thing: DrawnThing
    room: int
    tile: Point

    def alone(self) -> tuple[Drawing, Mask]:
        """The drawing with nothing else in it, and the cell that the thing stands on."""
        drawing, thing = self.drawing, self.thing
        assert thing.cell
        own = np.zeros((drawing.height, drawing.width), np.bool_)
        own[thing.cell[::-1]] = True
        layers: list[Layer] = []
        for layer in drawing.layers:
            if isinstance(layer, ObjectLayer):
                objects = tuple(each for each in layer.objects if each.id == thing.object_id)
                layers += [replace(layer, objects=objects)] * len(objects)
            elif isinstance(layer, TileLayer | ValueLayer) and layer.name == thing.layer:
                layers.append(replace(layer, cells=layer.cells * own))
        return replace(drawing, layers=tuple(layers)), own


def object_steps(changes: Changes) -> dict[int, Point | None]:
    """By how many cells each misplaced object moves, or `None` if it is removed."""
    steps: dict[int, Point | None] = {}
    for thing, new in changes.things:
        if thing.object_id:
            old = thing.cell
            steps[thing.object_id] = (new[0] - old[0], new[1] - old[1]) if old and new else None
    return steps


def with_objects_moved(layer: ObjectLayer, changes: Changes, drawing: Drawing) -> ObjectLayer:
    steps = object_steps(changes)

    def moved(thing: Object, step: Point) -> Object:
        x, y = thing.x + step[0] * drawing.tile_width, thing.y + step[1] * drawing.tile_height
        return replace(thing, x=x, y=y)

    kept = (moved(each, step) for each in layer.objects if (step := steps.get(each.id, (0, 0))))
    return replace(layer, objects=tuple(kept)) if steps else layer
