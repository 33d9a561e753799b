"""Tilesets, from and to Tiled's documents."""

from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from latchwork.art.drawing import Image, Tile, Tileset, WangColour, WangSet
from latchwork.art.image_size import size_of
from latchwork.art.references import linked_path
from latchwork.errors import BadInput
from latchwork.formats.art_paths import image_file, real_folder, relative_path
from latchwork.formats.tiled.documents import document, faults_of, linked_text
from latchwork.formats.tiled.objects import read_object, written_object
from latchwork.formats.tiled.properties import read_properties, written_properties
from latchwork.formats.tiled.schema import (
    MAX_TILE_ID,
    Document,
    ImageOwner,
    TileEntry,
    TilesetEntry,
    WangEntry,
    WangTile,
    checked,
)
from latchwork.geometry import Point

_EXTRAS = ("tilerendersize", "fillmode", "backgroundcolor", "transformations")


def tileset_file(path: Path) -> Tileset:
    return _parsed(path, linked_text(path, "tileset"))


@lru_cache(maxsize=64)
def _parsed(path: Path, content: str) -> Tileset:
    """Kept, since a kit's rooms mostly share their tilesets."""
    with faults_of(path):
        found = document(content, path, "tileset")
        tileset = read_tileset(found, real_folder(path))
    # Loaders need these, so a file that lacks them, or has them wrong, is written again.
    declared = found.get("tilecount"), found.get("columns") if tileset.image else "0"
    complete = declared == (str(tileset.count), str(tileset.columns))
    return replace(tileset, source=path) if complete else tileset


def read_tileset(found: Document, folder: Path) -> Tileset:
    entry = checked(found, TilesetEntry)
    entries = _tile_entries(entry)
    image = read_image(entry, folder)
    columns, count = 0, len(entries)
    if image:
        if not (entry.tilewidth and entry.tileheight):
            raise ValueError(f"the tiles of the tileset {entry.name!r} have no size")
        columns, rows = (
            max(side - entry.margin + entry.spacing, 0) // (tile + entry.spacing)
            for side, tile in ((image.width, entry.tilewidth), (image.height, entry.tileheight))
        )
        count = columns * rows
    if max([count, *(tile.id for tile in entries)]) > MAX_TILE_ID:
        raise ValueError(f"the tileset {entry.name!r} is past the limit of {MAX_TILE_ID:,} tiles")
    return Tileset(
        name=entry.name,
        tile_width=entry.tilewidth,
        tile_height=entry.tileheight,
        image=image,
        columns=columns,
        count=count,
        margin=entry.margin,
        spacing=entry.spacing,
        offset=(int(entry.tileoffset.x), int(entry.tileoffset.y)),
        alignment=entry.objectalignment.replace("unspecified", "bottomleft"),
        tiles={tile.id: _read_tile(tile, entry, folder) for tile in entries},
        wang_sets=tuple(_read_wang_set(each, folder) for each in _wang_entries(entry, entries)),
        kind=entry.kind,
        properties=read_properties(entry, folder),
        extras={key: value for key in _EXTRAS if (value := getattr(entry, key))},
    )


def read_image(entry: ImageOwner, folder: Path, assumed: Point = (0, 0)) -> Image | None:
    """An image with its true size or, if it cannot be read, the declared or `assumed` one.

    Levels can be made without their images, so only drawing one needs them all.
    """
    if not (entry.image or entry.imagedata):
        return None
    path = linked_path(folder, entry.image) if entry.image else None
    try:
        size = size_of(path, entry.imagedata)
    except BadInput as error:
        size = entry.imagewidth or assumed[0], entry.imageheight or assumed[1]
        if not all(size):
            raise ValueError(str(error)) from None
    transparent = entry.transparentcolor and "#" + entry.transparentcolor[-6:]
    return Image(path, *size, None if path else entry.imagedata, transparent)


def _tile_entries(entry: TilesetEntry) -> list[TileEntry]:
    """The tiles' entries, which old JSON spread over tables by id."""
    if isinstance(entry.tiles, list) and not entry.tileproperties:
        return entry.tiles
    tiles = entry.tiles if isinstance(entry.tiles, dict) else {t.id: t for t in entry.tiles}
    return [
        replace(
            tile := tiles.get(id, TileEntry()),
            id=id,
            properties=entry.tileproperties.get(id, tile.properties),
            propertytypes=entry.tilepropertytypes.get(id, {}),
        )
        for id in sorted({*tiles, *entry.tileproperties})
    ]


