"""Level JSON, written and read back."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Final, Literal

import msgspec
import numpy as np
from msgspec import NODEFAULT, UNSET, Meta, UnsetType, structs

from latchwork.art.references import linked_path
from latchwork.errors import BadInput, Fault
from latchwork.formats.art_paths import real_folder, relative_path, with_paths
from latchwork.formats.files import json_by_lines, parse_json, read_text, refusal
from latchwork.formats.godot.scene_data import LevelScenes, has_scenes
from latchwork.formats.requirement_data import RequirementData, requirement_data
from latchwork.geometry import Point
from latchwork.level import FloorBox, Level, PlacedRoom
from latchwork.level.model import MAX_TILES
from latchwork.movement.terrain import BASIC_TERRAIN, MAX_TERRAINS, Terrain
from latchwork.tables.user_data import plain_data

FORMAT, VERSIONS = "latchwork-level", (1, 2)
PACK_FORMAT: Final = "latchwork-pack"
MAX_LEVEL_BYTES = 512 << 20
_FIELDS = [field for field in structs.fields(Level) if field.name != "sources"]
encode = msgspec.json.Encoder(enc_hook=np.ndarray.tolist, order="deterministic").encode


def _stored(field: structs.FieldInfo) -> Any:
    if field.name == "rooms":
        return "rooms", tuple[_RoomInFile, ...]  # type: ignore[valid-type]
    if field.name == "corners":
        return "outline", field.type, None
    if field.name == "floor":
        return "floor", Annotated[int, Meta(ge=0)] | UnsetType, UNSET
    if field.name == "tiles":
        return "tiles", list[list[Annotated[int, Meta(ge=0, lt=MAX_TERRAINS)]]]
    if field.default is NODEFAULT:
        return field.name, field.type
    return field.name, field.type, field.default


_RoomInFile = msgspec.defstruct(
    "PlacedRoom",
    list(map(_stored, structs.fields(PlacedRoom))),
    omit_defaults=True,
    namespace={"__doc__": "A room in a level. Its `outline` counts from the level's top left."},
)
LevelFile = msgspec.defstruct(
    "LevelFile",
    [
        ("format", Literal["latchwork-level"]),
        ("version", Literal[1, 2]),
        ("width", Annotated[int, Meta(ge=1)]),
        ("height", Annotated[int, Meta(ge=1)]),
        *map(_stored, _FIELDS),
        ("requirements", dict[str, RequirementData], {}),
        ("scenes", LevelScenes | None, None),
    ],
    kw_only=True,
    namespace={"__doc__": "A Latchwork level, with all that is needed to draw and prove it."},
)


class _Header(msgspec.Struct):
    format: object = None
    version: object = None


class _Firmness(msgspec.Struct):
    firm: bool | None = None


class _TerrainKeys(msgspec.Struct):
    """Distinguishes a `firm` that is missing from one that is false."""

    terrain: list[_Firmness]


def write_json(level: Level, path: Path) -> dict[Path, bytes]:
    return {path: level_json(level, real_folder(path) if level.art else Path())}


def level_json(level: Level, folder: Path = Path()) -> bytes:
    """The paths of the level's art are relative to `folder`."""
    lists = "terrain", "tiles", "rooms", "doors", "portals", "chunks", "entities"
    return b"".join(json_by_lines(level_fields(level, folder), lists, encode))


def level_fields(level: Level, folder: Path = Path()) -> dict[str, Any]:
    """The keys of a level's JSON in their order, with values that `encode` takes."""
    head = {
        "format": FORMAT,
        "version": _version(level),
        "seed": level.seed,
        "layout": level.layout,
    }
    size = {"width": level.width, "height": level.height}
    movement = {"view": level.movement.view} | msgspec.to_builtins(level.movement)
    own = {field.name: getattr(level, field.name) for field in _FIELDS}
    fields: dict[str, Any] = head | size | own | {"movement": movement}
    made = {
        key: value for key, value in structs.asdict(level.generator).items() if value is not None
    }
    fields["generator"] = msgspec.Raw(msgspec.json.encode(made))  # As text, it keeps its order.
    fields |= {
        "once": level.once or None,
        "floors": level.floors or None,
        "portals": level.portals or None,
    }
    fields["chunks"] = level.chunks or None
    fields["rooms"] = [
        _in_file(room, level) if room.corners or level.floors else room for room in level.rooms
    ]
    if level.movement.view == "side":
        fields["terrain"] = [*map(_with_firm_key, level.terrain)]
    fields["art"] = level.art and with_paths(level.art, lambda p: relative_path(Path(p), folder))
    if has_scenes(level.art):
        from latchwork.formats.godot.placed_scenes import level_scenes

        fields["scenes"] = level_scenes(level, folder)
    fields["requirements"] = {text: requirement_data(text) for text in _requirement_places(level)}
    return {key: value for key, value in fields.items() if value is not None}


