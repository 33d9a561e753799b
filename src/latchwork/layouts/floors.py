"""The keys `floors` and `portals`, which `[grid]`, `[grow]` and `[graph]` share."""

from collections.abc import Iterator
from typing import Annotated, get_args

from msgspec import Meta, Struct

from latchwork.errors import Fault
from latchwork.logic.plan import Via

MAX_FLOORS = 100
MAX_PORTALS = 200
"""Of each kind, in `portals`."""
ONE_FLOOR_IN_SIDE_VIEW = "side view has one floor, with no stairs or pits; it can have teleporters"
PortalCount = Annotated[int, Meta(ge=0, le=MAX_PORTALS)]


class PortalCounts(Struct, frozen=True, kw_only=True):
    """Further portals, besides the stairs that join each floor to the next."""

    stairs: Annotated[PortalCount, Meta(description="Further stairs between two floors.")] = 0
    pit: Annotated[PortalCount, Meta(description="One-way drops to the floor below.")] = 0
    teleporter: Annotated[PortalCount, Meta(description="Pairs of tiles anywhere.")] = 0

    def kinds(self) -> list[Via]:
        """The kind of each portal."""
        return [kind for kind in get_args(Via) for _ in range(getattr(self, kind))]


class FloorKeys(Struct, frozen=True, kw_only=True):
    """The base of a layout's table."""

    floors: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_FLOORS)] | None,
        Meta(description="Floors, each with its share of the rooms; 1. Floor 0 is the top."),
    ] = None
    portals: Annotated[
        PortalCounts, Meta(description="Counts of further stairs, pits and teleporters.")
    ] = PortalCounts()

    def floor_faults(self, table: str, rooms: int | None, view: str) -> Iterator[Fault]:
        """What is wrong with these keys in a table that asks for a number of `rooms`."""
        floors = self.floors or 1
        stacked = [kind for kind in ("stairs", "pit") if getattr(self.portals, kind)]
        if view == "side":
            keys = ["floors"] * (floors > 1) + [f"portals.{kind}" for kind in stacked]
            yield from (Fault(ONE_FLOOR_IN_SIDE_VIEW, key=f"{table}.{key}") for key in keys)
        elif floors == 1:
            problem = "it leads to another floor, so it needs `floors = 2` or more"
            yield from (Fault(problem, key=f"{table}.portals.{kind}") for kind in stacked)
        elif rooms is not None and floors > rooms:
            yield Fault(f"{floors} floors need more than {rooms} rooms", key=f"{table}.floors")
