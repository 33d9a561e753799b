"""A level's art as nodes: a TileMapLayer for each layer of tiles, and a node for each object."""

import math
from collections.abc import Iterator

import numpy as np

from latchwork.art.drawing import (
    FLIP_SHIFT,
    FLIP_X,
    FLIP_Y,
    TILE_BITS,
    Drawing,
    ImageLayer,
    Layer,
    Object,
    ObjectLayer,
    TileLayer,
    rgba,
)
from latchwork.art.object_geometry import along, in_drawing_order, picture_shift
from latchwork.art.turning import tile_as_object, tile_box
from latchwork.formats.godot.assets import Assets
from latchwork.formats.godot.cells import placed, tile_map_data
from latchwork.formats.godot.scene import NodeProperties, call, vector, vectors
from latchwork.formats.godot.tile_sets import art_tile_set
from latchwork.geometry import points


class _LayerCells:
    """A layer's cells that hold tiles. A tile's code is its number, then three bits of flips."""

    def __init__(self, layer: TileLayer) -> None:
        self.places = np.flatnonzero(layer.cells != 0)
        gids = layer.cells.take(self.places)
        self.codes = ((gids & TILE_BITS) << 3) | (gids >> FLIP_SHIFT)
        self.used: list[int] = np.flatnonzero(np.bincount(self.codes)).tolist()


def _gid(code: int) -> int:
    return (code >> 3) | ((code & 7) << FLIP_SHIFT)