def _read_tile(entry: TileEntry, owner: TilesetEntry, folder: Path) -> Tile:
    shapes = entry.objectgroup.objects if entry.objectgroup else []
    image, box = read_image(entry, folder, (owner.tilewidth, owner.tileheight)), None
    if image and (entry.x or entry.y or entry.width or entry.height):
        left, top = min(entry.x, image.width - 1), min(entry.y, image.height - 1)
        most = image.width - left, image.height - top
        box = left, top, min(entry.width or most[0], most[0]), min(entry.height or most[1], most[1])
    return Tile(
        kind=entry.type or entry.kind,
        properties=read_properties(entry, folder),
        image=image,
        box=box,
        probability=entry.probability,
        frames=tuple((frame.tileid, frame.duration) for frame in entry.animation),
        shapes=tuple(read_object(shape, folder) for shape in shapes),
    )


def _wang_entries(entry: TilesetEntry, tiles: list[TileEntry]) -> list[WangEntry]:
    """The Wang sets, and one for the terrains that came before them."""
    if not entry.terrains:
        return entry.wangsets
    corners = {tile.id: [at + 1 for at in tile.terrain] for tile in tiles if tile.terrain}
    painted = [
        WangTile(id, [0, ne, 0, se, 0, sw, 0, nw]) for id, (nw, ne, sw, se) in corners.items()
    ]
    return [*entry.wangsets, WangEntry("Terrains", colors=entry.terrains, wangtiles=painted)]


def _read_wang_set(entry: WangEntry, folder: Path) -> WangSet:
    # Old sets count their edge colours and their corner colours apart.
    skipped = (0, len(entry.edgecolors)) * 4
    tiles = {
        tile.tileid: tuple(at and at + skip for at, skip in zip(tile.wangid, skipped, strict=True))
        for tile in entry.wangtiles
    }
    edges, corners = (any(any(id[start::2]) for id in tiles.values()) for start in (0, 1))
    return WangSet(
        name=entry.name,
        type=entry.type or ("mixed" if edges and corners else "edge" if edges else "corner"),
        colours=tuple(
            WangColour(
                name=each.name,
                colour=each.color,
                tile=each.tile,
                probability=each.probability,
                kind=each.kind,
                properties=read_properties(each, folder),
            )
            for each in entry.colors + entry.edgecolors + entry.cornercolors
        ),
        tiles=tiles,
        tile=entry.tile,
        kind=entry.kind,
        properties=read_properties(entry, folder),
    )


def non_empty(document: Document) -> Document:
    """A document without its empty values."""
    return {key: value for key, value in document.items() if value}


def written_image(image: Image | None, folder: Path) -> Document:
    if image is None:
        return {}
    source = relative_path(image_file(image, folder), folder)
    document = {"image": source, "imagewidth": image.width, "imageheight": image.height}
    return document | non_empty({"transparentcolor": image.transparent})


def written_tileset(tileset: Tileset, folder: Path) -> Document:
    x, y = tileset.offset
    optional = {
        "class": tileset.kind,
        "objectalignment": tileset.alignment != "bottomleft" and tileset.alignment,
        "tileoffset": (x or y) and {"x": x, "y": y},
        "properties": written_properties(tileset.properties, folder),
        **written_image(tileset.image, folder),
        "tiles": [_written_tile(id, tileset.tiles[id], folder) for id in sorted(tileset.tiles)],
        "wangsets": [_written_wang_set(each, folder) for each in tileset.wang_sets],
    }
    return {
        "name": tileset.name,
        "tilewidth": tileset.tile_width,
        "tileheight": tileset.tile_height,
        "spacing": tileset.spacing,
        "margin": tileset.margin,
        "tilecount": tileset.count if tileset.image else len(tileset.tiles),
        "columns": tileset.columns,
        **{key: value for key, value in tileset.extras.items() if key in _EXTRAS},
        **non_empty(optional),
    }


def _written_tile(id: int, tile: Tile, folder: Path) -> Document:
    shapes = [written_object(shape, (shape.x, shape.y), folder) for shape in tile.shapes]
    group = {"type": "objectgroup", "name": "", "draworder": "index", "opacity": 1, "visible": True}
    optional = {
        "type": tile.kind,
        "properties": written_properties(tile.properties, folder),
        **written_image(tile.image, folder),
        "objectgroup": shapes and group | {"x": 0, "y": 0, "objects": shapes},
        "animation": [{"tileid": shown, "duration": time} for shown, time in tile.frames],
    }
    box = dict(zip(("x", "y", "width", "height"), tile.box or (), strict=False))
    probability = {} if tile.probability == 1 else {"probability": tile.probability}
    return {"id": id, **box, **probability, **non_empty(optional)}


def _written_wang_set(wang_set: WangSet, folder: Path) -> Document:
    def own(owner: WangSet | WangColour) -> Document:
        optional = {"class": owner.kind, "properties": written_properties(owner.properties, folder)}
        return {"name": owner.name, "tile": owner.tile, **non_empty(optional)}

    return own(wang_set) | {
        "type": wang_set.type,
        "colors": [
            own(each) | {"color": each.colour, "probability": each.probability}
            for each in wang_set.colours
        ],
        "wangtiles": [{"tileid": id, "wangid": list(at)} for id, at in wang_set.tiles.items()],
    }
