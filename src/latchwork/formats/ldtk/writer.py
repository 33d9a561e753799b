"""A level as an LDtk project, with one of LDtk's levels for each room."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import structs

from latchwork.chance import Chance
from latchwork.formats.art_paths import real_folder
from latchwork.formats.ldtk.definitions import MergedDefinitions, blank_layer
from latchwork.formats.ldtk.gameplay_data import Gameplay
from latchwork.formats.ldtk.iids import new_iid, with_new_iids
from latchwork.formats.ldtk.max_counts import within_limits
from latchwork.formats.ldtk.neighbours import neighbours
from latchwork.formats.ldtk.project import completed
from latchwork.formats.ldtk.rooms import RoomLevel, RoomLevels
from latchwork.formats.ldtk.schema import Json, LdtkLevel, Neighbour
from latchwork.level.model import Level

VERSION = "1.5.3"
_HEADER = {
    "fileType": "LDtk Project JSON",
    "app": "LDtk",
    "doc": "https://ldtk.io/json",
    "schema": "https://ldtk.io/files/JSON_SCHEMA.json",
    "appVersion": VERSION,
}


def write_ldtk(level: Level, path: Path) -> dict[Path, bytes]:
    """The project that is to lie at `path`, and the built-in tileset if text rooms use it."""
    definitions = MergedDefinitions(real_folder(path))
    rooms = RoomLevels(level, definitions)
    gameplay = Gameplay(level, definitions, rooms.size, prefixed=bool(rooms.imports))
    room_levels = list(rooms.room_levels())
    ldtk_levels = [_placed(room_level, rooms, definitions, gameplay) for room_level in room_levels]
    ldtk_levels = within_limits(ldtk_levels, definitions.defs["entities"], rooms.proven_kinds())
    made = level.generator
    chance = Chance(f"ldtk/{made.recipe_hash}/{made.stage}/{level.seed}")
    world = new_iid(chance)
    settings = _settings(rooms)
    project = {"__header__": _HEADER} | settings
    project |= {
        "iid": new_iid(chance),
        "jsonVersion": VERSION,
        "nextUid": definitions.uid(),
        "flags": [flag for flag in settings["flags"] if flag != "MultiWorlds"],
        "worldLayout": "Free",
        "externalLevels": False,
        "customCommands": [],  # The editor would run them on whoever opens the level.
        "toc": [],
        "defs": definitions.defs,
        "levels": list(
            _with_neighbours(with_new_iids(ldtk_levels, world, chance), room_levels, level)
        ),
        "worlds": [],
        "dummyWorldIid": world,
    }
    return definitions.files | {path: msgspec.json.encode(project)}


def _settings(rooms: RoomLevels) -> Json:
    """The first designer's settings. A project of several worlds has none for its only world."""
    own = rooms.main.rewritten(rooms.main.project.settings) if rooms.main else {}
    plain: Json = completed({"defaultGridSize": rooms.size})
    kept = {key: value for key, value in own.items() if value is not None or key not in plain}
    return {key: value for key, value in (plain | kept).items() if key != "__header__"}


def _placed(
    room_level: RoomLevel, rooms: RoomLevels, definitions: MergedDefinitions, gameplay: Gameplay
) -> LdtkLevel:
    """A room in its place in the world, with every layer of the project in order."""
    room, box, ldtk_level = room_level
    own = {layer.layer_def_uid: layer for layer in ldtk_level.layers}
    own[gameplay.layer["uid"]] = structs.replace(
        blank_layer(gameplay.layer, ldtk_level.px_wid, ldtk_level.px_hei),
        entity_instances=gameplay.entities(room, box) if room else [],
    )
    layers = {
        each["uid"]: own.get(each["uid"]) or blank_layer(each, ldtk_level.px_wid, ldtk_level.px_hei)
        for each in definitions.defs["layers"]
    }
    for uid, entity in (*rooms.copied_entities(room_level), *rooms.placed_entities(room_level)):
        entities = [*layers[uid].entity_instances, entity]
        layers[uid] = structs.replace(layers[uid], entity_instances=entities)
    return structs.replace(
        ldtk_level,
        identifier=definitions.name("levels", f"{room.template}_{room.id}" if room else "Border"),
        use_auto_identifier=False,
        uid=definitions.uid(),
        world_x=box[0] * gameplay.size,
        world_y=box[1] * gameplay.size,
        world_depth=0,
        external_rel_path=None,
        field_instances=ldtk_level.field_instances + gameplay.fields(room, box),
        layer_instances=list(layers.values()),
    )


def _with_neighbours(
    ldtk_levels: list[LdtkLevel], room_levels: list[RoomLevel], level: Level
) -> Iterator[LdtkLevel]:
    places = {room.id: place for place, room in enumerate(level.rooms)}
    joined = {
        (places[door.rooms[0]], places[door.rooms[1]]): door.facing[0] for door in level.doors
    }
    found = neighbours([room_level.box for room_level in room_levels], joined)
    for ldtk_level, sides in zip(ldtk_levels, found, strict=True):
        beside = [Neighbour(ldtk_levels[place].iid, side) for place, side in sides.items()]
        yield structs.replace(ldtk_level, neighbours=beside)
