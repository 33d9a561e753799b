"""A level as an LDtk project, with one of LDtk's levels for each room."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import structs

from latchwork.chance import Chance
from latchwork.formats.art_files import real_folder
from latchwork.formats.ldtk.catalogue import Catalogue, blank_layer
from latchwork.formats.ldtk.gameplay import Gameplay
from latchwork.formats.ldtk.identities import identified, new_iid
from latchwork.formats.ldtk.limits import within_limits
from latchwork.formats.ldtk.neighbours import neighbours
from latchwork.formats.ldtk.project import completed
from latchwork.formats.ldtk.rooms import Piece, Rooms
from latchwork.formats.ldtk.schema import Json, Neighbour, Sheet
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
    catalogue = Catalogue(real_folder(path))
    rooms = Rooms(level, catalogue)
    gameplay = Gameplay(level, catalogue, rooms.size, prefixed=bool(rooms.adoptions))
    pieces = list(rooms.pieces())
    sheets = [_placed(piece, rooms, catalogue, gameplay) for piece in pieces]
    sheets = within_limits(sheets, catalogue.defs["entities"], rooms.proven_kinds())
    made = level.generator
    chance = Chance(f"ldtk/{made.recipe_hash}/{made.stage}/{level.seed}")
    world = new_iid(chance)
    settings = _settings(rooms)
    project = {"__header__": _HEADER} | settings
    project |= {
        "iid": new_iid(chance),
        "jsonVersion": VERSION,
        "nextUid": catalogue.uid(),
        "flags": [flag for flag in settings["flags"] if flag != "MultiWorlds"],
        "worldLayout": "Free",
        "externalLevels": False,
        "toc": [],
        "defs": catalogue.defs,
        "levels": list(_with_neighbours(identified(sheets, world, chance), pieces, level)),
        "worlds": [],
        "dummyWorldIid": world,
    }
    return catalogue.files | {path: msgspec.json.encode(project)}


def _settings(rooms: Rooms) -> Json:
    """The first designer's settings. A project of several worlds has none for its only world."""
    own = rooms.main.rewritten(rooms.main.project.settings) if rooms.main else {}
    plain: Json = completed({"defaultGridSize": rooms.size})
    kept = {key: value for key, value in own.items() if value is not None or key not in plain}
    return {key: value for key, value in (plain | kept).items() if key != "__header__"}


def _placed(piece: Piece, rooms: Rooms, catalogue: Catalogue, gameplay: Gameplay) -> Sheet:
    """A room in its place in the world, with every layer of the project in order."""
    room, box, sheet = piece
    own = {layer.layer_def_uid: layer for layer in sheet.layers}
    own[gameplay.layer["uid"]] = structs.replace(
        blank_layer(gameplay.layer, sheet.px_wid, sheet.px_hei),
        entity_instances=gameplay.entities(room, box) if room else [],
    )
    layers = {
        each["uid"]: own.get(each["uid"]) or blank_layer(each, sheet.px_wid, sheet.px_hei)
        for each in catalogue.defs["layers"]
    }
    for uid, entity in rooms.lent(piece):
        entities = [*layers[uid].entity_instances, entity]
        layers[uid] = structs.replace(layers[uid], entity_instances=entities)
    return structs.replace(
        sheet,
        identifier=catalogue.name("levels", f"{room.template}_{room.id}" if room else "Border"),
        use_auto_identifier=False,
        uid=catalogue.uid(),
        world_x=box[0] * gameplay.size,
        world_y=box[1] * gameplay.size,
        world_depth=0,
        external_rel_path=None,
        field_instances=sheet.field_instances + gameplay.fields(room),
        layer_instances=list(layers.values()),
    )


def _with_neighbours(sheets: list[Sheet], pieces: list[Piece], level: Level) -> Iterator[Sheet]:
    places = {room.id: place for place, room in enumerate(level.rooms)}
    joined = {
        (places[door.rooms[0]], places[door.rooms[1]]): door.facing[0] for door in level.doors
    }
    found = neighbours([piece.box for piece in pieces], joined)
    for sheet, sides in zip(sheets, found, strict=True):
        beside = [Neighbour(sheets[place].iid, side) for place, side in sides.items()]
        yield structs.replace(sheet, neighbours=beside)
