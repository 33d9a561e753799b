"""How a level finds its art again. These are small and plain, so a level stays cheap to make."""

from msgspec import Struct

NOTHING, SOLID, OPEN, DOOR, CHOSEN = " #.+?"


class RoomArt(Struct, frozen=True, omit_defaults=True):
    """The drawing called `name` in `file`, whose cell (`x`, `y`) is the room's top left.

    `shape` is the room as it was drawn, in rows of the five characters above. Where a level
    differs from it, a door was sealed or cut. `digest` notices a drawing that has since changed.
    `door_objects` are the ids of the objects that mark doors.
    """

    file: str
    name: str
    x: int
    y: int
    shape: tuple[str, ...]
    digest: str
    door_objects: tuple[int, ...] = ()


class WangArt(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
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
