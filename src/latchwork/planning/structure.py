"""The recipe's `[[area]]` and `special`: what parts of a level are for."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct

from latchwork.tables import Count, Name, Share

MAX_AREAS = 100
MAX_TOUCHES = 8
AreaSize = Annotated[int, Meta(ge=1, le=100_000)]


class Area(Struct, frozen=True, kw_only=True):
    """Some rooms, all joined, with tags, a lock and items of their own."""

    name: Name
    rooms: Annotated[tuple[AreaSize, AreaSize], Meta(description="The least and the most rooms.")]
    tags: Annotated[
        tuple[Name, ...] | None,
        Meta(description="It uses only rooms with one of these tags. By default, its name."),
    ] = None
    entry: Annotated[str | None, Meta(description="What every way into it needs.")] = None
    holds: Annotated[tuple[Name, ...], Meta(description="Items that lie in it.")] = ()
    colour: Annotated[str | None, Meta(description="Its colour in pictures.")] = None

    @property
    def room_tags(self) -> tuple[str, ...]:
        return (self.name,) if self.tags is None else self.tags


class Special(Struct, frozen=True, kw_only=True):
    """How many rooms of one role a level has, and where they lie."""

    # msgspec 0.23 crashes on a union of a bounded number and a tuple, so this one has no bounds.
    count: Annotated[
        int | tuple[Count, Count] | None,
        Meta(description="A number, or the least and the most; 1 by default."),
    ] = None
    chance: Annotated[Share, Meta(description="The share of levels that have any.")] = 1.0
    dead_end: Annotated[bool, Meta(description="Whether each has only one door.")] = False
    depth: Annotated[
        tuple[Count, Count] | None,
        Meta(description="The least and the most doors between each and the start."),
    ] = None
    before: Annotated[
        Name | None, Meta(description="A role whose rooms are entered only from one of these.")
    ] = None
    touches: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_TOUCHES)] | None,
        Meta(description="Each has doors to at least N rooms, and is on no needed way."),
    ] = None
    door: Annotated[Name | None, Meta(description="The kind of its doors.")] = None


SpecialRooms = Annotated[
    dict[Name, Count | Special],
    Meta(max_length=1000, description="Roles of your own naming: how many rooms each, and where."),
]


class Structure(Struct, frozen=True):
    """A stage's areas, and its special rooms by role."""

    areas: tuple[Area, ...] = ()
    special: Mapping[str, Special] = {}
