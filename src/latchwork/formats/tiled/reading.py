"""Reads a Tiled map, TMX or TMJ, into a drawing."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from latchwork.art.drawing import (
    FLIP_DIAGONAL,
    FLIPS,
    TILE_BITS,
    Drawing,
    Gids,
    ImageLayer,
    Layer,
    Object,
    ObjectLayer,
    TileLayer,
    Tileset,
    first_gids,
    next_object_id,
)
from latchwork.art.merging import overlap
from latchwork.art.object_geometry import anchor, moved_along, picture_shift, without_diagonal_flip
from latchwork.art.references import linked_path
from latchwork.formats.art_paths import real_folder
from latchwork.formats.files import read_text
from latchwork.formats.tiled import MAX_DEPTH, MAX_MAP_BYTES
from latchwork.formats.tiled.cells import decoded
from latchwork.formats.tiled.documents import document, faults_of, linked_text
from latchwork.formats.tiled.objects import SHAPES, read_object
from latchwork.formats.tiled.project import project_classes
from latchwork.formats.tiled.properties import read_properties
from latchwork.formats.tiled.schema import (
    MAX_SIDE,
    Document,
    LayerEntry,
    LayerPart,
    MapEntry,
    TemplateEntry,
    TilesetLink,
    checked,
)
from latchwork.formats.tiled.tilesets import non_empty, read_image, read_tileset, tileset_file

MAX_CELLS = 1 << 25
"""In all the tile layers of a map together."""
MAX_TILESETS = 1000


def read_tiled(path: Path) -> Drawing:
    """The map in a file. An infinite map is cut down to the tiles that it has."""
    with faults_of(path):
        entry = checked(document(read_text(path, MAX_MAP_BYTES), path, "map"), MapEntry)
        if entry.orientation != "orthogonal":
            raise ValueError(f"this map is {entry.orientation}; only orthogonal maps can be used")
        return _MapReader(path, entry).drawing()


class _DecodedChunk(NamedTuple):
    left: int
    top: int
    gids: Gids


_Numbering = list[tuple[int, int, Tileset]]
"""The tilesets of one map or template, each after its first gid there and in the drawing."""


class _MapReader:
    def __init__(self, path: Path, entry: MapEntry) -> None:
        self.path, self.entry = path, entry
        self.folder = real_folder(path)
        self.tilesets: list[Tileset] = []
        self.linked: dict[Path, None] = {}
        self.templates: dict[Path, tuple[Document, _Numbering]] = {}
        self.cells_left = MAX_CELLS
        self.numbering = self.numbered(entry.tilesets, self.folder)
        self.leaves = list(self.flattened(entry.layers, ()))
        self.chunk_gids = [self.decoded(leaf) for leaf, _ in self.leaves]
        self.left, self.top, self.width, self.height = self.bounds()

    def drawing(self) -> Drawing:
        entry, layers = self.entry, []
        for (leaf, groups), chunk_gids in zip(self.leaves, self.chunk_gids, strict=True):
            with faults_of(self.path, f"layer {leaf.name!r}"):
                layers.append(self.layer(leaf, groups, chunk_gids))
        projects, classes = project_classes(self.folder)
        return Drawing(
            name=self.path.stem,
            width=self.width,
            height=self.height,
            tile_width=entry.tilewidth,
            tile_height=entry.tileheight,
            tilesets=tuple(self.tilesets),
            layers=tuple(_with_object_ids(layers)),
            kind=entry.kind,
            properties=read_properties(entry, self.folder),
            background=entry.backgroundcolor,
            render_order=entry.renderorder,
            parallax_origin=(entry.parallaxoriginx, entry.parallaxoriginy),
            file=self.path.parent.resolve() / self.path.name,
            linked=(*self.linked, *projects),
            classes=classes,
        )

    def numbered(self, links: list[Document], folder: Path) -> _Numbering:
        numbering = []
        for found in links:
            if len(self.tilesets) >= MAX_TILESETS:
                raise ValueError(f"it is past the limit of {MAX_TILESETS:,} tilesets")
            link = checked(found, TilesetLink)
            if link.source:
                path = linked_path(folder, link.source)
                self.linked[path] = None
                tileset = tileset_file(path)
            else:
                tileset = read_tileset(found, folder)
            if tileset not in self.tilesets:
                self.tilesets.append(tileset)
            ours = first_gids(self.tilesets)[self.tilesets.index(tileset)]
            numbering.append((link.firstgid, ours, tileset))
        return sorted(numbering, key=lambda each: each[0])

    def flattened(
        self, entries: list[LayerEntry], groups: tuple[Layer, ...]
    ) -> Iterator[tuple[LayerEntry, tuple[Layer, ...]]]:
        if len(groups) > MAX_DEPTH:
            raise ValueError(f"its groups are nested past the limit of {MAX_DEPTH}")
        for entry in entries:
            if entry.type == "group":
                yield from self.flattened(entry.layers, (*groups, Layer(**self.look(entry))))
            else:
                yield entry, groups

    def look(self, entry: LayerEntry) -> dict[str, Any]:
        return {
            "name": entry.name,
            "kind": entry.kind,
            "visible": entry.visible,
            "opacity": entry.opacity,
            "offset": (entry.offsetx, entry.offsety),
            "parallax": (entry.parallaxx, entry.parallaxy),
            "tint": entry.tintcolor,
            "properties": read_properties(entry, self.folder),
            "extras": non_empty({"color": entry.color, "locked": entry.locked, "mode": entry.mode}),
        }

    def spend(self, width: int, height: int) -> None:
        self.cells_left -= width * height
        if max(width, height) > MAX_SIDE:
            raise ValueError(f"{width}×{height} tiles are past the limit of {MAX_SIDE} a side")
        if self.cells_left < 0:
            raise ValueError(f"the layers together are past the limit of {MAX_CELLS:,} tiles")

    def decoded(self, entry: LayerEntry) -> list[_DecodedChunk]:
        chunks, chunk_gids = entry.chunks, []
        # An empty layer of an infinite map has a size, but no data.
        blank = not (entry.data.strip() if isinstance(entry.data, str) else entry.data)
        if entry.data is not None and not (blank and self.entry.infinite):
            width, height = entry.width or self.entry.width, entry.height or self.entry.height
            chunks = [LayerPart(width, height, entry.data)]
        with faults_of(self.path, f"layer {entry.name!r}"):
            for chunk in chunks:
                self.spend(chunk.width, chunk.height)
                left, top = chunk.x + int(entry.x), chunk.y + int(entry.y)
                chunk_gids.append(_DecodedChunk(left, top, decoded(chunk, entry)))
        return chunk_gids

    def bounds(self) -> tuple[int, int, int, int]:
        corners = []
        for left, top, gids in chain(*self.chunk_gids) if self.entry.infinite else ():
            rows, columns = gids.nonzero()
            if rows.size:
                corners.append((left + int(columns.min()), top + int(rows.min())))
                corners.append((left + int(columns.max()), top + int(rows.max())))
        corners = corners or [(0, 0), (self.entry.width - 1, self.entry.height - 1)]
        (left, top), (right, bottom) = np.min(corners, 0).tolist(), np.max(corners, 0).tolist()
        self.cells_left = MAX_CELLS
        for _ in range(sum(leaf.type == "tilelayer" for leaf, _ in self.leaves) or 1):
            self.spend(right - left + 1, bottom - top + 1)
        return left, top, right - left + 1, bottom - top + 1

    def layer(
        self, entry: LayerEntry, groups: tuple[Layer, ...], chunk_gids: list[_DecodedChunk]
    ) -> Layer:
        look: dict[str, Any] = self.look(entry) | {"groups": groups}
        dx, dy = -self.left * self.entry.tilewidth, -self.top * self.entry.tileheight
        if entry.type == "tilelayer":
            return TileLayer(**look, cells=self.cells(chunk_gids))
        if entry.type == "imagelayer":
            look["offset"] = entry.offsetx + entry.x + dx, entry.offsety + entry.y + dy
            image = read_image(entry, self.folder, (1, 1))
            return ImageLayer(**look, image=image, repeat=(entry.repeatx, entry.repeaty))
        objects = (replace(o, x=o.x + dx, y=o.y + dy) for o in map(self.object, entry.objects))
        return ObjectLayer(**look, objects=tuple(objects), top_down=entry.draworder == "topdown")

    def cells(self, chunk_gids: list[_DecodedChunk]) -> Gids:
        cells = np.zeros((self.height, self.width), np.uint32)
        for left, top, gids in chunk_gids:
            there, here = overlap(cells.shape, gids.shape, left - self.left, top - self.top)
            cells[there] = gids[here]
        cells[cells & TILE_BITS == 0] = 0
        distinct = np.unique(cells)
        ours = [gid and self.renumbered(gid, self.numbering)[0] for gid in distinct.tolist()]
        return np.array(ours, np.uint32)[np.searchsorted(distinct, cells)]

    def renumbered(self, gid: int, numbering: _Numbering) -> tuple[int, Tileset, int]:
        """A gid as the drawing counts, with its tileset and its id there."""
        number = gid & TILE_BITS
        if index := bisect_right(numbering, number, key=lambda each: each[0]):
            theirs, ours, tileset = numbering[index - 1]
            if tileset.picture(number - theirs):
                return (number - theirs + ours) | (gid & FLIPS), tileset, number - theirs
        raise ValueError(f"it uses tile {number}, which none of the map's tilesets has")

    def object(self, found: Document) -> Object:
        numbering, thing = self.numbering, read_object(found, self.folder)
        if "template" in found:
            path = linked_path(self.folder, checked(found["template"], str))
            base, own_numbering = self.template(path)
            numbering = numbering if "gid" in found else own_numbering
            inherited = read_object(base, path.parent).properties
            if any(key in found for key in SHAPES):
                base = {key: value for key, value in base.items() if key not in SHAPES}
            properties = {each.name: each for each in inherited + thing.properties}
            kind = thing.kind or base.get("type") or base.get("class") or ""
            merged = read_object(base | found, self.folder)
            thing = replace(merged, kind=kind, properties=tuple(properties.values()))
        return self.placed(thing, numbering) if thing.gid else thing

    def placed(self, thing: Object, numbering: _Numbering) -> Object:
        """A tile object with our gid, a size even if the file is old, and its top left corner."""
        gid, tileset, tile = self.renumbered(thing.gid, numbering)
        width, height = picture[1][2:] if (picture := tileset.picture(tile)) else (0, 0)
        thing = replace(thing, gid=gid, width=thing.width or width, height=thing.height or height)
        right, down = anchor(thing, tileset)
        thing = moved_along(thing, -right, -down)
        return (
            without_diagonal_flip(thing, picture_shift(thing, tileset, tile))
            if gid & FLIP_DIAGONAL
            else thing
        )

    def template(self, path: Path) -> tuple[Document, _Numbering]:
        if path not in self.templates:
            self.linked[path], content = None, linked_text(path, "template")
            with faults_of(path):
                entry = checked(document(content, path, "template"), TemplateEntry)
                links = [entry.tileset] if entry.tileset else []
                self.templates[path] = entry.object, self.numbered(links, path.parent)
        return self.templates[path]


def _with_object_ids(layers: list[Layer]) -> Iterator[Layer]:
    """Layers in which each object has an id of its own. Old files have none."""
    fresh, seen = count(next_object_id(layers)), {0}

    def with_id(thing: Object) -> Object:
        thing = replace(thing, id=next(fresh)) if thing.id in seen else thing
        seen.add(thing.id)
        return thing

    for layer in layers:
        if isinstance(layer, ObjectLayer):
            layer = replace(layer, objects=tuple(map(with_id, layer.objects)))
        yield layer
