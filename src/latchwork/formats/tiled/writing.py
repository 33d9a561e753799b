"""Writes a drawing as a finite Tiled map, in the forms that the most loaders take."""

from collections.abc import Sequence
from itertools import count, groupby
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from latchwork.art.drawing import (
    Drawing,
    ImageLayer,
    Layer,
    ObjectLayer,
    TileLayer,
    Tileset,
    next_object_id,
)
from latchwork.art.object_geometry import position
from latchwork.formats.art_paths import companion_file, relative_path
from latchwork.formats.tiled.objects import number, written_object
from latchwork.formats.tiled.properties import Members, written_properties
from latchwork.formats.tiled.schema import Document
from latchwork.formats.tiled.tilesets import non_empty, written_image, written_tileset
from latchwork.formats.tiled.to_xml import to_xml
from latchwork.geometry import Spot

_VERSIONS = {"version": "1.10", "tiledversion": "1.10.2"}


def tmx(drawing: Drawing, folder: Path) -> tuple[bytes, dict[Path, bytes]]:
    """TMX for a file in `folder`, and the files to write there for tilesets that have none."""
    files = {}

    def link(tileset: Tileset) -> Document:
        path = tileset.source
        if path is None:
            content = to_xml("tileset", _VERSIONS | written_tileset(tileset, folder))
            path = companion_file(folder, tileset.name, ".tsx", content)
            files[path] = content
        return {"source": relative_path(path, folder)}

    links = [link(tileset) for tileset in drawing.tilesets]
    return to_xml("map", _MapWriter(drawing, folder).map(links)), files


def tmj(drawing: Drawing, folder: Path) -> bytes:
    """TMJ for a file in `folder`, with its tilesets inside, as loaders for the web expect."""
    tilesets = [written_tileset(tileset, folder) for tileset in drawing.tilesets]
    document = {"type": "map", "compressionlevel": -1} | _MapWriter(drawing, folder).map(tilesets)
    return msgspec.json.encode(document, enc_hook=_as_json) + b"\n"


def _as_json(value: Any) -> Any:
    return value.table() if isinstance(value, Members) else np.ravel(value).tolist()


def _pair(name: str, value: Spot, usual: Spot) -> Document:
    """Both halves or neither, since pytiled-parser fails on one alone."""
    return {} if value == usual else {f"{name}x": number(value[0]), f"{name}y": number(value[1])}


class _MapWriter:
    def __init__(self, drawing: Drawing, folder: Path) -> None:
        self.drawing, self.folder, self.layer_ids = drawing, folder, count(1)

    def map(self, tilesets: list[Document]) -> Document:
        drawing = self.drawing
        kinds = TileLayer, ObjectLayer, ImageLayer
        layers = self.nested([layer for layer in drawing.layers if isinstance(layer, kinds)], 0)
        optional = {
            "class": drawing.kind,
            "backgroundcolor": drawing.background,
            "properties": written_properties(drawing.properties, self.folder),
        }
        numbered = zip(drawing.first_gids, tilesets, strict=True)
        return {
            **_VERSIONS,
            "orientation": "orthogonal",
            "renderorder": drawing.render_order,
            "width": drawing.width,
            "height": drawing.height,
            "tilewidth": drawing.tile_width,
            "tileheight": drawing.tile_height,
            "infinite": False,
            "nextlayerid": next(self.layer_ids),
            "nextobjectid": next_object_id(drawing.layers),
            **_pair("parallaxorigin", drawing.parallax_origin, (0, 0)),
            **non_empty(optional),
            "tilesets": [{"firstgid": first, **tileset} for first, tileset in numbered],
            "layers": layers,
        }

    def nested(self, layers: Sequence[Layer], depth: int) -> list[Document]:
        """Layers that share their first `depth` groups, put back into their further ones."""
        documents = []
        for groups, run in groupby(layers, lambda layer: layer.groups[depth : depth + 1]):
            if groups:
                group = self.look(groups[0], "group")
                documents.append(group | {"layers": self.nested(list(run), depth + 1)})
            else:
                documents += map(self.layer, run)
        return documents

    def look(self, layer: Layer, kind: str) -> Document:
        optional = {
            "class": layer.kind,
            "tintcolor": layer.tint,
            **{key: layer.extras.get(key) for key in ("color", "locked", "mode")},
            "properties": written_properties(layer.properties, self.folder),
        }
        return {
            "id": next(self.layer_ids),
            "name": layer.name,
            "type": kind,
            "x": 0,
            "y": 0,
            "opacity": number(layer.opacity),
            "visible": layer.visible,
            **_pair("offset", layer.offset, (0, 0)),
            **_pair("parallax", layer.parallax, (1, 1)),
            **non_empty(optional),
        }

    def layer(self, layer: Layer) -> Document:
        drawing, folder = self.drawing, self.folder
        if isinstance(layer, TileLayer):
            cells = {"width": drawing.width, "height": drawing.height, "data": layer.cells}
            return self.look(layer, "tilelayer") | cells
        if isinstance(layer, ImageLayer):
            repeat = non_empty(dict(zip(("repeatx", "repeaty"), layer.repeat, strict=True)))
            image = written_image(layer.image, folder) or {"image": ""}
            return self.look(layer, "imagelayer") | repeat | image
        assert isinstance(layer, ObjectLayer)
        return self.look(layer, "objectgroup") | {
            "draworder": "topdown" if layer.top_down else "index",
            "objects": [written_object(o, position(o, drawing), folder) for o in layer.objects],
        }
