"""How `latchwork check` reads a file from Tiled, LDtk or Godot."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from latchwork.art.drawing import Drawing
from latchwork.art.names import key_words
from latchwork.editor_import.rooms import drawn_map, drawn_rooms
from latchwork.editor_import.symbol_grid import SymbolGrid
from latchwork.editor_import.vocabulary import Vocabulary
from latchwork.errors import UNSEEN_LOCK, Fault
from latchwork.formats.editors import included, is_output
from latchwork.formats.files import refusal
from latchwork.formats.ldtk.whole_level import whole_level
from latchwork.formats.tiled.exported import exported_map, has_edited_art
from latchwork.formats.tiled.for_loaders import name_as_drawn
from latchwork.formats.tiled.levels import OURS
from latchwork.geometry import points
from latchwork.kit import Kit, Legend, Room, Rules, Source
from latchwork.kit.chunks import NO_CHUNK
from latchwork.kit.lint import lint
from latchwork.movement.map_input import MapInput
from latchwork.movement.terrain import WALL, walkable_in
from latchwork.phrases import listing
from latchwork.recipe.editor_rooms import with_drawn_chunks
from latchwork.recipe.settings import Settings


class DrawnMap(NamedTuple):
    """A hand-made map as text, and the settings with its whole legend."""

    name: str
    text: str
    settings: Settings


class EditorFile(NamedTuple):
    """`maps` and `exported` levels are to be proven. The rest are `rooms`, already linted."""

    maps: list[DrawnMap]
    exported: list[MapInput]
    rooms: list[str]
    faults: list[Fault]
    sources: list[str]


def read_editor_file(path: Path, settings: Settings) -> EditorFile:
    """A drawing with a start and a goal is a map; any other is a room."""
    part = included(path)
    sources = [str(source) for drawing in part.drawings for source in drawing.sources]
    if path.suffix.lower() == ".tscn" and is_output(part):
        raise refusal(path, "a level saved as a scene is not proven again; check its .json or .tmx")
    found, rooms = EditorFile([], [], [], [], sources), {}
    drawings, is_saved = part.drawings, is_output(part)
    if whole := is_saved and path.suffix.lower() == ".ldtk" and whole_level(drawings):
        settings = replace(settings, movement=whole.movement, has=whole.has)
    vocabulary = Vocabulary(settings.whole_mapping, settings.legend, settings.movement)
    for drawing in [whole.completed(vocabulary)] if whole else drawings:
        if map_input := exported_map(drawing):
            if has_edited_art(drawing):
                grid = designers_symbols(drawing, replace(settings, movement=map_input.movement))
                map_input = _with_new_walls(map_input, grid, found.faults)
            found.exported.append(map_input)
        elif read := drawn_map(drawing, vocabulary):
            text, legend, warnings = read
            with_legend = replace(settings, legend=settings.legend | legend)
            found.maps.append(DrawnMap(drawing.name, text, with_legend))
            found.faults.extend(warnings)
        else:
            rooms[drawing.name] = drawing
    if is_saved and not (found.exported or whole):
        advice = "this level is not proven again from LDtk; for that, check its .json or .tmx"
        found.faults.append(Fault(advice, warning=True, file=str(path)))
    if rooms:
        defaults = settings.room_defaults
        drawn = drawn_rooms(rooms, vocabulary, dict.fromkeys(rooms, defaults.door_width))
        mode = Room(doors=defaults.doors, door_width=defaults.door_width)
        completed = {name: room.over(mode) for name, room in drawn.rooms.items()}
        settings, _, chunks = with_drawn_chunks(
            replace(settings, room=completed), drawn._replace(rooms=completed)
        )
        rules = Rules(Legend(settings.legend | drawn.legend), settings.movement)
        kit = Kit(
            settings.room,
            rules,
            dict.fromkeys(rooms, Source(str(path), has_art=True)) | chunks,
            settings.chunk,
        )
        # The mapping's unused keys may be for the recipe's other files, and chunks may be in them.
        faults = [fault for fault in kit.faults if fault.code != NO_CHUNK]
        warnings = [fault for fault in drawn.warnings if fault.room or fault.code == UNSEEN_LOCK]
        found.rooms.extend(rooms)
        found.faults.extend([*faults, *warnings, *_lint(kit)])
    return found


def designers_symbols(drawing: Drawing, settings: Settings) -> SymbolGrid:
    """The symbols of a level that we wrote, read without the layers that we added."""
    layers = (layer for layer in drawing.layers if OURS not in (layer.kind, *key_words(layer.name)))
    layers = (replace(layer, name=name_as_drawn(layer)) for layer in layers)
    vocabulary = Vocabulary(settings.whole_mapping, settings.legend, settings.movement)
    return SymbolGrid(replace(drawing, layers=tuple(layers)), vocabulary)


def _with_new_walls(map_input: MapInput, grid: SymbolGrid, faults: list[Fault]) -> MapInput:
    """A game may collide with the designer's walls and not with our terrain, so both count."""
    walls = grid.where(*(symbol for symbol in grid.symbols if symbol.terrain == "wall"))
    added = walls & walkable_in(map_input.tiles, map_input.terrain)
    if added.any():
        where = listing(map(str, points(added)))
        message = f"the art has wall at {where}, and the terrain layer has none; it counts as wall"
        faults.append(Fault(message, warning=True, file=str(grid.drawing.file)))
    return replace(map_input, tiles=np.where(added, np.uint8(WALL), map_input.tiles))


def _lint(kit: Kit) -> Iterator[Fault]:
    """Lint that holds in any recipe: other rooms may give these their partners and their keys."""
    faults = lint(kit, tuple(sorted(kit.gate_keys)), {template.role for template in kit.templates})
    return (fault for fault in faults if fault.code != "room.no_partner")