def _requirement_places(level: Any) -> dict[str, str]:
    """The text of each requirement in a level or its file, and a key that has it."""
    kinds = enumerate(level.terrain)
    places = {kind.needs: f"terrain[{n}].needs" for n, kind in kinds if kind.needs is not None}
    for key in ("doors", "portals"):
        numbers = {text: way.id for way in getattr(level, key) for text in (way.forward, way.back)}
        places |= {text: f"{key}[{number}]" for text, number in numbers.items()}
    return places


def _in_file(room: PlacedRoom, level: Level) -> object:
    floor = room.floor if level.floors else UNSET
    return _RoomInFile(*structs.astuple(structs.replace(room, corners=room.outline, floor=floor)))


def _from_file(stored: Any) -> PlacedRoom:
    corners = stored.outline and tuple((x - stored.x, y - stored.y) for x, y in stored.outline)
    return structs.replace(
        PlacedRoom(*structs.astuple(stored)), corners=corners, floor=stored.floor or 0
    )


def _version(level: Level) -> int:
    """The oldest version whose readers play the level correctly."""
    if level.portals or level.movement.has_further_moves:
        return 2
    if level.once and any(e.kind == "switch" and e.name in level.once for e in level.entities):
        return 2
    is_side = level.movement.view == "side"
    is_newer = [
        bool(k.spends or (is_side and (k.is_hazard or k.gives_moves))) for k in level.terrain
    ]
    return 2 if any(is_newer) and np.array(is_newer)[level.tiles].any() else 1


def _with_firm_key(kind: Terrain) -> object:
    """Version 1 takes gated terrain to be firm, unless the key says otherwise."""
    return msgspec.to_builtins(kind) | {"firm": kind.firm} if kind.needs else kind


def read_level(path: Path) -> Level:
    return parse_level(read_text(path, MAX_LEVEL_BYTES), path)


def format_of(text: str, path: Path) -> object:
    """What some JSON says that it is, of whatever version."""
    return parse_json(text, path, _Header).format


def parse_level(text: str, path: Path) -> Level:
    header = parse_json(text, path, _Header)
    if header.format != FORMAT:
        raise refusal(path, f'this is not a level: it lacks "format": "{FORMAT}"')
    if header.version not in VERSIONS:
        message = f"this release reads versions 1 and 2 of the format, not {header.version!r}"
        raise BadInput(Fault(message, file=str(path), key="version"))
    stored: Any = parse_json(text, path, LevelFile)
    if faults := [Fault(text, file=str(path), key=key) for key, text in _problems(stored)]:
        raise BadInput(*faults[:20])
    tiles = np.array(stored.tiles, np.uint8)
    tiles.flags.writeable = False
    fields = {field.name: getattr(stored, field.name) for field in _FIELDS}
    fields["rooms"] = tuple(map(_from_file, stored.rooms))
    if stored.version == 1 and stored.movement.view == "side":
        keys = parse_json(text, path, _TerrainKeys).terrain
        fields["terrain"] = tuple(
            structs.replace(kind, firm=True) if kind.needs and given.firm is None else kind
            for kind, given in zip(stored.terrain, keys, strict=True)
        )
    art = stored.art and with_paths(stored.art, lambda p: str(linked_path(real_folder(path), p)))
    return structs.replace(Level(**fields), tiles=tiles, art=art)


