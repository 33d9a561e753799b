"""The recipe's `[grid]`."""

from typing import Annotated

from msgspec import Meta, Struct

from latchwork.layouts.floors import FloorKeys
from latchwork.layouts.layout import RoomCount
from latchwork.planning.structure import SpecialRooms
from latchwork.tables import Share

MAX_CELLS_A_SIDE = 2000
CellCount = Annotated[int, Meta(ge=1, le=MAX_CELLS_A_SIDE)]


class Grid(FloorKeys, Struct, frozen=True, kw_only=True):
    """Grow rooms of one size from the centre of an array, then add special rooms and loops."""

    size: Annotated[
        tuple[CellCount, CellCount] | None,
        Meta(description="The array's columns and rows. By default it is ample for `rooms`."),
    ] = None
    rooms: Annotated[
        RoomCount, Meta(description="The exact total, with start, goal and special rooms.")
    ] = 20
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
        Meta(description="The array, drawn: `.` may hold a room, and `#` or a space may not."),
    ] = None

    def roles(self) -> tuple[str, ...]:
        return ("start", "goal", *self.special)
