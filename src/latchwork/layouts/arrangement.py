"""What a layout makes: rooms in their places, the doors between them, the start and the goal."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct, structs

from latchwork.geometry import Point
from latchwork.graphs import distances, neighbours
from latchwork.kit import ORDINARY, Doorway, Variant
from latchwork.kit.doors import portal_end
from latchwork.logic.plan import Plan, Via
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement
from latchwork.tables import Data

ANY_TILE = portal_end((-1, -1))
"""The end of a portal whose tile is still to be chosen."""


class Placed(Struct, frozen=True, gc=False):
    """A room with its top left at (x, y). The origin may be anywhere.

    `depth` counts the doors between it and the start. `data` is its node's, if it has one.
    All floors share one origin: rooms at the same (x, y) lie one above the other.
    """

    variant: Variant
    x: int
    y: int
    role: str = ORDINARY
    depth: int | None = None
    path: str | None = None
    cell: Point | None = None
    node: str | None = None
    area: str | None = None
    data: Data | None = None
    floor: int = 0
    cells: tuple[Point, ...] = ()
    sealed: bool = False
    carved: bool = False


class Link(Struct, frozen=True, gc=False):
    """Two doorways that meet, opened into one door. Rooms are given by their index.

    A sliding doorway is given as one of its `openings`. `forward` is what it takes to pass from
    `a` to `b`, `back` the reverse, and `spends` the item that opening the door uses up. A `kind`
    replaces that of the doorways.

    A link that goes `via` stairs, a pit or a teleporter is a portal. Its doorways are single tiles.
    """

    a: int
    door_a: Doorway
    b: int
    door_b: Doorway
    forward: Requirement = ALWAYS
    back: Requirement = ALWAYS
    spends: str | None = None
    kind: str | None = None
    data: Data | None = None
    via: Via | None = None
    lacks_key: bool = False
    """Whether only the legend makes it spend an item, so that the planner placed none for it."""

    @property
    def is_forced(self) -> bool:
        """Whether it takes whoever steps on it. A pit with a lock is a trapdoor, and does not."""
        return self.via == "pit" and self.forward is ALWAYS and not self.spends


def link(a: int, door_a: Doorway, b: int, door_b: Doorway) -> Link:
    """An unlocked door, one-way if the doorways' passages say so."""
    passage = door_a.passage
    if passage == "both":
        return Link(a, door_a, b, door_b)
    forward, back = (ALWAYS, NEVER) if passage == "out" else (NEVER, ALWAYS)
    return Link(a, door_a, b, door_b, forward, back)


def portal(a: int, b: int, kind: Via = "stairs") -> Link:
    """Stairs, a teleporter, or a pit from room `a` down to room `b`. Its tiles are chosen later."""
    return Link(a, ANY_TILE, b, ANY_TILE, ALWAYS, NEVER if kind == "pit" else ALWAYS, via=kind)


class Thing(Struct, frozen=True, gc=False):
    """Something that the proof must know of, on tile (x, y) of a room's variant."""

    kind: Literal["start", "goal", "item", "switch"]
    name: str
    room: int
    x: int
    y: int


class Arrangement(Struct, frozen=True):
    """A level before it is furnished and proven.

    `things` are the items and switches that were planned, besides those drawn in the rooms.
    `plan` is the one that the rooms were arranged by, if it came first.
    `spare_links` are doorways that meet but stay shut, unless the planner needs another loop.
    It puts no item or switch in the `itemless` rooms.
    """

    rooms: Sequence[Placed]
    links: Sequence[Link]
    start: Thing
    goal: Thing
    things: Sequence[Thing] = ()
    warnings: tuple[str, ...] = ()
    plan: Plan | None = None
    plan_name: str | None = None
    spare_links: Sequence[Link] = ()
    itemless: Sequence[int] = ()

    @property
    def once(self) -> tuple[str, ...]:
        """The switches that cannot be turned back, by the legend or by the plan."""
        drawn = self.rooms[0].variant.rules.legend.once
        return tuple(sorted({*drawn, *self.plan.once})) if self.plan and self.plan.once else drawn

    def portal_ends(self) -> list[tuple[int, int, int]]:
        """The room and the tile of each end of each portal."""
        portals = [link for link in self.links if link.via]
        ends = (end for p in portals for end in ((p.a, p.door_a), (p.b, p.door_b)))
        return [(room, end.x, end.y) for room, end in ends]

    def with_depths(self) -> "Arrangement":
        """The same, with each room's depth counted through the doors and portals that there are."""
        beside = neighbours(len(self.rooms), ((door.a, door.b) for door in self.links))
        depths = distances(self.start.room, beside.__getitem__)
        rooms = [
            room if room.depth == depths.get(n) else structs.replace(room, depth=depths.get(n))
            for n, room in enumerate(self.rooms)
        ]
        return structs.replace(self, rooms=rooms)
