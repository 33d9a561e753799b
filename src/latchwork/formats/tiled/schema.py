"""The parts of Tiled's documents that are read, with their types and Tiled's defaults."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct, field

MAX_SIDE = 8192
"""In cells for a map, and in pixels for a tile."""
MAX_TILE_ID = 1 << 20

Document = dict[str, Any]
Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Integer = Annotated[int, Meta(ge=-(1 << 30), le=1 << 30)]
Unsigned = Annotated[int, Meta(ge=0, le=1 << 30)]
Gid = Annotated[int, Meta(ge=0, lt=1 << 32)]
TileSide = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Opacity = Annotated[float, Meta(ge=0, le=1)]
TiledColour = Annotated[str, Meta(pattern=r"^#?([0-9a-fA-F]{2})?[0-9a-fA-F]{6}\Z")]
T = TypeVar("T")


def checked(document: Any, shape: type[T]) -> T:
    """A document as a type. Numbers may come as text, since XML has nothing else."""
    return msgspec.convert(document, shape, strict=False)


class PropertyEntry(Struct):
    name: str = ""
    type: str = "string"
    value: Any = ""
    propertytype: str = ""


class Owner(Struct, kw_only=True):
    """Before Tiled 1.2 the JSON gave properties as a table, with their types in another."""

    properties: list[PropertyEntry] | Document = []
    propertytypes: dict[str, str] = {}
    kind: str = field(default="", name="class")


class ImageOwner(Owner, kw_only=True):
    image: str = ""
    imagedata: bytes | None = None
    imagewidth: Unsigned = 0
    imageheight: Unsigned = 0
    transparentcolor: TiledColour | None = None


class Pair(Struct):
    x: Number = 0
    y: Number = 0


class ObjectEntry(Owner):
    id: Unsigned = 0
    name: str = ""
    type: str = ""
    x: Number = 0
    y: Number = 0
    width: Number = 0
    height: Number = 0
    rotation: Number = 0
    gid: Gid = 0
    visible: bool = True
    opacity: Opacity = 1
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: list[Pair] = []
    polyline: list[Pair] = []
    text: Document | None = None


class LayerPart(Struct):
    width: Unsigned
    height: Unsigned
    data: list[Gid] | str
    x: Integer = 0
    y: Integer = 0


class LayerEntry(ImageOwner):
    type: Literal["tilelayer", "objectgroup", "imagelayer", "group"] = "objectgroup"
    name: str = ""
    x: Number = 0
    y: Number = 0
    width: Unsigned = 0
    height: Unsigned = 0
    visible: bool = True
    opacity: Opacity = 1
    offsetx: Number = 0
    offsety: Number = 0
    parallaxx: Number = 1
    parallaxy: Number = 1
    tintcolor: TiledColour | None = None
    color: TiledColour | None = None
    locked: bool = False
    mode: str | None = None
    encoding: str = "csv"
    compression: str = ""
    data: list[Gid] | str | None = None
    chunks: list[LayerPart] = []
    draworder: str = "topdown"
    objects: list[Document] = []
    repeatx: bool = False
    repeaty: bool = False
    layers: "list[LayerEntry]" = []


class Frame(Struct):
    tileid: Unsigned
    duration: Unsigned


class TileEntry(ImageOwner):
    id: Unsigned = 0
    type: str = ""
    x: Unsigned = 0
    y: Unsigned = 0
    width: Unsigned = 0
    height: Unsigned = 0
    probability: Annotated[float, Meta(ge=0, le=1e9)] = 1
    animation: list[Frame] = []
    objectgroup: LayerEntry | None = None
    terrain: tuple[int, int, int, int] | None = None


class ColourEntry(Owner):
    name: str = ""
    color: TiledColour = "#808080"
    tile: int = -1
    probability: Annotated[float, Meta(ge=0, le=1e9)] = 1


class WangTile(Struct):
    tileid: Unsigned
    wangid: Annotated[list[Annotated[int, Meta(ge=0, le=255)]], Meta(min_length=8, max_length=8)]


class WangEntry(Owner):
    name: str = ""
    type: str = ""
    tile: int = -1
    colors: list[ColourEntry] = []
    edgecolors: list[ColourEntry] = []
    cornercolors: list[ColourEntry] = []
    wangtiles: list[WangTile] = []


class TilesetEntry(ImageOwner):
    tilewidth: Annotated[int, Meta(ge=0, le=MAX_SIDE)]
    tileheight: Annotated[int, Meta(ge=0, le=MAX_SIDE)]
    name: str = ""
    tilecount: Unsigned | None = None
    columns: Unsigned | None = None
    margin: Unsigned = 0
    spacing: Unsigned = 0
    objectalignment: str = "unspecified"
    tileoffset: Pair = field(default_factory=Pair)
    tiles: list[TileEntry] | dict[int, TileEntry] = []
    tileproperties: dict[int, Document] = {}
    tilepropertytypes: dict[int, dict[str, str]] = {}
    wangsets: list[WangEntry] = []
    terrains: list[ColourEntry] = []
    tilerendersize: str | None = None
    fillmode: str | None = None
    backgroundcolor: TiledColour | None = None
    transformations: dict[str, bool] | None = None


class TilesetLink(Struct):
    firstgid: Annotated[int, Meta(ge=1, lt=1 << 28)] = 1
    source: str | None = None


class TemplateEntry(Struct):
    object: Document
    tileset: Document | None = None


class MapEntry(Owner):
    tilewidth: TileSide
    tileheight: TileSide
    width: Unsigned
    height: Unsigned
    orientation: str = "orthogonal"
    renderorder: Literal["right-down", "right-up", "left-down", "left-up"] = "right-down"
    infinite: bool = False
    backgroundcolor: TiledColour | None = None
    parallaxoriginx: Number = 0
    parallaxoriginy: Number = 0
    tilesets: list[Document] = []
    layers: list[LayerEntry] = []
