"""Level JSON, written and read back."""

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
from latchwork.formats.level_problems import level_problems
from latchwork.formats.requirement_data import RequirementData, requirement_data, requirement_places
from latchwork.level import Level, PlacedRoom
from latchwork.movement.terrain import MAX_TERRAINS, Terrain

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
    fields |= {key: fields[key] or None for key in ("once", "floors", "portals", "chunks")}
    fields["rooms"] = [
        _in_file(room, level) if room.corners or level.floors else room for room in level.rooms
    ]
    if level.movement.view == "side":
        fields["terrain"] = [*map(_with_firm_key, level.terrain)]
    fields["art"] = level.art and with_paths(level.art, lambda p: relative_path(Path(p), folder))
    if has_scenes(level.art):
        from latchwork.formats.godot.placed_scenes import level_scenes

        fields["scenes"] = level_scenes(level, folder)
    fields["requirements"] = {text: requirement_data(text) for text in requirement_places(level)}
    return {key: value for key, value in fields.items() if value is not None}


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
    if faults := [Fault(why, file=str(path), key=key) for key, why in level_problems(stored)]:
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
