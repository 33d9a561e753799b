"""Puts the rooms that were drawn in editors into a stage's settings."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import json, structs

from latchwork.art.drawing import Drawing
from latchwork.art.references import LevelArt, RoomArt, linked_path
from latchwork.errors import BadInput, Fault
from latchwork.kit import Chunk, Room, Source
from latchwork.kit.chunks import chunk_key, source_key
from latchwork.recipe.origin import Origin
from latchwork.recipe.settings import Settings
from latchwork.tables import TableReader

if TYPE_CHECKING:
    from latchwork.editor_import.rooms import DrawnRooms

MAX_TILE_SIDE = 1024
Readings = dict[bytes, "DrawnRooms"]
"""The rooms that each mapping makes of the drawings. Most stages share one mapping."""


class Drawn(NamedTuple):
    """Settings in which every room has its map; the rooms' art; warnings; drawn chunks' files."""

    settings: Settings
    art: LevelArt | None = None
    warnings: tuple[Fault, ...] = ()
    sources: Mapping[str, Source] = {}


def with_drawn_rooms(settings: Settings, origin: Origin, readings: Readings) -> Drawn:
    """A room's keys come from `[room.NAME]`, then its map's properties, then `[room_defaults]`."""
    # One that is not among the rooms was left out for a fault, which is reported elsewhere.
    drawings = {n: d for n, d in origin.drawings(settings.include).items() if n in settings.room}
    text = settings.art
    if text:
        folder = Path(origin.folder or Path.cwd())
        text = structs.replace(text, tileset=str(linked_path(folder, text.tileset)))
    if not (drawings or text):
        return Drawn(settings)
    from latchwork.editor_import.rooms import drawn_rooms
    from latchwork.editor_import.vocabulary import Vocabulary

    # A room that is turned off is left out, so that a project may hold levels that are not rooms.
    off = {name for name in drawings if _is_off(settings.room[name])}
    drawings = {name: drawing for name, drawing in drawings.items() if name not in off}
    vocabulary = Vocabulary(settings.whole_mapping, settings.legend, settings.movement)
    blocks = settings.arena is not None
    widths = {n: settings.room[n].over(settings.room_defaults).door_width for n in drawings}
    key = json.encode(
        [
            [(name, str(each.file)) for name, each in drawings.items()],
            settings.whole_mapping,
            settings.legend,
            settings.movement,
            widths,
            blocks,
        ]
    )
    if key not in readings:
        readings[key] = drawn_rooms(drawings, vocabulary, widths, blocks=blocks)
    drawn = readings[key]
    rooms = {
        name: room.over(drawn.rooms[name]) if name in drawings else room
        for name, room in settings.room.items()
        if name not in off
    }
    if faults := list(_tile_size_faults(drawings, rooms, settings.room_defaults)):
        raise BadInput(*faults)
    settings = structs.replace(settings, room=rooms, legend=settings.legend | drawn.legend)
    settings, art, sources = with_drawn_chunks(settings, drawn)
    level_art = _with_models(LevelArt(art, text), drawn, settings)
    return Drawn(settings, level_art, tuple(drawn.warnings), sources)


def _with_models(art: LevelArt, drawn: "DrawnRooms", settings: Settings) -> LevelArt:
    """Drawn mobs and loot stay as they are, unless the recipe places its own."""
    tables = list(settings.populate.tables(TableReader()))
    mobs = {None, *(name for table in tables if table.kind == "mob" for name in table.amounts)}
    keys = {id(own): key for key, own in art.rooms.items()}  # A chunk has a new one.
    models = [
        structs.replace(own, room=keys[id(drawn.art[own.room])])
        for own in drawn.models
        if own.kind != "mob" or own.name in mobs
    ]
    filled = {table.marker for table in tables} & {"item", "mob"}
    if (settings.progression or settings.plan) and any(own.kind == "item" for own in models):
        filled.add("item")
    return structs.replace(art, models=tuple(models), filled_markers=tuple(sorted(filled)))


def with_drawn_chunks(
    settings: Settings, drawn: "DrawnRooms"
) -> tuple[Settings, dict[str, RoomArt], dict[str, Source]]:
    """Moves the drawings that are chunks from the rooms to the ends of their lists."""
    rooms, art, sources = dict(settings.room), dict(drawn.art), {}
    chunks = {name: list(own) for name, own in settings.chunk.items()}
    for drawing, name in drawn.chunks.items():
        room, own, file = rooms.pop(drawing), chunks.setdefault(name, []), art[drawing].file
        # In LDtk every level has every field, so only the recipe's keys are refused.
        for key, value in structs.asdict(room).items():
            if key not in Chunk.__struct_fields__ and value != getattr(drawn.rooms[drawing], key):
                message = f"this is a chunk, which has only `weight` and `mirror`, and no `{key}`"
                raise BadInput(Fault(message, file=file, key=f"room.{drawing}"))
        art[chunk_key(name, len(own))] = art.pop(drawing)
        weight = 1.0 if room.weight is None else room.weight
        own.append(Chunk(map=room.map or "", weight=weight, mirror=bool(room.mirror)))
        sources[source_key(name, own[-1].map)] = Source(file, key=f"chunk.{name}: {drawing}")
    return structs.replace(settings, room=rooms, chunk=chunks), art, sources


def _is_off(room: Room) -> bool:
    return not room.min and (room.weight == 0 or room.max == 0)


def _tile_size_faults(
    drawings: Mapping[str, Drawing], rooms: Mapping[str, Room], defaults: Room
) -> Iterator[Fault]:
    sizes = {
        name: f"{each.tile_width}×{each.tile_height}" for name, each in sorted(drawings.items())
    }
    for name, size in sizes.items():
        drawing, first = drawings[name], next(iter(sizes))
        turns = defaults.turn if rooms[name].turn is None else rooms[name].turn
        if max(drawing.tile_width, drawing.tile_height) > MAX_TILE_SIDE:
            problem = f"its tiles are {size} pixels, past the limit of {MAX_TILE_SIDE:,} a side"
        elif size != sizes[first]:
            problem = f"its tiles are {size} pixels, but those of {first!r} are {sizes[first]}"
        elif turns and drawing.tile_width != drawing.tile_height:
            problem = (
                f"its tiles are {size} pixels, and only square ones can turn; set turn = false"
            )
        else:
            continue
        yield Fault(problem, file=str(drawing.file), key=f"room.{name}", room=name)
