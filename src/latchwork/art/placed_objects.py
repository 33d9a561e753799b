"""The designer's objects for the things that a level placed, and where they lie."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from latchwork.art.drawing import Drawing, Object, ObjectLayer, Properties, Property
from latchwork.art.merging import MergedDrawing
from latchwork.art.object_geometry import cells_from_middle, standing_cell
from latchwork.art.object_models import FieldValues, ObjectModel
from latchwork.art.turning import with_values
from latchwork.geometry import Box, Point

_MARGIN = 64
"""How many cells an object may reach from where its model's drawing begins."""


class PlacedObject(NamedTuple):
    """A `thing` that was made from a `model` and its `values`, in pixels of the level's `room`.

    `links` are the numbers of the placed objects to which the model's `link_field` refers.
    """

    model: ObjectModel
    values: FieldValues
    drawing: Drawing
    thing: Object
    layer: ObjectLayer
    room: int
    links: Sequence[int] = ()


def standing_on(
    tile: Point, thing: Object, layer: ObjectLayer, drawing: Drawing, by_feet: bool
) -> Object:
    """The object moved by whole cells, so that its middle, or else its feet, are on a tile."""

    def moved(right: int, down: int) -> Object:
        x, y = thing.x + right * drawing.tile_width, thing.y + down * drawing.tile_height
        return replace(thing, x=x, y=y)

    wide = replace(drawing, width=drawing.width + 2 * _MARGIN, height=drawing.height + 2 * _MARGIN)
    cells = cells_from_middle(moved(_MARGIN, _MARGIN), layer, wide) or [(_MARGIN, _MARGIN)]
    x, y = standing_cell(cells, cells, by_feet)
    return moved(tile[0] - x + _MARGIN, tile[1] - y + _MARGIN)


def filling(box: Box, thing: Object, layer: ObjectLayer, drawing: Drawing) -> Object:
    """A door object over a doorway. A picture that lies the other way is turned."""
    size, (left, top) = (drawing.tile_width, drawing.tile_height), layer.total_offset
    x, y, width, height = (cells * pixels for cells, pixels in zip(box, size * 2, strict=True))
    placed = replace(thing, x=x - left, y=y - top, width=width, height=height, rotation=0)
    if thing.gid and (thing.width - thing.height) * (width - height) < 0:
        return replace(placed, x=placed.x + width, width=height, height=width, rotation=90)
    return replace(placed, shape="rectangle", points=())


def lay_objects(merged_drawing: MergedDrawing, placed: Sequence[PlacedObject]) -> None:
    """Each goes on the layer that its model came from."""
    ids = [next(merged_drawing.object_ids) for _ in placed]
    for own, id in zip(placed, ids, strict=True):
        properties = tuple(_linked(own, [ids[number] for number in own.links]))
        layer = replace(own.layer, objects=(replace(own.thing, id=id, properties=properties),))
        alone = replace(own.drawing, layers=(layer,))
        [(laid, merged)] = merged_drawing.prepare(
            alone, np.zeros((1, 1), np.bool_), on_top=True
        ).layers
        assert isinstance(laid, ObjectLayer)
        merged.objects += laid.objects


def _linked(own: PlacedObject, ids: list[int]) -> Iterator[Property]:
    """Its properties without the references of the object that it was copied from."""
    field = own.model.link_field
    properties: Properties = with_values(own.thing.properties, "object", lambda _: 0)
    yield from (each for each in properties if each.name != field)
    if field and ids:
        is_list = any(each.name == field and each.type == "list" for each in properties)
        if is_list or ids[1:]:
            yield Property(field, "list", tuple(Property("", "object", id) for id in ids))
        else:
            yield Property(field, "object", ids[0])
