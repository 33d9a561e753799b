"""What `latchwork check` makes of a file from Tiled or LDtk."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from latchwork.errors import Fault
from latchwork.formats.editors import included, is_output
from latchwork.formats.tiled.exported import exported_scene
from latchwork.kit import Kit, Legend, Room, Rules, Source, Symbol
from latchwork.kit.lint import lint
from latchwork.mapping.rooms import drawn_map, drawn_rooms
from latchwork.mapping.vocabulary import Vocabulary
from latchwork.movement.scene import Scene
from latchwork.recipe.settings import Settings


class DrawnMap(NamedTuple):
    """A hand-made map as text, with its whole legend."""

    name: str
    text: str
    legend: dict[str, Symbol]


class EditorFile(NamedTuple):
    """`maps` and `exported` levels are to be proven. The rest are `rooms`, already linted."""

    maps: list[DrawnMap]
    exported: list[Scene]
    rooms: list[str]
    faults: list[Fault]
    sources: list[str]


def read_editor_file(path: Path, settings: Settings) -> EditorFile:
    """A drawing with a start and a goal is a map; any other is a room."""
    vocabulary = Vocabulary(settings.mapping, settings.legend, settings.movement)
    part = included(path)
    sources = [str(source) for drawing in part.drawings for source in drawing.sources]
    found, rooms = EditorFile([], [], [], [], sources), {}
    for drawing in part.drawings:
        if scene := exported_scene(drawing):
            found.exported.append(scene)
        elif read := drawn_map(drawing, vocabulary):
            text, legend, warnings = read
            found.maps.append(DrawnMap(drawing.name, text, settings.legend | legend))
            found.faults.extend(warnings)
        else:
            rooms[drawing.name] = drawing
    if is_output(part) and not found.exported:
        advice = "a level saved as LDtk is not proven again; for that, check its .json or .tmx"
        found.faults.append(Fault(advice, warning=True, file=str(path)))
    if rooms:
        drawn = drawn_rooms(rooms, vocabulary)
        defaults = settings.room_defaults
        mode = Room(doors=defaults.doors, door_width=defaults.door_width)
        completed = {name: room.over(mode) for name, room in drawn.rooms.items()}
        rules = Rules(Legend(settings.legend | drawn.legend), settings.movement)
        kit = Kit(completed, rules, dict.fromkeys(rooms, Source(str(path))))
        # The mapping's unused keys may be for the recipe's other files.
        warnings = [fault for fault in drawn.warnings if fault.room]
        found.rooms.extend(rooms)
        found.faults.extend([*kit.faults, *warnings, *_lint(kit)])
    return found


def _lint(kit: Kit) -> Iterator[Fault]:
    """Lint that holds in any recipe: other rooms may give these their partners and their keys."""
    faults = lint(kit, tuple(sorted(kit.gate_keys)), {template.role for template in kit.templates})
    return (fault for fault in faults if "has no partner" not in fault.message)
