"""The recipe's `[grid]`."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from latchwork.errors import Fault
from latchwork.geometry import Direction
from latchwork.layouts.floors import FloorKeys
from latchwork.layouts.layout import RoomCount
from latchwork.planning.structure import SpecialRooms
from latchwork.tables import Share

MAX_CELLS_A_SIDE = 2000
CellCount = Annotated[int, Meta(ge=1, le=MAX_CELLS_A_SIDE)]
TileCount = Annotated[int, Meta(ge=3, le=10_000)]
USUAL_ROOMS = 20
End = Literal["far", "centre", "top", "right", "bottom", "left"]
SIDE_NAMES = ("top", "right", "bottom", "left")


class Grid(FloorKeys, Struct, frozen=True, kw_only=True):
    """Grow rooms on the cells of an array, then add special rooms and loops."""

    size: Annotated[
        tuple[CellCount, CellCount] | None,
        Meta(description="The array's columns and rows. By default it is ample for `rooms`."),
    ] = None
    rooms: Annotated[
        RoomCount | None,
        Meta(
            description="The exact total, with start, goal and special rooms, but not sealed ones."
            " By default 20; with `fill`, all that can be joined."
        ),
    ] = None
    star: Annotated[
        Share, Meta(description="0 attaches random free cells; 1 grows a breadth-first star.")
    ] = 0.0
    special: SpecialRooms = {}
    dead_ends: Annotated[
        bool, Meta(description="Whether special rooms go to dead ends only, and stay so.")
    ] = False
    loop_chance: Annotated[
        Share, Meta(description="The chance of a door between neighbours that have none.")
    ] = 0.0
    min_distance: Annotated[
        RoomCount | None,
        Meta(
            description="The least doors from start to goal, loops included. By default it is"
            " two thirds of the deepest room's depth."
        ),
    ] = None
    mask: Annotated[
        str | None,
        Meta(
            description="The array, drawn: `.` may hold a room, and `#` or a space may not.",
            extra={"kind": "mask"},
        ),
    ] = None
    cell: Annotated[
        tuple[TileCount, TileCount] | None,
        Meta(description="The width and height of a one-cell room. Others may span several cells."),
    ] = None
    start: Annotated[End, Meta(description="Where the start lies.")] = "far"
    goal: Annotated[End, Meta(description="Where the goal lies.")] = "far"
    never: Annotated[
        tuple[Direction, ...], Meta(description="Directions that the way to the goal never needs.")
    ] = ()
    fill: Annotated[
        bool, Meta(description="Whether every cell gets a room. One that is not reached is sealed.")
    ] = False

    def __post_init__(self) -> None:
        if self.rooms is None and not self.fill:
            structs.force_setattr(self, "rooms", USUAL_ROOMS)

    @property
    def directs_route(self) -> bool:
        """Whether some key says where the way to the goal runs, or what lies round it."""
        has_ends = self.start != "far" or self.goal != "far"
        return bool(has_ends or self.never or self.fill or (self.floors or 1) > 1)

    def faults(self) -> Iterator[Fault]:
        if self.fill and self.size is None and self.mask is None:
            yield Fault("it needs an array to fill: give grid.size or grid.mask", key="grid.fill")
        if self.start == self.goal == "centre" and (self.floors or 1) == 1:
            yield Fault("the start is in the centre already", key="grid.goal")

    def roles(self) -> tuple[str, ...]:
        return ("start", "goal", *self.special)
