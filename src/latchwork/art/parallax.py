"""Layers that shrink or grow with their parallax, as LDtk's do. Tiled can scale only objects."""

from msgspec.structs import replace

from latchwork.art.drawing import Drawing, Layer, ObjectLayer, TileLayer
from latchwork.art.turning import as_object_layer
from latchwork.geometry import Point


def with_layers_scaled(drawing: Drawing, corner: Point) -> Drawing:
    """A room that will lie at `corner`, in a map whose parallax counts from its own top left."""
    left, top = corner[0] * drawing.tile_width, corner[1] * drawing.tile_height

    def scaled(layer: Layer) -> Layer:
        if layer.scale == 1 or not isinstance(layer, TileLayer | ObjectLayer):
            return layer
        layer, scale = as_object_layer(layer, drawing), layer.scale
        # A camera at the room's corner sees the layer start there.
        x = layer.offset[0] * scale + left * (layer.parallax[0] - 1)
        y = layer.offset[1] * scale + top * (layer.parallax[1] - 1)
        objects = (
            replace(
                o,
                x=x + o.x * scale,
                y=y + o.y * scale,
                width=o.width * scale,
                height=o.height * scale,
            )
            for o in layer.objects
        )
        return replace(layer, objects=tuple(objects), offset=(0, 0), scale=1)

    return replace(drawing, layers=tuple(map(scaled, drawing.layers)))
