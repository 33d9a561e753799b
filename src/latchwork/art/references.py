"""How a level finds its art again. These are small and plain, so a level stays cheap to make."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

NOTHING, SOLID, OPEN, DOOR, SHUT_DOOR, CHOSEN = " #.+=?"
"""Outside, solid and other terrain; a door drawn as a gap, and one drawn as wall; a random tile."""


def linked_path(folder: Path, reference: str) -> Path:
    """The file that one in a real folder names."""
    return Path(os.path.normpath(folder / reference.replace("\\", "/")))


class RoomArt(Struct, frozen=True, omit_defaults=True):
    """The drawing called `name` in `file`, whose cell (`x`, `y`) is the room's top left.

    `shape` is the room as it was drawn, in rows of the characters above. Where a level
    differs from it, a door was sealed or cut. `digest` notices a drawing that has since changed.
    `door_objects` has, for each object that marks a door, its id and a cell of that door.
    `door_tiles` has the layer and cell of each door tile that was laid on a wall, and
    `wall_objects` the ids of the shapes that are wall.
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


class WangArt(Struct, frozen=True, omit_defaults=True):
    """The recipe's `[art]`: text rooms are painted with a Wang set of this Tiled tileset.

    `colours` gives the set's colour for each terrain that has no colour of its own name.
    """

    tileset: str
    wang_set: str | None = None
    colours: dict[str, str] = {}


class LevelArt(Struct, frozen=True, omit_defaults=True):
    """The art of each room that was drawn in an editor, by template, and of the text rooms."""

    rooms: dict[str, RoomArt] = {}
    text: WangArt | None = None

    def of(self, templates: Iterable[str]) -> "LevelArt":
        """The part that a level of these rooms needs."""
        rooms = {name: self.rooms[name] for name in templates if name in self.rooms}
        return LevelArt(rooms, self.text)
