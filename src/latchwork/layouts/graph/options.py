"""The keys of the recipe's `[graph]`, and their limits."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from latchwork.placement.markers import LOOT
from latchwork.placement.spatial_index import Bounds

CORRIDOR = "corridor"
ROLES = ("start", "goal", LOOT, CORRIDOR)
PLANNED_ROOMS = 20
MAX_NODES = 10_000
MAX_SPACING = 64
MOST_CORRIDORS = 6
"""In one passage."""


class GraphOptions(Struct, frozen=True, kw_only=True):
    corridors: Annotated[
        Literal["as-needed", "never", "always"],
        Meta(description="When rooms of the role `corridor` are put between two joined rooms."),
    ] = "as-needed"
    spacing: Annotated[
        int,
        Meta(
            ge=0,
            le=MAX_SPACING,
            description="The least distance between the outlines of rooms that no door joins.",
        ),
    ] = 0
    rooms: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_NODES)] | None,
        Meta(
            description=f"Rooms to plan, corridors aside, if no plan is written; {PLANNED_ROOMS}."
        ),
    ] = None
    loops: Annotated[
        Annotated[int, Meta(ge=0, le=MAX_NODES)] | None,
        Meta(description="Independent cycles to plan, if no plan is written; 0."),
    ] = None
    bounds: Annotated[
        Bounds | None, Meta(description="The most tiles that the level may be wide and high.")
    ] = None
