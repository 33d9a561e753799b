"""How a level finds its art again. These are small and plain, so a level stays cheap to make."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from latchwork.art.object_models import ObjectModel
from latchwork.geometry import Point

NOTHING, SOLID, OPEN, DOOR, SHUT_DOOR, CHOSEN = " #.+=?"
"""Outside, solid and other terrain; a door drawn as a gap, and one drawn as wall; a patch."""
SPECIAL = "~"
"""Open, but more than plain floor, so that no door may copy its tiles."""
ThingKind = Literal["start", "goal", "item", "switch", "marker", "chunk"]
ENDS: tuple[ThingKind, ...] = ("start", "goal")


def linked_path(folder: Path, reference: str) -> Path:
    """Where a relative path in a file leads. `folder` is that file's real folder."""
    return Path(os.path.normpath(folder / reference.replace("\\", "/")))


class DrawnThing(Struct, frozen=True, omit_defaults=True):
    """A marker, item or switch: an object, or else a tile of the named `layer`.

    `cell` is the one that it stands on. It has none if there was no free floor under it.
    Nor has the object that marks a chunk's patch, which no level keeps. A switch that
    `is_button` opens only the doors of its own room.
    """

    kind: ThingKind
    name: str
    cell: Point | None = None
    object_id: int = 0
    layer: str | None = None
    is_button: bool = False


class DoorObjectLock(Struct, frozen=True, omit_defaults=True):
    """What a door object on a room's outline needs and spends."""

    object_id: int
    needs: str | None = None
    spends: str | None = None


class RoomArt(Struct, frozen=True, omit_defaults=True):
    """The drawing called `name` in `file`, whose cell (`x`, `y`) is the room's top left.

    `shape` is the room as it was drawn, in rows of the characters above. Where a level
    differs from it, a door was sealed or cut. The digests notice a drawing that has since changed.
    `door_objects` has, for each object that marks a door, its id and a cell of that door.
    `door_tiles` has the layer and cell of each door tile that was laid on a wall.
    `wall_objects` has the ids of the objects that are wall, and `terrain_objects` those of other
    terrain. `wide_tiles` has the layer and gid of each tile whose shapes wall other cells.
    `deadly_doors` are the cells of doors that were marked on deadly terrain, which has to go.
    """

    file: str
    name: str
    x: Annotated[int, Meta(ge=0)]
    y: Annotated[int, Meta(ge=0)]
    shape: tuple[str, ...]
    digest: str
    door_objects: tuple[tuple[int, int, int], ...] = ()
    door_tiles: tuple[tuple[str, int, int], ...] = ()
    wall_objects: tuple[int, ...] = ()
    terrain_objects: tuple[int, ...] = ()
    wide_tiles: tuple[tuple[str, int], ...] = ()
    things: tuple[DrawnThing, ...] = ()
    shapes_digest: str = ""
    deadly_doors: tuple[Point, ...] = ()
    door_locks: tuple[DoorObjectLock, ...] = ()

    def end(self, kind: str, cell: Point | None = None) -> DrawnThing | None:
        """The start or goal that was drawn on a cell, or else the first that the room has."""
        drawn = (thing for thing in self.things if thing.kind == kind and thing.cell)
        return min(drawn, key=lambda thing: thing.cell != cell, default=None)


class WangArt(Struct, frozen=True, omit_defaults=True):
    """The recipe's `[art]`: text rooms are painted with a Wang set of this Tiled tileset.

    `colours` gives the set's colour for each terrain that has no colour of its own name.
    """

    tileset: str
    wang_set: str | None = None
    colours: dict[str, str] = {}


class LevelArt(Struct, frozen=True, omit_defaults=True, dict=True):
    """The art of each room that was drawn in an editor, by template, and of the text rooms.

    A chunk that was drawn is among the `rooms`, under a key such as "chunk.ledge[0]".
    `models` are the designer's objects for what a level places. `filled_markers` names the markers
    that are only places for those, so that one which stays empty is not written.
    """

    rooms: dict[str, RoomArt] = {}
    text: WangArt | None = None
    models: tuple[ObjectModel, ...] = ()
    filled_markers: tuple[str, ...] = ()

    def of(self, templates: Iterable[str]) -> "LevelArt":
        """The part that a level of these rooms needs, with a start and a goal if they have none."""
        rooms = {name: self.rooms[name] for name in templates if name in self.rooms}
        for kind, source_room in self.end_sources.items():
            if not any(room.end(kind) for room in rooms.values()):
                rooms[source_room] = self.rooms[source_room]
        return LevelArt(rooms, self.text, filled_markers=self.filled_markers)

    @cached_property
    def buttons(self) -> dict[str, list[str]]:
        """The names of the buttons in each room that has any."""
        found = {
            name: [t.name for t in art.things if t.is_button] for name, art in self.rooms.items()
        }
        return {name: buttons for name, buttons in found.items() if buttons}

    @cached_property
    def end_sources(self) -> dict[str, str]:
        """The room whose start, and the room whose goal, is copied to one that has none."""
        names = sorted(self.rooms, reverse=True)
        return {kind: name for kind in ENDS for name in names if self.rooms[name].end(kind)}
