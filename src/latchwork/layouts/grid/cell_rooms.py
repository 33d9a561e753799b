"""The ways in which one room can fill a cell.

Sides are numbered clockwise from north, so `side ^ 2` is the opposite one, and a set of sides
is four bits.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from latchwork.geometry import DIRECTIONS
from latchwork.kit import Doorway, Held, Template, Variant

SIDES = range(4)
DEAD_ENDS = (1, 2, 4, 8)
"""The sets of one side."""


class CellDoor(NamedTuple):
    """A door as both of its rooms see it. A one-way door leads `toward` a side."""

    upright: bool
    offset: int
    width: int
    kind: str
    toward: int | None


Joint = tuple[CellDoor, ...]
"""The doors between two cells: one, unless a room requires several in one wall."""


class CellRoom:
    """A variant with doorways that all lead to one another inside it.

    A room whose doors are cut off from each other makes several of these. One with a `one_way_side`
    has no way back from the door on that side, and so serves only on the route to the goal. One
    that `is_final` has no way out at all, and serves only as the goal.
    """

    def __init__(
        self,
        variant: Variant,
        doors: Sequence[Doorway],
        one_way_side: int | None = None,
        is_final: bool = False,
    ) -> None:
        self.variant, self.template = variant, variant.template
        self.doors, self.one_way_side, self.is_final = doors, one_way_side, is_final
        self.cell_doors: list[dict[CellDoor, Doorway]] = [{} for _ in SIDES]
        for door in doors:
            side = DIRECTIONS.index(door.side)
            self.cell_doors[side] |= {_cell_door(each, side): each for each in door.openings}
        self.bit = 0
        """Its bit in the sets of a `DoorIndex`."""
        self.joints = [0, 0, 0, 0]
        """For each side, the set of joints that it can make."""
        self.doorways: list[dict[int, tuple[Doorway, ...]]] = [{} for _ in SIDES]
        """For each side and each of those joints, the doorways to open."""

    def own_joints(self, side: int) -> list[Joint]:
        doors = self.cell_doors[side]
        if self.template.required and doors:
            return [tuple(sorted(doors, key=lambda door: door.offset))]
        return [(door,) for door in doors]


def cell_rooms(template: Template, size: tuple[int, int], held: Held) -> Iterator[CellRoom]:
    visits = template.routes(held).visits
    for variant in template.variants:
        if (variant.width, variant.height) != size:
            continue
        doors = [d for d in variant.doors if visits[d.index].usable and _is_on_edge(d, variant)]
        safe = [door for door in doors if visits[door.index].safe]
        found = [CellRoom(variant, group) for group in _groups(safe, template, held)]
        for door in doors:
            visit = visits[door.index]
            for way_on in (other for other in safe if other.index in visit.onward):
                if way_on.side != door.side:
                    others = (d for d in doors if d.index in visit.exits and d.side != way_on.side)
                    side = DIRECTIONS.index(way_on.side)
                    found.append(CellRoom(variant, [door, way_on, *others], side))
            if not visit.safe:
                found.append(CellRoom(variant, [door], is_final=True))
        every = len(variant.doors)
        yield from (room for room in found if not template.required or len(room.doors) == every)


def _groups(doors: Sequence[Doorway], template: Template, held: Held) -> Iterable[list[Doorway]]:
    """The sets of doorways within which each leads to each, and back."""
    exits = [set(visit.exits) for visit in template.routes(held).visits]

    def are_joined(a: Doorway, b: Doorway) -> bool:
        return a.index in exits[b.index] and b.index in exits[a.index]

    groups: list[list[Doorway]] = []
    for first in doors:
        if not any(first in group for group in groups):
            group = [first]
            for door in doors:
                if all(are_joined(door, member) for member in group):
                    group.append(door)
            groups.append(group)
    return groups


def _is_on_edge(door: Doorway, variant: Variant) -> bool:
    """Whether it touches the next cell, as a door in a notch of the outline does not."""
    away = (door.y, variant.width - 1 - door.x, variant.height - 1 - door.y, door.x)
    return not away[DIRECTIONS.index(door.side)]


def _cell_door(door: Doorway, side: int) -> CellDoor:
    toward = {"both": None, "out": side, "in": side ^ 2}[door.passage]
    upright = bool(side & 1)
    return CellDoor(upright, door.y if upright else door.x, door.width, door.kind, toward)
