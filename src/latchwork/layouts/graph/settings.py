"""The recipe's `[graph]`."""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct

from latchwork.errors import Fault
from latchwork.layouts.floors import FloorKeys
from latchwork.logic.plan_template import PlanTemplate
from latchwork.movement.terrain import Movement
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
MAX_CORRIDOR_WIDTH, MAX_CORRIDOR_LENGTH = 32, 1_000
_Length = Annotated[int, Meta(ge=1, le=MAX_CORRIDOR_LENGTH)]
_SHORTEST_CARVED, _LONGEST_IN_ROOMS = 2, 4
_LEAST_BUDGET, _BUDGET_FOR_A_NODE = 290_000, 2_000


class Graph(FloorKeys, Struct, frozen=True, kw_only=True):
    """Lay out a plan: the one under `[plan]`, or else one made for each seed."""

    corridors: Annotated[
        Literal["as-needed", "never", "always", "carved"],
        Meta(description="When rooms of the role `corridor` join two rooms; or dig each passage."),
    ] = "as-needed"
    corridor_width: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_CORRIDOR_WIDTH)] | None,
        Meta(description="How wide the floor of a carved corridor is; as wide as the body."),
    ] = None
    corridor_length: Annotated[
        tuple[_Length, _Length] | None,
        Meta(description="The least and most floor tiles between a carved corridor's doors."),
    ] = None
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

    @property
    def carves(self) -> bool:
        return self.corridors == "carved"

    @property
    def draws_corridors(self) -> bool:
        """Whether rooms of the role `corridor` are used."""
        return self.corridors in ("as-needed", "always")

    def lengths(self, longest_side: int) -> tuple[int, int]:
        """Of carved corridors. Unless they are given, one can go round the largest room."""
        room = longest_side + self.spacing + (self.corridor_width or 1)
        return self.corridor_length or (_SHORTEST_CARVED, _LONGEST_IN_ROOMS * room)

    def faults(self, movement: Movement) -> Iterator[Fault]:
        if self.corridor_width and self.corridor_width < (body := movement.width or 1):
            yield Fault(
                f"it is too narrow for a body {body} tiles wide", key="graph.corridor_width"
            )
        for key in ("corridor_width", "corridor_length"):
            if getattr(self, key) and not self.carves:
                yield Fault('it is for corridors = "carved"', key=f"graph.{key}")
        if self.corridor_length and self.corridor_length[0] > self.corridor_length[1]:
            yield Fault("it is [least, most], in that order", key="graph.corridor_length")

    def faults_beside(self, template: PlanTemplate) -> Iterator[Fault]:
        """What is wrong with written plans, or with these keys when there are some."""
        for key in ("rooms", "loops"):
            if getattr(self, key) is not None:
                yield Fault("it is for a generated plan, but [plan] is written", key=f"graph.{key}")
        if self.portals.kinds():
            message = "it is for a generated plan, but [plan] is written; give its edges a `via`"
            yield Fault(message, key="graph.portals")
        if self.special:
            message = "it is for a generated plan, but [plan] is written; give its nodes a `role`"
            yield Fault(message, key="graph.special")
        yield from template.faults or template.size_faults(MAX_NODES, " for [graph]")


def layout_budget(nodes: int) -> int:
    """The work allowed for one seed."""
    return _LEAST_BUDGET + _BUDGET_FOR_A_NODE * nodes