def _problems(stored: Any) -> Iterator[tuple[str, str]]:
    """What the schema cannot say: the parts must agree with one another."""
    width, height = stored.width, stored.height

    def on_map(x: int, y: int) -> bool:
        return bool(0 <= x < width and 0 <= y < height)

    if width * height > MAX_TILES:
        yield "tiles", f"past the limit of {MAX_TILES:,} tiles"
    elif len(stored.tiles) != height or any(len(row) != width for row in stored.tiles):
        yield "tiles", f"expected {height} rows of {width}"
    elif (highest := max(map(max, stored.tiles))) >= len(stored.terrain):
        yield "tiles", f"there is no terrain {highest}"
    names = [terrain.name for terrain in BASIC_TERRAIN]
    if [terrain.name for terrain in stored.terrain[:3]] != names:
        yield "terrain", f"the first three are {', '.join(names)}"
    if len(stored.terrain) > MAX_TERRAINS:
        yield "terrain", f"past the limit of {MAX_TERRAINS} kinds"
    for key in ("rooms", "doors", "portals"):
        if any(part.id != number for number, part in enumerate(getattr(stored, key))):
            yield key, "ids count from 0, in order"
    rooms = range(len(stored.rooms))
    for room in stored.rooms:
        corner = room.x + room.width - 1, room.y + room.height - 1
        if not (on_map(room.x, room.y) and on_map(*corner) and min(room.width, room.height) > 0):
            yield f"rooms[{room.id}]", "it does not lie on the map"
        elif room.outline is not None and not _is_outline_of(room, room.outline):
            yield f"rooms[{room.id}].outline", "its sides run across or down, within the room's box"
    for door in stored.doors:
        if not (door.tiles and all(on_map(*tile) for tile in door.tiles)):
            yield f"doors[{door.id}].tiles", "it does not lie on the map"
        if not all(room in rooms for room in door.rooms):
            yield f"doors[{door.id}].rooms", "there is no such room"
    yield from _floor_problems(stored)
    for number, portal in enumerate(stored.portals):
        for key, tile in zip(("from", "to"), portal.tiles, strict=True):
            if not on_map(*tile):
                yield f"portals[{number}].{key}", "it does not lie on the map"
        if portal.source == portal.target:
            yield f"portals[{number}]", "`from` and `to` are the same tile"
        if not all(room in rooms for room in portal.rooms):
            yield f"portals[{number}].rooms", "there is no such room"
    for number, entity in enumerate(stored.entities):
        if not on_map(entity.x, entity.y) or entity.room not in rooms:
            yield f"entities[{number}]", "it does not lie on the map, in one of the rooms"
    for number, chunk in enumerate(stored.chunks):
        if chunk.room not in rooms or not _lies_within(chunk, stored.rooms[chunk.room]):
            yield f"chunks[{number}]", "it does not lie in its room"
    for kind in ("start", "goal"):
        if (found := sum(entity.kind == kind for entity in stored.entities)) != 1:
            yield "entities", f"a level has one {kind}, and this has {found}"
    yield from _requirement_problems(stored)
    for key in ("terrain", "rooms", "doors", "portals", "entities"):
        for number, part in enumerate(getattr(stored, key)):
            try:
                if part.data:
                    plain_data(part.data)
            except BadInput as error:
                yield f"{key}[{number}].data", str(error)


def _requirement_problems(stored: Any) -> Iterator[tuple[str, str]]:
    """The proof reads the text and a game reads the data, so the two must agree."""
    for text, key in _requirement_places(stored).items():
        try:
            meant = requirement_data(text)
        except BadInput as error:
            yield key, str(error)
            continue
        if stored.requirements.get(text, meant) != meant:
            advice = f"delete the entry, and change the text in {key} if it is wrong"
            yield "requirements", f"the data for {text!r:.80} differs from that text; {advice}"


def _floor_problems(stored: Any) -> Iterator[tuple[str, str]]:
    whole = FloorBox(0, 0, stored.width, stored.height)
    for number, box in enumerate(stored.floors):
        if not _lies_within(box, whole):
            yield f"floors[{number}]", "it does not lie on the map"
    for room in stored.rooms:
        number, key = room.floor or 0, f"rooms[{room.id}].floor"
        if number >= max(len(stored.floors), 1):
            yield key, f"there is no floor {number}: `floors` lists {len(stored.floors)}"
        elif stored.floors and not _lies_within(room, stored.floors[number]):
            yield key, f"the room does not lie within floor {number}"


def _lies_within(inner: FloorBox, outer: FloorBox) -> bool:
    across = outer.x <= inner.x < inner.x + inner.width <= outer.x + outer.width
    return across and outer.y <= inner.y < inner.y + inner.height <= outer.y + outer.height


def _is_outline_of(room: Any, corners: tuple[Point, ...]) -> bool:
    return len(corners) >= 4 and all(
        (x == a or y == b) and 0 <= x - room.x <= room.width and 0 <= y - room.y <= room.height
        for (x, y), (a, b) in pairwise((*corners, corners[0]))
    )
