"""Rewrites a level's art so that it looks the same in Tiled, and games' loaders read it right.

| loader      | cannot take                                                           |
| ----------- | --------------------------------------------------------------------- |
| most        | Aseprite images; tiles that are parts of images; what groups pass on  |
| arcade, TMJ | two layers of one name; offsets and alignments; hidden tile objects   |
| pytmx, TMX  | a property that has the name of one of its attributes                 |
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count
from math import prod
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from latchwork.art.aseprite import is_aseprite
from latchwork.art.drawing import (
    FLIP_DIAGONAL,
    Drawing,
    Image,
    ImageLayer,
    Layer,
    Object,
    ObjectLayer,
    Properties,
    Property,
    Tile,
    TileLayer,
    Tileset,
    next_object_id,
)
from latchwork.art.object_geometry import moved_along, picture_shift, without_diagonal_flip
from latchwork.art.turning import as_object_layer
from latchwork.errors import BadInput
from latchwork.formats.files import time_and_size
from latchwork.geometry import Box

Owner = TypeVar("Owner", Layer, Object, Tileset)

DRAWN_AS = "drawn_as"
"""The property in which a layer that was given a number keeps its name."""
_ALL_HAVE = "id name class width height parent properties parse_xml"
_PYTMX_NAMES = {
    "object": "type x y rotation gid visible opacity template image closed custom_types as_points",
    "layer": "visible opacity offsetx offsety parallaxx parallaxy tintcolor color locked mode data"
    " tiles draworder custom_types source trans gid image repeatx repeaty"
    " append clear copy count extend index insert pop remove reverse sort",
    "tileset": "firstgid source offset trans tilewidth tileheight spacing margin tilecount columns"
    " version tiledversion objectalignment tilerendersize fillmode backgroundcolor",
}
RESERVED = {use: {*f"{_ALL_HAVE} {names}".split()} for use, names in _PYTMX_NAMES.items()}


def for_tmx(art: Drawing) -> Drawing:
    art = _for_all(art)
    tilesets = (_renamed(each, "tileset") for each in art.tilesets)
    layers = map(_with_free_names, _numbered(art.layers))
    return replace(art, tilesets=tuple(tilesets), layers=tuple(layers))


def for_tmj(art: Drawing) -> Drawing:
    art, ids = _for_all(art), count(next_object_id(art.layers))
    layers = (part for layer in art.layers for part in _without_offsets(layer, art, ids))
    tilesets = (replace(each, offset=(0, 0), alignment="bottomleft") for each in art.tilesets)
    return replace(art, tilesets=tuple(tilesets), layers=tuple(_numbered(layers)))


def name_as_drawn(layer: Layer) -> str:
    return next((str(p.value) for p in layer.properties if p.name == DRAWN_AS), layer.name)


def _for_all(art: Drawing) -> Drawing:
    def readable(layer: Layer) -> Layer:
        return replace(layer, image=_png(layer.image)) if isinstance(layer, ImageLayer) else layer

    kinds = TileLayer, ObjectLayer, ImageLayer
    layers = (
        readable(_with_groups_applied(each)) for each in art.layers if isinstance(each, kinds)
    )
    tilesets = (_with_pngs(_with_whole_images(each, art)) for each in art.tilesets)
    return replace(art, tilesets=tuple(tilesets), layers=tuple(layers))


def _with_groups_applied(layer: Layer) -> Layer:
    return replace(
        layer,
        visible=layer.shown,
        offset=layer.total_offset,
        opacity=prod(each.opacity for each in (*layer.groups, layer)),
        groups=tuple(replace(group, offset=(0, 0), opacity=1) for group in layer.groups),
    )


def _numbered(layers: Iterable[Layer]) -> Iterator[Layer]:
    """The first layer of a name keeps it. Others become "Walls 2" and so on."""
    layers = list(layers)
    groups = {group.name for layer in layers for group in layer.groups}
    taken, used = groups | {layer.name for layer in layers}, set[str]()
    renamed: dict[str, str] = {}

    def fresh(name: str) -> str:
        taken.add(new := next(new for n in count(2) if (new := f"{name} {n}") not in taken))
        return new

    def with_name(layer: Layer, name: str) -> Layer:
        own = Property(DRAWN_AS, "string", layer.name)
        return replace(layer, name=name, properties=(*layer.properties, own))

    # A layer may share the name of its group, but not that of one above it.
    for layer in layers:
        if layer.groups and (name := layer.groups[0].name) in used:
            renamed[name] = renamed.get(name) or fresh(name)
            outer = with_name(layer.groups[0], renamed[name])
            layer = replace(layer, groups=(outer, *layer.groups[1:]))
        yield with_name(layer, fresh(layer.name)) if layer.name in used else layer
        used.add(layer.name)


def _without_offsets(layer: Layer, art: Drawing, ids: Iterator[int]) -> Iterator[Layer]:
    """Tiles off the grid become objects, and hidden tile objects get a hidden layer."""
    if isinstance(layer, TileLayer) and _is_off_grid(layer, art):
        layer = as_object_layer(layer, art)
        layer = replace(layer, objects=tuple(replace(o, id=next(ids)) for o in layer.objects))
    if not isinstance(layer, ObjectLayer):
        yield layer
        return
    (dx, dy), shown, hidden = layer.offset, list[Object](), list[Object]()
    for thing in layer.objects:
        thing = replace(thing, x=thing.x + dx, y=thing.y + dy)
        if thing.gid:
            shift = picture_shift(thing, *art.tile(thing.gid))
            thing = without_diagonal_flip(thing, shift) if thing.gid & FLIP_DIAGONAL else thing
            thing = moved_along(thing, *shift)
        (hidden if thing.gid and layer.visible and not thing.visible else shown).append(thing)
    yield replace(layer, objects=tuple(shown), offset=(0, 0))
    if hidden:
        yield replace(layer, objects=tuple(hidden), offset=(0, 0), visible=False)


def _is_off_grid(layer: TileLayer, art: Drawing) -> bool:
    if any(layer.offset) or not any(any(tileset.offset) for tileset in art.tilesets):
        return any(layer.offset)
    return any(any(tileset.offset) for tileset in _used(layer, art))


def _used(layer: TileLayer, art: Drawing) -> Iterator[Tileset]:
    return (art.tile(gid)[0] for gid in np.unique(layer.cells).tolist() if gid)


def _with_free_names(layer: Layer) -> Layer:
    if isinstance(layer, ObjectLayer):
        layer = replace(layer, objects=tuple(_renamed(o, "object") for o in layer.objects))
    groups = tuple(_renamed(group, "layer") for group in layer.groups)
    return replace(_renamed(layer, "layer"), groups=groups)


def _renamed(owner: Owner, use: str) -> Owner:
    """A property `type` becomes `object.type`. A tileset that changes is written again."""
    properties = tuple(
        replace(each, name=f"{use}.{each.name}") if each.name in RESERVED[use] else each
        for each in spread(owner.properties)
    )
    if properties == owner.properties:
        return owner
    return replace(owner, properties=properties, **{"source": None} if use == "tileset" else {})


def spread(properties: Properties) -> Iterator[Property]:
    """pytmx takes members only for a class that it can look up. It takes them as a list, though."""
    for each in properties:
        is_nested = each.type == "list" or (each.type == "class" and not each.custom_type)
        yield replace(each, type="list", value=tuple(spread(each.value))) if is_nested else each


def _with_pngs(tileset: Tileset) -> Tileset:
    if not any(image.path and is_aseprite(image.path) for image in tileset.images):
        return tileset
    tileset = _with_tiles(tileset, lambda tile: replace(tile, image=_png(tile.image)))
    return replace(tileset, image=_png(tileset.image))


def _with_whole_images(tileset: Tileset, art: Drawing) -> Tileset:
    """The pictures of objects get files of their own. The tiles of layers would need too many."""

    def cropped(tile: Tile) -> Tile:
        with suppress(BadInput):  # A map can be written without its images.
            if tile.image and tile.box:
                return replace(tile, image=_copy(tile.image, tile.box), box=None)
        return tile

    if tileset.source or not any(tile.box for tile in tileset.tiles.values()):
        return tileset
    laid = (used for each in art.layers if isinstance(each, TileLayer) for used in _used(each, art))
    return tileset if tileset in laid else _with_tiles(tileset, cropped)


def _with_tiles(tileset: Tileset, change: Callable[[Tile], Tile]) -> Tileset:
    tiles = {id: change(tile) for id, tile in tileset.tiles.items()}
    return replace(tileset, tiles=tiles, source=None)


def _png(image: Image | None) -> Image | None:
    if image and image.path and is_aseprite(image.path):
        return _copy(image, (0, 0, image.width, image.height))
    return image


def _copy(image: Image, box: Box) -> Image:
    return _copy_at(image, box, image.path and time_and_size(image.path))


@lru_cache(maxsize=256)
def _copy_at(image: Image, box: Box, file_state: object) -> Image:
    """Part of an image, as a PNG with no file. It is kept until the image's file changes."""
    from latchwork.art.image_files import pixels, png_bytes

    whole, (left, top, width, height) = pixels(image), box
    width, height = (
        max(min(side, most), 1) for side, most in zip(box[2:], whole.size, strict=True)
    )
    return Image(
        None, width, height, png_bytes(whole.crop((left, top, left + width, top + height)))
    )
