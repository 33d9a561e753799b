"""The recipe's `[graph]`."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from latchwork.errors import BadInput, Fault
from latchwork.logic.written_plan import WrittenPlan
from latchwork.placement.markers import LOOT
from latchwork.placement.spatial_index import Bounds
from latchwork.planning.structure import SpecialRooms

CORRIDOR = "corridor"
ROLES = ("start", "goal", LOOT, CORRIDOR)
PLANNED_ROOMS = 20
MAX_NODES = 10_000
MAX_SPACING = 64
MOST_CORRIDORS = 6
"""In one passage."""


class Graph(Struct, frozen=True, kw_only=True):
    """Lay out a plan: the one under `[plan]`, or else one made for each seed."""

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
    special: SpecialRooms = {}
    bounds: Annotated[
        Bounds | None, Meta(description="The most tiles that the level may be wide and high.")
    ] = None

    def roles(self) -> tuple[str, ...]:
        return (*ROLES, *self.special)

    def faults_beside(self, plan: WrittenPlan, has: tuple[str, ...]) -> Iterator[Fault]:
        """What is wrong with a written plan, or with these keys when there is one."""
        for key in ("rooms", "loops"):
            if getattr(self, key) is not None:
                yield Fault("it is for a generated plan, but [plan] is written", key=f"graph.{key}")
        if len(plan.nodes) > MAX_NODES:
            message = f"{len(plan.nodes):,} nodes are past the limit of {MAX_NODES:,} for [graph]"
            yield Fault(message, key="plan.nodes")
        try:
            plan.spelled_out(has, "plan.")
        except BadInput as error:
            yield from error.faults
