"""The ways in which one room can lie on the grid."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from latchwork.geometry import DIRECTIONS
from latchwork.kit import Doorway, Held, Template, Variant
from latchwork.layouts.grid.ports import Ports


class CellDoor(NamedTuple):
    """A door as both of its cells see it. A one-way door leads `toward` a side."""

    upright: bool
    offset: int
    width: int
    kind: str
    toward: int | None


Joint = tuple[CellDoor, ...]
"""The doors between two cells: one, unless a room requires several in one wall."""


class CellRoom:
    """A variant with doorways that all lead to one another inside it.

    A room whose doors are cut off from each other makes several of these. One with a `one_way_port`
    has no way back from the door at that port, and so serves only on the route to the goal. One
    that `is_final` has no way out at all, and serves only as the goal.
    """

    def __init__(
        self,
        variant: Variant,
        ports: Ports,
        doors: Sequence[Doorway],
        one_way_port: int | None = None,
        is_final: bool = False,
    ) -> None:
        self.variant, self.template = variant, variant.template
        self.doors, self.one_way_port, self.is_final = doors, one_way_port, is_final
        self.shape = ports.shape_of[variant]
        self.cell_doors: dict[int, dict[CellDoor, Doorway]] = {}
        """For each port that has any, the doors that could be opened there."""
        for opening in (opening for door in doors for opening in door.openings):
            if (port := ports.of_door(opening, self.shape)) is not None:
                self.cell_doors.setdefault(port, {})[_cell_door(opening, ports)] = opening
        self.bit = 0
        """Its bit in the sets of a `DoorIndex`."""
        self.joints: defaultdict[int, int] = defaultdict(int)
        """For each port, the set of joints that it can make."""
        self.doorways: defaultdict[int, dict[int, tuple[Doorway, ...]]] = defaultdict(dict)
        """For each port and each of those joints, the doorways to open."""

    def own_joints(self, port: int) -> list[Joint]:
        doors = self.cell_doors[port]
        if self.template.required:
            return [tuple(sorted(doors, key=lambda door: door.offset))]
        return [(door,) for door in doors]


def cell_rooms(template: Template, ports: Ports, held: Held) -> Iterator[CellRoom]:
    visits = template.routes(held).visits
    for variant in template.variants:
        if not (shape := ports.shape_of.get(variant)):
            continue
        at = {
            door: sorted({p for o in door.openings if (p := ports.of_door(o, shape)) is not None})
            for door in variant.doors
        }
        doors = [door for door in variant.doors if visits[door.index].usable and at[door]]
        safe = [door for door in doors if visits[door.index].safe]
        found = [CellRoom(variant, ports, group) for group in _groups(safe, template, held)]
        for door in doors:
            visit = visits[door.index]
            for way_on in (other for other in safe if other.index in visit.onward):
                for port in (port for port in at[way_on] if port not in at[door]):
                    others = (d for d in doors if d.index in visit.exits and port not in at[d])
                    found.append(CellRoom(variant, ports, [door, way_on, *others], port))
            if not visit.safe:
                found.append(CellRoom(variant, ports, [door], is_final=True))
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


def _cell_door(door: Doorway, ports: Ports) -> CellDoor:
    side = DIRECTIONS.index(door.side)
    toward = {"both": None, "out": side, "in": side ^ 2}[door.passage]
    upright = bool(side & 1)
    offset = (door.y if upright else door.x) % ports.pitch[upright]
    return CellDoor(upright, offset, door.width, door.kind, toward)
