"""A room as the designer writes it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from latchwork.tables import Count, Data, Name, Weight

DoorMode = Literal["optional", "required", "anywhere"]
MAX_APART = 1000
ORDINARY = "room"
"""The role of a room that has no other."""


class Room(Struct, frozen=True, kw_only=True):
    """`[room.NAME]`. A key left as `None` comes from `[room_defaults]`, or else is its default.

    `weight` (1) is the room's, however many variants it has; 0 turns it off. `min` (0) and `max`
    count its uses in one level. `depth` is the least and most doors between it and the start.
    `apart` is the least doors between two of its uses. `data` is passed on to the game.
    """

    map: str | None = None
    role: Name | None = None
    tags: tuple[Name, ...] | None = None
    weight: Weight | None = None
    min: Count | None = None
    max: Count | None = None
    depth: tuple[Count, Count] | None = None
    apart: Annotated[int, Meta(ge=1, le=MAX_APART)] | None = None
    turn: bool | None = None
    mirror: bool | None = None
    doors: DoorMode | None = None
    door_width: Annotated[int, Meta(ge=1, le=256)] | None = None
    data: Data | None = None

    def over(self, defaults: "Room") -> "Room":
        """This room, with the keys that it leaves out taken from another."""
        given = {key: value for key, value in structs.asdict(self).items() if value is not None}
        return structs.replace(defaults, **given)


class Source(Struct, frozen=True):
    """Where a room was written: the file, and the line on which its `map` text begins.

    A room that `has_art` looks different in every transform, even if its tiles do not.
    `defaults` are the keys that it took from the `[room_defaults]` of an included file.
    A chunk has the `key` by which messages name it.
    """

    file: str | None = None
    line: int | None = None
    has_art: bool = False
    defaults: frozenset[str] = frozenset()
    key: str | None = None