class ArtNodes:
    """Adds a drawing's layers to a scene, under one node."""

    def __init__(self, art: Drawing, assets: Assets) -> None:
        self.art, self.assets, self.scene = art, assets, assets.scene
        tile_layers = [layer for layer in art.layers if isinstance(layer, TileLayer)]
        self.cells = {id(layer): _LayerCells(layer) for layer in tile_layers}
        used = sorted({code for cells in self.cells.values() for code in cells.used})
        codes = [code for code in used if self._fits(_gid(code))]
        self.tile_set, keys = art_tile_set(art, map(_gid, codes), assets)
        self.keys = np.zeros((max(used, default=0) + 1, 4), np.uint16)
        self.keys[codes] = np.reshape(keys, (-1, 4))
        self.stretched = sorted(set(used) - set(codes))

    def add(self, parent: str) -> None:
        """Every node is named before any is written, as an object may refer to a later one."""
        layers = [
            (layer, self._named(parent, layer))
            for layer in self.art.layers
            if isinstance(layer, TileLayer | ObjectLayer | ImageLayer)
        ]
        for layer, path in layers:
            if (holder := path.rpartition("/")[0]) != parent:
                self.scene.node(holder, "Parallax2D", {"scroll_scale": vector(*_parallax(layer))})
            if isinstance(layer, TileLayer):
                self._tiles(layer, path)
            elif isinstance(layer, ImageLayer):
                self._image(layer, path)
            else:
                self.scene.node(path, "Node2D", self._look(layer))
                for thing in in_drawing_order(layer, self.art):
                    self._object(thing, self.assets.nodes[thing.id])

    def _named(self, parent: str, layer: Layer) -> str:
        path = self.scene.child(parent, layer.name)
        if _parallax(layer) != (1, 1):
            path = self.scene.child(path, layer.name)
        for thing in layer.objects if isinstance(layer, ObjectLayer) else ():
            name = f"{thing.name or thing.kind or 'Object'}_{thing.id}"
            self.assets.nodes[thing.id] = self.scene.child(path, name)
        return path

    def _fits(self, gid: int) -> bool:
        """Whether a TileMapLayer can draw a tile. It cannot stretch one."""
        tileset, tile = self.art.tile(gid)
        picture = tileset.picture(tile)
        return picture is not None and sorted(picture[1][2:]) == sorted(tile_box(self.art, gid)[2:])

    def _look(self, layer: Layer) -> dict[str, object]:
        nest, rgba_factors = (*layer.groups, layer), layer.rgba_factors
        inherited = tuple(each for own in nest for each in own.properties)
        return {
            "visible": None if layer.shown else False,
            "modulate": call("Color", *rgba_factors.tolist())
            if (rgba_factors != 1).any()
            else None,
            "position": vector(*layer.total_offset) if any(layer.total_offset) else None,
            "metadata/name": layer.name,
            "metadata/class": layer.kind or None,
            "metadata/properties": self.assets.dictionary(inherited),
        }

    def _tiles(self, layer: TileLayer, path: str) -> None:
        own, art = self.cells[id(layer)], self.art
        fitting = ~np.isin(own.codes, self.stretched) if self.stretched else slice(None)
        data = tile_map_data(placed(own.places[fitting], art.width, self.keys[own.codes[fitting]]))
        boxes = {tile_box(art, _gid(code))[2:] for code in own.used}
        # Without sorting by y, large tiles would overlap in the order of Godot's quadrants.
        large = any(width > art.tile_width or height > art.tile_height for width, height in boxes)
        tiles = {"y_sort_enabled": large or None, "tile_map_data": data, "tile_set": self.tile_set}
        self.scene.node(path, "TileMapLayer", self._look(layer) | tiles)
        stretched = [_gid(code) for code in self.stretched if code in own.used]
        for x, y in points(np.isin(layer.cells, stretched)) if stretched else ():
            thing = tile_as_object(art, int(layer.cells[y, x]), x, y)
            self._object(thing, self.scene.child(path, "Tile"))

    def _image(self, layer: ImageLayer, path: str) -> None:
        settings = self._look(layer)
        if image := layer.image:
            settings |= {"texture": self.assets.texture(image), "centered": False}
        if image and any(layer.repeat):
            left, top = layer.total_offset
            x, y, width, height = 0.0, 0.0, image.width, image.height
            if layer.repeat[0]:
                x, width = -left, self.art.width * self.art.tile_width
            if layer.repeat[1]:
                y, height = -top, self.art.height * self.art.tile_height
            settings |= {"texture_repeat": 2, "offset": vector(x, y), "region_enabled": True}
            settings["region_rect"] = call("Rect2", x, y, width, height)
        self.scene.node(path, "Sprite2D", settings)

    def _object(self, thing: Object, path: str) -> None:
        x, y = (
            along(thing, *picture_shift(thing, *self.art.tile(thing.gid)))
            if thing.gid
            else (thing.x, thing.y)
        )
        settings: dict[str, object] = {
            "visible": None if thing.visible else False,
            "modulate": None if thing.opacity == 1 else call("Color", 1, 1, 1, thing.opacity),
            "position": vector(x, y),
            "rotation": round(thing.rotation * math.pi / 180, 7) or None,
            "metadata/name": thing.name or None,
            "metadata/class": thing.kind or None,
            "metadata/properties": self.assets.dictionary(thing.properties),
        }
        if thing.gid:
            self.scene.node(path, "Sprite2D", settings | dict(self._sprite(thing)))
        elif thing.text is not None:
            self.scene.node(path, "Label", settings | _label(thing, thing.text))
        else:
            self._shape(thing, path, settings)

    def _sprite(self, thing: Object) -> Iterator[tuple[str, object]]:
        tileset, tile = self.art.tile(thing.gid)
        if picture := tileset.picture(tile):
            image, box = picture
            yield "scale", vector(thing.width / (box[2] or 1), thing.height / (box[3] or 1))
            yield from {"texture": self.assets.texture(image), "centered": False}.items()
            yield "flip_h", bool(thing.gid & FLIP_X) or None
            yield "flip_v", bool(thing.gid & FLIP_Y) or None
            yield from {"region_enabled": True, "region_rect": call("Rect2", *box)}.items()

    def _shape(self, thing: Object, path: str, settings: NodeProperties) -> None:
        scene, width, height = self.scene, thing.width, thing.height
        if thing.shape == "polygon" and len(thing.points) > 2:
            scene.node(path, "Area2D", settings)
            scene.node(f"{path}/Shape", "CollisionPolygon2D", {"polygon": vectors(thing.points)})
        elif thing.points:
            scene.node(
                path, "Line2D", {**settings, "visible": False, "points": vectors(thing.points)}
            )
        elif not (width > 0 and height > 0):
            scene.node(path, "Marker2D", settings)
        elif thing.shape == "rectangle":
            scene.area(path, (width, height), settings)
        else:
            # A capsule is the nearest that Godot has to an ellipse. It stands upright.
            size = {"radius": min(width, height) / 2, "height": float(max(width, height))}
            shape = {
                "position": vector(width / 2, height / 2),
                "rotation": round(math.pi / 2, 7) if width > height else None,
                "shape": scene.resource("CapsuleShape2D", size),
            }
            scene.node(path, "Area2D", settings)
            scene.node(f"{path}/Shape", "CollisionShape2D", shape)


def _parallax(layer: Layer) -> tuple[float, float]:
    nest = (*layer.groups, layer)
    return math.prod(own.parallax[0] for own in nest), math.prod(own.parallax[1] for own in nest)


def _label(thing: Object, text: dict[str, object]) -> dict[str, object]:
    colour = rgba(str(text.get("color", "#000000")))
    return {
        "size": vector(thing.width, thing.height),
        "theme_override_colors/font_color": call("Color", *(part / 255 for part in colour)),
        "theme_override_font_sizes/font_size": text.get("pixelsize"),
        "text": str(text.get("text", "")),
        "autowrap_mode": 2 if text.get("wrap") else None,
    }
